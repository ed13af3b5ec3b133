// Which beams get a trail. The table is a hash table: a beam tries entries until it finds a free one.
#include "../lib/random.glsl"
#include "tables.glsl"
#include "trail_history.glsl"

const uint MOST_TRIES = 255;

// When trails run short, a beam has one if this is below its weapon's share. A volley's beams take its
// targets in turn. Multiples of the golden ratio spread the beams of one target evenly over [0, 1),
// and multiples of the root of 2 give each target another start.
float rank_of(uint id, uint target_count) {
    return float(id / target_count * 0x9e3779b9u + id % target_count * 0x6a09e667u >> 8) / 16777216.0;
}

// At a share of a quarter, one trail stands for four beams that want one. Rounding at random keeps the sum right.
void count_demand(uint trail) {
    float beams = min(1.0 / trails[trail].share, 65536.0) + 0.99 * random(trails[trail].id, 0);
    atomicAdd(counters.trail_demand[trails[trail].weapon], uint(beams));
}

void start_trail(inout Beam beam, uint target_count, float fraction) {
    uint id = beam.record.id, weapon = beam.links.weapon, interval = weapons[weapon].trail_interval;
    if (interval == 0) return;

    float share = counters.trail_share[weapon], rank = rank_of(id, target_count);
    for (uint nth_try = 1; nth_try <= MOST_TRIES && rank < share; nth_try++) {
        uint trail = hash(id + hash(weapon + MAX_WEAPONS * nth_try)) % trails.length();
        if (atomicCompSwap(trails[trail].newest, 0, 1) != 0) continue;
        trails[trail].id = id;
        trails[trail].weapon = weapon;
        trails[trail].birth_step = this_step.number;
        trails[trail].interval = interval;
        trails[trail].share = share;
        trails[trail].rank = rank;
        trails[trail].points[0] = vec4(beam.motion.position, fraction);
        count_demand(trail);
        beam.links.trail = trail;
        return;
    }
    atomicAdd(counters.tallies[weapon].trails_lost, 1);
}
