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
    counters.unshared = dead;

    // What a command removes takes its place among the beams that have ended, and the frame draws as many as before.
    if (this_step.removal != 0) {
        counters.keeps_ended = 1;
        return;
    }

    // Either all that have ended stay or none do, because which of them lie where is left to chance.
    uint live = survivors + counters.births;
    counters.keeps_ended = live + dead <= this_step.capacity ? 1 : 0;
    counters.drawn = live + dead * counters.keeps_ended;
    counters.drawn_groups = groups_for(counters.drawn);
}
