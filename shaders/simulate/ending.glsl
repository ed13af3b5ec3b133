// What happens when a beam ends: it is counted, and logged.
#include "../lib/random.glsl"
#include "log.glsl"
#include "surface.glsl"

// begin shared with Rust
// The bits of `this_step.removal`.
const uint REMOVES = 1;
const uint WITH_EVENTS = 2;
const uint WITH_IMPACTS = 4;
// end shared with Rust

uint key_of(uint weapon, uint id) { return hash(id + hash(weapon + hash(this_step.seed))); }

// The normal of the target's surface, where the beam has just struck it.
vec3 normal_of(TargetRow target, Beam beam) {
    vec3 local = unrotated(target.rotation, offset_from(target, beam.motion.position, beam.record.last_fraction));
    vec3 travel = unrotated(target.rotation, beam.motion.velocity - target.velocity), normal = surface_near(target, local).normal;
    if (target.shape == BOX && physics[beam.links.weapon].hit_radius == 0.0 && travel != vec3(0)) {
        normal = box_normal(local, travel, target.half_size);
    }
    return rotated(target.rotation, normal);
}

bool leaves_impact(Beam beam) {
    return aftermaths[beam.links.weapon].has_impact != 0 && (beam.record.fate == HIT || (this_step.removal & WITH_IMPACTS) != 0);
}

void record_ending(Beam beam) {
    uint weapon = beam.links.weapon, fate = beam.record.fate;
    vec3 normal = vec3(0);
    if (fate == HIT) {
        atomicAdd(counters.tallies[weapon].hit, 1);
        normal = normal_of(targets[beam.links.target], beam);
        log_hit(beam, normal);
    }
    if (fate == EXPIRED) atomicAdd(counters.tallies[weapon].expired, 1);
    if (fate == REMOVED) atomicAdd(counters.tallies[weapon].removed, 1);
    if (leaves_impact(beam)) atomicAdd(counters.new_impacts[weapon], 1);
    if (reports(weapon, fate) || (this_step.removal & WITH_EVENTS) != 0) {
        log_event(fate, beam, fate == HIT ? beam.links.target : NO_TARGET, normal);
    }
}
