#version 450
// Cuts the part of each trail that shows into a few spans of equal time. A thread for each span sees how
// long and how bent it is on screen, and writes as many straight segments as that needs.
#include "bindings.glsl"
#include "cull.glsl"
#include "curves.glsl"
#include "trail_path.glsl"

layout(local_size_x = GROUP_SIZE) in;

const float MOST_ERROR = 0.2; // how far a segment may lie from the path, in pixels
const float MOST_SEGMENTS = 64.0; // in one span

// Colour, width and depth are blended straight along a segment, so one must not cover too much of their change.
const float MOST_ZOOM = 0.1; // of its distance from the eye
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

// How many segments one view needs for each step of a span, or 0 if it sees none of it.
// `for_fade` is the least and the most that the trail's colour and width would like.
float segments_per_step(uint i, Path path, vec2 times, float width, vec2 for_fade) {
    uint first = point_before(path, times.x), last = point_before(path, times.y) + 1;
    vec4 before = point_of(path, max(first, path.oldest + 1) - 1), here = point_of(path, first);
    vec4 seen_before = seen_by(i, before.xyz), seen = seen_by(i, here.xyz);

    uint beyond = 15;
    float bend = 0.0, pace = 0.0, zoom = 0.0; // the most, in a step
    for (uint number = first; number <= last; number++) {
        vec4 after = point_of(path, min(number + 1, path.newest)), seen_after = seen_by(i, after.xyz);
        vec2 steps = max(vec2(here.w - before.w, after.w - here.w), 0.25);
        bend = max(bend, distance_to_segment(seen.xyz, seen_before.xyz, seen_after.xyz) / (steps.x * steps.y));
        pace = max(pace, distance(seen.xyz, seen_after.xyz) / steps.y);
        zoom = max(zoom, abs(seen_after.w - seen.w) / steps.y);
        beyond &= sides_beyond(frame.views[i], here.xyz, width + distance(before.xyz, here.xyz) + distance(here.xyz, after.xyz));
        before = here, here = after;
        seen_before = seen, seen = seen_after;
    }
    // A segment that lasts n steps lies bend * n^2 / 4 from the path.
    float for_bend = sqrt(bend / (4.0 * MOST_ERROR));
    return beyond != 0 ? 0.0 : max(max(for_bend, zoom / MOST_ZOOM), clamp(pace / SHORTEST, for_fade.x, for_fade.y));
}

// `faded` runs from 0 at the head to 1 at the tail.
uvec2 color_and_width(uint weapon, EffectParams look, float faded) {
    float left = max(1.0 - faded, 0.0), width = sqrt(left);
    vec3 tint = vec3(left * left);
    color_at(weapon, ALONG_TRAIL, faded, tint);
    width_at(weapon, ALONG_TRAIL, faded, width);
    return pack_halves(vec4(within_halves(vec4(look.trail_color * tint, 0)).rgb, min(look.trail_width * width, 65504.0)));
}

// How many segments a span would like. If that is not 0, `times` is when it starts and ends.
uint segments_wanted(uint trail, uint span, out vec2 times) {
    if (trail >= trails.length() || trails[trail].newest == 0) return 0;
    Path path = path_of(trail);
    uint weapon = trails[trail].weapon;
    EffectParams look = looks[weapon].effects;

    float now = steps_since(trails[trail].birth_step);
    float tail = max(point_of(path, path.oldest).w, now - look.trail_steps), head = min(point_of(path, path.newest).w, now);
    if (tail >= head) return 0;
    times = mix(vec2(tail), vec2(head), vec2(span, span + 1) / float(TRAIL_SPANS));

    vec2 for_fade = (has_curve(weapon, ALONG_TRAIL) ? FOR_CURVE : FOR_FADE) / look.trail_steps;
    float wanted = 0.0;
    for (uint i = 0; i < unfixed(frame.view_count); i++) {
        wanted = max(wanted, segments_per_step(i, path, times, look.widest_trail, for_fade));
    }
    // The small part that is taken off keeps rounding from adding a segment.
    return wanted == 0.0 ? 0 : uint(clamp(ceil(wanted * (times.y - times.x) - 0.01), 1.0, MOST_SEGMENTS));
}

// A group's spans share their room, so one in a tight turn can have what the straight ones leave.
// If they want too much, each keeps one segment and the same share of the rest.
shared uint all_wanted;

uint segments_granted(uint wanted) {
    if (gl_LocalInvocationIndex == 0) all_wanted = 0;
    barrier();
    atomicAdd(all_wanted, wanted);
    barrier();
    uint room = frame.trail_segments * (GROUP_SIZE / TRAIL_SPANS);
    return all_wanted <= room || wanted == 0 ? wanted : 1 + wanted * (room - GROUP_SIZE) / all_wanted;
}

void main() {
    uint trail = gl_GlobalInvocationID.x / TRAIL_SPANS;
    vec2 times;
    uint count = segments_granted(segments_wanted(trail, gl_GlobalInvocationID.x % TRAIL_SPANS, times));
    if (count == 0) return;
    uint first = atomicAdd(draws.trails.instance_count, count);

    Path path = path_of(trail);
    uint weapon = trails[trail].weapon;
    EffectParams look = looks[weapon].effects;
    float now = steps_since(trails[trail].birth_step), duration = look.trail_steps;
    float share = (times.y - times.x) / (float(count) * duration);

    vec3 older = position_at(path, times.x);
    uvec2 older_look = color_and_width(weapon, look, (now - times.x) / duration);
    for (uint nth = 0; nth < count; nth++) {
        float time = mix(times.x, times.y, float(nth + 1) / float(count));
        vec3 newer = position_at(path, time);
        uvec2 newer_look = color_and_width(weapon, look, (now - time) / duration);
        segments[first + nth] = Segment(vec4(older, share), vec4(newer, look.trail_core), older_look, newer_look);
        older = newer;
        older_look = newer_look;
    }
}
