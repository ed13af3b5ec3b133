// Where a beam lies on screen, and whether it is small enough for the tiles.
#include "../common/view.glsl"
#include "tile.glsl"

// A thread shades its beam's pixels one after another, and its neighbours wait for it.
const float MOST_PIXELS = 256.0;
// The tiles ignore perspective within a beam, so its length may be only this share of its depth.
const float MOST_ANGLE = 0.05;
// Colour and core together. A patch of brighter ones could overflow its sums.
const float MOST_BRIGHTNESS = 1000.0;

// Takes a short step from the point `offset` to the pixels that it crosses: `step * to_screen(offset)`.
mat2x3 to_screen(vec3 offset) {
    vec4 clip = to_clip(offset);
    mat4x3 rows = transpose(mat3x4(view.offset_to_clip));
    vec2 ndc = clip.xy / clip.w, scale = view.viewport / (2.0 * clip.w);
    return mat2x3((rows[0] - ndc.x * rows[3]) * scale.x, (rows[1] - ndc.y * rows[3]) * scale.y);
}

// How many pixels a beam reaches each way from its centre, in any technique. `along` is how far a metre of its
// axis goes on screen, and `most` how far any metre can. It lies within a capsule, and the corners of a
// quad make that wider by the root of 2.
vec2 reach_of(vec2 size, float depth, vec2 along, vec2 most) {
    size = max(size, THINNEST * pixel_at(depth));
    return abs(along) * (size.y - size.x) / 2.0 + most * size.x * 0.71;
}

// A small beam is no larger than a tile, so it touches at most two by two of them.
bool is_small(vec3 offset, vec2 size, float brightness) {
    mat2x3 screen = to_screen(offset);
    float depth = dot(offset, view.forward), most = max(length(screen[0]), length(screen[1]));
    return brightness <= MOST_BRIGHTNESS && size.y < MOST_ANGLE * depth && size.x * size.y * most * most < MOST_PIXELS &&
           reach_of(size, depth, vec2(most), vec2(most)).x < float(TILE - 1) / 2.0;
}
