// What happens when a beam ends: it is counted, and a hit is logged and starts an impact.
#include "../lib/random.glsl"

uint key_of(uint emitter, uint id) { return hash(id + hash(emitter + hash(this_step.seed))); }

// The pool is a ring that overwrites its oldest. One step may go round it once, so that no two
// threads write the same entry.
void start_impact(Beam beam) {
    uint nth = atomicAdd(counters.new_impacts, 1);
    if (nth >= this_step.impacts) return;

    Target target = targets[target_of(beam.route)];
    vec3 outward = beam.position - target.position - target.velocity * beam.age * this_step.dt;
    vec3 normal = dot(outward, outward) > 1e-12 ? normalize(outward) : vec3(0, 1, 0);
    uint emitter = emitter_of(beam.route);
    impacts[(counters.first_impact + nth) % this_step.impacts] = Impact(
        beam.position, this_step.number, normal, beam.age, target.velocity, emitter, key_of(emitter, beam.id), 1);
}

void record_ending(Beam beam) {
    uint emitter = emitter_of(beam.route);
    if (beam.lifetime == EXPIRED) {
        atomicAdd(counters.tallies[emitter].expired, 1);
        return;
    }
    atomicAdd(counters.tallies[emitter].hit, 1);
    if (homing_params[emitter].has_impact != 0) start_impact(beam);
    if (LOG_HITS) {
        Hit hit = Hit(beam.position, beam.age, beam.id, beam.route | this_step.in_frame << 20);
        hit_log[atomicAdd(counters.hits_logged, 1)] = hit;
    }
}
