// A hit test that nothing tunnels through. This file depends on nothing.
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

#endif
