#version 450
// A thread for each small segment of a trail puts its ends on screen.
#include "bindings.glsl"
#include "trail_splat.glsl"
#include "bin.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    uint nth = thread_index(), index = first_item() + nth;
    if (nth >= splat_count()) return;
    Segment segment = segments[index];
    vec3 older = segment.older.xyz - view.eye, newer = segment.newer.xyz - view.eye;
    vec4 ends = vec4(to_pixels(to_clip(older)), to_pixels(to_clip(newer))) + pushed.origin.xyxy - 0.5;
    vec2 depths = vec2(depth_of(older), depth_of(newer));
    PackedSplat splat = PackedSplat(ends, depths, index, 0);

    // A segment is small in each view that sees it, so one that is not small here is out of sight. Glows and matter each have their own round.
    Outline outline = outline_of(unpack_splat(splat, vec2(0)));
    vec2 reach = is_small(view, segment, SLACK) && MATTER == segment.older.w < 0.0 ? outline.reach : vec2(-1);
    bin_splat(nth, splat, outline.centre, reach, depths.x < depths.y ? depths : depths.yx);
}
