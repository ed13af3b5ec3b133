#version 450
// One thread gives each technique a range of the instance buffer, as long as it has beams to draw.
// Small beams will fill the range from its back, and the rest from its front.
#include "bindings.glsl"
#include "../common/lavapipe.glsl"

layout(local_size_x = 1) in;

void main() {
    uint alive[MAX_TECHNIQUES];
    for (uint technique = 0; technique < MAX_TECHNIQUES; technique++) alive[technique] = 0;
    for (uint weapon = 0; weapon < UNFOLDED_IN_COMPUTE(frame.weapons); weapon++) {
        Tally tally = counters.tallies[weapon];
        alive[appearances[weapon].technique] += tally.born - tally.hit - tally.expired + counters.ended[weapon];
    }

    uint first = 0;
    for (uint technique = 0; technique < MAX_TECHNIQUES; technique++) {
        draws.quads[technique] = DrawCommand(4, 0, 0, first);
        first += alive[technique];
        draws.small[technique] = SmallDraw(DrawCommand(4, 0, 0, first), uvec3(0, 1, 1), first);
        draws.remnants[technique] = DrawCommand(4, 0, 0, technique * frame.impacts);
    }
    draws.trails = DrawCommand(4, 0, 0, 0);
    draws.sparks = DrawCommand(4, 0, 0, frame.techniques * frame.impacts);

    lights.count = 0;
    for (uint nth = 0; nth < MAX_LIGHTS; nth++) lights.lights[nth] = Light(vec4(0, 0, 0, 1), vec4(0));
    for (uint rank = 0; rank < LIGHT_SCORES; rank++) lights.best_scores[rank] = 0;
}
