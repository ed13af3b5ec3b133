#version 450
// One thread counts the survivors, and sizes the passes that follow.
#include "bindings.glsl"

layout(local_size_x = 1) in;

void main() {
    uint dead = counters.dying;
    uint survivors = counters.beams - dead;

    counters.dying = 0;
    counters.deaths = dead;
    counters.death_groups = groups_for(dead);
    counters.holes_found = 0;
    counters.holes_filled = 0;

    counters.survivors = survivors;
    counters.beams = survivors;
    counters.beam_groups = groups_for(survivors);

    counters.births = min(this_step.births, this_step.capacity - survivors);
    counters.ended_at_birth = 0;
    counters.drawn = min(survivors + dead + counters.births, this_step.capacity);
    counters.drawn_groups = groups_for(counters.drawn);

    counters.first_impact = (counters.first_impact + min(counters.new_impacts, this_step.impacts)) % this_step.impacts;
    counters.new_impacts = 0;
}
