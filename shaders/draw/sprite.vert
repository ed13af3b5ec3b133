#version 450
// `billboard`, `stretched` and `crossed`, which is drawn three times with another QUAD.
#include "attributes.glsl"
#include "shape.glsl"

layout(constant_id = 3) const uint TECHNIQUE = BILLBOARD;
layout(constant_id = 8) const uint QUAD = 0;

layout(location = 0) out vec2 st;
layout(location = 1) flat out vec4 light;

void main() {
    Shape beam = shape_of(TECHNIQUE, QUAD, position, velocity, size, color);
    st = strip_corner(gl_VertexIndex);
    light = beam.color;
    gl_Position = shape_to_clip(beam.c + edges_of(TECHNIQUE, QUAD, beam) * (st - 0.5));
}
