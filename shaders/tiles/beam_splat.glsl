// A beam's splat is its quad on screen. Over a few pixels perspective is as good as affine, so that is a parallelogram.
#include "../draw/shape.glsl"
#include "../draw/texture.glsl"
#include "outline.glsl"

layout(constant_id = 5) const bool IS_EXACT = false; // whether the beams are `exact`, or of one of the other techniques

const bool COATED = MATTER || TEXTURED;

layout(binding = 15) readonly buffer Instances { Instance instances[]; };

// A tile knows roughly where its splats are, so their centres wrap round after this many pixels.
const float WRAP = 4.0 * TILE;

struct PackedSplat {
    uint centre;   // two 16-bit fractions of WRAP
    uint across;   // These three are pairs of half floats. Without a texture, `exact` has its thickness in place of `across.y`.
    uint down;
    uint slope;
    uvec2 color;   // its instance's. A splat that may have a coat has that instance's index here, and its thickness.
    float dimming; // by widening and by fog
    float depth;
};

struct Splat {
    vec2 centre; // in pixels, whose centres are at whole numbers
    vec2 across; // how a place on its unit disc changes from one pixel to the next. Only a texture needs `across.y`.
    vec2 down;
    vec2 slope;  // how its depth does
    float depth;
    float thickness; // of an `exact` beam: the depth from its centre to its skin
    vec4 color;
    Coat coat;
    Glow glow;
};

// Its centre is measured from the pixel `corner`. Slope and thickness are stored in the size of a pixel, which suits half floats.
Splat unpack_splat(PackedSplat stored, vec2 corner) {
    vec2 centre = (fract(unpackUnorm2x16(stored.centre) + fract(0.5 - corner / WRAP)) - 0.5) * WRAP;
    vec2 pair = unpackHalf2x16(stored.across), across = vec2(pair.x, TEXTURED ? pair.y : 0.0), down = unpackHalf2x16(stored.down);
    vec4 color = unpack_halves(COATED ? instances[stored.color.x].color : stored.color) * stored.dimming;
    Coat coat = coat_of(stored.color.x);
    coat.opacity *= stored.dimming;
    float pixel = pixel_at(stored.depth), thickness = COATED ? uintBitsToFloat(stored.color.y) : pair.y;
    Glow glow = glow_of(color, coat.opacity, across, down);
    return Splat(centre, across, down, unpackHalf2x16(stored.slope) * pixel, stored.depth, thickness * pixel, color, coat, glow);
}

// How far a texture's light goes along each axis of the disc: to the quad's edge, and half a pixel more.
vec2 textured_extent(Splat splat) { return 1.0 + 0.5 * sqrt(splat.across * splat.across + splat.down * splat.down); }

// A glow lies in the ellipse inside its quad. A texture fills the quad, whose longer sides are the strip.
Outline outline_of(Splat splat) {
    vec2 a = splat.across, d = splat.down, extent = textured_extent(splat);
    float area = abs(a.x * d.y - a.y * d.x);
    if (!TEXTURED) return Outline(splat.centre, vec2(length(d), length(a)) / area, -dot(a, d) / dot(a, a), 1.0 / length(a));

    vec3 strip = extent.x > extent.y ? vec3(a.x, d.x, extent.x) : vec3(a.y, d.y, extent.y);
    if (abs(strip.x) < 1e-4) strip.x = 1e-4;
    return Outline(splat.centre, vec2(dot(abs(d.yx), extent), dot(abs(a.yx), extent)) / area, -strip.y / strip.x, strip.z / abs(strip.x));
}

// What its fragment shader would add. Unless `is_cut`, it is known to be in front of the depth `solid`.
vec4 light_at(Splat splat, vec2 pixel, bool is_cut, float solid) {
    vec2 offset = pixel - splat.centre, place = splat.down * offset.y;
    place.x += splat.across.x * offset.x;
    if (TEXTURED) place.y += splat.across.y * offset.x;
    float inside = max(1.0 - place.y * place.y - place.x * place.x, 0.0), h = sqrt(inside);

    // A solid cuts the chord of an `exact` beam short. A sprite fades out before it.
    float gap = solid - splat.depth - dot(splat.slope, offset), share = 1.0;
    if (is_cut && IS_EXACT) share = chord_glow(1.0, -1.0, clamp(gap / max(splat.thickness * (has_texture(splat.coat) ? 1.0 : h), 1e-20), -1.0, 1.0));
    if (is_cut && !IS_EXACT) share = clamp(material.softness * gap, 0.0, 1.0);

    if (!has_texture(splat.coat)) return IS_EXACT ? light_of(splat.glow, inside * h, share) : light_of(splat.glow, inside * h, 1.0) * share;
    if (any(greaterThan(abs(place), textured_extent(splat))) || share == 0.0) return vec4(0);
    return textured_light(splat.color, splat.coat, place, splat.across, splat.down, share);
}
