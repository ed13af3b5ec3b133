// What every pass of a step can reach. The files that this folder's passes include bind more.
#include "../common/compute.glsl"
#include "../common/beam.glsl"

// begin shared with Rust
struct StepParams {
    float dt;
    uint number;
    uint operation; // its rank among the frame's steps and commands
    uint removal;   // 0 in a step; ending.glsl has the bits that a command sets
    uint seed;
    uint capacity;
    uint hit_capacity;
    uint impacts; // how many may show at once
    uint trails;  // likewise
    uint births;  // in the whole step, if all of them fit
    uint volleys; // in this dispatch
    vec3 shift;   // how far the origin moves
};
// end shared with Rust

layout(push_constant, scalar) uniform Push { StepParams this_step; };
layout(binding = 0) buffer CounterBuffer { Counters counters; };

// The live beams are the first `counters.beams` of these, with no gaps. Those that ended during the
// last step follow, if there is room, because a frame may show a time before they did.
layout(binding = 1) buffer Motions { BeamMotion motions[]; };
layout(binding = 2) buffer Links { BeamLinks links[]; };
layout(binding = 3) buffer Records { BeamRecord records[]; };

// The slots of the beams that end in this step, and those of them that lie among the survivors.
layout(binding = 4) buffer Deaths { uint deaths[]; };
layout(binding = 5) buffer Holes { uint holes[]; };

struct Beam {
    BeamMotion motion;
    BeamLinks links;
    BeamRecord record;
};

Beam load_beam(uint slot) { return Beam(motions[slot], links[slot], records[slot]); }
