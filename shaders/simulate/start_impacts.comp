#version 450
// A thread for each beam that has just ended. A hit starts an impact, if its weapon's share covers it.
#include "bindings.glsl"
#include "ending.glsl"
#include "impact_pool.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    if (thread_index() >= counters.endings) return;
    Beam beam = load_beam(counters.beams + thread_index());
    uint weapon = beam.links.weapon, key = key_of(weapon, beam.record.id);
    if (beam.record.fate != HIT || weapons[weapon].has_impact == 0) return;

    float share = counters.impact_share[weapon], age = beam.motion.age_in_steps * this_step.dt;
    for (uint nth_try = 1; nth_try <= MOST_TRIES && rank_of_impact(key) < share; nth_try++) {
        uint entry = entry_to_try(beam, nth_try, impacts.length());
        if (atomicCompSwap(impacts[entry].used, 0, 1) != 0) continue;
        TargetRow target = targets[beam.links.target];
        impacts[entry] = ImpactState(
            beam.links.target, target.generation, beam.motion.position, this_step.number, normal_of(target, beam),
            beam.record.last_fraction, target.velocity, weapon, beam.motion.velocity - beam.record.inherited,
            age, age / beam.motion.lifetime, key, 1, share);
        return;
    }
    atomicAdd(counters.tallies[weapon].impacts_lost, 1);
}
