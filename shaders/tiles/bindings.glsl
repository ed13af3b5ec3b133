// The second way to draw a beam, for crowds of small ones. docs/performance.md explains it.
//
// 1. bin_beams.comp counts the beams in each bin.
// 2. plan_tiles.comp gives each bin its place in a list, and each tile that has beams its patches.
// 3. sort_beams.comp fills that list.
// 4. shade_patches.comp adds up each patch's beams in shared memory.
// 5. tile.vert and tile.frag add the patches to the light image.
#include "../common/draws.glsl"
#include "footprint.glsl"

// begin shared with Rust
// A patch is a tile's worth of pixels, with the light of some of that tile's beams. Most tiles have one.
// A crowded tile has several, so that several groups share its work. All tiles together take at most this many more.
const uint SPARE_PATCHES = 1024;

struct Patch {
    uvec2 tile;
    uint nth; // of that tile's
    uint count;
};

// There is a bin for each tile, one for each edge between two, and one for each corner between four. A beam
// goes in just one: that of the tiles that it touches. So a tile's beams are in the three by three bins round it.
struct Bin {
    uint beams;
    uint first; // in `sorted`
};

struct Place {
    uint bin;
    uint rank; // among that bin's beams
};

struct TileCounters {
    DrawCommand draw;       // an instance for each patch
    DispatchCommand groups; // and a group for each
    uint sorted;
};
// end shared with Rust

layout(binding = 7) readonly buffer Instances { Instance instances[]; };
layout(binding = 8) readonly buffer DrawBuffer { Draws draws; };
layout(binding = 9) buffer Bins { TileCounters counters; Bin bins[]; };
layout(binding = 10) buffer Places { Place places[]; }; // one for each instance
layout(binding = 11) buffer Sorted { uint sorted[]; };  // the instances' indices, bin by bin
layout(binding = 12) buffer Patches { Patch patches[]; };
layout(binding = 13) writeonly buffer PatchLight { uvec2 patch_light[][TILE * TILE]; }; // four half floats

ivec2 tile_count() { return (ivec2(view.viewport) + int(TILE) - 1) / int(TILE); }

// Tile (x, y) has the bin (2x + 1, 2y + 1). Those on the border stay empty.
ivec2 bin_count() { return 2 * tile_count() + 1; }
uint bin_index(ivec2 bin) { return bin.y * bin_count().x + bin.x; }
uint bin_round(ivec2 tile, int nth) { return bin_index(2 * tile + ivec2(nth % 3, nth / 3)); }

bool is_small_of(uint technique, uint index) {
    return index - draws.small[technique].first_instance < draws.small[technique].instance_count;
}

bool is_set_aside(uint index) {
    bool found = false;
    for (uint technique = 0; technique < MAX_TECHNIQUES; technique++) found = found || is_small_of(technique, index);
    return found;
}

vec3 velocity_of(Instance instance) {
    return vec3(unpackSnorm2x16(instance.velocity.x), unpackSnorm2x16(instance.velocity.y).x);
}
