#version 450
// One group shares out the trails, by max-min fairness: a weapon gets all that it wants, up to a
// level that is the same for all. So a few trails are never lost to a crowd from another weapon.
#include "bindings.glsl"
#include "births.glsl"

layout(local_size_x = GROUP_SIZE) in;

// Each weapon's beams that are in flight, or have left a trail that would still show, or are about to be born.
shared uint wanted[MAX_WEAPONS];
shared uint level;

// Each round hands what the modest weapons leave to those that want more. Every round's level fits.
uint find_level() {
    uint level = 0;
    for (uint rounds = 0; rounds < 16; rounds++) {
        uint left = this_step.trails, hungry = 0;
        for (uint weapon = 0; weapon < MAX_WEAPONS; weapon++) {
            left -= min(wanted[weapon], level);
            hungry += wanted[weapon] > level ? 1 : 0;
        }
        if (hungry == 0 || left < hungry) break;
        level += left / hungry;
    }
    return level;
}

void main() {
    for (uint weapon = gl_LocalInvocationIndex; weapon < MAX_WEAPONS; weapon += GROUP_SIZE) {
        wanted[weapon] = counters.trail_demand[weapon] + min(births.with_trails[weapon], counters.births);
        counters.trail_demand[weapon] = 0;
    }
    barrier();
    if (gl_LocalInvocationIndex == 0) level = find_level();
    barrier();
    for (uint weapon = gl_LocalInvocationIndex; weapon < MAX_WEAPONS; weapon += GROUP_SIZE) {
        counters.trail_share[weapon] = wanted[weapon] <= level ? 1.0 : float(level) / float(wanted[weapon]);
    }
}
