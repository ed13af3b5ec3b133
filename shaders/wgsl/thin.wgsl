// scripts/port made this from shaders/lib/thin.glsl. Edit that, and run it again.
//
// A beam that falls between pixel centres would flicker. Draw it wider and dimmer instead.
//
// Build the quad from thin_beam's w and l, and multiply its color by the technique's dimming.
// docs/effects.md explains it. This file depends on nothing.

struct ThinBeam {
    w: f32,       // the width to draw
    l: f32,       // the length to draw
    color: vec4f, // not yet dimmed. Its core is right for the round glow, without a focus or a texture
    true_w: f32,  // the width that was asked for
    true_l: f32,  // the length that was asked for
    along: f32,   // how far the eye is along the beam's axis, from its centre
    across: f32,  // how far the eye is from that axis
}

// c: centre, a: unit axis, w: width, l: length from tip to tip, E: eye.
// color: rgb, and the white of a core that follows the glow's fourth power; 0 if you draw none.
// least: the narrowest that it may be drawn. The size of 3 pixels at the beam's depth is enough.
fn thin_beam(c: vec3f, a: vec3f, w: f32, l: f32, E: vec3f, color: vec4f, least: f32) -> ThinBeam {
    let along = dot(E - c, a);
    let across = length(E - c - a * along);

    // It never grows so far that it swallows the eye.
    let m = min(least, max(across, abs(along) - l / 2.0));

    // The core is too narrow to sample in a beam of a few pixels, so its light joins the body's.
    // Over the disc, (1 - q)^6 sums to 5/14 of what (1 - q)^1.5 does.
    let merged = color.w * clamp(2.0 - w / max(m, 1e-20), 0.0, 1.0);
    let moved = vec4f(vec3(merged * 5.0 / 14.0), -merged);
    return ThinBeam(max(w, m), max(l, m), color + moved, w, l, along, across);
}

// The factor that keeps a quad's light the same, from its area on screen before and after widening.
fn thin_dimming(area: f32, drawn: f32) -> f32 {
    return select(1.0, area / drawn, drawn > area);
}

// In proportion to the area of an exact beam: w^2 l sqrt(D^2 - 1) / 2, multiplied out. It is zero with the eye inside.
fn thin_exact_area(along: f32, across: f32, w: f32, l: f32) -> f32 {
    return w * sqrt(max(l * l * across * across + w * w * (along * along - l * l / 4.0), 0.0));
}

fn thin_exact_dimming(thin: ThinBeam) -> f32 {
    let area = thin_exact_area(thin.along, thin.across, thin.true_w, thin.true_l);
    return thin_dimming(area, thin_exact_area(thin.along, thin.across, thin.w, thin.l));
}

// In proportion to the area of a classic beam.
fn thin_classic_area(along: f32, across: f32, w: f32, l: f32) -> f32 {
    return w * (w * length(vec2f(along, across)) + (l - w) * across);
}

fn thin_classic_dimming(thin: ThinBeam) -> f32 {
    let area = thin_classic_area(thin.along, thin.across, thin.true_w, thin.true_l);
    return thin_dimming(area, thin_classic_area(thin.along, thin.across, thin.w, thin.l));
}
