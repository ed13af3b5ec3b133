#version 450
// Enlarges a level, with weights that sum to one. Alpha blending mixes the result into the sharper
// level, so the levels share the light and none is added.
#include "resample.glsl"

// Four bilinear taps on the diagonals and four on the axes make a round filter, as in Marius Bjorge's
// "Bandwidth-Efficient Rendering" (2015). The largest level costs most and needs least, so it takes one.
layout(constant_id = 0) const uint TAPS = 8;

// The mean of four taps, a quarter of a turn apart. `arm` leads to the first, in cells.
vec3 ring(vec2 arm) {
    vec2 one = arm * resample.cell, other = vec2(-arm.y, arm.x) * resample.cell;
    return (tap(uv + one) + tap(uv - one) + tap(uv + other) + tap(uv - other)) / 4.0;
}

void main() {
    vec3 mean = TAPS == 1 ? tap(uv) : mix(ring(vec2(0.4)), ring(vec2(0.8, 0)), 1.0 / 3.0);
    color = vec4(mean, resample.share);
}
