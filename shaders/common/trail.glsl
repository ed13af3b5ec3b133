// What the simulation keeps of a trail. A time is in steps since `birth_step` began.

// begin shared with Rust
const uint TRAIL_POINTS = 64;

// Between two of these, the path is the cubic that has their positions and tangents.
struct TrailPoint {
    vec3 position;
    float time;
    vec3 tangent; // in metres a step
    uint ends_corner; // whether the beam bounced between the point before and this one
};

struct TrailHistory {
    uint id;
    uint weapon;
    uint birth_step;
    uint newest;    // the number of the last point written, or 0 for a trail that is not in use
    uint last_step; // in which a point was written
    float share;    // the lowest that its weapon has had since its birth
    float rank;     // It goes when that share falls to this.
    vec3 drift;     // what its beam inherited, in metres a step. The whole trail moves by that.
    uvec2 tint_and_scale;
    TrailPoint points[TRAIL_POINTS]; // a ring
};
// end shared with Rust
