#version 450
// Four vertices that bound the ellipsoid exactly; lib/exact.glsl places them.
#include "attributes.glsl"
#include "shape.glsl"

layout(location = 0) out vec4 ray_and_D;
layout(location = 1) flat out vec4 light;

void main() {
    Shape beam = shape_of(EXACT, 0, position, velocity, size, color);
    ExactQuad quad = exact_quad(beam.c, beam.a, beam.w, beam.l, E);
    vec2 xy = 2.0 * strip_corner(gl_VertexIndex) - 1.0;
    bool frozen = view.shape_eye != view.eye;

    light = beam.color;
    if (exact_surrounds_eye(quad)) {
        ray_and_D = vec4(exact_ray(quad, ray_through(xy)), quad.D);
        gl_Position = vec4(frozen ? vec2(0) : xy, 0, 1);
    } else {
        // From outside, scaling by k would show as a quad in the wrong place.
        float k = frozen ? 1.0 : exact_k(quad);
        ray_and_D = vec4(k * exact_corner_ray(quad, xy), quad.D);
        gl_Position = shape_to_clip(k * exact_corner(quad, xy));
    }
}
