#version 450
// A box on screen round one segment of a trail: two discs and what lies between them.
#include "../common/view.glsl"

layout(location = 0) in vec4 older; // position, and how far it has faded, from 0 to 1
layout(location = 1) in vec4 newer;
layout(location = 2) in vec4 color_and_width;

layout(location = 0) out vec4 ends;          // from the pixel to each end, in that end's radii
layout(location = 1) flat out vec4 shading;  // each end's brightness, then its depth
layout(location = 2) flat out vec4 light;    // colour, and the segment's share of the trail

struct End {
    vec2 centre;
    float radius;
    float brightness;
    float depth;
};

End project(vec4 point) {
    float width = color_and_width.a, left = max(1.0 - point.w, 0.0);
    vec4 clip = to_clip(point.xyz - view.eye);
    float depth = dot(point.xyz - view.eye, view.forward);
    float radius = width * sqrt(left) / (2.0 * pixel_at(depth));
    float drawn = max(radius, THINNEST / 2.0);

    // A trail that brushes the camera would fill the screen for a frame, so it fades out first.
    float fade = ORTHOGRAPHIC ? 1.0 : smoothstep(2.0 * width, 8.0 * width, depth);
    return End(to_pixels(clip), drawn, left * left * (radius / drawn) * fade, depth);
}

void main() {
    // Cut the segment where it has faded out in front of the camera.
    float nearest = ORTHOGRAPHIC ? view.near : 2.0 * color_and_width.a;
    vec2 past = vec2(dot(older.xyz - view.eye, view.forward), dot(newer.xyz - view.eye, view.forward)) - nearest;
    if (max(past.x, past.y) <= 0.0) {
        gl_Position = vec4(0, 0, 0, 1);
        return;
    }
    End A = project(past.x < 0.0 ? mix(older, newer, past.x / (past.x - past.y)) : older);
    End B = project(past.y < 0.0 ? mix(newer, older, past.y / (past.y - past.x)) : newer);

    float span = distance(A.centre, B.centre);
    vec2 along = span > 1e-3 ? (B.centre - A.centre) / span : vec2(1, 0);
    vec2 st = strip_corner(gl_VertexIndex);
    float x = st.s == 0.0 ? min(-A.radius, span - B.radius) : max(A.radius, span + B.radius);
    float y = (2.0 * st.t - 1.0) * max(A.radius, B.radius);
    vec2 pixel = A.centre + along * x + vec2(-along.y, along.x) * y;

    ends = vec4((A.centre - pixel) / A.radius, (B.centre - pixel) / B.radius);
    shading = vec4(A.brightness, B.brightness, A.depth, B.depth);
    light = vec4(color_and_width.rgb, older.w - newer.w);
    gl_Position = vec4(2.0 * pixel / view.viewport - 1.0, 0, 1);
}
