// What only some passes need to know of a beam and of its weapon.
#ifndef EXTRAS_GLSL
#define EXTRAS_GLSL
#include "../common/extras.glsl"

// begin shared with Rust
// What one weapon's beams leave behind.
struct AftermathParams {
    uint events;     // a bit for each kind that is reported
    uint has_impact; // whether a hit is kept: for its effect, or for the beam to sink into its target
    vec2 sinking;    // a beam that sinks is at most x + y * speed long
    float impact_seconds;
    float trail_tolerance; // how far a trail may stray from the path, or 0 for no trail
    uint trail_steps;      // for which a trail outlives its beam
    uint padding;
};

// What moves one weapon's beams besides their law.
struct PhysicsParams {
    float thrust;
    float drag;
    vec3 gravity;
    float hit_radius;
    vec2 speed_limits;
    uint bounces_off; // a bit for each group
    uint passes;      // likewise
    uint bounces;
    float restitution;
};
// end shared with Rust

layout(binding = 15) buffer Extras { BeamExtras extras[]; };
layout(binding = 16, scalar) uniform Aftermaths { AftermathParams aftermaths[MAX_WEAPONS]; };
layout(binding = 17, scalar) uniform Physics { PhysicsParams physics[MAX_WEAPONS]; };

layout(constant_id = 3) const bool PHYSICS = true; // whether this step's `fly` is fly_physics.comp

void store_beam(uint slot, Beam beam, BeamExtras extra) {
    motions[slot] = beam.motion;
    links[slot] = beam.links;
    records[slot] = beam.record;
    extras[slot] = extra;
}

float scale_in(uvec2 tint_and_scale) { return unpackHalf2x16(tint_and_scale.y).y; }

#endif
