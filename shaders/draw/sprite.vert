#version 450
// `billboard`, `stretched` and `crossed`, which is drawn three times with another `quad`.
#include "attributes.glsl"
#include "shape.glsl"
#include "../common/lavapipe.glsl"

layout(constant_id = 3) const uint TECHNIQUE = BILLBOARD;
layout(push_constant, scalar) uniform Push { Part part; };

layout(location = 0) out vec2 st;
layout(location = 1) flat out vec4 light;

void main() {
    uint quad = TECHNIQUE == CROSSED ? UNFOLDED_IN_VERTEX(part.quad) : 0;
    Shape beam = shape_of(TECHNIQUE, quad, position, velocity, size, color);
    st = strip_corner(gl_VertexIndex);
    light = beam.color;
    gl_Position = shape_to_clip(beam.c + edges_of(TECHNIQUE, quad, beam) * (st - 0.5));
}
