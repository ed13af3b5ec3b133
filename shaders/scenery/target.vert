#version 450
// A target is a round ellipsoid, so the beams' quad bounds it too.
#include "scenery.glsl"
#include "../lib/exact.glsl"

layout(location = 0) out vec3 ray;
layout(location = 1) flat out vec4 centre_and_radius;
layout(location = 2) flat out vec3 paint;

void main() {
    Solid sphere = solids[gl_InstanceIndex];
    ExactQuad quad = exact_quad(sphere.position, camera.up, 2.0 * sphere.radius, 2.0 * sphere.radius, camera.eye);
    vec2 xy = corner_of(gl_VertexIndex);

    if (ORTHOGRAPHIC) {
        vec3 corner = quad.centre + (camera.right * xy.x + camera.up * xy.y) * sphere.radius;
        ray = corner + camera.forward * (1.0 - dot(corner, camera.forward));
    } else {
        ray = exact_surrounds_eye(quad) ? ray_through(xy) : exact_k(quad) * exact_corner(quad, xy);
    }
    centre_and_radius = vec4(quad.centre, sphere.radius);
    paint = sphere.color;
    vec2 across = vec2(dot(ray, camera.right), -dot(ray, camera.up)) / camera.half_extent;
    gl_Position = vec4(across, NEAR, dot(ray, camera.forward));
}
