// Counts a splat in its bin, unless no pixel can show it. Include the file that has its `PackedSplat` first.

layout(binding = 12) writeonly buffer Splats { PackedSplat splats[]; };

// A test that needs no outline: a splat can touch only the four tiles round the corner that is nearest to its centre.
bool is_hidden_all_round(vec2 centre, float depth) {
    ivec2 corner = clamp(ivec2((centre + 0.5) / TILE + 0.5), ivec2(0), tile_count());
    return SOLIDS && depth_bits(depth) > solids[bin_index(2 * corner)].farthest;
}

// Its light goes `reach` each way from `centre`, or nowhere if that is negative. A solid in front of `depths.x` hides all of it,
// and one behind `depths.y` none.
void bin_splat(uint nth, PackedSplat splat, vec2 centre, vec2 reach, vec2 depths) {
    // The tiles of the first and the last pixel that it can light are the same, or neighbours.
    bool is_drawn = reach.x >= 0.0;
    reach = min(reach, float(TILE) / 2.0 + 0.49);
    vec2 first = max(ceil(centre - reach), vec2(0)), last = min(floor(centre + reach), vec2(last_pixel()));
    uint bin = is_drawn && all(lessThanEqual(first, last)) ? bin_index(ivec2(first) / int(TILE) + ivec2(last) / int(TILE) + 1) : NO_BIN;
    if (SOLIDS) {
        Solids in_bin = solids[bin];
        if (depth_bits(depths.x) > in_bin.farthest) bin = NO_BIN;
        if (bin != NO_BIN && depth_bits(depths.y) >= ~in_bin.not_nearest) bins[bin].is_cut = 1;
    }
    uint rank = 0;
    if (bin != NO_BIN) {
        rank = atomicAdd(bins[bin].splats, 1);
        splats[nth] = splat;
    }
    places[nth] = Place(bin, rank);
}
