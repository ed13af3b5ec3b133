// A fourth array of beams, which only tinted, scaled, bouncing and piercing beams need.

// begin shared with Rust
struct BeamExtras {
    uvec2 tint_and_scale; // four half floats
    vec3 approach;        // its mean velocity in the step of its last bounce, up to that bounce
    float bounce_age;     // in steps, or NEVER_BOUNCED
    uvec2 inside;         // the rows of up to four targets that it is passing through, in 16 bits each
};
// end shared with Rust

const float NEVER_BOUNCED = -1e9;
