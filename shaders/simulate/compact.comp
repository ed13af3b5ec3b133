#version 450
// Past the first `survivors` slots lie exactly as many live beams as there are holes before them.
// Each moves into one. So the work is in proportion to the deaths, and the arrays stay dense.
#include "bindings.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    if (gl_GlobalInvocationID.x >= counters.deaths) return;
    Beam beam = load_beam(counters.survivors + gl_GlobalInvocationID.x);
    if (is_alive(beam)) store_beam(slots[this_step.capacity - 1 - atomicAdd(counters.holes_filled, 1)], beam);
}
