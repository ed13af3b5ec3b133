// All weapons' trails share one hash table. A beam tries entries until it finds a free one, and keeps
// the number of that try in its route. So a trail stays put when its beam changes slot, and outlives it.
#include "../lib/random.glsl"

const uint MOST_TRIES = 255;

uint trail_at(Beam beam, uint nth_try) {
    return hash(beam.name.id + hash(weapon_of(beam.route) + MAX_WEAPONS * nth_try)) % trails.length();
}

// When trails run short, a beam has one if this is below its weapon's share. A volley's beams take its
// targets in turn. Multiples of the golden ratio spread the beams of one target evenly over [0, 1),
// and multiples of the root of 2 give each target another start.
float rank_of(uint id, uint targets) {
    return float(id / targets * 0x9e3779b9u + id % targets * 0x6a09e667u >> 8) / 16777216.0;
}

// At a share of a quarter, one trail stands for four beams that want one. Rounding at random keeps the sum right.
void count_demand(uint trail) {
    float beams = min(1.0 / trails[trail].share, 65536.0) + 0.99 * random(trails[trail].id, 0);
    atomicAdd(counters.trail_demand[trails[trail].weapon], uint(beams));
}

void start_trail(inout Beam beam, uint targets, float fraction) {
    uint weapon = weapon_of(beam.route), interval = homing_of(weapon).trail_interval;
    if (interval == 0) return;

    float share = counters.trail_share[weapon], rank = rank_of(beam.name.id, targets);
    for (uint nth_try = 1; nth_try <= MOST_TRIES && rank < share; nth_try++) {
        uint trail = trail_at(beam, nth_try);
        if (atomicCompSwap(trails[trail].newest, 0, 1) != 0) continue;
        trails[trail].id = beam.name.id;
        trails[trail].weapon = weapon;
        trails[trail].birth_step = this_step.number;
        trails[trail].interval = interval;
        trails[trail].share = share;
        trails[trail].rank = rank;
        trails[trail].points[0] = vec4(beam.position, fraction);
        count_demand(trail);
        beam.route += ROUTE_TRIES * nth_try;
        return;
    }
    atomicAdd(counters.tallies[weapon].trails_lost, 1);
}

// The newest point follows the beam, which has got to `fraction`. It is left behind every `interval` steps.
void extend_trail(Beam beam, float fraction) {
    if (beam.route < ROUTE_TRIES) return;
    uint trail = trail_at(beam, beam.route / ROUTE_TRIES);
    // It may have been taken away, and given to another beam.
    if (trails[trail].newest == 0 || trails[trail].id != beam.name.id || trails[trail].weapon != weapon_of(beam.route)) return;

    uint steps = this_step.number - trails[trail].birth_step;
    uint point = steps / trails[trail].interval + 1;
    trails[trail].points[point % TRAIL_POINTS] = vec4(beam.position, float(steps) + fraction);
    trails[trail].newest = point;
    trails[trail].last_step = this_step.number;
}
