// The targets and the weapons, as the CPU writes them before a step.
#ifndef TABLES_GLSL
#define TABLES_GLSL

// begin shared with Rust
const uint NOWHERE = 0;
const uint LAST_PLACE = 1; // of a target that is dormant or removed
const uint AWAKE = 2;

const uint SPHERE = 0;
const uint BOX = 1;
const uint PLANE = 2;
const uint CAPSULE = 3;

// A target at the start of a step, and its mean velocity over that step.
struct TargetRow {
    vec3 position;
    float radius; // of a sphere or a capsule
    vec3 velocity;
    uint presence;  // NOWHERE, LAST_PLACE or AWAKE
    vec3 half_size; // of a box, or of the line inside a capsule
    uint shape;     // SPHERE, BOX, PLANE or CAPSULE
    vec4 rotation;  // a unit quaternion
    uint group;
    uint generation; // how many targets had been added when this one was, or 0 for a free row
    uint since;      // the step from which it has been awake
    uint padding;
};

const uint COAST = 0;
const uint SEEK_LAST_PLACE = 1;
const uint SEEK_NEAREST = 2;

// How one weapon's beams steer.
struct HomingParams {
    uint law;
    float delay;
    vec3 parameters; // the law's own; laws.glsl names them
    uint lost;       // COAST, SEEK_LAST_PLACE or SEEK_NEAREST
    float top_speed; // at birth
    uint collides;   // a bit for each group that stops it or turns it back
    uint since;      // the step from which its homing has been as it is
};
// end shared with Rust

layout(binding = 6) readonly buffer Targets { TargetRow targets[]; };
layout(binding = 14, scalar) uniform Weapons { HomingParams weapons[MAX_WEAPONS]; };

#endif
