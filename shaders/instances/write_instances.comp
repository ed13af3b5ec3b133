#version 450
// A thread for each live beam: cull it, choose between quad and splat, and write its instance.
#include "bindings.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(binding = 3) readonly buffer Beams { StoredBeam beams[]; };
layout(binding = 5) writeonly buffer Instances { Instance instances[]; };

// A bin for each technique's quads, then one for its splats. A group counts its beams here and
// reserves room for all of them at once, instead of every thread contending for one counter.
shared uint bins[2 * TECHNIQUES];

// Tests the beam's bounding sphere against the four sides of the view.
bool is_on_screen(vec3 offset, float depth, vec2 size) {
    size = max(size, THINNEST * view.pixel * depth);
    vec2 outside = abs(vec2(dot(offset, view.right), dot(offset, view.up))) - view.half_extent * depth;
    vec2 allowed = (size.x + size.y) / 2.0 * sqrt(1.0 + view.half_extent * view.half_extent);
    return all(lessThanEqual(outside, allowed));
}

// Up to this, not even every beam on one pixel can overflow the splat buffer.
bool is_dim_enough(uvec2 halves) {
    vec4 color = vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
    return max(color.r, max(color.g, color.b)) + color.a <= 32.0;
}

uint reserve(uint bin, uint count) {
    if (bin < TECHNIQUES) return draws.quads[bin].first_instance + atomicAdd(draws.quads[bin].instance_count, count);
    uint technique = bin - TECHNIQUES;
    uint taken = atomicAdd(draws.splats[technique].count, count) + count;
    atomicMax(draws.splats[technique].groups.x, groups_for(taken));
    return draws.splats[technique].end - taken;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane < bins.length()) bins[lane] = 0;
    barrier();

    Beam beam = unpack_beam(beams[min(gl_GlobalInvocationID.x, counters.beams - 1)]);
    Appearance look = appearances[emitter_of(beam.route)];
    float speed = length(beam.velocity);
    vec2 size = vec2(look.width, speed > 1e-9 ? max(look.rest_length + look.stretch * speed, look.width) : look.width);

    // A frame between two steps sees each beam a little back along its path, or not yet born.
    vec3 position = beam.position - beam.velocity * frame.lag * frame.dt;
    vec3 offset = position - view.eye;
    float depth = dot(offset, view.forward);
    bool shown = gl_GlobalInvocationID.x < counters.beams && beam.age >= frame.lag && is_on_screen(offset, depth, size);

    bool small = size.y < frame.splat_pixels * view.pixel * depth && depth > view.near && is_dim_enough(look.color);
    uint bin = look.technique + (small ? TECHNIQUES : 0);
    uint rank = shown ? atomicAdd(bins[bin], 1) : 0;
    barrier();

    if (lane < bins.length() && bins[lane] > 0) bins[lane] = reserve(lane, bins[lane]);
    barrier();

    if (shown) instances[bins[bin] + rank] = Instance(position, beam.velocity, size, look.color);
}
