// The frame's log, which the CPU reads: room for `hit_capacity` hits, and after that for events.
#ifndef LOG_GLSL
#define LOG_GLSL
#include "extras.glsl"
#include "tables.glsl"

// begin shared with Rust
// The three fates that end a beam are kinds of event too.
const uint BOUNCED = 4;
const uint PASSED = 5;

// An entry is one element of each of three arrays, so that 5,000,000 fit in what every device can bind.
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
    uint operation;
    float fraction;
    vec3 normal;
    uint kind;
};
// end shared with Rust

layout(binding = 11) writeonly buffer HitMotions { HitMotion hit_motions[]; };
layout(binding = 12) writeonly buffer HitNames { HitName hit_names[]; };
layout(binding = 13) writeonly buffer HitContacts { HitContact hit_contacts[]; };

// It tells of the beam as that is now, at its `last_fraction`.
void write_entry(uint nth, uint kind, Beam beam, uint row, vec3 normal) {
    hit_motions[nth] = HitMotion(beam.motion.position, beam.motion.velocity);
    hit_names[nth] = HitName(beam.record.id, beam.record.tag, beam.links.weapon, row, targets[row].generation);
    hit_contacts[nth] = HitContact(this_step.operation, beam.record.last_fraction, normal, kind);
}

// What does not fit is still counted, which is how the CPU learns that it was lost.
void log_hit(Beam beam, vec3 normal) {
    uint nth = atomicAdd(counters.hits, 1);
    if (nth < this_step.hit_capacity) write_entry(nth, HIT, beam, beam.links.target, normal);
}

void log_event(uint kind, Beam beam, uint row, vec3 normal) {
    uint nth = atomicAdd(counters.events, 1);
    if (nth < hit_motions.length() - this_step.hit_capacity) write_entry(this_step.hit_capacity + nth, kind, beam, row, normal);
}

bool reports(uint weapon, uint kind) { return (aftermaths[weapon].events >> kind & 1) != 0; }

#endif
