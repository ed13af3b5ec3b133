#version 450
// A thread for each beam that has just flown. If it has a trail, that follows it.
#include "bindings.glsl"
#include "trail_history.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    uint slot = thread_index();
    if (slot < counters.beams && links[slot].trail != NO_TRAIL) extend_trail(load_beam(slot), extras[slot]);
}
