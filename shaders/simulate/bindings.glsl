// What every pass of a step can reach. src/beams/shared.rs documents the fields.
#include "../common/shared.glsl"

struct HomingParams {
    uint law;
    float delay;
    float arrival;
    float max_acceleration;
    float gain;
    uint has_impact;
    uint first_trail;
    uint trails;
    uint trail_interval;
};

struct Target {
    vec3 position;
    vec3 velocity;
    float radius;
};

struct Launch {
    uint emitter;
    uint first_id;
    uint first_birth;
    uint count;
    float first_fraction;
    float spacing;
    vec3 muzzle;
    vec3 muzzle_velocity;
    vec3 sway_amplitude;
    vec3 sway_angle;
    vec3 sway_rate;
    vec3 direction;
    float cone;
    float radius;
    vec2 speed;
    vec2 lifetime;
    uint first_target;
    uint targets;
};

layout(push_constant) uniform Step {
    float dt;
    uint number;
    uint in_frame;
    uint seed;
    uint capacity;
    uint launches;
    uint trail_stride;
    uint impacts;
} this_step;

layout(constant_id = 0) const bool TRAILS = false;
layout(constant_id = 1) const bool LOG_HITS = false;
layout(constant_id = 2) const uint LAWS = ~0u; // a bit for each law that is compiled in

layout(binding = 0) uniform HomingTable { HomingParams homing_params[MAX_EMITTERS]; };
layout(binding = 1) uniform TargetLists { uint target_lists[MAX_TARGET_ENTRIES]; };
layout(binding = 2) uniform Targets { Target targets[MAX_TARGETS]; };
layout(binding = 3) uniform Launches { Launch launches[LAUNCHES_PER_DISPATCH]; };

// The live beams are beams[0 .. counters.beams], with no gaps.
layout(binding = 4) buffer Beams { StoredBeam beams[]; };

// slots[] lists this step's deaths from its front, and the holes to be filled from its back.
// Every hole has a survivor to fill it, so the two lists never meet.
layout(binding = 5) buffer Bookkeeping { Counters counters; uint slots[]; };

layout(binding = 6) buffer Effects { Impact impacts[MAX_IMPACTS]; Trail trails[]; };
layout(binding = 7) buffer HitLog { Hit hit_log[]; };

// A beam that has ended keeps its fate in `lifetime`, and in `age` the fraction of the step at
// which it did, from 0 to 1.
const float HIT = -1.0;
const float EXPIRED = -2.0;
bool is_alive(Beam beam) { return beam.lifetime >= 0.0; }
