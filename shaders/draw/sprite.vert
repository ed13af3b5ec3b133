#version 450
// `billboard`, `stretched` and `crossed`, which is drawn three times, each with another quad.
#include "attributes.glsl"
#include "part.glsl"
#include "shape.glsl"

layout(location = 0) out vec2 st;
layout(location = 1) flat out vec4 light;

void main() {
    Part part = part_to_draw();
    Shape beam = shape_of(part.technique, part.quad, position, velocity, size, color);
    mat2x3 edges = edges_of(part.technique, part.quad, beam);
    light = beam.color * lean_out(part.technique, beam, edges);
    st = strip_corner(gl_VertexIndex);
    gl_Position = to_clip(beam.c + edges * (st - 0.5));
}
