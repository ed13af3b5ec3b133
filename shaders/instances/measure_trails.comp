#version 450
// A thread for each span of each trail adds up the segments that it needs. One that no view sees needs none.
#include "bindings.glsl"
#include "cull.glsl"
#include "trail_detail.glsl"

layout(local_size_x = GROUP_SIZE) in;

vec2 need_of(uint trail, uint span) {
    if (trails[trail].newest == 0) return vec2(0);
    uint weapon = trails[trail].weapon;
    Path path;
    vec2 times = start_walk(trail, span, looks[weapon].effects.trail_steps, path);

    vec2 need = vec2(0);
    bool is_seen = false;
    for (float time = times.x, end; time < times.y; time = end) {
        end = next_stretch(path, time, times);
        need += segments_needed(path, weapon, time, end);
        vec3 middle = position_at(path, (time + end) / 2.0);
        float reach = max(distance(middle, position_at(path, time)), distance(middle, position_at(path, end)));
        is_seen = is_seen || is_in_any_view(middle, vec2(effects_of_trail(trail).widest_trail, 2.5 * reach));
    }
    return is_seen ? need : vec2(0);
}

void main() {
    uint span = gl_GlobalInvocationID.x;
    if (span / TRAIL_SPANS >= trails.length()) return;
    vec2 need = need_of(span / TRAIL_SPANS, span % TRAIL_SPANS);
    span_needs[span] = need;
    if (need.x == 0.0) return;
    atomicAdd(draws.segments_wanted, whole_segments(need.x));
    atomicAdd(draws.short_segments_wanted, whole_segments(need.y));
}
