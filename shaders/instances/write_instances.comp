#version 450
// A thread for each beam that the frame may show: cull it, see whether it is small, and write its instance.
#include "bindings.glsl"
#include "../common/lavapipe.glsl"
#include "look.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(constant_id = 0) const bool SEVERAL_VIEWS = true;

// A bin for each technique's beams, then one for its small ones. A group counts its beams here and
// reserves room for all of them at once, instead of every thread contending for one counter.
shared uint bins[2 * MAX_TECHNIQUES];

// Tests the beam's bounding sphere against the four sides of a view.
bool is_in_view(uint i, vec3 position, vec2 size) {
    vec4 offset = vec4(position - views[i].eye, 1);
    float depth = dot(offset.xyz, views[i].forward);
    size = max(size, THINNEST * views[i].pixel * (views[i].orthographic != 0 ? 1.0 : depth));
    vec4 inside = offset * mat4(views[i].sides[0], views[i].sides[1], views[i].sides[2], views[i].sides[3]);
    return all(greaterThanEqual(inside, vec4(-(size.x + size.y) / 2.0)));
}

bool is_in_any_view(vec3 position, vec2 size) {
    bool seen = is_in_view(0, position, size);
    for (uint i = 1; SEVERAL_VIEWS && i < UNFOLDED_IN_COMPUTE(frame.views); i++) seen = seen || is_in_view(i, position, size);
    return seen;
}

// Up to this, not even every beam on one pixel can overflow the splat buffer.
bool is_dim_enough(uvec2 halves) {
    vec4 color = unpack_halves(halves);
    return brightest(color.rgb) + color.a <= 32.0;
}

uint reserve(uint bin, uint count) {
    uint technique = bin % MAX_TECHNIQUES;
    if (bin == technique) return draws.quads[bin].first_instance + atomicAdd(draws.quads[bin].instance_count, count);
    uint taken = atomicAdd(draws.small[technique].draw.instance_count, count) + count;
    uint first = draws.small[technique].end - taken;
    atomicMin(draws.small[technique].draw.first_instance, first);
    atomicMax(draws.small[technique].groups.x, groups_for(taken));
    return first;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane < bins.length()) bins[lane] = 0;
    barrier();

    uint slot = min(gl_GlobalInvocationID.x, counters.drawn - 1);
    Shown beam = show(slot);
    bool shown = beam.exists && slot == gl_GlobalInvocationID.x && is_in_any_view(beam.position, beam.size);

    float depth = dot(beam.position - view.eye, view.forward);
    bool small = is_dim_enough(beam.color) && beam.size.y < frame.small_pixels * view.pixel * depth;
    uint bin = appearances[beam.weapon].technique + (small ? MAX_TECHNIQUES : 0);
    uint rank = shown ? atomicAdd(bins[bin], 1) : 0;
    barrier();

    if (lane < bins.length() && bins[lane] > 0) bins[lane] = reserve(lane, bins[lane]);
    barrier();

    if (shown) instances[bins[bin] + rank] = instance_of(beam);
}
