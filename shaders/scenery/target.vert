#version 450
// A target is a round ellipsoid, so the beams' quad bounds it too.
#include "scenery.glsl"
#include "../lib/exact.glsl"

struct Sphere {
    vec3 position;
    float radius;
    vec3 color;
};

layout(binding = 1) uniform Spheres { Sphere spheres[MAX_TARGETS]; };

layout(location = 0) out vec3 ray;
layout(location = 1) flat out vec4 centre_and_radius;
layout(location = 2) flat out vec3 paint;

void main() {
    Sphere sphere = spheres[gl_InstanceIndex];
    ExactQuad quad = exact_quad(sphere.position, view.up, 2.0 * sphere.radius, 2.0 * sphere.radius, view.eye);
    vec2 xy = 2.0 * strip_corner(gl_VertexIndex) - 1.0;

    ray = exact_surrounds_eye(quad) ? ray_through(xy) : exact_k(quad) * exact_corner(quad, xy);
    centre_and_radius = vec4(quad.centre, sphere.radius);
    paint = sphere.color;
    gl_Position = to_clip(ray);
}
