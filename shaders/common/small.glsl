// Whether a beam is small enough for the tiles. It is a bound, so nothing is projected.
#ifndef SMALL_GLSL
#define SMALL_GLSL
#include "view.glsl"

// begin shared with Rust
const uint TILE = 32; // pixels a side
// end shared with Rust

// The tiles ignore perspective within a beam, so its length may be only this share of its depth.
const float MOST_ANGLE = 0.05;

// A small beam is no larger than a tile, so it touches at most two by two of them. No plane clips it.
// `size` is its width and its length. With a `slack` over 1, rounding cannot fail a beam that has passed with 1.
bool is_small(ViewParams one, vec3 position, vec2 size, float slack) {
    vec3 offset = position - one.eye;
    float depth = dot(offset, one.forward);
    bool is_flat = one.orthographic != 0;
    vec2 drawn = max(size, THINNEST * one.pixel * (is_flat ? 1.0 : depth)) / slack;

    // Perspective stretches what is off to one side. The corners of a quad are the root of 2 further out than its sides.
    float pixels_a_metre = one.focal_length * (is_flat ? 1.0 : length(offset) / (depth * depth));
    float across = (drawn.y + 0.42 * drawn.x) * pixels_a_metre;
    bool is_unclipped = depth - drawn.y > one.clip_depths.x && depth + drawn.y < one.clip_depths.y;
    return across < float(TILE - 1) && is_unclipped && (is_flat || size.y < MOST_ANGLE * depth * slack);
}

#endif
