// What happens when a beam ends: it is counted, and a hit is logged and starts an impact.
#include "../lib/random.glsl"
#include "targets.glsl"

uint key_of(uint weapon, uint id) { return hash(id + hash(weapon + hash(this_step.seed))); }

// The pool is a ring that overwrites its oldest. One step may go round it once, so that no two
// threads write the same entry.
void start_impact(Beam beam, Target target, vec3 normal, float fraction) {
    uint nth = atomicAdd(counters.new_impacts, 1);
    if (nth >= this_step.impacts) return;

    uint weapon = weapon_of(beam.route);
    float age = beam.age * this_step.dt;
    impacts[(counters.first_impact + nth) % this_step.impacts] = ImpactState(
        beam.position, this_step.number, normal, fraction, target.velocity, weapon,
        beam.velocity, age, age / abs(beam.lifetime), key_of(weapon, beam.name.id), 1, 0);
}

// A hit that does not fit is still tallied, which is how the CPU learns that it was lost.
void log_hit(Beam beam, vec3 normal, float fraction) {
    uint nth = atomicAdd(counters.hits, 1);
    if (nth >= this_step.hit_capacity) return;

    uint generation = tables.targets[target_of(beam.route)].generation;
    hit_motions[nth] = HitMotion(beam.position, beam.velocity);
    hit_normals[nth] = normal;
    hit_names[nth] = HitName(beam.name, beam.route, generation, this_step.number, fraction);
}

// It leaves the beam with the route that drawing needs.
void record_ending(inout Beam beam, Ending ending) {
    uint weapon = weapon_of(beam.route);
    if (ending.fate == HIT) {
        atomicAdd(counters.tallies[weapon].hit, 1);
        Target target = target_for(beam);
        vec3 normal = normal_of(target, beam, ending.fraction);
        if (homing_of(weapon).has_impact != 0) start_impact(beam, target, normal, ending.fraction);
        if (LOG_HITS) log_hit(beam, normal, ending.fraction);
    } else {
        atomicAdd(counters.tallies[weapon].expired, 1);
    }
    atomicAdd(counters.ended[weapon], 1);
    beam.route = ended_route(weapon, ending.fraction);
}
