// Any technique's quad, for the shaders that draw more than one: the sprites, the study views and the tiles.
#include "../common/view.glsl"
#include "../lib/classic.glsl"
#include "../lib/exact.glsl"
#include "../lib/sprites.glsl"
#include "../lib/thin.glsl"

// begin shared with Rust
const uint BILLBOARD = 0;
const uint STRETCHED = 1;
const uint CROSSED = 2;
const uint CLASSIC = 3;
const uint EXACT = 4;
// end shared with Rust

// Points are measured from the camera.
struct Shape {
    vec3 c;     // centre
    vec3 a;     // unit axis
    float w;    // width
    float l;    // length from tip to tip
    vec3 E;     // the eye that its quads are built for
    vec4 color; // rgb, and the white of the core
};

vec3 toward_eye(Shape beam) {
    vec3 way = beam.E - beam.c;
    return dot(way, way) > 1e-20 ? normalize(way) : beam.a;
}

// How much dimmer a technique's quad must be, for having been widened.
float dimming_of(uint technique, uint quad, ThinBeam thin) {
    if (technique == EXACT) return thin_exact_dimming(thin);
    if (technique == CLASSIC) return thin_classic_dimming(thin);
    if (technique == BILLBOARD || quad == 2) return thin_dimming(thin.true_w * thin.true_w, thin.w * thin.w);
    return thin_dimming(thin.true_w * thin.true_l, thin.w * thin.l);
}

// `quad` is 0, but for the second and third quads of `crossed`.
Shape shape_of(uint technique, uint quad, vec3 position, vec3 velocity, vec2 size, vec4 color) {
    vec3 c = position - view.eye, a = axis_of(velocity), E = eye_for(c);
    ThinBeam thin = thin_beam(c, a, size.x, size.y, E, color, THINNEST * pixel_at(depth_of(c)));
    return Shape(c, a, thin.w, thin.l, E, thin.color * dimming_of(technique, quad, thin));
}

// Every technique's quad is a parallelogram: corner (s, t) is c + edges * (s - 0.5, t - 0.5).
mat2x3 edges_of(uint technique, uint quad, Shape beam) {
    if (technique == BILLBOARD) return billboard_edges(beam.w, toward_eye(beam));
    if (technique == STRETCHED) return stretched_edges(beam.a, beam.w, beam.l, toward_eye(beam));
    if (technique == CROSSED) return crossed_edges(beam.a, beam.w, beam.l, quad);
    if (technique == CLASSIC) {
        ClassicQuad classic = classic_quad(beam.c, beam.a, beam.w, beam.l, beam.E);
        return mat2x3(classic.U * beam.w, classic.V * beam.w - beam.a * (beam.l - beam.w));
    }
    ExactQuad exact = exact_quad(beam.c, beam.a, beam.w, beam.l, beam.E);
    float across = exact_surrounds_eye(exact) ? 0.0 : 2.0 * exact_reach(exact);
    return mat2x3(from_sphere(exact, exact.U) * across, from_sphere(exact, exact.V) * across);
}
