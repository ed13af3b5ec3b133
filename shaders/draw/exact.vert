#version 450
// Four vertices that bound the ellipsoid exactly; lib/exact.glsl places them.
#include "attributes.glsl"
#include "coats.glsl"
#include "part.glsl"
#include "shape.glsl"

layout(location = 0) out vec3 ray;
layout(location = 1) flat out vec4 light;
layout(location = 2) flat out vec3 D_and_coat; // They share a location, since each one costs time even where it is not used.

void main() {
    vec3 c = position - view.eye, a = axis_of(velocity), E = eye_for(c);
    ThinBeam thin = thin_beam(c, a, size.x, size.y, E, color, THINNEST * pixel_at(depth_of(c)));
    ExactQuad quad = exact_quad(c, a, thin.w, thin.l, E);
    vec2 xy = 2.0 * strip_corner(gl_VertexIndex) - 1.0;
    if (TEXTURED) xy += 2.0 * xy * margin_at(c + edges_of(quad) * xy / 2.0, edges_of(quad));

    Coat coat = coat_of(pushed.first_coat + gl_InstanceIndex);
    light = color * thin_exact_dimming(thin);
    D_and_coat = vec3(quad.D, coat.opacity * thin_exact_dimming(thin), coat.layer);
    if (is_orthographic()) {
        // The quad is the square round the unit disc. A beam can reach in front of the near plane
        // while its quad lies behind it, so z is set where nothing clips.
        vec3 corner = c + from_sphere(quad, quad.U * xy.x + quad.V * xy.y);
        ray = vec3(xy, depth_of(corner));
        D_and_coat.x = length(to_sphere(quad, view.forward));
        gl_Position = vec4(to_clip(corner).xy, 0, 1);
    } else if (exact_surrounds_eye(quad)) {
        // It covers the screen. Seen from outside a frozen eye, it has no place.
        ray = exact_ray(quad, view.ndc_to_ray * vec3(xy, 1));
        gl_Position = vec4(E == vec3(0) ? xy : vec2(0), 0, 1);
    } else {
        // Scaling the quad by k would scale x, y and w. Dividing z by it does the same.
        ray = exact_corner_ray(quad, xy);
        gl_Position = to_clip(E + exact_corner(quad, xy));
        gl_Position.z /= exact_k(quad);
    }
}
