// Which beams get a trail.
#include "pool.glsl"
#include "trail_history.glsl"

// A volley's beams take its targets in turn. Multiples of the golden ratio spread the beams of one target evenly
// over [0, 1), and multiples of the root of 2 give each target another start.
float rank_of(uint id, uint target_count) {
    return float(id / target_count * 0x9e3779b9u + id % target_count * 0x6a09e667u >> 8) / 16777216.0;
}

void count_demand(uint trail) {
    atomicAdd(counters.trail_demand[trails[trail].weapon], demand_behind(trails[trail].share, trails[trail].id));
}

void start_trail(inout Beam beam, BeamExtras extra, uint target_count, float fraction) {
    uint id = beam.record.id, weapon = beam.links.weapon;
    if (aftermaths[weapon].trail_tolerance == 0.0) return;

    float share = counters.trail_share[weapon], rank = rank_of(id, target_count);
    for (uint nth_try = 1; nth_try <= MOST_TRIES && rank < share; nth_try++) {
        uint trail = entry_to_try(beam, nth_try, trails.length());
        if (atomicCompSwap(trails[trail].newest, 0, 1) != 0) continue;
        trails[trail].id = id;
        trails[trail].weapon = weapon;
        trails[trail].birth_step = this_step.number;
        trails[trail].share = share;
        trails[trail].rank = rank;
        trails[trail].drift = beam.record.inherited * this_step.dt;
        trails[trail].tint_and_scale = extra.tint_and_scale;
        TrailPoint first = TrailPoint(beam.motion.position, fraction, beam.motion.velocity * this_step.dt, 0);
        trails[trail].points[0] = first;
        trails[trail].points[1] = first;
        count_demand(trail);
        beam.links.trail = trail;
        return;
    }
    atomicAdd(counters.tallies[weapon].trails_lost, 1);
}
