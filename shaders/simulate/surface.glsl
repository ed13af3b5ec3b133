// A sphere, a capsule and a box are all one solid: the points within `radius` of a box, of which some sides may be 0.
// A ball touches it when the ball's centre touches the same solid with the two radii added. Points are in the target's frame.
#ifndef SURFACE_GLSL
#define SURFACE_GLSL
#include "targets.glsl"

struct Surface {
    vec3 normal;
    float height; // of a point above it, or below 0 inside
};

// To the point from the nearest point of the box.
vec3 gap_to(vec3 point, vec3 half_size) { return point - clamp(point, -half_size, half_size); }

// The part of the target's surface that is nearest to the point.
Surface surface_near(TargetRow target, vec3 point) {
    if (target.shape == PLANE) return Surface(vec3(0, 1, 0), point.y);
    vec3 gap = gap_to(point, target.half_size);
    if (dot(gap, gap) > 1e-12) return Surface(normalize(gap), length(gap) - target.radius);
    if (target.shape != BOX) return Surface(vec3(0, 1, 0), -target.radius);
    vec3 normal = box_normal(point, mix(vec3(-1), vec3(1), lessThan(point, vec3(0))), target.half_size);
    return Surface(normal, dot(point, normal) - dot(target.half_size, abs(normal)));
}

// As sweep_sphere, for that solid. The planes of the box's faces cut the way into at most seven stretches. Along one, the
// same axes lie outside the box. With the others left out, the face, edge or corner that is nearest looks like a sphere.
bool sweep_rounded_box(vec3 start, vec3 travel, vec3 half_size, float radius, out float fraction) {
    vec2 near = box_span(start, travel, -half_size - radius, half_size + radius);
    vec3 onward = mix(vec3(1), vec3(-1), lessThan(travel, vec3(0))), per_metre = 1.0 / max(abs(travel), 1e-20);
    vec3 enters = (-half_size - start * onward) * per_metre, leaves = (half_size - start * onward) * per_metre;
    // It starts a little early, so that rounding cannot take a first touch for a start inside.
    fraction = max(near.x - 0.01, 0.0);
    for (float last = near.x <= near.y * 1.00001 ? min(near.y + 0.01, 1.0) : -1.0; fraction < last;) {
        bvec3 is_before = lessThan(vec3(fraction), enters), is_past = greaterThanEqual(vec3(fraction), leaves);
        vec3 ends = mix(mix(leaves, enters, is_before), vec3(last), is_past);
        float end = min(min(ends.x, ends.y), min(ends.z, last)), share;

        vec3 side = vec3(is_past) - vec3(is_before), gap = (start + travel * fraction - side * onward * half_size) * abs(side);
        if (sweep_sphere(gap, travel * (end - fraction) * abs(side), radius, share)) {
            fraction = mix(fraction, end, share);
            return true;
        }
        fraction = end > fraction ? end : last;
    }
    return false;
}

// As `touches`, for a ball of this radius, and for capsules too.
bool ball_touches(Way way, float radius, TargetRow target, out float share) {
    target.radius += radius;
    if (target.shape == PLANE) target.position += rotated(target.rotation, vec3(0, radius, 0));
    if (target.shape != CAPSULE && (target.shape != BOX || radius == 0.0)) return touches(way, target, share);

    vec3 start = unrotated(target.rotation, offset_from(target, way.from, way.start));
    vec3 travel = unrotated(target.rotation, way.velocity - target.velocity) * way.seconds;
    bool meets = sweep_rounded_box(start, travel, target.half_size, target.radius, share);
    return meets && !leaves_sphere(gap_to(start, target.half_size), travel, target.radius, skin_at(way.from));
}

#endif
