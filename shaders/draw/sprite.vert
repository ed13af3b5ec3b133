#version 450
// `billboard`, `stretched` and `crossed`, which is drawn three times, each with another quad.
// With a texture, `classic` too.
#include "attributes.glsl"
#include "part.glsl"
#include "shape.glsl"

layout(location = 0) out vec2 st;
layout(location = 1) flat out vec4 light;

// Half a pixel at this corner, in s and in t. A texture's edge is smoothed over that much on each side.
vec2 margin_at(vec3 corner, mat2x3 edges) {
    vec3 to_eye = normalize(eye_for(corner) - corner + 1e-9 * view.up);
    vec2 breadths = max(abs(area_seen(edges, to_eye)) / lengths_seen(edges, to_eye).ts, 1e-20);
    return clamp(0.5 * pixel_at(depth_of(corner)) / breadths, 0.0, 0.5);
}

void main() {
    Part part = part_to_draw();
    Shape beam = shape_of(part.technique, part.quad, position, velocity, size, color);
    mat2x3 edges = edges_of(part.technique, part.quad, beam);
    light = beam.color * lean_out(part.technique, beam, edges);
    st = strip_corner(gl_VertexIndex);
    if (TEXTURED) st += (2.0 * st - 1.0) * margin_at(beam.c + edges * (st - 0.5), edges);
    gl_Position = to_clip(beam.c + edges * (st - 0.5));
}
