// The beams that are born in a step, as the CPU writes them before it.

// begin shared with Rust
const uint VOLLEYS_PER_DISPATCH = 512;
const uint TARGET_LIST_ENTRIES = 16384; // for one dispatch's volleys together

const uint RANDOM = 0;
const uint RING = 1;
const uint FAN = 2;

// Beams of one weapon that are born at even intervals within a step.
struct VolleyParams {
    uint weapon;
    uint tag;
    uint first_id;
    uint first_birth; // its first beam's rank among all the step's births
    uint count;
    float first_fraction;
    float spacing; // in steps
    vec3 muzzle;   // at the first birth, as is the sway's angle
    vec3 muzzle_velocity;
    vec3 sway_amplitude;
    vec3 sway_angle;
    vec3 sway_rate;
    vec3 direction;
    vec3 up;
    float cone; // 1 - the cosine of the spread
    float spread;
    uint pattern;
    uint first_place; // in the pattern
    uint places;
    float azimuth; // at the first birth. Angles are in radians.
    float spin;
    uint aims;
    float inherit;
    float radius;
    vec2 speed;
    vec2 lifetime;
    uint first_target; // where its list starts in `target_lists`
    uint targets;      // in that list, which holds only those that its beams take
    uint all_targets;
    uvec2 tint_and_scale;
};

struct BirthTables {
    VolleyParams volleys[VOLLEYS_PER_DISPATCH];
    uint target_lists[TARGET_LIST_ENTRIES];
    uint with_trails[MAX_WEAPONS]; // how many beams that want a trail each weapon fires
};
// end shared with Rust

layout(binding = 8) readonly buffer BirthBuffer { BirthTables births; };
