// The light of a quad that has a texture.
#include "material.glsl"

// Its sampler picks the nearest texel, because the filtering is done here.
layout(binding = 2) uniform sampler2D beam_texture;

// What one texel adds: rgb for the beam's colour, and a for its core.
vec4 texel_light(vec2 uv, int level) {
    vec4 texel = textureLod(beam_texture, uv, level);
    return vec4(texel.rgb, texel.a * texel.a * texel.a) * texel.a;
}

// A sampler would blend the texels before they are multiplied by alpha, and so show the colour of invisible ones.
vec4 bilinear(vec2 uv, int level) {
    vec2 size = max(textureSize(beam_texture, 0) >> level, 1), place = uv * size - 0.5, part = fract(place);
    vec2 low = (floor(place) + 0.5) / size, high = low + 1.0 / size;
    vec4 upper = mix(texel_light(low, level), texel_light(vec2(high.x, low.y), level), part.x);
    vec4 lower = mix(texel_light(vec2(low.x, high.y), level), texel_light(high, level), part.x);
    return mix(upper, lower, part.y);
}

// `across` and `down` are how st changes from one pixel to the next.
vec3 textured_light(vec4 color, vec2 st, vec2 across, vec2 down) {
    // The picture's top is at the head. s runs from right to left as the eye sees it, so it is flipped.
    vec2 uv = clamp(vec2(1.0 - st.s, st.t), 0.0, 1.0) * material.tiling + material.offset;

    // This is a quarter of a level coarser than is usual, so that less of a fine line can fall between two pixels.
    vec2 texels = material.tiling * textureSize(beam_texture, 0);
    float level = log2(max(max(length(across * texels), length(down * texels)), 1e-9)) + 0.25;
    level = clamp(level, 0.0, textureQueryLevels(beam_texture) - 1);
    vec4 light = mix(bilinear(uv, int(level)), bilinear(uv, int(ceil(level))), fract(level));

    // A texture can be lit up to its edge. A pixel on that edge gets the share of the light that it covers.
    vec2 covered = clamp(0.5 + (0.5 - abs(st - 0.5)) * inversesqrt(across * across + down * down + 1e-20), 0.0, 1.0);
    return (color.rgb * light.rgb + color.a * light.a) * covered.s * covered.t;
}
