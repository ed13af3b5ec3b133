#version 450
// A group for each tile finds its nearest solid and its farthest, and tells the bins about it.
#include "bindings.glsl"
#include "../draw/occlusion.glsl"

layout(local_size_x = BLOCKS) in;

shared uint not_nearest, farthest;

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0) not_nearest = farthest = 0;
    barrier();

    ivec2 tile = ivec2(gl_WorkGroupID.x % tile_count().x, gl_WorkGroupID.x / tile_count().x);
    vec2 range = vec2(3e38, -3e38);
    [[unroll]] for (uint pixel = 0; pixel < BLOCK * BLOCK; pixel++) {
        for (int nth = 0; nth < SAMPLES; nth++) {
            float solid = scene_depth(min(tile * int(TILE) + block_corner(lane) + in_block(pixel), last_pixel()), nth);
            range = vec2(min(range.x, solid), max(range.y, solid));
        }
    }
    atomicMax(not_nearest, ~depth_bits(range.x));
    atomicMax(farthest, depth_bits(range.y));
    barrier();

    if (lane < 9) {
        atomicMax(solids[bin_near(tile, lane)].not_nearest, not_nearest);
        atomicMax(solids[bin_near(tile, lane)].farthest, farthest);
    }
}
