// Testing a beam against one target.
#ifndef TARGETS_GLSL
#define TARGETS_GLSL
#include "../common/quaternion.glsl"
#include "../lib/sweep.glsl"
#include "tables.glsl"

layout(constant_id = 0) const bool COLLISIONS = true; // with other targets than a beam's own, or other shapes than spheres

bool is_among(uint group, uint groups) { return (groups >> group & 1) != 0; }

vec3 offset_from(TargetRow target, vec3 point, float fraction) {
    return point - target.position - target.velocity * fraction * this_step.dt;
}

// The straight line that a beam flies in a step.
struct Way {
    vec3 from;
    vec3 velocity;
    float start; // a fraction
    float seconds;
    vec3 sag;   // at birth, from a swaying muzzle to where it would be if it moved straight through the step, as targets do
    vec3 chord; // the velocity that it would then have. A target that has the same is the deck that it stands on.
};

// Far from the origin, floats lie further apart than the skin of sweep.glsl is thick.
float rounding_at(vec3 point) { return 1.2e-7 * length(point); }
float skin_at(vec3 point) { return 1e-4 + 4.0 * rounding_at(point); }

// Does the beam touch it? If so, `share` is how much of its way it gets. Both move, so the test is made as
// the target sees it.
bool touches(Way way, TargetRow target, out float share) {
    vec3 offset = offset_from(target, way.from, way.start), velocity = way.velocity - target.velocity;
    vec3 sag = way.sag * step(abs(target.velocity - way.chord), 0.01 + 1e-3 * abs(way.chord));
    bool meets, leaves;
    if (!COLLISIONS || target.shape == SPHERE) {
        meets = sweep_sphere(offset, velocity * way.seconds, target.radius, share);
        leaves = leaves_sphere(offset + sag, velocity, target.radius, skin_at(way.from));
    } else {
        offset = unrotated(target.rotation, offset), velocity = unrotated(target.rotation, velocity);
        if (target.shape == PLANE) return sweep_plane(offset, velocity * way.seconds, share);
        meets = sweep_box(offset, velocity * way.seconds, target.half_size + rounding_at(way.from), share);
        leaves = leaves_box(offset + unrotated(target.rotation, sag), velocity, target.half_size, skin_at(way.from));
    }
    return meets && !(leaves && share * way.seconds * length(velocity) <= length(sag));
}

#endif
