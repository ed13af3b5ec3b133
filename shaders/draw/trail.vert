#version 450
// A box on screen round one segment of a trail: two discs and what lies between them.
#include "../common/view.glsl"
#include "trail.glsl"

layout(location = 0) in vec4 older; // position, and the segment's share of the trail
layout(location = 1) in vec4 newer; // position, and the white of the core
layout(location = 2) in vec4 older_look; // colour and width
layout(location = 3) in vec4 newer_look;

layout(location = 0) out vec4 ends;             // from the pixel to each end, in that end's radii
layout(location = 1) flat out vec4 older_light; // colour and depth
layout(location = 2) flat out vec4 newer_light;
layout(location = 3) flat out vec4 brush;       // the share and the core as above, then each end's true radius

const float GONE = 0.25; // the depth at which nothing is left of a trail, in its widths

struct End {
    vec2 centre;
    float radius; // in pixels
    float drawn;  // the radius that it is drawn with
    vec4 light;
};

// The point `t` of the way from the older end to the newer.
End project(float t) {
    vec3 offset = mix(older.xyz - view.eye, newer.xyz - view.eye, t);
    vec4 look = mix(older_look, newer_look, t);
    float width = max(look.a, 1e-9), depth = dot(offset, view.forward);
    float radius = width / (2.0 * pixel_at(depth));

    // A trail that passes through the eye fades out once the eye is inside it.
    float fade = is_orthographic() ? 1.0 : smoothstep(GONE * width, width / 2.0, depth);
    return End(to_pixels(to_clip(offset)), radius, max(radius, LEAST_RADIUS), vec4(look.rgb * fade, depth));
}

void main() {
    // Cut the segment where it has faded out in front of the camera.
    vec2 nearest = is_orthographic() ? vec2(view.near) : max(GONE * vec2(older_look.a, newer_look.a), 0.01);
    vec2 past = vec2(dot(older.xyz - view.eye, view.forward), dot(newer.xyz - view.eye, view.forward)) - nearest;
    if (max(past.x, past.y) <= 0.0) {
        gl_Position = vec4(0, 0, 0, 1);
        return;
    }
    End A = project(past.x < 0.0 ? past.x / (past.x - past.y) : 0.0);
    End B = project(past.y < 0.0 ? past.x / (past.x - past.y) : 1.0);

    // A rasteriser may round a corner to a sixteenth of a pixel. Rounding it first keeps `ends` true.
    vec2 pixel = round(16.0 * brush_corner(A.centre, A.drawn, B.centre, B.drawn, strip_corner(gl_VertexIndex))) / 16.0;
    ends = vec4((A.centre - pixel) / A.drawn, (B.centre - pixel) / B.drawn);
    older_light = A.light;
    newer_light = B.light;
    brush = vec4(older.w, newer.w, A.radius, B.radius);
    gl_Position = vec4(2.0 * pixel / view.viewport - 1.0, 0, 1);
}
