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

// `t` runs from 0 at the older end to 1 at the newer.
vec3 offset_at(float t) { return mix(older.xyz - view.eye, newer.xyz - view.eye, t); }
float width_at(float t) { return max(mix(older_look.a, newer_look.a, t), 1e-9); }

// A trail that passes through the eye fades out once the eye is inside it.
float fade_at(float t) { return is_orthographic() ? 1.0 : smoothstep(GONE * width_at(t), width_at(t) / 2.0, depth_of(offset_at(t))); }

End project(float t) {
    float depth = depth_of(offset_at(t)), radius = width_at(t) / (2.0 * pixel_at(depth));
    vec3 color = mix(older_look.rgb, newer_look.rgb, t) * fade_at(t);
    return End(to_pixels(to_clip(offset_at(t))), radius, max(radius, LEAST_RADIUS), vec4(color, depth));
}

// Glows and matter share one list, so a draw keeps only its own kind. Returns the part that is drawn, from x to y of the way.
vec2 place_corner(bool is_matter) {
    // Cut the segment where it has faded out in front of the camera.
    vec2 nearest = is_orthographic() ? vec2(view.near) : max(GONE * vec2(older_look.a, newer_look.a), 0.01);
    vec2 past = vec2(dot(older.xyz - view.eye, view.forward), dot(newer.xyz - view.eye, view.forward)) - nearest;
    if (max(past.x, past.y) <= 0.0 || is_matter != older.w < 0.0) {
        gl_Position = vec4(0, 0, 0, 1);
        return vec2(0);
    }
    vec2 part = mix(vec2(0, 1), vec2(past.x / (past.x - past.y)), lessThan(past, vec2(0)));
    End A = project(part.x), B = project(part.y);

    // A rasteriser may round a corner to a sixteenth of a pixel. Rounding it first keeps `ends` true.
    vec2 pixel = round(16.0 * brush_corner(A.centre, A.drawn, B.centre, B.drawn, strip_corner(gl_VertexIndex))) / 16.0;
    ends = vec4((A.centre - pixel) / A.drawn, (B.centre - pixel) / B.drawn);
    older_light = A.light;
    newer_light = B.light;
    brush = vec4(abs(older.w), newer.w, A.radius, B.radius);
    gl_Position = vec4(2.0 * pixel / view.viewport - 1.0, 0, 1);
    return part;
}
