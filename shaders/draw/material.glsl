// The additive material: how much light a point of a beam adds.
//
// Unity's shader forms rgba = 2 * colour * tint * texture, and adds rgb * alpha. All but the
// texture is the same across a beam, and arrives multiplied out in its colour.
#include "../common/fog.glsl"
#include "occlusion.glsl"

layout(constant_id = 3) const bool TEXTURED = true;
layout(constant_id = 4) const bool FOCUSED = false;

// begin shared with Rust
struct MaterialParams {
    vec2 tiling;
    vec2 offset;
    float softness;
    float focus;
};
// end shared with Rust

layout(binding = 1) uniform Material { MaterialParams material; };
layout(binding = 2) uniform sampler2D beam_texture;

// The picture's top is at the head. s runs from right to left as the eye sees it, so it is flipped.
vec2 texture_coordinates(vec2 st) { return vec2(1.0 - st.s, st.t) * material.tiling + material.offset; }

float fog_at(float depth) { return fog_transmission(view.fog, max(depth, 0.0)); }

// What stands in for a texture: (1 - q)^1.5, where q is the squared distance from the middle.
vec4 round_texel(vec2 st) {
    float inside = max(1.0 - dot(2.0 * st - 1.0, 2.0 * st - 1.0), 0.0);
    return vec4(1, 1, 1, inside * sqrt(inside));
}

// The core follows the fourth power of the body's brightness, so it is a narrow white centre.
vec3 with_core(vec4 color, float glow) { return (color.rgb + color.a * glow * glow * glow) * glow; }

// A factor that draws a beam's light toward its middle, and leaves the total alone. What remains outside
// falls off smoothly, like the glare round a lamp. `glow` is the unfocused brightness.
// `pixel` is the size of one, in the beam's radii: the middle must not get narrower than that.
float focusing(float glow, float pixel) {
    if (!FOCUSED) return 1.0;
    float focus = clamp(0.5 / max(pixel * pixel, 1e-9) - 1.0, 1e-2, material.focus);
    // The first factor makes up for what the divisor takes from the whole disc, to within 2%.
    float divisor = 1.0 + focus * (1.0 - glow);
    return (1.0 + 0.6 * focus + 0.2 * log(1.0 + focus)) / (divisor * divisor);
}

// From how a place on the beam's unit disc changes with a step across the screen, and with one down it.
float pixel_in_radii(vec2 across, vec2 down) { return sqrt(dot(across, across) + dot(down, down)); }

vec3 shade_sprite(vec4 color, vec4 texel, float depth, ivec2 pixel) {
    float soft = unhidden(pixel, depth, material.softness);
    return with_core(vec4(color.rgb * texel.rgb, color.a), texel.a) * soft;
}
