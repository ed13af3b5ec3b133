#version 450
// A thread for each splat copies it into the sorted list, so that a tile reads its own from one place.
#include "bindings.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    uint nth = thread_index();
    if (nth >= splat_count()) return;
    Place place = places[nth];
    if (place.bin != NO_BIN) sorted[bins[place.bin].first + place.rank] = splats[nth];
}
