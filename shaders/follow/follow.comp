#version 450
// A thread for each beam. The one that has the followed beam writes down where that is, and in what state.
#include "../common/compute.glsl"
#include "../common/beam.glsl"

// begin shared with Rust
struct Search {
    uint weapon;
    uint id;
    uint entry;     // of the log
    uint after_fly; // whether the beams are still in the slots that `fly` had them in
    uint is_last;   // whether the frame's steps are over
};

struct LogEntry {
    BeamMotion motion;
    uint is_found;
    uint slot;
    uint groups_in_a_row; // of this dispatch
    uint target;
    uint tag;
    uint has_ended;
    uint has_hit;
    float last_fraction;
};
// end shared with Rust

layout(local_size_x = GROUP_SIZE) in;
layout(push_constant, scalar) uniform Push { Search search; };
layout(binding = 0) buffer CounterBuffer { Counters counters; };
layout(binding = 1) readonly buffer Motions { BeamMotion motions[]; };
layout(binding = 2) readonly buffer Links { BeamLinks links[]; };
layout(binding = 3) readonly buffer Records { BeamRecord records[]; };
layout(binding = 4) writeonly buffer Log { LogEntry entries[]; };

void main() {
    uint slot = thread_index(), count = mix(counters.drawn, counters.beams, search.after_fly != 0);
    if (slot >= count || records[slot].id != search.id || links[slot].weapon != search.weapon) return;

    BeamRecord record = records[slot];
    entries[search.entry] = LogEntry(motions[slot], 1, slot, gl_NumWorkGroups.x, links[slot].target, record.tag,
                                     uint(record.fate != ALIVE), uint(record.fate == HIT), record.last_fraction);
    counters.followed = search.is_last * (slot + 1);
}
