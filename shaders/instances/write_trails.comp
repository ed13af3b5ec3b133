#version 450
// A thread for each span of each trail cuts it into straight segments, each of which meets an equal part of its need.
#include "bindings.glsl"
#include "cull.glsl"
#include "trail_detail.glsl"

layout(local_size_x = GROUP_SIZE) in;

// One end of a segment.
struct End {
    vec3 position;
    float faded; // from 0 at the trail's head to 1 at its tail
    uvec2 color_and_width;
    float opacity;
};

End end_at(Path path, uint weapon, EffectParams look, float time) {
    float faded = -time / look.trail_steps, left = max(1.0 - faded, 0.0);
    bool is_smoke = looks[weapon].smokes[OF_TRAIL].is_used != 0;
    float width = is_smoke ? 1.0 : sqrt(left);
    vec3 tint = vec3(left * left);
    color_at(weapon, ALONG_TRAIL, faded, tint);
    width_at(weapon, ALONG_TRAIL, faded, width);

    vec3 color = look.trail_color * tint;
    width *= look.trail_width;
    if (is_smoke) {
        SmokeParams smoke = looks[weapon].smokes[OF_TRAIL];
        width -= smoke.widening * time * frame.dt * unpack_halves(trails[path.trail].tint_and_scale).a;
        if (look.trail_opacity > 0.0) color *= mean_shade(smoke.shade);
    }
    return End(position_at(path, time), faded, pack_end(color, width), look.trail_opacity * fade_of(tint));
}

// If all the spans together want too much, each keeps one segment and the same share of the rest.
uint segments_granted(float need) {
    return 1 + uint(float(whole_segments(need) - 1) * min(float(frame.spare_segments) / float(draws.segments_wanted), 1.0));
}

// Small segments fill the buffer from its front, and the rest from its back.
uint reserve_small() { return atomicAdd(draws.small[SMALL_TRAILS].instance_count, 1); }

uint reserve_quads(uint count) {
    atomicAdd(draws.trails.instance_count, count);
    return atomicAdd(draws.trails.first_instance, -count) - count;
}

void main() {
    uint span = gl_GlobalInvocationID.x, trail = span / TRAIL_SPANS;
    if (trail >= trails.length() || span_needs[span].x == 0.0) return;

    // Trails are cut short for the tiles only if there is room for that, so it never costs a bend its segments, and all are granted.
    bool is_tiled = unfixed(frame.tiles_trails) != 0, is_short = is_tiled && draws.short_segments_wanted <= frame.spare_segments;
    float need = is_short ? span_needs[span].y : span_needs[span].x;
    uint count = segments_granted(need), first = is_tiled ? 0 : reserve_quads(count);

    uint weapon = trails[trail].weapon;
    EffectParams look = effects_of_trail(trail);
    Path path;
    vec2 times = start_walk(trail, span % TRAIL_SPANS, look.trail_steps, path);

    // The stretch that the walk is in, and the need that lies before its start and its end.
    vec2 stretch = times.xx, needs = vec2(0);
    End older = end_at(path, weapon, look, times.x);
    bool is_matter = look.trail_opacity > 0.0, is_smoke = is_matter && looks[weapon].smokes[OF_TRAIL].is_used != 0;
    for (uint nth = 1; nth <= count; nth++) {
        float due = need * float(nth) / float(count);
        while ((needs.y < due || nth == count) && stretch.y < times.y) {
            stretch = vec2(stretch.y, next_stretch(path, stretch.y, times));
            vec2 more = segments_needed(path, weapon, stretch.x, stretch.y);
            needs = vec2(needs.y, needs.y + (is_short ? more.y : more.x));
        }
        float time = nth == count ? times.y : mix(stretch.x, stretch.y, min((due - needs.x) / max(needs.y - needs.x, 1e-20), 1.0));
        End newer = end_at(path, weapon, look, time);
        float share = max(older.faded - newer.faded, 1e-20);
        Segment segment = Segment(
            vec4(older.position, is_matter ? -share : share), vec4(newer.position, look.trail_core), older.color_and_width, newer.color_and_width);
        uint place = first + nth - 1;
        if (is_tiled) place = is_small_in_all_views(segment, look.widest_trail, is_smoke) ? reserve_small() : reserve_quads(1);
        segments[place] = segment;
        if (is_matter) segment_coats[place] = SegmentCoat(packHalf2x16(vec2(older.opacity, newer.opacity)), 2 * weapon + OF_TRAIL);
        older = newer;
    }
}
