#version 450
// A segment of a trail that is matter, or of a puff.
#include "../common/coat.glsl"
#include "trail_quad.glsl"
#include "../instances/tables.glsl"

layout(binding = 19) readonly buffer SegmentCoats { SegmentCoat segment_coats[]; };
layout(binding = 20, scalar) readonly buffer Looks { WeaponAppearance looks[]; };

layout(location = 4) flat out vec4 older_in_air; // a centre and a radius, in the space of its lumps
layout(location = 5) flat out vec4 newer_in_air;
layout(location = 6) flat out vec2 opacities;
layout(location = 7) flat out vec4 sun_and_billow;
layout(location = 8) flat out vec4 shade_and_detail;

vec4 in_air(SmokeParams smoke, float t) { return vec4(mix(older.xyz, newer.xyz, t), width_at(t) / 2.0) / smoke.unit + vec4(smoke.air, 0); }

void main() {
    vec2 part = place_corner(true);
    if (older.w > 0.0) return;
    SegmentCoat coat = segment_coats[gl_InstanceIndex];
    vec2 stored = unpackHalf2x16(coat.opacities);
    opacities = mix(stored.xx, stored.yy, part) * vec2(fade_at(part.x), fade_at(part.y));

    SmokeParams smoke = looks[coat.smoke / 2].smokes[coat.smoke % 2];
    older_in_air = in_air(smoke, part.x);
    newer_in_air = in_air(smoke, part.y);
    sun_and_billow = vec4(smoke.sun, smoke.billow);
    shade_and_detail = vec4(smoke.shade, smoke.is_used);
}
