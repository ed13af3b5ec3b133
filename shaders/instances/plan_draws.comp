#version 450
// One group gives each list a range of the instance buffer, as long as it has beams to draw.
// Small beams will fill the range from its back, and the rest from its front. A followed beam comes first.
#include "bindings.glsl"

layout(local_size_x = GROUP_SIZE) in;

shared uint drawn[MAX_LISTS];

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane < MAX_LISTS) drawn[lane] = 0;
    barrier();
    // On SwiftShader, GPU-assisted validation misreports a uniform that is read in the condition of such a loop.
    for (uint weapon = lane, weapons = frame.weapons; weapon < weapons; weapon += GROUP_SIZE) {
        Tally tally = counters.tallies[weapon];
        uint alive = tally.born - tally.hit - tally.expired - tally.removed;
        atomicAdd(drawn[looks[weapon].appearance.list], alive + counters.ended[weapon]);
    }
    barrier();

    if (lane < MAX_LISTS) {
        uint first = 0;
        for (uint list = 0; list < lane; list++) first += drawn[list];
        bool has_followed = counters.followed != 0 && looks[links[counters.followed - 1].weapon].appearance.list == lane;
        draws.followed[lane] = DrawCommand(4, 0, 0, first);
        draws.quads[lane] = DrawCommand(4, 0, 0, first + uint(has_followed));
        draws.small[lane] = DrawCommand(4, 0, 0, first + drawn[lane]);
        draws.sinking[lane] = DrawCommand(4, 0, 0, lane * frame.impacts);
    }
    if (lane < MAX_LIGHTS) lights.lights[lane] = Light(vec4(0, 0, 0, 1), vec4(0));
    if (lane == 0) {
        draws.trails = DrawCommand(4, 0, 0, frame.trail_segments);
        draws.small[SMALL_TRAILS] = DrawCommand(4, 0, 0, 0);
        draws.sparks[0] = DrawCommand(4, 0, 0, frame.lists * frame.impacts);
        draws.sparks[1] = DrawCommand(4, 0, 0, (frame.lists + frame.impact_threads) * frame.impacts);
        draws.puffs = DrawCommand(4, 0, 0, frame.trail_segments);
        draws.segments_wanted = draws.short_segments_wanted = 0;
        lights.count = lights.found = 0;
    }
}
