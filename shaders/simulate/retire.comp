#version 450
// A thread for each beam that ended. Those among the first `survivors` slots leave holes.
#include "bindings.glsl"
#include "ending.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    if (thread_index() >= counters.deaths) return;
    uint slot = deaths[thread_index()];
    record_ending(load_beam(slot));
    if (counters.keeps_ended != 0) atomicAdd(counters.ended[links[slot].weapon], 1);
    if (slot < counters.survivors) holes[atomicAdd(counters.holes_found, 1)] = slot;
}
