// A beam that falls between pixel centres would flicker. Draw it wider and dimmer instead.
//
// Build the quad from thin_beam's w and l, and multiply its color by the technique's dimming.
// docs/effects.md explains it. This file depends on nothing.
#ifndef THIN_GLSL
#define THIN_GLSL

struct ThinBeam {
    float w;      // the width to draw
    float l;      // the length to draw
    vec4 color;   // not yet dimmed. Its core is right for the round glow, without a focus or a texture
    float true_w; // the width that was asked for
    float true_l; // the length that was asked for
    float along;  // how far the eye is along the beam's axis, from its centre
    float across; // how far the eye is from that axis
};

// c: centre, a: unit axis, w: width, l: length from tip to tip, E: eye.
// color: rgb, and the white of a core that follows the glow's fourth power; 0 if you draw none.
// least: the narrowest that it may be drawn. The size of 3 pixels at the beam's depth is enough.
ThinBeam thin_beam(vec3 c, vec3 a, float w, float l, vec3 E, vec4 color, float least) {
    float along = dot(E - c, a), across = length(E - c - a * along);

    // It never grows so far that it swallows the eye.
    float m = min(least, max(across, abs(along) - l / 2.0));

    // The core is too narrow to sample in a beam of a few pixels, so its light joins the body's.
    // Over the disc, (1 - q)^6 sums to 5/14 of what (1 - q)^1.5 does.
    float merged = color.a * clamp(2.0 - w / max(m, 1e-20), 0.0, 1.0);
    vec4 moved = vec4(vec3(merged * 5.0 / 14.0), -merged);
    return ThinBeam(max(w, m), max(l, m), color + moved, w, l, along, across);
}

// The factor that keeps a quad's light the same, from its area on screen before and after widening.
float thin_dimming(float area, float drawn) { return drawn > area ? area / drawn : 1.0; }

// In proportion to the area of an exact beam: w^2 l sqrt(D^2 - 1) / 2, multiplied out. It is zero with the eye inside.
float thin_exact_area(float along, float across, float w, float l) {
    return w * sqrt(max(l * l * across * across + w * w * (along * along - l * l / 4.0), 0.0));
}

float thin_exact_dimming(ThinBeam thin) {
    float area = thin_exact_area(thin.along, thin.across, thin.true_w, thin.true_l);
    return thin_dimming(area, thin_exact_area(thin.along, thin.across, thin.w, thin.l));
}

// In proportion to the area of a classic beam.
float thin_classic_area(float along, float across, float w, float l) {
    return w * (w * length(vec2(along, across)) + (l - w) * across);
}

float thin_classic_dimming(ThinBeam thin) {
    float area = thin_classic_area(thin.along, thin.across, thin.true_w, thin.true_l);
    return thin_dimming(area, thin_classic_area(thin.along, thin.across, thin.w, thin.l));
}

#endif
