// What happens when a beam ends: it is counted, and a hit is logged and starts an impact.
#include "../lib/random.glsl"

uint key_of(uint weapon, uint id) { return hash(id + hash(weapon + hash(this_step.seed))); }

// The pool is a ring that overwrites its oldest. One step may go round it once, so that no two
// threads write the same entry.
void start_impact(Beam beam) {
    uint nth = atomicAdd(counters.new_impacts, 1);
    if (nth >= this_step.impacts) return;

    Target target = target_for(beam);
    vec3 outward = beam.position - target.position - target.velocity * beam.age * this_step.dt;
    vec3 normal = dot(outward, outward) > 1e-12 ? normalize(outward) : vec3(0, 1, 0);
    uint weapon = weapon_of(beam.route);
    impacts[(counters.first_impact + nth) % this_step.impacts] = ImpactState(
        beam.position, this_step.number, normal, beam.age, target.velocity, weapon, key_of(weapon, beam.name.id), 1);
}

// A hit that does not fit is still tallied, which is how the CPU learns that it was lost.
void log_hit(Beam beam) {
    uint nth = atomicAdd(counters.hits, 1);
    if (nth >= this_step.hit_capacity) return;

    uint generation = tables.targets[target_of(beam.route)].generation;
    hit_motions[nth] = HitMotion(beam.position, beam.velocity);
    hit_names[nth] = HitName(beam.name, beam.route, generation, this_step.number, beam.age);
}

void record_ending(Beam beam) {
    uint weapon = weapon_of(beam.route);
    if (beam.lifetime == EXPIRED) {
        atomicAdd(counters.tallies[weapon].expired, 1);
        return;
    }
    atomicAdd(counters.tallies[weapon].hit, 1);
    if (homing[weapon].has_impact != 0) start_impact(beam);
    if (LOG_HITS) log_hit(beam);
}
