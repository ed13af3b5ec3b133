#version 450
// A thread for each splat copies it into the sorted list, so that a tile reads its own from one place.
#include "bindings.glsl"

layout(local_size_x = GROUP_SIZE) in;

struct PackedSplat { uvec4 words[SPLAT_WORDS / 4]; };

layout(binding = 12) readonly buffer Splats { PackedSplat splats[]; };
layout(binding = 13) writeonly buffer Sorted { PackedSplat sorted[]; };

void main() {
    uint nth = thread_index();
    if (nth >= splat_count()) return;
    Place place = places[nth];
    if (place.bin != NO_BIN) sorted[bins[place.bin].first + place.rank] = splats[nth];
}
