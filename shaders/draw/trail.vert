#version 450
// A box on screen round one segment of a trail: two discs and what lies between them.
#include "../common/view.glsl"
#include "../lib/brush.glsl"

layout(location = 0) in vec4 older; // position, and the segment's share of the trail
layout(location = 1) in vec4 newer; // position, and the white of the core
layout(location = 2) in vec4 older_look; // colour and width
layout(location = 3) in vec4 newer_look;

layout(location = 0) out vec4 ends;             // from the pixel to each end, in that end's radii
layout(location = 1) flat out vec4 older_light; // colour and depth
layout(location = 2) flat out vec4 newer_light;
layout(location = 3) flat out vec4 brush;       // the share and the core as above, then each end's radius

struct End {
    vec2 centre;
    float radius;
    vec4 light;
};

// The point `t` of the way from the older end to the newer.
End project(float t) {
    vec3 offset = mix(older.xyz - view.eye, newer.xyz - view.eye, t);
    vec4 look = mix(older_look, newer_look, t);
    float width = max(look.a, 1e-9), depth = dot(offset, view.forward);
    float radius = width / (2.0 * pixel_at(depth));
    float drawn = max(radius, THINNEST / 2.0);

    // A trail that brushes the camera would fill the screen for a frame, so it fades out first.
    float fade = is_orthographic() ? 1.0 : smoothstep(2.0 * width, 8.0 * width, depth);
    return End(to_pixels(to_clip(offset)), drawn, vec4(look.rgb * (radius / drawn) * fade, depth));
}

void main() {
    // Cut the segment where it has faded out in front of the camera.
    vec2 nearest = is_orthographic() ? vec2(view.near) : max(2.0 * vec2(older_look.a, newer_look.a), 0.01);
    vec2 past = vec2(dot(older.xyz - view.eye, view.forward), dot(newer.xyz - view.eye, view.forward)) - nearest;
    if (max(past.x, past.y) <= 0.0) {
        gl_Position = vec4(0, 0, 0, 1);
        return;
    }
    End A = project(past.x < 0.0 ? past.x / (past.x - past.y) : 0.0);
    End B = project(past.y < 0.0 ? past.x / (past.x - past.y) : 1.0);

    vec2 pixel = brush_corner(A.centre, A.radius, B.centre, B.radius, strip_corner(gl_VertexIndex));
    ends = vec4((A.centre - pixel) / A.radius, (B.centre - pixel) / B.radius);
    older_light = A.light;
    newer_light = B.light;
    brush = vec4(older.w, newer.w, A.radius, B.radius);
    gl_Position = vec4(2.0 * pixel / view.viewport - 1.0, 0, 1);
}
