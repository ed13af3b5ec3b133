// What the simulation keeps of a hit, for its flash, its sparks and its puff, and for its beam to sink into the target.

// begin shared with Rust
struct ImpactState {
    uint target;     // its row
    uint generation; // of that row
    vec3 position;   // At any age, it has moved from here by `velocity` times that age.
    vec3 struck_at;  // where its puff starts, which stays in the air
    uint step;
    vec3 normal;
    float fraction;
    vec3 velocity; // the target's
    uint weapon;
    vec3 beam_velocity; // less what it inherited
    float beam_age; // in seconds
    float spent;    // the share of its lifetime that this is
    uint key;       // for the sparks' random numbers
    uint used;
    uvec2 tint_and_scale;
    float share; // the lowest that its weapon has had since the hit
};
// end shared with Rust
