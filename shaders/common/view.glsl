// The camera. Positions are taken relative to the eye before they are projected, which keeps them
// precise far from the origin.
#ifndef VIEW_GLSL
#define VIEW_GLSL
#include "shared.glsl"

layout(binding = 0) uniform Views { ViewParams views[MAX_VIEWS]; };

layout(constant_id = 5) const bool ORTHOGRAPHIC = false;

// With multiview, every shader runs once for each eye.
#ifdef GL_COMPUTE_SHADER
#define view views[0]
#else
#extension GL_EXT_multiview : require
layout(constant_id = 4) const bool MULTIVIEW = false;
#define view views[MULTIVIEW ? gl_ViewIndex : 0]
#endif

vec4 to_clip(vec3 offset) { return view.offset_to_clip * vec4(offset, 1); }
vec2 to_pixels(vec4 clip) { return (clip.xy / clip.w * 0.5 + 0.5) * view.viewport; }

// The size of a pixel at this depth.
float pixel_at(float depth) { return view.pixel * (ORTHOGRAPHIC ? 1.0 : depth); }

// In perspective, the offset from the eye that is one metre deep and lands on `ndc`.
vec3 ray_through(vec2 ndc) { return view.ndc_to_ray * vec3(ndc, 1); }

// The corner of a four-vertex triangle strip: each coordinate is 0 or 1.
vec2 strip_corner(int vertex) { return vec2(vertex & 1, vertex >> 1); }

// No beam is drawn narrower than this, in pixels. With 2, its light would vary by 20% as it moves.
const float THINNEST = 3.0;

#endif
