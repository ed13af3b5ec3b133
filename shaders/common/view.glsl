// The camera and the air. Positions are taken relative to the eye before they are projected, which
// keeps them precise far from the origin.
#ifndef VIEW_GLSL
#define VIEW_GLSL
#include "shared.glsl"

layout(binding = 0) uniform View {
    mat4 offset_to_clip;
    vec3 eye;
    float near;
    vec3 shape_eye;
    float pixel;
    vec3 right;
    vec3 up;
    vec3 forward;
    vec2 half_extent;
    vec2 viewport;
    vec4 fog;
} view;

vec4 to_clip(vec3 offset) { return view.offset_to_clip * vec4(offset, 1); }
vec2 to_pixels(vec4 clip) { return (clip.xy / clip.w * 0.5 + 0.5) * view.viewport; }

// The offset from the eye that is one metre deep and lands on `ndc`.
vec3 ray_through(vec2 ndc) {
    return view.forward + view.right * ndc.x * view.half_extent.x - view.up * ndc.y * view.half_extent.y;
}

// The share of light that gets through the fog. One expression serves the three kinds: xy is the
// linear ramp, z the exponential's density and w the squared exponential's.
float fog_transmission(float depth) {
    float ramp = clamp(view.fog.x * depth + view.fog.y, 0.0, 1.0);
    return ramp * exp(-depth * (view.fog.z + view.fog.w * view.fog.w * depth));
}

// The corner of a four-vertex triangle strip: each coordinate is 0 or 1.
vec2 strip_corner(int vertex) { return vec2(vertex & 1, vertex >> 1); }

// No beam is drawn narrower than this, in pixels. With 2, its light would vary by 20% as it moves.
const float THINNEST = 3.0;

#endif
