#version 450
// Start here. Four vertices a beam; lib/classic.glsl places them.
#include "attributes.glsl"
#include "shape.glsl"

layout(location = 0) out vec2 st;
layout(location = 1) flat out vec4 light;

void main() {
    Shape beam = shape_of(CLASSIC, 0, position, velocity, size, color);
    ClassicQuad quad = classic_quad(beam.c, beam.a, beam.w, beam.l, E);

    st = strip_corner(gl_VertexIndex);
    light = beam.color;
    gl_Position = shape_to_clip(classic_corner(quad, beam.a, beam.w, beam.l, st.s, st.t));
}
