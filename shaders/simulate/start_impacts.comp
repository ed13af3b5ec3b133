#version 450
// A thread for each beam that has just ended. A hit starts an impact, if its weapon's share covers it.
#include "bindings.glsl"
#include "ending.glsl"
#include "impact_pool.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    if (thread_index() >= counters.endings) return;
    uint slot = counters.beams + thread_index();
    Beam beam = load_beam(slot);
    if (!leaves_impact(beam)) return;
    uint weapon = beam.links.weapon, key = key_of(weapon, beam.record.id);

    // A beam that is removed has struck nothing. Its sparks go on ahead, and all of it moves as its gun did.
    bool has_hit = beam.record.fate == HIT;
    uint row = has_hit ? beam.links.target : NO_TARGET;
    vec3 own_velocity = beam.motion.velocity - beam.record.inherited, velocity = has_hit ? targets[row].velocity : beam.record.inherited;
    vec3 normal = has_hit ? normal_of(targets[row], beam) : normalize(own_velocity + vec3(0, 1e-9, 0));

    float share = counters.impact_share[weapon], age = beam.motion.age_in_steps * this_step.dt;
    for (uint nth_try = 1; nth_try <= MOST_TRIES && rank_of_impact(key) < share; nth_try++) {
        uint entry = entry_to_try(beam, nth_try, impacts.length());
        if (atomicCompSwap(impacts[entry].used, 0, 1) != 0) continue;
        impacts[entry] = ImpactState(
            row, targets[row].generation, beam.motion.position, beam.motion.position, this_step.number, normal, beam.record.last_fraction,
            velocity, weapon, own_velocity, age, age / beam.motion.lifetime, key, 1, extras[slot].tint_and_scale, share);
        return;
    }
    atomicAdd(counters.tallies[weapon].impacts_lost, 1);
}
