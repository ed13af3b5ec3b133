// Hit tests that nothing tunnels through. This file depends on nothing.
#ifndef SWEEP_GLSL
#define SWEEP_GLSL

// Is a point at `start` on its way out of the sphere about the origin, and no deeper inside than `skin`?
// That allows for rounding, which may put a point that is on the surface a little inside.
bool leaves_sphere(vec3 start, vec3 travel, float radius, float skin) {
    return dot(start, travel) > 0.0 && length(start) >= radius - min(skin, radius / 2.0);
}

// The same for a box about the origin, along the axes.
bool leaves_box(vec3 start, vec3 travel, vec3 half_size, float skin) {
    return any(greaterThanEqual(start * sign(travel), half_size - min(half_size / 2.0, skin)));
}

// Does a point that moves from `start` by `travel` touch that sphere? If so, `fraction` is how much of the
// way it got. One that only leaves the surface does not. Work in the sphere's frame if it moves too.
bool sweep_sphere(vec3 start, vec3 travel, float radius, out float fraction) {
    // Measuring from the closest approach avoids the cancellation in b^2 - ac.
    float inverse_squared = 1.0 / max(dot(travel, travel), 1e-20);
    float closest = -dot(start, travel) * inverse_squared;
    vec3 miss = start + travel * closest;
    float spare = radius * radius - dot(miss, miss);

    bool inside = dot(start, start) <= radius * radius;
    fraction = inside ? 0.0 : max(closest - sqrt(max(spare, 0.0) * inverse_squared), 0.0);
    return inside ? !leaves_sphere(start, travel, radius, 1e-4) : spare >= 0.0 && closest > 0.0 && fraction <= 1.0;
}

// The fractions of `travel` from which, and until which, a point is in the box from `low` to `high`: it has
// entered the slabs of all three axes, and left none. If the first is the larger, it misses.
vec2 box_span(vec3 start, vec3 travel, vec3 low, vec3 high) {
    vec3 per_metre = mix(vec3(1), vec3(-1), lessThan(travel, vec3(0))) / max(abs(travel), 1e-20);
    vec3 at_low = (low - start) * per_metre, at_high = (high - start) * per_metre;
    vec3 enters = min(at_low, at_high), leaves = max(at_low, at_high);
    return vec2(max(max(enters.x, enters.y), max(enters.z, 0.0)), min(min(leaves.x, leaves.y), leaves.z));
}

// As sweep_sphere, for the box. A near miss counts too, or a point could slip between two boxes that touch.
bool sweep_box(vec3 start, vec3 travel, vec3 half_size, out float fraction) {
    vec3 grown = half_size + min(half_size, 2e-4);
    vec2 span = box_span(start, travel, -half_size, half_size);
    if (span.x >= span.y) span = box_span(start, travel, -grown, grown);
    fraction = span.x;
    return fraction <= min(span.y, 1.0) && (fraction > 0.0 || !leaves_box(start, travel, half_size, 1e-4));
}

// The same for the plane y = 0. Only a point on its way down touches it, and not one that is level but
// for rounding.
bool sweep_plane(vec3 start, vec3 travel, out float fraction) {
    fraction = max(start.y, 0.0) / max(-travel.y, 1e-20);
    return travel.y < -1e-5 * length(travel) && fraction <= 1.0;
}

// The normal of the face by which `travel` has come to `point`. Only faces that are turned toward the
// travel count, so rounding cannot choose the far side of a thin wall.
vec3 box_normal(vec3 point, vec3 travel, vec3 half_size) {
    vec3 facing = -sign(travel);
    vec3 outside = mix(point * facing - half_size, vec3(-1e30), equal(facing, vec3(0)));
    int axis = outside.x >= max(outside.y, outside.z) ? 0 : outside.y >= outside.z ? 1 : 2;
    return facing * vec3(equal(ivec3(axis), ivec3(0, 1, 2)));
}

#endif
