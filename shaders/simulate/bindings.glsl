// What every pass of a step can reach.
#include "../common/shared.glsl"

layout(push_constant, scalar) uniform Push { StepParams this_step; };

// What a game does not use is compiled out.
layout(constant_id = 0) const bool TRAILS = false;
layout(constant_id = 1) const bool LOG_HITS = false;
layout(constant_id = 2) const uint LAWS = ~0u; // a bit for each law
layout(constant_id = 3) const bool LAST_PLACES = true;
layout(constant_id = 4) const bool NEAREST = true;
layout(constant_id = 5) const bool SHAPES = true; // other than spheres
layout(constant_id = 6) const bool COLLISIONS = true;
layout(constant_id = 7) const bool PATTERNS = true; // with aimed fire and inherited velocity

layout(binding = 0) readonly buffer TableBuffer { Tables tables; };
layout(binding = 1) buffer CounterBuffer { Counters counters; };

// The live beams are the first `counters.beams` of these, with no gaps. Those that ended during the
// last step follow, as far as there is room, because a frame may show a time before they did.
layout(binding = 2) buffer Motions { BeamMotion motions[]; };
layout(binding = 3) buffer Names { BeamName names[]; };
layout(binding = 4) buffer Routes { uint routes[]; };

// How a beam ended, if it did.
struct Ending {
    uint fate;
    float fraction;
};
const uint ALIVE = 0, HIT = 1, EXPIRED = 2;

// Two lists side by side: the step's deaths, and the holes that they leave among the survivors. They
// borrow the frame's instance buffer, which is not written until the steps are done.
struct Death {
    Ending ending;
    uint slot;
    uint hole;
};
layout(binding = 5) buffer Deaths { Death deaths[]; };

layout(binding = 6) buffer Effects { ImpactState impacts[MAX_IMPACTS]; TrailHistory trails[]; };
layout(binding = 7) writeonly buffer HitMotions { HitMotion hit_motions[]; };
layout(binding = 8) writeonly buffer HitNames { HitName hit_names[]; };
layout(binding = 9) writeonly buffer HitNormals { vec3 hit_normals[]; };
layout(binding = 10) buffer GridBuffer { Grid grid; };

// `tables.targets`, `tables.shapes` and `tables.homing` again. Every beam reads its own row of each in every
// step, which is the kind of scattered reading that the texture cache is for.
layout(binding = 11) uniform samplerBuffer target_texels;
layout(binding = 12) uniform samplerBuffer shape_texels;
layout(binding = 13) uniform usamplerBuffer homing_texels;

HomingParams homing_of(uint weapon) {
    int first = 3 * int(weapon);
    vec4 a = uintBitsToFloat(texelFetch(homing_texels, first));
    uvec4 b = texelFetch(homing_texels, first + 1), c = texelFetch(homing_texels, first + 2);
    return HomingParams(a.xyz, a.w, b.x, b.y, uintBitsToFloat(b.z), b.w, c.x, c.y, c.z, c.w);
}

struct Beam {
    vec3 position;
    float age;
    vec3 velocity;
    float lifetime;
    BeamName name;
    uint route;
};

bool is_alive(Beam beam) { return beam.lifetime >= 0.0; }

Beam load_beam(uint slot) {
    vec4 first = motions[slot].position_age, second = motions[slot].velocity_lifetime;
    return Beam(first.xyz, first.w, second.xyz, second.w, names[slot], routes[slot]);
}

void store_motion(uint slot, Beam beam) {
    motions[slot] = BeamMotion(vec4(beam.position, beam.age), vec4(beam.velocity, beam.lifetime));
}

void store_beam(uint slot, Beam beam) {
    store_motion(slot, beam);
    names[slot] = beam.name;
    routes[slot] = beam.route;
}

void copy_ended(uint from, uint to) {
    motions[to] = motions[from];
    names[to] = names[from];
    routes[to] = routes[from];
}
