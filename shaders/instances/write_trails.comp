#version 450
// A group for each trail, and a thread for each stretch between two of its points. The thread cuts its
// stretch to the time that the trail shows, and writes as many segments as its bend on screen needs.
#include "bindings.glsl"
#include "curves.glsl"
#include "../common/lavapipe.glsl"

layout(local_size_x = TRAIL_POINTS) in;

const float MOST_ERROR = 0.1; // how far a segment may lie from the curve, in pixels
const float MOST_SEGMENTS = 12.0; // for one stretch

shared uint wanted; // segments, beyond one for each stretch

// A cubic between two points, with their times in w. It meets its neighbours without a corner.
struct Stretch {
    vec4 older, newer;
    vec3 older_bend, newer_bend; // how far each end's tangent is from the straight line
};

vec4 point_of(uint number) { return trails[gl_WorkGroupID.x].points[number % TRAIL_POINTS]; }

// From the point `number` to the next. The tangent at a point runs from the one before it to the one
// after (Catmull and Rom). At either end of the trail, the stretch is a parabola.
Stretch stretch_from(uint number, bool is_oldest, bool is_newest) {
    vec4 older = point_of(number), newer = point_of(number + 1), way = newer - older;
    vec4 into = newer - point_of(number - 1), out_of = point_of(number + 2) - older;
    vec3 older_bend = is_oldest ? vec3(0) : into.xyz * (way.w / max(into.w, 1e-6)) - way.xyz;
    vec3 newer_bend = is_newest ? vec3(0) : out_of.xyz * (way.w / max(out_of.w, 1e-6)) - way.xyz;
    return Stretch(older, newer, is_oldest ? -newer_bend : older_bend, is_newest ? -older_bend : newer_bend);
}

vec3 position_at(Stretch stretch, float time) {
    float t = (time - stretch.older.w) / (stretch.newer.w - stretch.older.w);
    return mix(stretch.older.xyz, stretch.newer.xyz, t) + t * (1.0 - t) * mix(stretch.older_bend, -stretch.newer_bend, t);
}

// A curve lies at most a quarter of its bend from its chord, and n segments cut that by n squared.
// A bend along the chord only changes the pace.
uint segments_for(Stretch stretch) {
    vec3 chord = stretch.newer.xyz - stretch.older.xyz;
    float bend = max(length(cross(stretch.older_bend, chord)), length(cross(stretch.newer_bend, chord)));
    float pixel = 1e30;
    for (uint i = 0; i < UNFOLDED_IN_COMPUTE(frame.views); i++) {
        float range = views[i].orthographic != 0 ? 1.0 : distance(stretch.newer.xyz, views[i].eye);
        pixel = min(pixel, views[i].pixel * range);
    }
    return uint(clamp(ceil(sqrt(bend / max(4.0 * length(chord) * pixel * MOST_ERROR, 1e-20))), 1.0, MOST_SEGMENTS));
}

// `faded` runs from 0 at the head to 1 at the tail.
uvec2 color_and_width(uint weapon, float faded) {
    float left = max(1.0 - faded, 0.0), width = sqrt(left);
    vec3 tint = vec3(left * left);
    color_at(along_trail(weapon), faded, tint);
    width_at(along_trail(weapon), faded, width);
    vec3 color = within_halves(vec4(effects[weapon].trail_color * tint, 0)).rgb;
    return pack_halves(vec4(color, min(effects[weapon].trail_width * width, 65504.0)));
}

void main() {
    uint trail = gl_WorkGroupID.x, back = gl_LocalInvocationIndex;
    uint newest = trails[trail].newest, weapon = trails[trail].weapon;
    if (newest == 0) return;
    if (back == 0) wanted = 0;
    barrier();

    uint stretches = min(newest, TRAIL_POINTS - 1);
    Stretch stretch = stretch_from(newest - back - 1, back + 1 == stretches, back == 0);
    float now = steps_since(trails[trail].birth_step), duration = effects[weapon].trail_steps;
    vec2 times = vec2(max(stretch.older.w, now - duration), min(stretch.newer.w, now));
    bool shows = back < stretches && times.x < times.y;
    uint extra = shows ? segments_for(stretch) - 1 : 0;
    if (extra > 0) atomicAdd(wanted, extra);
    barrier();
    if (!shows) return;

    // Where the trail's room runs short, each stretch gives up the same share.
    uint count = 1 + extra * min(frame.trail_segments - stretches, wanted) / max(wanted, 1);
    uint first = atomicAdd(draws.trails.instance_count, count);
    float share = (times.y - times.x) / (float(count) * duration);

    vec3 older = position_at(stretch, times.x);
    uvec2 older_look = color_and_width(weapon, (now - times.x) / duration);
    for (uint nth = 0; nth < count; nth++) {
        float time = mix(times.x, times.y, float(nth + 1) / float(count));
        vec3 newer = position_at(stretch, time);
        uvec2 newer_look = color_and_width(weapon, (now - time) / duration);
        segments[first + nth] = Segment(vec4(older, share), vec4(newer, effects[weapon].trail_core), older_look, newer_look);
        older = newer;
        older_look = newer_look;
    }
}
