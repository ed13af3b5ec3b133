#version 450
// Shrinks the source by any ratio. The filter is a B-spline, and a source texel weighs the area under it that the
// texel covers. B-splines that lie a cell apart sum to one everywhere. So wherever a light lies on the grid, all of
// it is passed on and its centre stays in place: a halo holds still as the camera pans.
#include "half_floats.glsl"
#include "resample.glsl"

// How many cells wide the spline is: 2 for a tent, or 3 for a bell.
layout(constant_id = 4) const uint SPAN = 3;

// The area under the spline, from its middle to each of `x`.
vec3 area_to(vec3 x) {
    vec3 outer = max(0.5 * float(SPAN) - abs(x), 0.0), inner = max(outer - 1.0, 0.0);
    vec3 beyond = SPAN == 2 ? outer * outer / 2.0 : outer * outer * outer / 6.0 - inner * inner * inner / 2.0;
    return sign(x) * (0.5 - beyond);
}

// One bilinear tap reads the two texels that start at `edge`, in any proportion. This gives its place and its weight.
vec2 pair_at(float edge, float centre, float cell) {
    vec3 area = area_to((edge + vec3(0, 1, 2) - centre) / cell);
    float weight = area.z - area.x;
    return vec2(edge + 0.5 + (area.z - area.y) / max(weight, 1e-6), weight);
}

void main() {
    // In the source's texels. The reach is a little short, so that rounding adds no tap.
    vec2 size = textureSize(source, 0), centre = uv * size, cell = resample.cell * size;
    vec2 reach = 0.499 * float(SPAN) * cell, first = floor(centre - reach), last = centre + reach;
    vec3 sum = vec3(0);
    for (float y = first.y; y < last.y; y += 2.0) {
        vec2 row = pair_at(y, centre.y, cell.y);
        for (float x = first.x; x < last.x; x += 2.0) {
            vec2 column = pair_at(x, centre.x, cell.x);
            sum += row.y * column.y * min(tap(vec2(column.x, row.x) / size), 1e30);
        }
    }
    color = vec4(within_half_floats(sum), 1);
}
