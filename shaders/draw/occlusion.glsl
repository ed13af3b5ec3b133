// The host's depth buffer. Beams read it, in place of a depth test, so that they fade into solids.
#include "../common/view.glsl"

layout(constant_id = 0) const bool SOLIDS = true; // whether there is a depth buffer
layout(constant_id = 1) const int SAMPLES = 1;
layout(constant_id = 2) const bool LAYERED = false;
layout(constant_id = 8) const bool MATTER = false; // whether this draws what has an opacity, or what only glows
// Light adds, so the mean of a pixel's samples serves them all. Hiding does not, so matter is drawn once for each.
const int TAKEN = MATTER ? 1 : SAMPLES;

// GLSL has a type for each kind of image. The three that are not in use hold a placeholder.
layout(binding = 3) uniform sampler2D depth_buffer;
layout(binding = 4) uniform sampler2DMS multisampled_depth;
layout(binding = 5) uniform sampler2DArray layered_depth;
layout(binding = 6) uniform sampler2DMSArray multisampled_layered_depth;

float stored_depth(ivec2 pixel, int nth) {
    ivec3 place = ivec3(pixel + ivec2(view.corner), view.layer);
    if (LAYERED && SAMPLES > 1) return texelFetch(multisampled_layered_depth, place, nth).r;
    if (LAYERED) return texelFetch(layered_depth, place, 0).r;
    return SAMPLES > 1 ? texelFetch(multisampled_depth, place.xy, nth).r : texelFetch(depth_buffer, place.xy, 0).r;
}

// Undoes the host's projection, whichever way round its depth runs.
float to_metres(ivec2 pixel, float stored) {
    float undone = dot(view.depth_row, vec4(pixel, stored, 1));
    return is_orthographic() ? undone : 1.0 / max(undone, 1e-10);
}

// The depth of the first solid, at the `nth` of the samples that are taken.
float scene_depth(ivec2 pixel, int nth) { return SOLIDS ? to_metres(pixel, stored_depth(pixel, MATTER ? int(view.nth_sample) : nth)) : 1e10; }

// How much of the light from this depth is seen.
float unhidden(ivec2 pixel, float depth, float softness) {
    if (!SOLIDS) return 1.0;
    float sum = 0.0;
    for (int nth = 0; nth < TAKEN; nth++) sum += clamp(softness * (scene_depth(pixel, nth) - depth), 0.0, 1.0);
    return sum / float(TAKEN);
}
