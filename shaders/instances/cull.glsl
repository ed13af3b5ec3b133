// Leaves out what no view can see, and sets aside what is small in all that see it.
#include "../common/small.glsl"

layout(constant_id = 2) const bool MANY_VIEWS = true;

// A bit for each of a view's four sides that a thing `size` metres across lies wholly beyond.
uint sides_beyond(ViewParams one, vec3 position, float size) {
    vec4 offset = vec4(position - one.eye, 1);
    float pixel = one.pixel * (one.orthographic != 0 ? 1.0 : dot(offset.xyz, one.forward));
    // A thin thing is drawn wider than it is.
    float radius = size / 2.0 + THINNEST * max(pixel, 0.0);
    vec4 inside = offset * mat4(one.sides[0], one.sides[1], one.sides[2], one.sides[3]);
    uvec4 bits = uvec4(lessThan(inside, vec4(-radius))) * uvec4(1, 2, 4, 8);
    return bits.x | bits.y | bits.z | bits.w;
}

bool is_in_any_view(vec3 position, vec2 size) {
    if (!MANY_VIEWS) return sides_beyond(view, position, size.x + size.y) == 0;
    bool seen = false;
    for (uint i = 0; i < unfixed(frame.view_count); i++) seen = seen || sides_beyond(frame.views[i], position, size.x + size.y) == 0;
    return seen;
}

// The tiles take smoke only where it is too thin to show its lumps and its lit side.
bool shows_relief(ViewParams one, Segment segment) {
    vec2 widths = vec2(unpack_halves(segment.older_color_and_width).a, unpack_halves(segment.newer_color_and_width).a);
    vec2 depths = one.orthographic != 0 ? vec2(1) : one.forward * mat2x3(segment.older.xyz - one.eye, segment.newer.xyz - one.eye);
    return any(greaterThan(widths, 2.0 * LEAST_RADIUS * one.pixel * depths));
}

bool is_small_in_all_views(Segment segment, float width, bool is_smoke) {
    vec3 middle = (segment.older.xyz + segment.newer.xyz) / 2.0;
    float size = distance(segment.older.xyz, segment.newer.xyz) + width;
    bool small = true;
    for (uint i = 0; i < unfixed(frame.view_count); i++) {
        bool fits = is_small(frame.views[i], segment, 1.0) && !(is_smoke && shows_relief(frame.views[i], segment));
        small = small && (fits || sides_beyond(frame.views[i], middle, size) != 0);
    }
    return small;
}

bool is_small_in_all_views(vec3 position, vec2 size) {
    if (!MANY_VIEWS) return is_small(view, position, size, 1.0);
    bool small = true;
    for (uint i = 0; i < unfixed(frame.view_count); i++) {
        small = small && (is_small(frame.views[i], position, size, 1.0) || sides_beyond(frame.views[i], position, size.x + size.y) != 0);
    }
    return small;
}
