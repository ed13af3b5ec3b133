// The additive material: how much light a point of a beam adds. Unity's shader forms rgba = 2 * colour * tint * texture,
// and adds rgb * alpha. All but the texture is the same across a beam, and arrives multiplied out in its colour.
#include "../common/fog.glsl"
#include "occlusion.glsl"

layout(constant_id = 4) const bool FOCUSED = false;

// begin shared with Rust
struct MaterialParams {
    vec2 tiling;
    vec2 offset;
    float softness;
    float focus;
    uint has_coats; // whether this frame has written any
};
// end shared with Rust

layout(binding = 1) uniform Material { MaterialParams material; };

float fog_at(float depth) { return fog_transmission(view.fog, max(depth, 0.0)); }

// The share of a quad's light that gets past the solids and through the fog.
float reaching_eye(vec4 frag_coord) {
    ivec2 pixel = ivec2(frag_coord.xy);
    float depth = is_orthographic() ? to_metres(pixel, frag_coord.z) : 1.0 / frag_coord.w;
    return unhidden(pixel, depth, material.softness) * fog_at(depth);
}

// The focus k divides light by (1 + k(1 - glow))^2. This is 1 over the mean that the body and the core
// then have on the disc. It is a fit, within 0.15% for the body and 0.5% for the core.
vec2 thinning(float k) { return vec2(2.5, 7) + 1.5 * k + vec2(0.723, 3.205) * log(1.0 + vec2(0.484, 0.267) * k); }

// How a beam without a texture is lit.
struct Glow {
    vec4 body;    // colour and opacity
    float core;   // white light that follows the fourth power of the body's, so it is a narrow centre
    float spread; // the part of that which follows the body's instead
    float k;
};

// `across` and `down` are how a place on the beam's unit disc changes from one pixel to the next. Nothing may fall
// between those, so a small beam is less focused, and its core spreads. But the total light of each stays that of a large beam.
Glow glow_of(vec4 color, float opacity, vec2 across, vec2 down) {
    float pixel = sqrt(dot(across, across) + dot(down, down)), spread = clamp(3.0 * pixel - 1.0, 0.0, 1.0);
    float k = FOCUSED ? clamp(0.5 / max(pixel * pixel, 1e-9) - 1.0, 0.0, material.focus) : 0.0;
    vec2 large = thinning(FOCUSED ? material.focus : 0.0), gain = thinning(k) / 2.5;
    float core = color.a * large.x / large.y;
    return Glow(vec4(color.rgb, opacity) * gain.x, core * gain.y * (1.0 - spread), core * gain.x * spread, k);
}

// The light and the optical depth where the unfocused brightness is `whole`, and a `share` of a ray's way through the beam is seen.
vec4 light_of(Glow glow, float whole, float share) {
    float cubed = share * share * share, thinner = 1.0 + glow.k * (1.0 - whole);
    vec3 color = glow.body.rgb + glow.spread * cubed + glow.core * cubed * (whole * whole * whole);
    return vec4(color, glow.body.a) * (whole * share / (thinner * thinner));
}
