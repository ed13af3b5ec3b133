#version 450
// One thread counts the survivors, and sizes the passes that follow.
#include "bindings.glsl"

layout(local_size_x = 1) in;

void main() {
    uint deaths = counters.dying;
    uint survivors = counters.beams - deaths;

    counters.dying = 0;
    counters.deaths = deaths;
    counters.death_groups = uvec3(groups_for(deaths), 1, 1);
    counters.holes_found = 0;
    counters.holes_filled = 0;

    counters.survivors = survivors;
    counters.beams = survivors;
    counters.beam_groups = uvec3(groups_for(survivors), 1, 1);

    counters.first_impact = (counters.first_impact + min(counters.new_impacts, this_step.impacts)) % this_step.impacts;
    counters.new_impacts = 0;
}
