// What the pools of trails and of impacts have in common. Each is a hash table: a beam tries entries until it
// finds a free one. When they run short, a beam has one only if its `rank`, from 0 to 1, is below its weapon's `share`.
#ifndef POOL_GLSL
#define POOL_GLSL
#include "../lib/random.glsl"

const uint MOST_TRIES = 255;

uint entry_to_try(Beam beam, uint nth_try, uint entries) {
    return hash(beam.record.id + hash(beam.links.weapon + MAX_WEAPONS * nth_try)) % entries;
}

// At a share of a quarter, one entry stands for four beams that want one. Rounding at random keeps the sum right.
uint demand_behind(float share, uint key) { return uint(min(1.0 / share, 65536.0) + 0.99 * random(key, 0)); }

#endif
