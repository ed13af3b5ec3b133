#version 450
// Start here. This runs four times for each beam, and each time places one corner of its quad.
#include "../common/view.glsl"
#include "../lib/classic.glsl"
#include "../lib/thin.glsl"

// One beam, per instance. There is no vertex buffer for the corners: they come from gl_VertexIndex.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 velocity; // only its direction is kept
layout(location = 2) in vec2 size;     // width, and length from tip to tip
layout(location = 3) in vec4 color;    // rgb, and the white of the core

layout(location = 0) out vec2 st;
layout(location = 1) flat out vec4 light;

void main() {
    // The beam's centre and axis, and the eye. Points are measured from the camera, so E is usually zero.
    vec3 c = position - view.eye;
    vec3 a = axis_of(velocity);
    vec3 E = eye_for(c);

    // A beam that would be under 3 pixels wide is drawn wider, and dimmer to match.
    ThinBeam thin = thin_beam(c, a, size.x, size.y, E, color, THINNEST * pixel_at(depth_of(c)));
    light = color * thin_classic_dimming(thin);

    ClassicQuad quad = classic_quad(c, a, thin.w, thin.l, E);
    st = strip_corner(gl_VertexIndex);
    vec3 corner = classic_corner(quad, a, thin.w, thin.l, st.s, st.t);
    gl_Position = to_clip(corner);
}
