// The second way to draw, for crowds of small beams and thin trails. docs/performance.md explains it.
//
// measure_solids.comp finds how near and how far each tile's solids are. Then, in each round:
// 1. project_beams.comp or project_trails.comp puts each thing on screen as a splat, and counts that in its bin.
// 2. plan_tiles.comp gives each bin its place in a list, and each tile that has splats its patches.
// 3. sort_splats.comp fills that list.
// 4. shade_beams.comp or shade_trails.comp adds up each patch's light in registers.
// 5. tile.vert and tile.frag add the patches to the light image.
#extension GL_EXT_control_flow_attributes : require
#include "../common/small.glsl"
#include "tile.glsl"

// begin shared with Rust
// A patch is a tile's worth of pixels, with the light of some of that tile's splats. Most tiles have one.
// A crowded tile has several, so that several groups share its work. All tiles together take at most this many more.
const uint SPARE_PATCHES = 1024;

struct Patch {
    uvec2 tile;
    uint nth; // of that tile's
    uint count;
};

// There is a bin for each tile, one for each edge between two, and one for each corner between four. A splat
// goes in just one: that of the tiles that it touches. So a tile's splats are in the three by three bins about it.
struct Bin {
    uint splats;
    uint first;  // in `sorted`
    uint is_cut; // whether a solid may hide part of one of them
};

// The depths of the solids in a bin's tiles, as bits that sort from zero up: see `depth_bits`.
struct Solids {
    uint not_nearest; // inverted, so that the nearest is the largest
    uint farthest;
};

struct Place {
    uint bin;
    uint rank; // among that bin's splats
};

// The size of a `PackedSplat`. beam_splat.glsl and trail_splat.glsl each have their own.
const uint SPLAT_WORDS = 8;

struct TileCounters {
    DrawCommand draw;       // an instance for each patch
    DispatchCommand groups; // and a group for each
    uint sorted;
};
// end shared with Rust

layout(binding = 7) readonly buffer DrawBuffer { Draws draws; };
layout(binding = 8) buffer Bins { TileCounters counters; Bin bins[]; };
layout(binding = 9) buffer SolidBuffer { Solids solids[]; }; // for each bin
layout(binding = 10) buffer Places { Place places[]; };      // for each splat
layout(binding = 11) buffer Patches { Patch patches[]; };

// A thread of a tile's group has a block of 4 by 4 pixels.
// begin shared with Rust
const uint BLOCK = 4;
// end shared with Rust
const uint BLOCKS_ACROSS = TILE / BLOCK, BLOCKS = BLOCKS_ACROSS * BLOCKS_ACROSS;

ivec2 block_corner(uint block) { return ivec2(block % BLOCKS_ACROSS, block / BLOCKS_ACROSS) * int(BLOCK); }
ivec2 in_block(uint pixel) { return ivec2(pixel % BLOCK, pixel / BLOCK); }
ivec2 last_pixel() { return ivec2(pushed.extent) - 1; }
ivec2 tile_count() { return last_pixel() / int(TILE) + 1; }

// Tile (x, y) has the bin (2x + 1, 2y + 1). Those on the border stay empty, so the first can stand for none.
const uint NO_BIN = 0;
ivec2 bin_count() { return 2 * tile_count() + 1; }
uint bin_index(ivec2 bin) { return bin.y * bin_count().x + bin.x; }
uint bin_near(ivec2 tile, uint nth) { return bin_index(2 * tile + ivec2(nth % 3, nth / 3)); }

uint first_item() { return draws.small[pushed.list].first_instance + pushed.first; }

uint splat_count() {
    uint small = draws.small[pushed.list].instance_count;
    return min(small - min(pushed.first, small), pushed.most);
}

// Floats that are not negative sort as their bits do.
uint depth_bits(float depth) { return floatBitsToUint(abs(max(depth - view.near, 0.0))); }
