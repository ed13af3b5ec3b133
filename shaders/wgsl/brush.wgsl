// scripts/port made this from shaders/lib/brush.glsl. Edit that, and run it again.
//
// A trail is a round brush, 1 - r^2, dragged along its path on screen. Each segment adds its part
// of that integral, so neighbours join without a seam, and there is no side that could twist.
//
// docs/effects.md explains it. This file depends on nothing.

// A corner of the box round one segment: the discs about A and B, and what lies between them.
// All are in pixels. Each of st is 0 or 1.
fn brush_corner(A: vec2f, A_radius: f32, B: vec2f, B_radius: f32, st: vec2f) -> vec2f {
    let span = distance(A, B);
    let along = select(vec2f(1.0, 0.0), (B - A) / span, span > 0.001);
    let x = select(max(A_radius, span + B_radius), min(-A_radius, span - B_radius), st.x == 0.0);
    let y = (2.0 * st.y - 1.0) * max(A_radius, B_radius);
    return A + along * x + vec2f(-along.y, along.x) * y;
}

// How the brush passes over one pixel, in its own radii. A place on its path is s, past the closest approach.
struct BrushStroke {
    span: f32,  // the segment's length
    share: f32, // the segment's share of the whole trail
    miss: f32,  // the squared distance of the closest approach
    h: f32,     // the brush covers the pixel from s = -h to h
    s0: f32,    // where this segment's part of that begins
    s1: f32,    // and where it ends
    t: f32,     // the middle of that part, from 0 at A to 1 at B: blend the ends' colours by it
}

// A and B lead from the pixel to each end, in that end's radii. The shares of a trail's segments sum to 1.
fn brush_stroke(A: vec2f, B: vec2f, share: f32) -> BrushStroke {
    let path = B - A;
    let span = max(length(path), 0.001);
    let closest = -dot(A, path) / span;

    // The first form has no direction to work with end-on, and the second cancels on a long segment.
    let across = (A.x * path.y - A.y * path.x) / span;
    let miss = select(dot(A, A) - closest * closest, across * across, span > 1.0);
    let h = sqrt(max(1.0 - miss, 0.0));
    let s0 = clamp(-closest, -h, h);
    let s1 = clamp(span - closest, -h, h);
    let t = clamp((closest + (s0 + s1) / 2.0) / span, 0.0, 1.0);
    return BrushStroke(span, share, miss, h, s0, s1, t);
}

// End-on the brush does not move and would paint nothing. So a segment counts as at least its share of
// one dab, which is `dab` radii of path, times 3 because a trail's fade averages a third.
fn brush_end_on_gain(stroke: BrushStroke, dab: f32) -> f32 {
    return length(vec2f(stroke.span, 3.0 * dab * stroke.share)) / stroke.span;
}

// What to multiply the trail's colour by: 3/4 of the integral of 1 - r^2. A stroke's middle gets 1.
fn brush_glow(stroke: BrushStroke) -> f32 {
    let h = stroke.h;
    let s0 = stroke.s0;
    let s1 = stroke.s1;
    let glow = 0.25 * (s1 - s0) * (3.0 * h * h - s0 * s0 - s0 * s1 - s1 * s1);
    return max(glow, 0.0) * brush_end_on_gain(stroke, 1.3333334);
}

// The light of a core, to add to that. `radius` is the brush's, in pixels. A stroke's middle gets about 1.
fn brush_core(stroke: BrushStroke, color: vec3f, radius: f32) -> vec3f {
    var true_e: f32 = 0.12;

    // Its radius is e of the brush's. Like a thin beam, it is widened and dimmed rather than lost between pixels.
    let e = max(true_e, 1.15 / radius);

    // It is a second brush, 1 / (r^2 + e^2)^1.5, which is peaked like the glare round a lamp.
    // Its value at r = 1 is taken off, so that it ends where the first does.
    let m = max(stroke.miss, 0.0) + e * e;
    let s0 = stroke.s0;
    let s1 = stroke.s1;
    let peaked = (s1 * inverseSqrt(m + s1 * s1) - s0 * inverseSqrt(m + s0 * s0)) / m;
    let glow = max(peaked - (s1 - s0) * pow(1.0 + e * e, -1.5), 0.0) * e * e / 2.0;

    // Over the disc that sums to pi e (1 - c)^2 (2 + c) / 2, where c = e / sqrt(1 + e^2).
    let c = e * inverseSqrt(1.0 + e * e);
    let true_c = true_e * inverseSqrt(1.0 + true_e * true_e);
    let dimming = true_e * (1.0 - true_c) * (1.0 - true_c) * (2.0 + true_c) / (e * (1.0 - c) * (1.0 - c) * (2.0 + c));

    // Its middle is whiter, by e^2 / m. The mean of that over its light is (1 + 2c) / (2 + c), which must not grow either.
    let whiteness = 0.4 * e * e / m * (1.0 + 2.0 * true_c) * (2.0 + c) / ((2.0 + true_c) * (1.0 + 2.0 * c));
    let white = vec3(max(color.x, max(color.y, color.z)));
    return glow * dimming * brush_end_on_gain(stroke, 2.0 * true_e) * mix(color, white, vec3(whiteness));
}
