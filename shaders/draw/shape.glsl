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
    return Shape(c, a, thin.w, thin.l, E, color * dimming_of(technique, quad, thin));
}

// They are zero if the beam surrounds the eye.
mat2x3 edges_of(ExactQuad exact) {
    float across = exact_surrounds_eye(exact) ? 0.0 : 2.0 * exact_reach(exact);
    return mat2x3(from_sphere(exact, exact.U) * across, from_sphere(exact, exact.V) * across);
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
    return edges_of(exact_quad(beam.c, beam.a, beam.w, beam.l, beam.E));
}

// The area of a quad as the eye sees it. Its sign tells which face that is.
float area_seen(mat2x3 edges, vec3 to_eye) { return dot(cross(edges[0], edges[1]), to_eye); }

vec2 lengths_seen(mat2x3 edges, vec3 to_eye) {
    return max(vec2(length(cross(edges[0], to_eye)), length(cross(edges[1], to_eye))), 1e-20);
}

// Half a pixel at this corner, in s and in t. A texture's edge is smoothed over that much on each side.
vec2 margin_at(vec3 corner, mat2x3 edges) {
    vec3 to_eye = normalize(eye_for(corner) - corner + 1e-9 * view.up);
    vec2 breadths = max(abs(area_seen(edges, to_eye)) / lengths_seen(edges, to_eye).ts, 1e-20);
    return clamp(0.5 * pixel_at(depth_of(corner)) / breadths, 0.0, 0.5);
}

// A quad that does not turn to the eye is thin when it is seen edge-on, however wide its beam is. So its shorter
// edge leans out until the quad is wide enough on screen. Returns how much dimmer it must then be.
float lean_out(uint technique, Shape beam, inout mat2x3 edges) {
    if (technique != STRETCHED && technique != CROSSED) return 1.0;
    vec3 to_eye = toward_eye(beam);
    vec2 lengths = lengths_seen(edges, to_eye);
    float area = area_seen(edges, to_eye), longer = max(lengths.s, lengths.t);
    float drawn = max(abs(area), longer * min(THINNEST * pixel_at(depth_of(beam.c)), beam.w));
    float lean = (area < 0.0 ? -1.0 : 1.0) * (drawn - abs(area)) / longer;
    if (lengths.s < lengths.t) edges[0] += cross(edges[1], to_eye) / longer * lean;
    else edges[1] += cross(to_eye, edges[0]) / longer * lean;
    return thin_dimming(abs(area), drawn);
}
