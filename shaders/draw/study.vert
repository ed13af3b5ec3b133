#version 450
#extension GL_EXT_multiview : require
// The study views. Each reuses the beams' indirect draw, whose four vertices make a quad or two lines.
#include "attributes.glsl"
#include "part.glsl"
#include "shape.glsl"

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
vec3 basis_point(Part part, Shape beam, mat2x3 edges, vec2 st) {
    vec3 origin = beam.c, U = unit(edges[0]), V = unit(edges[1]);
    if (part.technique == CLASSIC) {
        ClassicQuad quad = classic_quad(beam.c, beam.a, beam.w, beam.l, beam.E);
        origin = quad.P;
        V = quad.V;
    }
    ink = part.lines == AXIS ? vec3(0.05, 0.2, 1) * (1.0 - st.t) : vec3(1.0 - st.t, st.t, 0);
    vec3 arm = part.lines == AXIS ? beam.a * beam.l * (1.0 - st.t) : (st.t == 0.0 ? U : V) * 2.0 * beam.w;
    return origin + arm * st.s;
}

void main() {
    Part part = part_to_draw();
    Shape beam = shape_of(part.technique, part.quad, position, velocity, size, color);
    mat2x3 edges = edges_of(part.technique, part.quad, beam);
    vec2 st = strip_corner(gl_VertexIndex);

    ink = vec3(part.lines == WHOLE_QUAD ? 1.0 : 0.5);
    vec3 point = beam.c + edges * ((part.lines == EDGES_ALONG_T ? st.ts : st) - 0.5);
    if (part.lines > EDGES_ALONG_T) point = basis_point(part, beam, edges, st);
    gl_Position = to_clip(point);

    // Overdraw counts what exact.vert really covers.
    if (part.lines == WHOLE_QUAD && part.technique == EXACT && beam.E == vec3(0)) {
        ExactQuad quad = exact_quad(beam.c, beam.a, beam.w, beam.l, beam.E);
        gl_Position = exact_surrounds_eye(quad) ? vec4(2.0 * st - 1.0, 0, 1) : to_clip(exact_k(quad) * point);
    }

    // With multiview there is a draw for each eye, and the other eyes' layers must get nothing of it.
    if (gl_ViewIndex != view.layer) gl_Position = vec4(2, 2, 0, 1);
}
