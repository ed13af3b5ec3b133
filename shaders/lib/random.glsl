// Random numbers without state, so that nothing depends on which thread runs first.
// This file depends on nothing.
#ifndef RANDOM_GLSL
#define RANDOM_GLSL

// The PCG hash, from Jarzynski and Olano, "Hash Functions for GPU Rendering" (2020).
uint hash(uint x) {
    x = x * 747796405u + 2891336453u;
    x = ((x >> ((x >> 28) + 4u)) ^ x) * 277803737u;
    return (x >> 22) ^ x;
}

// The n-th number in [0, 1) that belongs to `key`.
float random(uint key, uint n) { return float(hash(key + n * 0x9e3779b9u) >> 8) / 16777216.0; }

// A unit vector across the unit vector `axis`, `turn` of the way round it.
vec3 around(vec3 axis, float turn) {
    vec3 x = normalize(cross(axis, abs(axis.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    float angle = 6.2831853 * (turn - 0.5);
    return x * cos(angle) + cross(axis, x) * sin(angle);
}

// Uniform over the solid angle of the cone about `axis` whose half-angle theta has 1 - cos theta = `cap`.
vec3 in_cone(vec3 axis, float cap, float r0, float r1) {
    float drop = cap * r0;
    return normalize(axis * (1.0 - drop) + around(axis, r1) * sqrt(drop * (2.0 - drop)));
}

// Uniform over the area of the unit disc across `axis`.
vec3 in_disc(vec3 axis, float r0, float r1) { return around(axis, r1) * sqrt(r0); }

#endif
