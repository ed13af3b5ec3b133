// The light that a splat adds to a pixel. It is the same as a fragment shader gives for its quad.
#include "../draw/texture.glsl"
#include "../lib/exact.glsl"

layout(constant_id = 3) const bool TEXTURED = true;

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
    float gap = solid - splat.depth - dot(splat.slope, offset), inside = max(1.0 - place.y * place.y - place.x * place.x, 0.0);
    float h = sqrt(inside), seen = is_cut ? clamp(material.softness * gap, 0.0, 1.0) : 1.0;
    if (IS_EXACT) return light_of(glow, inside * h, is_cut ? chord_glow(1.0, -1.0, clamp(gap / (splat.thickness * max(h, 1e-9)), -1.0, 1.0)) : 1.0);
    if (!TEXTURED) return light_of(glow, inside * h, 1.0) * seen;

    place.y += splat.across.y * offset.x;
    return textured_light(splat.color, 0.5 + place / 2.0, splat.across / 2.0, splat.down / 2.0) * seen;
}
