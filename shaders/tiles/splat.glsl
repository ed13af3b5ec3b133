// A splat is a beam's quad on screen. Over a few pixels perspective is as good as affine, so it is a parallelogram.
#include "../draw/shape.glsl"
#include "../draw/texture.glsl"

struct Splat {
    vec2 centre;     // in pixels, whose centres are at whole numbers
    vec2 across;     // how a place on its unit disc changes from one pixel to the next
    vec2 down;
    vec4 color;      // its instance's
    float dimming;   // by widening and by fog
    float depth;
    vec2 slope;      // how its depth changes from one pixel to the next, in the size of one
    float thickness; // of an `exact` beam: the depth from its centre to its skin, likewise
};

// A tile knows roughly where its splats are, so their centres wrap round after this many pixels.
const float WRAP = 4.0 * TILE;

// Only a texture needs `across.y`, and only `exact` has a thickness.
PackedSplat pack_splat(Splat splat) {
    uint across = packHalf2x16(vec2(splat.across.x, IS_EXACT ? splat.thickness : splat.across.y));
    uvec2 color = uvec2(packHalf2x16(splat.color.rg), packHalf2x16(splat.color.ba));
    return PackedSplat(packUnorm2x16(fract(splat.centre / WRAP)), uvec2(across, packHalf2x16(splat.down)), color, splat.dimming, splat.depth, packHalf2x16(splat.slope));
}

// Its centre is then measured from `pixel`.
Splat unpack_splat(PackedSplat stored, vec2 pixel) {
    vec2 centre = (fract(unpackUnorm2x16(stored.centre) + fract(0.5 - pixel / WRAP)) - 0.5) * WRAP, across = unpackHalf2x16(stored.to_disc.x);
    vec4 color = vec4(unpackHalf2x16(stored.color.x), unpackHalf2x16(stored.color.y));
    return Splat(centre, vec2(across.x, TEXTURED ? across.y : 0.0), unpackHalf2x16(stored.to_disc.y), color, stored.dimming, stored.depth, unpackHalf2x16(stored.slope), across.y);
}

// The ellipse that holds a splat's light, as six sides round it: a box, and a slanting strip.
struct Outline {
    vec2 centre;
    vec2 reach;  // of the box
    float lean;  // how far right the strip goes with each row
    float width; // from its middle to each side
};

// A texture's goes through the corners of its quad, half a pixel out.
Outline outline_of(Splat splat) {
    vec2 a = splat.across, d = splat.down;
    float radius = TEXTURED ? length(1.0 + 0.5 * sqrt(a * a + d * d)) : 1.0;
    vec2 reach = radius * vec2(length(d), length(a)) / abs(a.x * d.y - a.y * d.x);
    return Outline(splat.centre, reach, -dot(a, d) / dot(a, a), radius / length(a));
}

// `offset` leads from its centre to the pixel. Unless `is_cut`, it is known to be in front of the depth `solid`.
vec3 light_at(Splat splat, Glow glow, vec2 offset, bool is_cut, float solid) {
    vec2 place = splat.down * offset.y + vec2(splat.across.x * offset.x, 0);
    float pixel = pixel_at(splat.depth), gap = solid - splat.depth - dot(splat.slope * pixel, offset), inside = max(1.0 - place.y * place.y - place.x * place.x, 0.0);
    float h = sqrt(inside), seen = is_cut ? clamp(material.softness * gap, 0.0, 1.0) : 1.0;
    if (IS_EXACT) return light_of(glow, inside * h, is_cut ? chord_glow(1.0, -1.0, clamp(gap / (splat.thickness * pixel * max(h, 1e-9)), -1.0, 1.0)) : 1.0);
    if (!TEXTURED) return light_of(glow, inside * h, 1.0) * seen;

    place.y += splat.across.y * offset.x;
    return textured_light(splat.color * splat.dimming, 0.5 + place / 2.0, splat.across / 2.0, splat.down / 2.0) * seen;
}
