#version 450
// A group for each trail, and a thread for each of its segments: cut the segment to the stretch of
// time that the trail shows, and write what is left.
#include "bindings.glsl"

layout(local_size_x = TRAIL_POINTS) in;

void main() {
    uint trail = gl_WorkGroupID.x, back = gl_LocalInvocationIndex;
    uint newest = trails[trail].newest;
    if (back >= min(newest, TRAIL_POINTS - 1)) return;

    EffectParams look = effects[trails[trail].weapon];
    vec4 older = trails[trail].points[(newest - back - 1) % TRAIL_POINTS];
    vec4 newer = trails[trail].points[(newest - back) % TRAIL_POINTS];
    float now = steps_since(trails[trail].birth_step);
    vec2 times = vec2(max(older.w, now - look.trail_steps), min(newer.w, now));
    if (times.x >= times.y) return;

    vec2 along = (times - older.w) / (newer.w - older.w);
    vec2 faded = (now - times) / look.trail_steps;
    segments[atomicAdd(draws.trails.instance_count, 1)] = Segment(
        vec4(mix(older.xyz, newer.xyz, along.x), faded.x),
        vec4(mix(older.xyz, newer.xyz, along.y), faded.y),
        pack_halves(vec4(look.trail_color, look.trail_width)));
}
