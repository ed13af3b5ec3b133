#version 450
// A thread for each beam that ended. Those among the first `survivors` slots leave holes.
#include "bindings.glsl"
#include "ending.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    if (gl_GlobalInvocationID.x >= counters.deaths) return;
    uint slot = slots[gl_GlobalInvocationID.x];
    record_ending(load_beam(slot));
    if (slot < counters.survivors) slots[this_step.capacity - 1 - atomicAdd(counters.holes_found, 1)] = slot;
}
