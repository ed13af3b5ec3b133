// The additive material: how much light a point of a beam adds.
//
// Unity's shader forms rgba = 2 * colour * tint * texture, and adds rgb * alpha. All but the
// texture is the same across a beam, and arrives multiplied out in its colour.
#include "../common/view.glsl"
#include "../lib/exact.glsl"

// What a scene does not use is compiled out.
layout(constant_id = 0) const bool SOLIDS = true;
layout(constant_id = 1) const bool FOG = true;
layout(constant_id = 2) const bool TEXTURED = true;

layout(binding = 1) uniform Material {
    vec2 tiling;
    vec2 offset;
    float softness;
} material;

layout(binding = 2) uniform sampler2D depth_buffer;
layout(binding = 3) uniform sampler2D beam_texture;

// In metres along the view direction. The buffer holds near / depth, and 0 where nothing is.
float scene_depth(ivec2 pixel) {
    return SOLIDS ? view.near / max(texelFetch(depth_buffer, pixel, 0).r, 1e-12) : 1e10;
}

// The picture's top is at the head. s runs from right to left as the eye sees it, so it is flipped.
vec2 texture_coordinates(vec2 st) { return vec2(1.0 - st.s, st.t) * material.tiling + material.offset; }

float fog_at(float depth) { return FOG ? fog_transmission(depth) : 1.0; }

// What stands in for a texture: (1 - q)^1.5, where q is the squared distance from the middle.
vec4 round_texel(vec2 st) {
    float inside = max(1.0 - dot(2.0 * st - 1.0, 2.0 * st - 1.0), 0.0);
    return vec4(1, 1, 1, inside * sqrt(inside));
}

// The core follows the fourth power of the body's brightness, so it is a narrow white centre.
vec3 with_core(vec4 color, float glow) { return (color.rgb + color.a * glow * glow * glow) * glow; }

vec3 shade_sprite(vec4 color, vec4 texel, float depth, ivec2 pixel) {
    float soft = SOLIDS ? clamp(material.softness * (scene_depth(pixel) - depth), 0.0, 1.0) : 1.0;
    return with_core(vec4(color.rgb * texel.rgb, color.a), texel.a) * soft * fog_at(depth);
}
