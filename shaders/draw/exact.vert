#version 450
// Four vertices that bound the ellipsoid exactly; lib/exact.glsl places them.
#include "attributes.glsl"
#include "shape.glsl"

layout(location = 0) out vec3 ray;
layout(location = 1) flat out vec4 light;
layout(location = 2) flat out float D;

void main() {
    Shape beam = shape_of(EXACT, 0, position, velocity, size, color);
    ExactQuad quad = exact_quad(beam.c, beam.a, beam.w, beam.l, E);
    vec2 xy = 2.0 * strip_corner(gl_VertexIndex) - 1.0;

    light = beam.color;
    D = quad.D;
    if (ORTHOGRAPHIC) {
        // The quad is the square round the unit disc. A beam can reach in front of the near plane
        // while its quad lies behind it, so z is set where nothing clips.
        vec3 corner = beam.c + from_sphere(quad, quad.U * xy.x + quad.V * xy.y);
        ray = vec3(xy, depth_of(corner));
        D = length(to_sphere(quad, view.forward));
        gl_Position = vec4(shape_to_clip(corner).xy, 0, 1);
    } else if (exact_surrounds_eye(quad)) {
        ray = exact_ray(quad, ray_through(xy));
        gl_Position = vec4(FROZEN ? vec2(0) : xy, 0, 1);
    } else {
        // Scaling the quad by k would scale x, y and w. Dividing z by it does the same.
        ray = exact_corner_ray(quad, xy);
        gl_Position = shape_to_clip(exact_corner(quad, xy));
        gl_Position.z /= exact_k(quad);
    }
}
