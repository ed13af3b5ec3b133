// A trail's splat is one of its segments on screen.
#include "../common/coat.glsl"
#include "../draw/material.glsl"
#include "../draw/trail.glsl"
#include "outline.glsl"

layout(binding = 16) readonly buffer Segments { Segment segments[]; };
layout(binding = 19) readonly buffer SegmentCoats { SegmentCoat segment_coats[]; };

struct PackedSplat {
    vec4 ends; // the older and the newer, in pixels, whose centres are at whole numbers
    vec2 depths;
    uint segment;
    uint padding;
};

// trail.vert hands the same to trail.frag, and smoke.vert to smoke.frag.
struct Splat {
    vec4 ends;
    vec4 older_light;
    vec4 newer_light;
    vec4 brush;
    vec2 opacities;
};

// Its ends are measured from the pixel `corner`.
Splat unpack_splat(PackedSplat stored, vec2 corner) {
    Segment segment = segments[stored.segment];
    vec4 older = unpack_halves(segment.older_color_and_width), newer = unpack_halves(segment.newer_color_and_width);
    vec2 radii = vec2(older.a / pixel_at(stored.depths.x), newer.a / pixel_at(stored.depths.y)) / 2.0;
    vec4 brush = vec4(abs(segment.older.w), segment.newer.w, radii);
    vec2 opacities = MATTER ? unpackHalf2x16(segment_coats[stored.segment].opacities) : vec2(0);
    return Splat(stored.ends - corner.xyxy, vec4(older.rgb, stored.depths.x), vec4(newer.rgb, stored.depths.y), brush, opacities);
}

Outline outline_of(Splat splat) {
    vec2 way = splat.ends.zw - splat.ends.xy;
    float radius = max(max(splat.brush.z, splat.brush.w), LEAST_RADIUS), lean = way.x / (abs(way.y) < 1e-3 ? 1e-3 : way.y);
    return Outline(splat.ends.xy + way / 2.0, abs(way) / 2.0 + radius, lean, radius * sqrt(1.0 + lean * lean));
}

// What its fragment shader would add. Unless `is_cut`, it is known to be in front of the depth `solid`.
vec4 light_at(Splat splat, vec2 pixel, bool is_cut, float solid) {
    vec2 per_pixel = 1.0 / max(splat.brush.zw, LEAST_RADIUS);
    TrailLight light = trail_light((splat.ends - pixel.xyxy) * per_pixel.xxyy, splat.older_light, splat.newer_light, splat.brush);
    float opacity = mix(splat.opacities.x, splat.opacities.y, light.t);
    return vec4(light.color, opacity * light.glow) * (is_cut && solid <= light.depth ? 0.0 : fog_at(light.depth));
}
