// From an instance's attributes to the beam that is drawn, for any technique.
#include "../common/view.glsl"
#include "../lib/classic.glsl"
#include "../lib/exact.glsl"
#include "../lib/sprites.glsl"

// begin shared with Rust
const uint BILLBOARD = 0;
const uint STRETCHED = 1;
const uint CROSSED = 2;
const uint CLASSIC = 3;
const uint EXACT = 4;
// end shared with Rust

// The eye that builds the quads is the origin. An orthographic view has no eye, so there `shape_of`
// puts one straight in front of the beam, so far off that its rays are parallel.
vec3 E = vec3(0);
const float FAR_OFF = 1e9;

struct Shape {
    vec3 c;     // centre
    vec3 a;     // unit axis
    float w;    // width
    float l;    // length from tip to tip
    vec4 color; // rgb, and the white of the core
};

// That eye is the camera's, unless it has been frozen for study.
layout(constant_id = 11) const bool FROZEN = false;
vec3 from_camera(vec3 point) { return FROZEN ? point + (view.shape_eye - view.eye) : point; }
vec4 shape_to_clip(vec3 point) { return to_clip(from_camera(point)); }
float depth_of(vec3 point) { return dot(from_camera(point), view.forward); }

vec3 toward_eye(Shape beam) { return dot(E - beam.c, E - beam.c) > 1e-20 ? normalize(E - beam.c) : beam.a; }

// In proportion to the area that a quad covers on screen, and so to its light. The eye is `along` the beam's
// axis from its centre, and `across` from that axis.
float apparent_area(uint technique, uint quad, float along, float across, float w, float l) {
    // w^2 l sqrt(D^2 - 1) / 2, multiplied out. It is zero with the eye inside.
    if (technique == EXACT) return w * sqrt(max(l * l * across * across + w * w * (along * along - l * l / 4.0), 0.0));
    if (technique == CLASSIC) return w * (w * length(vec2(along, across)) + (l - w) * across);
    return technique == BILLBOARD || quad == 2 ? w * w : w * l;
}

// A beam that falls between pixel centres would flicker. Draw it wider and dimmer instead.
void widen(uint technique, uint quad, inout Shape beam) {
    float along = dot(E - beam.c, beam.a), across = length(E - beam.c - beam.a * along);

    // It never grows so far that it swallows the eye.
    float m = min(THINNEST * pixel_at(depth_of(beam.c)), max(across, abs(along) - beam.l / 2.0));
    float w = max(beam.w, m), l = max(beam.l, m);

    // The core is too narrow to sample in a beam of a few pixels, so its light joins the body's.
    // Over the disc, (1 - q)^6 sums to 5/14 of what (1 - q)^1.5 does.
    float merged = beam.color.a * clamp(2.0 - beam.w / max(m, 1e-20), 0.0, 1.0);
    beam.color += vec4(vec3(merged * 5.0 / 14.0), -merged);

    float area = apparent_area(technique, quad, along, across, beam.w, beam.l);
    float drawn = apparent_area(technique, quad, along, across, w, l);
    beam.color *= drawn > area ? area / drawn : 1.0;
    beam.w = w;
    beam.l = l;
}

// `quad` is 0, but for the second and third quads of `crossed`.
Shape shape_of(uint technique, uint quad, vec3 position, vec3 velocity, vec2 size, vec4 color) {
    // The velocity is at least 1 long, or else zero, and then the nudge gives it a direction.
    vec3 a = normalize(velocity + 1e-9 * view.up);
    Shape beam = Shape(position - view.shape_eye, a, size.x, size.y, color);
    if (ORTHOGRAPHIC) E = beam.c - view.shape_forward * FAR_OFF;
    widen(technique, quad, beam);
    return beam;
}

// Every technique's quad is a parallelogram: corner (s, t) is c + edges * (s - 0.5, t - 0.5).
mat2x3 edges_of(uint technique, uint quad, Shape beam) {
    if (technique == BILLBOARD) return billboard_edges(beam.w, toward_eye(beam));
    if (technique == STRETCHED) return stretched_edges(beam.a, beam.w, beam.l, toward_eye(beam));
    if (technique == CROSSED) return crossed_edges(beam.a, beam.w, beam.l, quad);
    if (technique == CLASSIC) {
        ClassicQuad classic = classic_quad(beam.c, beam.a, beam.w, beam.l, E);
        return mat2x3(classic.U * beam.w, classic.V * beam.w - beam.a * (beam.l - beam.w));
    }
    ExactQuad exact = exact_quad(beam.c, beam.a, beam.w, beam.l, E);
    float across = exact_surrounds_eye(exact) ? 0.0 : 2.0 * exact_reach(exact);
    return mat2x3(from_sphere(exact, exact.U) * across, from_sphere(exact, exact.V) * across);
}
