#version 450
// One group shares out the trails. A weapon wants one for each beam that is in flight, or has left a trail
// that would still show, or is about to be born.
#include "bindings.glsl"
#include "births.glsl"
#include "shares.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    for (uint weapon = gl_LocalInvocationIndex; weapon < MAX_WEAPONS; weapon += GROUP_SIZE) {
        wanted[weapon] = counters.trail_demand[weapon] + min(births.with_trails[weapon], counters.births);
        counters.trail_demand[weapon] = 0;
    }
    find_level(this_step.trails);
    for (uint weapon = gl_LocalInvocationIndex; weapon < MAX_WEAPONS; weapon += GROUP_SIZE) {
        counters.trail_share[weapon] = share_of(weapon);
    }
}
