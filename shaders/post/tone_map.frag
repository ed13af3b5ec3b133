#version 450
// From linear light to the screen: bloom, the tone curve, sRGB and dither.
#include "half_floats.glsl"
#include "srgb.glsl"

// begin shared with Rust
struct Grade {
    float bloom; // the share of the light that is blurred
    float least_alpha; // 1, unless the effects are wanted alone
};
// end shared with Rust

layout(push_constant) uniform Push { Grade grade; };

layout(constant_id = 1) const bool BLOOM = true;
layout(constant_id = 2) const bool OVERDRAW = false;
// An sRGB target encodes what is written to it, so the shader must not leave it encoded.
layout(constant_id = 3) const bool TARGET_ENCODES = false;

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform sampler2D blurred;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

float least_of(vec3 c) { return min(c.r, min(c.g, c.b)); }
float most_of(vec3 c) { return max(c.r, max(c.g, c.b)); }

// From light to sRGB. Light below the knee is left alone. Above it the brightest channel is eased
// toward 1 and the others follow in proportion, then all toward white.
vec3 tone_curve(vec3 light) {
    const float KNEE = 0.5, WHITENING = 0.1;
    float peak = max(most_of(light), KNEE);
    float eased = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    float darkest = mix(eased, least_of(light) * (eased / peak), 1.0 / (1.0 + WHITENING * (peak - eased)));

    // Adding white to linear light turns orange pink. Added in sRGB, it keeps the hue that is seen.
    vec3 pure = encode_srgb(light * (eased / peak));
    float top = most_of(pure), bottom = least_of(pure);
    return mix(pure, vec3(top), clamp((encode_srgb(vec3(darkest)).r - bottom) / max(top - bottom, 1e-6), 0.0, 1.0));
}

// Black for no layer, then blue for 1, green for 4, yellow for 16, red for 64 and white for 256.
vec3 heat(float layers) {
    float x = log2(max(layers, 1.0)) / 2.0;
    vec3 ramp = clamp(vec3(x - 1.0, min(x, 3.0 - x), 1.0 - x), 0.0, 1.0) + clamp(x - 3.0, 0.0, 1.0);
    return min(ramp, 1.0) * min(layers, 1.0);
}

void main() {
    vec4 pixel = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    vec3 light = within_half_floats(pixel.rgb);
    if (BLOOM) light = mix(light, textureLod(blurred, uv, 0).rgb, grade.bloom);
    vec3 shown = OVERDRAW ? encode_srgb(heat(light.r)) : tone_curve(light);

    // Noise of just under one 8-bit step hides the bands in a gradient, and leaves black black.
    // The two constants are those of Martin Roberts's R2 sequence, which spreads it evenly.
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
    shown = clamp(shown + (noise - 0.5) * 0.98 / 255.0, 0.0, 1.0);
    color = vec4(TARGET_ENCODES ? decode_srgb(shown) : shown, max(pixel.a, grade.least_alpha));
}
