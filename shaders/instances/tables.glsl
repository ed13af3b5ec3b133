// What the CPU writes for a frame: the time that it shows, its views, and how each weapon looks.

// begin shared with Rust
const uint MAX_VIEWS = 8;
const uint CURVE_POINTS = 8;
const uint TRAIL_SPANS = 4; // Each is cut into segments by a thread of its own.
const uint FLASH_PARTS = 3; // a ball, a halo and a streak
const uint PUFF_PARTS = 6;
const uint SMOKE_PERIOD = 64; // after which the pattern of its lumps repeats, in their largest size

struct FrameParams {
    float dt;
    uint steps_done;
    float lag; // how far it is behind the end of the last step, in steps
    uint weapons;
    uint impacts; // the entries of their pool
    uint impact_threads; // FLASH_PARTS, and one for each spark of the weapon that has most
    uint spare_segments; // the room that is left when each span of each trail has one
    uint trail_segments; // the room for all of them. The puffs' follow.
    uint capacity;
    uint lists;
    uint has_coats;    // whether any weapon has a texture, or anything of matter
    uint tiles_beams;  // whether small beams are set aside for the tiles
    uint tiles_trails; // whether small segments are too
    uint view_count;
    ViewParams views[MAX_VIEWS];
};

// How one weapon's beams look.
struct AppearanceParams {
    uvec2 color;     // four half floats
    uint remainder;  // four fractions of the last bit, which a very faint colour would lose
    float width;
    float rest_length;
    float stretch;
    uint list;
    float opacity;
    uint layer; // of the material's array of textures, or NO_TEXTURE
    uint is_tip; // whether a beam's position is its front tip, and not its centre
    float light;
    uint has_extras; // whether any of its beams may be tinted or scaled, or have bounced
};

// Factors at evenly spaced points. With no points, there is no curve.
struct CurveParams {
    vec3 colors[CURVE_POINTS];
    float widths[CURVE_POINTS];
    uint color_points;
    uint width_points;
};

struct EffectParams {
    vec3 trail_color;
    float trail_width;
    float widest_trail; // with its curve
    float trail_steps;
    float trail_core;
    float trail_opacity;
    vec3 impact_color;
    float impact_seconds;
    float flash;
    uint sparks;
    float spark_speed;
    float impact_light;
    float impact_opacity;
    vec3 puff_color;
    float puff_opacity;
    float puff_size;
    float puff_seconds;
};

struct SmokeParams {
    uint is_used;
    vec3 drift;
    float widening;
    float billow;
    vec3 sun;
    vec3 shade;
    float unit; // the size of its largest lumps
    vec3 air;   // where among those the origin lies now
};

// One weapon's row in the table that each frame gets.
struct WeaponAppearance {
    AppearanceParams appearance;
    EffectParams effects;
    CurveParams curves[2];
    SmokeParams smokes[2]; // its trail's, and its puff's
};
// end shared with Rust

const uint OF_TRAIL = 0, OF_PUFF = 1;

// A segment holds its colour halfway between its lit side and its shade, which is all that thin smoke shows.
vec3 mean_shade(vec3 shade) { return 0.5 + 0.5 * shade; }
