#version 450
// The sphere round a target is an ellipsoid, so the beams' quad bounds it too.
#include "scenery.glsl"
#include "../lib/exact.glsl"

layout(location = 0) out vec3 ray;
layout(location = 1) flat out vec4 centre_and_radius;
layout(location = 2) flat out vec3 paint;
layout(location = 3) flat out float half_line; // of a capsule: how far up and down its sphere slides

void main() {
    Solid sphere = solids[gl_InstanceIndex];
    half_line = sphere.size.y / 2.0;
    float reach = sphere.radius + half_line;
    ExactQuad quad = exact_quad(sphere.position, camera.up, 2.0 * reach, 2.0 * reach, camera.eye);
    vec2 xy = corner_of(gl_VertexIndex);

    if (ORTHOGRAPHIC) {
        vec3 corner = quad.centre + (camera.right * xy.x + camera.up * xy.y) * reach;
        ray = corner + camera.forward * (1.0 - dot(corner, camera.forward));
    } else {
        ray = exact_surrounds_eye(quad) ? ray_through(xy) : exact_k(quad) * exact_corner(quad, xy);
    }
    centre_and_radius = vec4(quad.centre, sphere.radius);
    paint = sphere.color;
    vec2 across = vec2(dot(ray, camera.right), -dot(ray, camera.up)) / camera.half_extent;
    gl_Position = vec4(across, NEAR, dot(ray, camera.forward));
}
