#version 450
// The study views. Each reuses the beams' indirect draw, whose four vertices make a quad or two
// lines; LINES says which.
#include "attributes.glsl"
#include "shape.glsl"

layout(constant_id = 3) const uint TECHNIQUE = EXACT;
layout(constant_id = 8) const uint QUAD = 0;
layout(constant_id = 9) const uint LINES = 0;

layout(location = 0) flat out vec3 ink;

// begin shared with Rust
const uint WHOLE_QUAD = 0;
const uint EDGES_ALONG_S = 1;
const uint EDGES_ALONG_T = 2;
// 3 draws U and V.
const uint AXIS = 4;
// end shared with Rust

vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-20)); }

// U in red, V in green and the axis in blue, from the point that the quad is built on.
vec3 basis_point(Shape beam, mat2x3 edges, vec2 st) {
    vec3 origin = beam.c, U = unit(edges[0]), V = unit(edges[1]);
    if (TECHNIQUE == CLASSIC) {
        ClassicQuad quad = classic_quad(beam.c, beam.a, beam.w, beam.l, E);
        origin = quad.P;
        V = quad.V;
    }
    ink = LINES == AXIS ? vec3(0.05, 0.2, 1) * (1.0 - st.t) : vec3(1.0 - st.t, st.t, 0);
    vec3 arm = LINES == AXIS ? beam.a * beam.l * (1.0 - st.t) : (st.t == 0.0 ? U : V) * 2.0 * beam.w;
    return origin + arm * st.s;
}

void main() {
    Shape beam = shape_of(TECHNIQUE, QUAD, position, velocity, size, color);
    mat2x3 edges = edges_of(TECHNIQUE, QUAD, beam);
    vec2 st = strip_corner(gl_VertexIndex);

    ink = vec3(LINES == WHOLE_QUAD ? 1.0 : 0.5);
    vec3 point = beam.c + edges * ((LINES == EDGES_ALONG_T ? st.ts : st) - 0.5);
    if (LINES > EDGES_ALONG_T) point = basis_point(beam, edges, st);
    gl_Position = shape_to_clip(point);

    // Overdraw counts what exact.vert really covers.
    if (LINES == WHOLE_QUAD && TECHNIQUE == EXACT && !FROZEN && !ORTHOGRAPHIC) {
        ExactQuad quad = exact_quad(beam.c, beam.a, beam.w, beam.l, E);
        gl_Position = exact_surrounds_eye(quad) ? vec4(2.0 * st - 1.0, 0, 1) : to_clip(exact_k(quad) * point);
    }
}
