#version 450
// A thread for each bin reserves room in the sorted list. One whose bin is a tile's also lists that tile's
// patches. An empty tile gets none, so nothing more is spent on it.
#include "bindings.glsl"

layout(local_size_x = GROUP_SIZE) in;

// A patch of fewer would cost more to write and to read than its splats do.
const uint FEWEST_SPLATS = 512;

// So many that the spare patches are enough, even if every splat touches four tiles.
uint splats_per_patch() { return max(splat_count() / (SPARE_PATCHES / 4) + 1, FEWEST_SPLATS); }

void main() {
    uint index = thread_index();
    ivec2 bin = ivec2(index % bin_count().x, index / bin_count().x), tile = bin / 2;
    if (bin.y >= bin_count().y) return;
    if (index == 0) {
        counters.draw.vertex_count = 4;
        counters.groups.y = 1;
        counters.groups.z = 1;
    }
    if (bins[index].splats > 0) bins[index].first = atomicAdd(counters.sorted, bins[index].splats);
    if (bin != 2 * tile + 1) return;

    uint listed = 0;
    for (uint nth = 0; nth < 9; nth++) listed += bins[bin_near(tile, nth)].splats;
    if (listed == 0) return;

    uint count = (listed - 1) / splats_per_patch() + 1, first = atomicAdd(counters.groups.x, count);
    atomicAdd(counters.draw.instance_count, count);
    for (uint nth = 0; nth < count; nth++) patches[first + nth] = Patch(tile, nth, count);
}
