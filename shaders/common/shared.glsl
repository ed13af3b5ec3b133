// What the shaders share with each other and with src/beams/shared.rs, which documents the
// fields. A test holds the two files to the same offsets and constants.
#ifndef SHARED_GLSL
#define SHARED_GLSL
#extension GL_EXT_scalar_block_layout : require

layout(scalar) uniform;
layout(scalar) buffer;

const uint GROUP_SIZE = 128;
const uint MAX_EMITTERS = 256;
const uint MAX_TARGETS = 512;
const uint MAX_TARGET_ENTRIES = 4096;
const uint MAX_IMPACTS = 1024;
const uint LAUNCHES_PER_DISPATCH = 100;
const uint TRAIL_POINTS = 64;
const uint NO_TARGET = 1023;

const uint BILLBOARD = 0;
const uint STRETCHED = 1;
const uint CROSSED = 2;
const uint CLASSIC = 3;
const uint EXACT = 4;
const uint TECHNIQUES = 5;

const uint STRAIGHT = 0;
const uint ACCELERATION = 1;
const uint ADD_VECTOR = 2;
const uint ROTATION = 3;
const uint INTERCEPT = 4;

struct Beam {
    vec3 position;
    float age;
    vec3 velocity;
    float lifetime;
    uint id;
    uint route;
};

// The same bytes as they lie in the buffer. Two wide accesses cost less than four narrow ones.
struct StoredBeam {
    vec4 position_age;
    vec4 velocity_lifetime;
    uint id;
    uint route;
};

Beam unpack_beam(StoredBeam it) {
    vec4 first = it.position_age, second = it.velocity_lifetime;
    return Beam(first.xyz, first.w, second.xyz, second.w, it.id, it.route);
}

StoredBeam pack_beam(Beam it) {
    return StoredBeam(vec4(it.position, it.age), vec4(it.velocity, it.lifetime), it.id, it.route);
}

uint route_of(uint emitter, uint target) { return emitter | target << 10; }
uint emitter_of(uint route) { return route & 1023u; }
uint target_of(uint route) { return route >> 10 & 1023u; }

struct Hit {
    vec3 position;
    float fraction;
    uint id;
    uint route;
};

struct Tally {
    uint born;
    uint hit;
    uint expired;
    uint dropped;
};

struct Counters {
    uvec3 beam_groups;
    uint beams;
    uvec3 death_groups;
    uint dying;
    uint deaths;
    uint survivors;
    uint holes_found;
    uint holes_filled;
    uint first_impact;
    uint new_impacts;
    uint hits_logged;
    Tally tallies[MAX_EMITTERS];
};

struct Trail {
    uint id;
    uint emitter;
    uint birth_step;
    uint newest;
    vec4 points[TRAIL_POINTS];
};

struct Impact {
    vec3 position;
    uint step;
    vec3 normal;
    float fraction;
    vec3 velocity;
    uint emitter;
    uint key;
    uint used;
};

struct Instance {
    vec3 position;
    vec3 velocity;
    vec2 size;
    uvec2 color;
};

struct Segment {
    vec4 older;
    vec4 newer;
    uvec2 color_and_width;
};

struct DrawCommand {
    uint vertex_count;
    uint instance_count;
    uint first_vertex;
    uint first_instance;
};

struct SplatCommand {
    uvec3 groups;
    uint count;
    uint end;
};

struct Draws {
    DrawCommand quads[TECHNIQUES];
    SplatCommand splats[TECHNIQUES];
    DrawCommand trails;
    DrawCommand sparks;
};

uint groups_for(uint threads) { return (threads + GROUP_SIZE - 1) / GROUP_SIZE; }

#endif
