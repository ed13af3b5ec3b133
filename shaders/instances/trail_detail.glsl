// How many straight segments a stretch of trail needs, by how long and how bent it is on screen.
#include "../common/small.glsl"
#include "curves.glsl"
#include "trail_path.glsl"

const float MOST_ERROR = 0.2; // how far a segment may lie from the path, in pixels
const float MOST_SEGMENTS = 256.0; // in one span

// Colour, width and depth are blended straight along a segment, so one must not cover too much of their change.
const float MOST_ZOOM = 0.1; // of its distance from the eye, or of the width of smoke
const float SHORTEST = 4.0;  // in pixels. Shorter segments would show none of this.
// So a whole trail has from x to y segments, by its length on screen. With fewer, a curve's peaks could be missed.
const vec2 FOR_FADE = vec2(1, 8), FOR_CURVE = vec2(24, 48);

// A point as a view sees it. Distances in xyz are in pixels, and in w are shares of the distance from the eye.
// A direction serves in place of a projection, because it has no trouble behind the camera.
vec4 seen_by(uint i, vec3 position) {
    vec3 offset = position - frame.views[i].eye;
    if (frame.views[i].orthographic != 0) return vec4(cross(offset, frame.views[i].forward) / frame.views[i].pixel, 0);
    float range = max(length(offset), 1e-3);
    return vec4(offset / (range * frame.views[i].pixel), log(range));
}

float distance_to_segment(vec3 point, vec3 from, vec3 to) {
    vec3 way = to - from;
    return distance(point, from + way * clamp(dot(point - from, way) / max(dot(way, way), 1e-12), 0.0, 1.0));
}

// How finely a trail must be cut there to fit in a tile, with some room to spare. A wide one is left to the quads.
float cuts_a_pixel(uint i, vec3 position, float width) {
    vec3 offset = position - frame.views[i].eye;
    float depth = dot(offset, frame.views[i].forward), stretch = dot(offset, offset) / (depth * depth);
    if (frame.views[i].orthographic != 0) depth = stretch = 1.0;
    float room = 0.9 * TILE - max(width / (frame.views[i].pixel * depth), 2.0 * LEAST_RADIUS);
    return depth > 0.0 && room > 0.5 * TILE ? min(stretch, 3.0) / room : 0.0;
}

// The most that any view needs from `start` to `end`. It need not be a whole number. The second is for the tiles.
vec2 segments_needed(Path path, uint weapon, float start, float end) {
    vec3 first = position_at(path, start), middle = position_at(path, (start + end) / 2.0), last = position_at(path, end);
    vec2 for_fade = (has_curve(weapon, ALONG_TRAIL) ? FOR_CURVE : FOR_FADE) * (end - start) / looks[weapon].effects.trail_steps;
    vec2 widths = looks[weapon].effects.trail_width - looks[weapon].smokes[OF_TRAIL].widening * frame.dt * vec2(start, end);
    float most = max(for_fade.x, log(widths.x / widths.y) / MOST_ZOOM), for_tiles = 0.0;
    for (uint i = 0; i < unfixed(frame.view_count); i++) {
        vec4 a = seen_by(i, first), b = seen_by(i, middle), c = seen_by(i, last);
        // Cut into n, a bend lies 1 / n^2 as far from its segments.
        float for_bend = sqrt(distance_to_segment(b.xyz, a.xyz, c.xyz) / MOST_ERROR);
        float for_zoom = 2.0 * max(abs(b.w - a.w), abs(c.w - b.w)) / MOST_ZOOM;
        float pixels = distance(a.xyz, b.xyz) + distance(b.xyz, c.xyz), for_length = min(pixels / SHORTEST, for_fade.y);
        most = max(max(most, for_bend), max(for_zoom, for_length));
        for_tiles = max(for_tiles, pixels * cuts_a_pixel(i, middle, effects_of_trail(path.trail).widest_trail));
    }
    // The brief stretch of a bounce takes a whole segment's need, so that one ends there and none cuts the corner.
    return vec2(most, max(most, for_tiles)) + 1.05 * float(path.newer.ends_corner);
}

// The small part that is taken off keeps rounding from adding a segment.
uint whole_segments(float need) { return uint(clamp(ceil(need - 0.01), 1.0, MOST_SEGMENTS)); }
