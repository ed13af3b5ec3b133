#version 450
// One thread gives each technique a range of the instance buffer, as long as it has live beams.
// Quads will fill the range from its front, and splats from its back.
#include "bindings.glsl"
#include "../common/lavapipe.glsl"

layout(local_size_x = 1) in;

void main() {
    uint alive[TECHNIQUES] = uint[](0, 0, 0, 0, 0);
    for (uint emitter = 0; emitter < UNFOLDED_IN_COMPUTE(frame.emitters); emitter++) {
        Tally tally = counters.tallies[emitter];
        alive[appearances[emitter].technique] += tally.born - tally.hit - tally.expired;
    }

    uint first = 0;
    for (uint technique = 0; technique < TECHNIQUES; technique++) {
        draws.quads[technique] = DrawCommand(4, 0, 0, first);
        first += alive[technique];
        draws.splats[technique] = SplatCommand(uvec3(0, 1, 1), 0, first);
    }
    draws.trails = DrawCommand(4, 0, 0, 0);
    draws.sparks = DrawCommand(4, 0, 0, 0);
}
