// What happens when a beam ends: it is counted, and a hit is logged.
#include "../lib/random.glsl"
#include "targets.glsl"

// begin shared with Rust
// A hit is one element of each of three arrays, so that 5,000,000 fit in what every device can bind.
struct HitMotion {
    vec3 position;
    vec3 velocity;
};

struct HitName {
    uint id;
    uint tag;
    uint weapon;
    uint target;     // its row
    uint generation; // of that row
};

struct HitContact {
    uint step;
    float fraction;
    vec3 normal;
};
// end shared with Rust

layout(binding = 11) writeonly buffer HitMotions { HitMotion hit_motions[]; };
layout(binding = 12) writeonly buffer HitNames { HitName hit_names[]; };
layout(binding = 13) writeonly buffer HitContacts { HitContact hit_contacts[]; };

uint key_of(uint weapon, uint id) { return hash(id + hash(weapon + hash(this_step.seed))); }

// The normal of the target's surface, where the beam has just struck it.
vec3 normal_of(TargetRow target, Beam beam) {
    vec3 outward = offset_from(target, beam.motion.position, beam.record.last_fraction);
    if (target.shape == BOX) {
        vec3 travel = unrotated(target.rotation, beam.motion.velocity - target.velocity);
        outward = rotated(target.rotation, box_normal(unrotated(target.rotation, outward), travel, target.half_size));
    }
    if (target.shape == PLANE) outward = rotated(target.rotation, vec3(0, 1, 0));
    return dot(outward, outward) > 1e-12 ? normalize(outward) : vec3(0, 1, 0);
}

// A hit that does not fit is still tallied, which is how the CPU learns that it was lost.
void log_hit(Beam beam) {
    uint nth = atomicAdd(counters.hits, 1);
    if (nth >= this_step.hit_capacity) return;

    TargetRow target = targets[beam.links.target];
    hit_motions[nth] = HitMotion(beam.motion.position, beam.motion.velocity);
    hit_names[nth] = HitName(beam.record.id, beam.record.tag, beam.links.weapon, beam.links.target, target.generation);
    hit_contacts[nth] = HitContact(this_step.number, beam.record.last_fraction, normal_of(target, beam));
}

void record_ending(Beam beam) {
    uint weapon = beam.links.weapon;
    if (beam.record.fate == HIT) {
        atomicAdd(counters.tallies[weapon].hit, 1);
        if (weapons[weapon].has_impact != 0) atomicAdd(counters.new_impacts[weapon], 1);
        log_hit(beam);
    } else {
        atomicAdd(counters.tallies[weapon].expired, 1);
    }
}
