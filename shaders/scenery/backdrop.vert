#version 450
// Covers the sky's side of the horizon, or the ground's. The camera never rolls, so it is level.
#include "scenery.glsl"

layout(constant_id = 0) const bool HAS_GROUND = true;
layout(constant_id = 1) const bool IS_GROUND = true;
layout(location = 0) out vec3 ray;

void main() {
    float horizon = clamp(view.forward.y / (max(view.up.y, 1e-6) * view.half_extent.y), -1.0, 1.0);
    float edge = (view.eye.y >= scenery.height) == IS_GROUND ? 1.0 : -1.0;

    vec2 xy = 2.0 * strip_corner(gl_VertexIndex) - 1.0;
    if (HAS_GROUND && xy.y != edge) xy.y = horizon;
    ray = ray_through(xy);
    gl_Position = vec4(xy, 0, 1);
}
