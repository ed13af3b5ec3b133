#version 450
// One group gives each technique a range of the instance buffer, as long as it has beams to draw.
// Small beams will fill the range from its back, and the rest from its front. A followed beam comes first.
#include "bindings.glsl"

layout(local_size_x = GROUP_SIZE) in;

shared uint drawn[MAX_TECHNIQUES];

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane < MAX_TECHNIQUES) drawn[lane] = 0;
    barrier();
    // On SwiftShader, GPU-assisted validation misreports a uniform that is read in the condition of such a loop.
    for (uint weapon = lane, weapons = frame.weapons; weapon < weapons; weapon += GROUP_SIZE) {
        Tally tally = counters.tallies[weapon];
        uint alive = tally.born - tally.hit - tally.expired - tally.removed;
        atomicAdd(drawn[looks[weapon].appearance.technique], alive + counters.ended[weapon]);
    }
    barrier();

    if (lane < MAX_TECHNIQUES) {
        uint first = 0;
        for (uint technique = 0; technique < lane; technique++) first += drawn[technique];
        bool has_followed = counters.followed != 0 && looks[links[counters.followed - 1].weapon].appearance.technique == lane;
        draws.followed[lane] = DrawCommand(4, 0, 0, first);
        draws.quads[lane] = DrawCommand(4, 0, 0, first + uint(has_followed));
        draws.small[lane] = DrawCommand(4, 0, 0, first + drawn[lane]);
        draws.sinking[lane] = DrawCommand(4, 0, 0, lane * frame.impacts);
    }
    if (lane < MAX_LIGHTS) lights.lights[lane] = Light(vec4(0, 0, 0, 1), vec4(0));
    if (lane == 0) {
        draws.trails = DrawCommand(4, 0, 0, segments.length());
        draws.small[SMALL_TRAILS] = DrawCommand(4, 0, 0, 0);
        draws.sparks = DrawCommand(4, 0, 0, frame.techniques * frame.impacts);
        draws.segments_wanted = draws.short_segments_wanted = 0;
        lights.count = lights.found = 0;
    }
}
