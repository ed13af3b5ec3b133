#version 450
// A group for each patch. Each thread takes beams in turn, and adds their light to the patch in shared memory.
#include "bindings.glsl"
#include "sums.glsl"
#include "rasterise.glsl"

layout(local_size_x = GROUP_SIZE) in;

layout(constant_id = 5) const uint TECHNIQUES = ~0u; // a bit for each that is compiled in

bool is_used(uint technique) { return (TECHNIQUES >> technique & 1) != 0; }

uint technique_of(uint index) {
    uint found = findLSB(TECHNIQUES);
    for (uint technique = found + 1; technique < MAX_TECHNIQUES; technique++) {
        if (is_used(technique) && is_small_of(technique, index)) found = technique;
    }
    return found;
}

void main() {
    clear_sums();
    barrier();

    Patch own = patches[gl_WorkGroupID.x];
    Bin round_it[9];
    uint beams = 0;
    for (int nth = 0; nth < 9; nth++) {
        round_it[nth] = bins[bin_round(ivec2(own.tile), nth)];
        beams += round_it[nth].beams;
    }

    // The tile's patches take turns at its beams, a group's worth at a time.
    for (uint nth = own.nth * GROUP_SIZE + gl_LocalInvocationIndex; nth < beams; nth += own.count * GROUP_SIZE) {
        // Once its bin has been passed, `rank` wraps round, and is too large for the rest.
        uint place = 0, rank = nth;
        for (int bin = 0; bin < 9; bin++) {
            if (rank < round_it[bin].beams) place = round_it[bin].first + rank;
            rank -= round_it[bin].beams;
        }
        uint index = sorted[place], technique = technique_of(index);
        Instance instance = instances[index];
        for (uint quad = 0; quad < (is_used(CROSSED) && technique == CROSSED ? 3 : 1); quad++) {
            rasterise(technique, quad, instance, ivec2(own.tile * TILE), random(index, quad));
        }
    }
    barrier();

    for (uint pixel = gl_LocalInvocationIndex; pixel < TILE * TILE; pixel += GROUP_SIZE) {
        patch_light[gl_WorkGroupID.x][pixel] = sum_at(pixel);
    }
}
