#version 450
// A thread for each beam. If the host's command has chosen that, the thread removes it, gives it another target, or copies it out.
#include "../common/compute.glsl"
#include "../common/beam.glsl"

// begin shared with Rust
const uint REMOVE = 0;
const uint RETARGET = 1;
const uint READ_BACK = 2;

struct BeamName {
    uint weapon;
    uint id;
    uint tag;
    uint target;
};

struct CommandParams {
    BeamName wanted;
    BeamName mask; // all bits for each field that has to match, and none for the others
    vec3 centre;
    float radius; // below 0 for anywhere
    uint action;
    uint new_target;
};
// end shared with Rust

layout(local_size_x = GROUP_SIZE) in;
layout(push_constant, scalar) uniform Push { CommandParams command; };
layout(binding = 0) buffer CounterBuffer { Counters counters; };
layout(binding = 1) readonly buffer Motions { BeamMotion motions[]; };
layout(binding = 2) buffer Links { BeamLinks links[]; };
layout(binding = 3) buffer Records { BeamRecord records[]; };
layout(binding = 4) writeonly buffer Deaths { uint deaths[]; };
layout(binding = 5) buffer Copied { uint copied; };
layout(binding = 6) writeonly buffer CopiedMotions { BeamMotion copied_motions[]; };
layout(binding = 7) writeonly buffer CopiedNames { BeamName copied_names[]; };

uvec4 fields_of(BeamName name) { return uvec4(name.weapon, name.id, name.tag, name.target); }

void main() {
    uint slot = thread_index();
    if (slot >= counters.beams) return;
    BeamName name = BeamName(links[slot].weapon, records[slot].id, records[slot].tag, links[slot].target);
    if (((fields_of(name) ^ fields_of(command.wanted)) & fields_of(command.mask)) != uvec4(0)) return;
    if (command.radius >= 0.0 && distance(motions[slot].position, command.centre) > command.radius) return;

    if (command.action == REMOVE) {
        // From here on it goes the way of any beam that ends.
        records[slot].fate = REMOVED;
        deaths[atomicAdd(counters.dying, 1)] = slot;
    } else if (command.action == RETARGET) {
        if (name.target != command.new_target) links[slot].has_retargeted = 1;
        links[slot].target = command.new_target;
    } else {
        uint nth = atomicAdd(copied, 1);
        if (nth >= copied_motions.length()) return;
        copied_motions[nth] = motions[slot];
        copied_names[nth] = name;
    }
}
