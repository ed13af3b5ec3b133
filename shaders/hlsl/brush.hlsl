// scripts/port made this from shaders/lib/brush.glsl. Edit that, and run it again.
//
// A trail is a round brush, 1 - r^2, dragged along its path on screen. Each segment adds its part
// of that integral, so neighbours join without a seam, and there is no side that could twist.
//
// docs/effects.md explains it. This file depends on nothing.
#ifndef BRUSH_HLSL
#define BRUSH_HLSL

// A corner of the box round one segment: the discs about A and B, and what lies between them.
// All are in pixels. Each of st is 0 or 1.
float2 brush_corner(float2 A, float A_radius, float2 B, float B_radius, float2 st) {
    float span = distance(A, B);
    float2 along = span > 0.001 ? (B - A) / span : float2(1.0, 0.0);
    float x = st.x == 0.0 ? min(-A_radius, span - B_radius) : max(A_radius, span + B_radius);
    float y = (2.0 * st.y - 1.0) * max(A_radius, B_radius);
    return A + along * x + float2(-along.y, along.x) * y;
}

// How the brush passes over one pixel, in its own radii. A place on its path is s, past the closest approach.
struct BrushStroke {
    float span;  // the segment's length
    float share; // the segment's share of the whole trail
    float miss;  // the squared distance of the closest approach
    float h;     // the brush covers the pixel from s = -h to h
    float s0;    // where this segment's part of that begins
    float s1;    // and where it ends
    float t;     // the middle of that part, from 0 at A to 1 at B: blend the ends' colours by it
};

BrushStroke ConstructBrushStroke(float span, float share, float miss, float h, float s0, float s1, float t) {
    BrushStroke made = {span, share, miss, h, s0, s1, t};
    return made;
}

// A and B lead from the pixel to each end, in that end's radii. The shares of a trail's segments sum to 1.
BrushStroke brush_stroke(float2 A, float2 B, float share) {
    float2 path = B - A;
    float span = max(length(path), 0.001);
    float closest = -dot(A, path) / span;

    // The first form has no direction to work with end-on, and the second cancels on a long segment.
    float across = (A.x * path.y - A.y * path.x) / span;
    float miss = span > 1.0 ? across * across : dot(A, A) - closest * closest;
    float h = sqrt(max(1.0 - miss, 0.0));
    float s0 = clamp(-closest, -h, h);
    float s1 = clamp(span - closest, -h, h);
    float t = clamp((closest + (s0 + s1) / 2.0) / span, 0.0, 1.0);
    return ConstructBrushStroke(span, share, miss, h, s0, s1, t);
}

// End-on the brush does not move and would paint nothing. So a segment counts as at least its share of
// one dab, which is `dab` radii of path, times 3 because a trail's fade averages a third.
float brush_end_on_gain(BrushStroke stroke, float dab) {
    return length(float2(stroke.span, 3.0 * dab * stroke.share)) / stroke.span;
}

// What to multiply the trail's colour by: 3/4 of the integral of 1 - r^2. A stroke's middle gets 1.
float brush_glow(BrushStroke stroke) {
    float h = stroke.h;
    float s0 = stroke.s0;
    float s1 = stroke.s1;
    float glow = 0.25 * (s1 - s0) * (3.0 * h * h - s0 * s0 - s0 * s1 - s1 * s1);
    return max(glow, 0.0) * brush_end_on_gain(stroke, 1.3333334);
}

// The light of a core, to add to that. `radius` is the brush's, in pixels. A stroke's middle gets about 1.
float3 brush_core(BrushStroke stroke, float3 color, float radius) {
    float true_e = 0.12;

    // Its radius is e of the brush's. Like a thin beam, it is widened and dimmed rather than lost between pixels.
    float e = max(true_e, 1.15 / radius);

    // It is a second brush, 1 / (r^2 + e^2)^1.5, which is peaked like the glare round a lamp.
    // Its value at r = 1 is taken off, so that it ends where the first does.
    float m = max(stroke.miss, 0.0) + e * e;
    float s0 = stroke.s0;
    float s1 = stroke.s1;
    float peaked = (s1 * rsqrt(m + s1 * s1) - s0 * rsqrt(m + s0 * s0)) / m;
    float glow = max(peaked - (s1 - s0) * pow(1.0 + e * e, -1.5), 0.0) * e * e / 2.0;

    // Over the disc that sums to pi e (1 - c)^2 (2 + c) / 2, where c = e / sqrt(1 + e^2).
    float c = e * rsqrt(1.0 + e * e);
    float true_c = true_e * rsqrt(1.0 + true_e * true_e);
    float dimming = true_e * (1.0 - true_c) * (1.0 - true_c) * (2.0 + true_c) / (e * (1.0 - c) * (1.0 - c) * (2.0 + c));

    // Its middle is whiter, by e^2 / m. The mean of that over its light is (1 + 2c) / (2 + c), which must not grow either.
    float whiteness = 0.4 * e * e / m * (1.0 + 2.0 * true_c) * (2.0 + c) / ((2.0 + true_c) * (1.0 + 2.0 * c));
    float3 white = (max(color.x, max(color.y, color.z))).xxx;
    return glow * dimming * brush_end_on_gain(stroke, 2.0 * true_e) * lerp(color, white, (whiteness).xxx);
}

#endif
