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

// Does the beam touch it between the fraction `start` and the step's end? If so, `share` is how much of
// that way it gets. Both move, so the test is made as the target sees it.
bool touches(BeamMotion beam, TargetRow target, float start, out float share) {
    vec3 offset = offset_from(target, beam.position, start);
    vec3 travel = (beam.velocity - target.velocity) * ((1.0 - start) * this_step.dt);
    if (!COLLISIONS || target.shape == SPHERE) return sweep_sphere(offset, travel, target.radius, share);

    offset = unrotated(target.rotation, offset);
    travel = unrotated(target.rotation, travel);
    return target.shape == BOX ? sweep_box(offset, travel, target.half_size, share) : sweep_plane(offset, travel, share);
}

#endif
