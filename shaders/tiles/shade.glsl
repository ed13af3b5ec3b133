// A group for each patch, and a thread for each block of its pixels. That thread alone adds to them, so their sums
// stay in its registers. The group takes its splats a batch at a time. Include the file that has its `Splat` first.

layout(local_size_x = BLOCKS) in;
layout(binding = 13) readonly buffer Sorted { PackedSplat sorted[]; };
layout(binding = 14) writeonly buffer PatchLight { vec3 patch_light[][TILE * TILE]; };
layout(binding = 21) writeonly buffer PatchDepth { float patch_optical_depth[][TILE * TILE]; };

const uint BATCH = 256, WORDS = BATCH / 32;

// A workaround for SwiftShader, which takes minutes to compile the two largest loops if it unrolls them. It leaves alone
// a loop whose length is a specialization constant. Other drivers put the value in first.
layout(constant_id = 7) const uint BLOCK_PIXELS = 16;

shared PackedSplat batch[BATCH];
shared uint masks[WORDS * BLOCKS]; // For each block, a bit for each splat of the batch that touches it.

Patch own;
Bin neighbours[9];
uint listed = 0;
vec3 sums[BLOCK * BLOCK];
float optical_depths[BLOCK * BLOCK];
float solid_depths[BLOCK * BLOCK];

// The `nth` of the tile's. Once its bin has been passed, `nth` wraps round, and is too large for the rest.
PackedSplat listed_splat(uint nth) {
    uint place = 0;
    [[unroll]] for (uint bin = 0; bin < 9; bin++) {
        place = nth < neighbours[bin].splats ? neighbours[bin].first + nth : place;
        nth -= neighbours[bin].splats;
    }
    return sorted[place];
}

// Sets a splat's bit in each block that it touches. With a loop for each row of them, every thread would wait
// for the widest, row after row. So one loop runs through them all.
void mark(uint nth, Outline outline) {
    vec2 centre = outline.centre;
    vec2 first = max(ceil(centre - outline.reach), 0.0), last = min(floor(centre + outline.reach), TILE - 1.0);
    int row = int(first.y) / int(BLOCK) - 1, last_row = int(floor(last.y / BLOCK)), column = 0, last_column = -1;
    if (row >= last_row) return;
    do {
        if (++column > last_column) {
            vec2 rows = clamp(float(++row * BLOCK) + vec2(0, BLOCK - 1), first.y, last.y);
            vec2 middles = centre.x + outline.lean * (rows - centre.y);
            column = int(max(ceil(min(middles.x, middles.y) - outline.width), first.x)) / int(BLOCK);
            last_column = int(floor(min(max(middles.x, middles.y) + outline.width, last.x) / BLOCK));
        }
        if (column <= last_column) atomicOr(masks[nth / 32 * BLOCKS + row * BLOCKS_ACROSS + column], 1u << nth % 32);
    } while (column < last_column || row < last_row);
}

// Adds the batch's splats that touch this thread's block, in one loop for the same reason.
void add_marked(vec2 corner, bool is_cut) {
    uint mask[WORDS], left = 0;
    [[unroll]] for (uint word = 0; word < WORDS; word++) {
        mask[word] = masks[word * BLOCKS + gl_LocalInvocationIndex];
        left += bitCount(mask[word]);
    }
    for (; left > 0; left--) {
        // Registers cannot be indexed, so these look at every word to take one bit.
        uint bits = 0, found = 0;
        [[unroll]] for (uint word = 0; word < WORDS; word++) {
            bits = mask[word] != 0 ? mask[word] : bits;
            found = mask[word] != 0 ? word : found;
        }
        [[unroll]] for (uint word = 0; word < WORDS; word++) if (word == found) mask[word] &= bits - 1;

        Splat splat = unpack_splat(batch[32 * found + findLSB(bits)], corner);
        [[unroll]] for (uint pixel = 0; pixel < BLOCK_PIXELS; pixel++) {
            vec4 light = light_at(splat, in_block(pixel), is_cut, is_cut ? solid_depths[pixel] : 0.0);
            sums[pixel] += light.rgb;
            if (MATTER) optical_depths[pixel] += light.a;
        }
    }
}

// The tile's patches take turns at its batches. Neighbours in the list are often neighbours on screen, and would keep
// few threads busy. So a batch is spread evenly through it.
void add_batches(vec2 corner, bool is_cut) {
    uint batches = (listed + BATCH - 1) / BATCH;
    for (uint first = own.nth; first < batches; first += own.count) {
        [[unroll]] for (uint word = 0; word < WORDS; word++) masks[word * BLOCKS + gl_LocalInvocationIndex] = 0;
        barrier();
        for (uint nth = gl_LocalInvocationIndex; nth < BATCH && first + nth * batches < listed; nth += BLOCKS) {
            PackedSplat splat = listed_splat(first + nth * batches);
            batch[nth] = splat;
            mark(nth, outline_of(unpack_splat(splat, own.tile * TILE)));
        }
        barrier();
        add_marked(corner, is_cut);
        barrier();
    }
}

void main() {
    own = patches[gl_WorkGroupID.x];
    bool is_cut = false;
    [[unroll]] for (uint bin = 0; bin < 9; bin++) {
        neighbours[bin] = bins[bin_near(ivec2(own.tile), bin)];
        listed += neighbours[bin].splats;
        is_cut = is_cut || SOLIDS && neighbours[bin].is_cut != 0;
    }
    ivec2 within = block_corner(gl_LocalInvocationIndex), corner = ivec2(own.tile * TILE) + within;
    [[unroll]] for (uint pixel = 0; pixel < BLOCK * BLOCK; pixel++) sums[pixel] = vec3(0), optical_depths[pixel] = 0.0;

    // Most tiles need no depths. The others add all their splats once for each sample.
    if (!is_cut) add_batches(corner, false);
    for (int nth = 0; is_cut && nth < TAKEN; nth++) {
        [[unroll]] for (uint pixel = 0; pixel < BLOCK_PIXELS; pixel++) solid_depths[pixel] = scene_depth(min(corner + in_block(pixel), last_pixel()), nth);
        add_batches(corner, true);
    }
    [[unroll]] for (uint pixel = 0; pixel < BLOCK * BLOCK; pixel++) {
        ivec2 place = within + in_block(pixel);
        patch_light[gl_WorkGroupID.x][place.y * TILE + place.x] = sums[pixel] / (is_cut ? float(TAKEN) : 1.0);
        if (MATTER) patch_optical_depth[gl_WorkGroupID.x][place.y * TILE + place.x] = optical_depths[pixel];
    }
}
