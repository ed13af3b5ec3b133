// Hit tests that nothing tunnels through. This file depends on nothing.
#ifndef SWEEP_GLSL
#define SWEEP_GLSL

// Does a point that moves from `start` by `travel` touch the sphere about the origin? If so,
// `fraction` is how much of the way it got. Work in the sphere's frame if it moves too.
bool sweep_sphere(vec3 start, vec3 travel, float radius, out float fraction) {
    // Measuring from the closest approach avoids the cancellation in b^2 - ac.
    float inverse_squared = 1.0 / max(dot(travel, travel), 1e-20);
    float closest = -dot(start, travel) * inverse_squared;
    vec3 miss = start + travel * closest;
    float spare = radius * radius - dot(miss, miss);

    bool inside = dot(start, start) <= radius * radius;
    fraction = inside ? 0.0 : max(closest - sqrt(max(spare, 0.0) * inverse_squared), 0.0);
    return inside || (spare >= 0.0 && closest > 0.0 && fraction <= 1.0);
}

// The same for a box about the origin, along the axes. The point is inside the box from when it has
// entered the slabs of all three axes until it leaves one. One that only leaves a face does not touch.
bool sweep_box(vec3 start, vec3 travel, vec3 half_size, out float fraction) {
    // Mirrored, it travels up each axis. Where it does not travel, it lies below the middle.
    vec3 way = mix(travel, -start, equal(travel, vec3(0)));
    vec3 mirrored = mix(start, -start, lessThan(way, vec3(0)));
    vec3 per_metre = 1.0 / max(abs(travel), 1e-20);
    vec3 enters = (-half_size - mirrored) * per_metre, leaves = (half_size - mirrored) * per_metre;

    // Rounding may put a point that is on a face a little inside.
    vec3 skin = min(half_size / 2.0, 1e-4);
    bool only_leaves = any(greaterThanEqual(mirrored, half_size - skin));
    fraction = max(max(enters.x, enters.y), max(enters.z, 0.0));
    return !only_leaves && fraction <= min(min(leaves.x, leaves.y), min(leaves.z, 1.0));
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
