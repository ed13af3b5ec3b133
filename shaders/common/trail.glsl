// What the simulation keeps of a trail.

// begin shared with Rust
const uint TRAIL_POINTS = 64;

struct TrailHistory {
    uint id;
    uint weapon;
    uint birth_step;
    uint newest; // the number of the last point written, or 0 for a trail that is not in use
    uint interval;
    uint last_step; // in which a point was written
    float share;    // the lowest that its weapon has had since its birth
    float rank;     // It goes when that share falls to this.
    vec4 points[TRAIL_POINTS]; // a ring of positions, each with its time in steps since `birth_step` began
};
// end shared with Rust
