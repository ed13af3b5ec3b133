// Reading a target, and testing a beam against it.
#ifndef TARGETS_GLSL
#define TARGETS_GLSL
#include "../common/quaternion.glsl"
#include "../lib/sweep.glsl"

struct Target {
    vec3 position;
    float radius;
    vec3 velocity;
    uint kind;
    uint group;
    vec3 half_size;
    vec4 rotation;
};

Target load_target(uint row) {
    int first = 2 * int(row);
    vec4 sphere = texelFetch(target_texels, first), shape = texelFetch(shape_texels, first);
    vec3 velocity = texelFetch(target_texels, first + 1).xyz;
    uint kind = SHAPES ? uint(shape.w) % 4 : SPHERE;
    return Target(sphere.xyz, sphere.w, velocity, kind, uint(shape.w) / 4, shape.xyz, texelFetch(shape_texels, first + 1));
}

Target target_for(Beam beam) { return load_target(target_of(beam.route)); }

// A target that is dormant or removed leaves its last place behind, with a negative radius.
bool exists(Target target) { return target.radius > 0.0; }
bool is_last_place(Target target) { return target.radius < 0.0; }

bool is_among(uint group, uint groups) { return (groups >> group & 1) != 0; }

vec3 offset_from(Target target, vec3 point, float fraction) {
    return point - target.position - target.velocity * fraction * this_step.dt;
}

// Does the beam touch it between the fraction `start` and the step's end? If so, `share` is how much of
// that way it gets. Both move, so the test is made as the target sees it.
bool touches(Beam beam, Target target, float start, out float share) {
    vec3 offset = offset_from(target, beam.position, start);
    vec3 travel = (beam.velocity - target.velocity) * ((1.0 - start) * this_step.dt);
    if (target.kind == SPHERE) return sweep_sphere(offset, travel, abs(target.radius), share);

    offset = unrotated(target.rotation, offset);
    travel = unrotated(target.rotation, travel);
    return target.kind == BOX ? sweep_box(offset, travel, target.half_size, share) : sweep_plane(offset, travel, share);
}

// Of its surface, where the beam has just struck it.
vec3 normal_of(Target target, Beam beam, float fraction) {
    vec3 outward = offset_from(target, beam.position, fraction);
    if (target.kind == BOX) {
        vec3 travel = unrotated(target.rotation, beam.velocity - target.velocity);
        outward = rotated(target.rotation, box_normal(unrotated(target.rotation, outward), travel, target.half_size));
    }
    if (target.kind == PLANE) outward = rotated(target.rotation, vec3(0, 1, 0));
    return dot(outward, outward) > 1e-12 ? normalize(outward) : vec3(0, 1, 0);
}

#endif
