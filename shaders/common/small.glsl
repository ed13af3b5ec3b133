// What is small enough for the tiles: no larger than one, so that it touches at most two by two, and clipped by no plane.
#ifndef SMALL_GLSL
#define SMALL_GLSL
#include "draws.glsl"
#include "sizes.glsl"
#include "view.glsl"

// The tiles ignore perspective within a beam, so its length may be only this share of its depth.
const float MOST_ANGLE = 0.05;

// Two shaders may round apart. With this `slack`, the second passes all that the first has passed with 1.
const float SLACK = 1.01;

// This is a bound, so the beam is not projected. `size` is its width and its length.
bool is_small(ViewParams one, vec3 position, vec2 size, float slack) {
    vec3 offset = position - one.eye;
    float depth = dot(offset, one.forward);
    bool is_flat = one.orthographic != 0;
    vec2 drawn = max(size, THINNEST * one.pixel * (is_flat ? 1.0 : depth)) / slack;

    // Perspective stretches what is off to one side. The corners of a quad are the root of 2 further out than its sides.
    float pixels_a_metre = one.focal_length * (is_flat ? 1.0 : length(offset) / (depth * depth));
    float across = (drawn.y + 0.42 * drawn.x) * pixels_a_metre;
    bool is_unclipped = depth - drawn.y > one.clip_depths.x && depth + drawn.y < one.clip_depths.y;
    return across < float(TILE - 1) && is_unclipped && (is_flat || drawn.y < MOST_ANGLE * depth);
}

// A small segment is also too far from the eye to fade.
bool is_small(ViewParams one, Segment segment, float slack) {
    vec3 older = segment.older.xyz - one.eye, newer = segment.newer.xyz - one.eye;
    vec4 from = one.offset_to_clip * vec4(older, 1), to = one.offset_to_clip * vec4(newer, 1);
    vec2 way = abs(from.xy / from.w - to.xy / to.w) * one.viewport / 2.0;
    float width = max(unpack_halves(segment.older_color_and_width).a, unpack_halves(segment.newer_color_and_width).a);
    float across = max(way.x, way.y) + max(width / (one.pixel * min(from.w, to.w)), 2.0 * LEAST_RADIUS);
    float nearest = min(dot(older, one.forward), dot(newer, one.forward));
    return across < float(TILE - 1) * slack && nearest - width / slack > one.clip_depths.x;
}

#endif
