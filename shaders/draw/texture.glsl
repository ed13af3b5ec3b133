// The light of a quad that has a texture.
#include "coats.glsl"

// Their sampler picks the nearest texel, because the filtering is done here.
layout(binding = 2) uniform sampler2D beam_texture;
layout(binding = 18) uniform sampler2DArray texture_array;

bool is_in_array(uint layer) { return TEXTURE_ARRAY && (!ONE_TEXTURE || layer != NO_TEXTURE); }
ivec2 size_of(uint layer) { return is_in_array(layer) ? textureSize(texture_array, 0).xy : textureSize(beam_texture, 0); }
int levels_of(uint layer) { return is_in_array(layer) ? textureQueryLevels(texture_array) : textureQueryLevels(beam_texture); }

// What one texel adds: rgb for the beam's colour, and a for its core.
vec4 texel_light(uint layer, vec2 uv, int level) {
    vec4 texel = is_in_array(layer) ? textureLod(texture_array, vec3(uv, layer), level) : textureLod(beam_texture, uv, level);
    return vec4(texel.rgb, texel.a * texel.a * texel.a) * texel.a;
}

// A sampler would blend the texels before they are multiplied by alpha, and so show the colour of invisible ones.
vec4 bilinear(uint layer, vec2 uv, int level) {
    vec2 size = max(size_of(layer) >> level, 1), place = uv * size - 0.5, part = fract(place);
    vec2 low = (floor(place) + 0.5) / size, high = low + 1.0 / size;
    vec4 upper = mix(texel_light(layer, low, level), texel_light(layer, vec2(high.x, low.y), level), part.x);
    vec4 lower = mix(texel_light(layer, vec2(low.x, high.y), level), texel_light(layer, high, level), part.x);
    return mix(upper, lower, part.y);
}

// `place` runs from -1 to 1 over the quad, and `across` and `down` are how it changes from one pixel to the next.
// A `share` of the ray's way through the beam is seen.
vec4 textured_light(vec4 color, Coat coat, vec2 place, vec2 across, vec2 down, float share) {
    // The picture's top is at the head. x runs from right to left as the eye sees it, so it is flipped.
    vec2 uv = clamp(0.5 + vec2(-0.5, 0.5) * place, 0.0, 1.0) * material.tiling + material.offset;

    // This is a quarter of a level coarser than is usual, so that less of a fine line can fall between two pixels.
    vec2 texels = material.tiling * size_of(coat.layer) / 2.0;
    float level = log2(max(max(length(across * texels), length(down * texels)), 1e-9)) + 0.25;
    level = clamp(level, 0.0, levels_of(coat.layer) - 1);
    vec4 light = mix(bilinear(coat.layer, uv, int(level)), bilinear(coat.layer, uv, int(ceil(level))), fract(level));

    // A texture can be lit up to its edge. A pixel on that edge gets the share of the light that it covers.
    vec2 covered = clamp(0.5 + (1.0 - abs(place)) * inversesqrt(across * across + down * down + 1e-20), 0.0, 1.0);
    float glow = max(light.r, max(light.g, light.b));
    return vec4(color.rgb * light.rgb + color.a * light.a, coat.opacity * glow) * (covered.x * covered.y * share);
}
