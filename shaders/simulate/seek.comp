#version 450
// A thread for each beam, which takes the nearest target if it has lost its own.
#include "bindings.glsl"
#include "nearest.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    uint slot = thread_index();
    if (slot >= counters.beams) return;
    Beam beam = load_beam(slot);
    if (retarget(beam, 0.0)) links[slot] = beam.links;
}
