// A coat is what an instance or a segment has no room for. It lies in a buffer beside that, at the same index.
#ifndef COAT_GLSL
#define COAT_GLSL

// begin shared with Rust
const uint NO_TEXTURE = 0x1ff;

// Only a segment of matter has one.
struct SegmentCoat {
    uint opacities; // at its older end and its newer, as half floats
    uint smoke;     // twice its weapon's index, and 1 more for a puff
};
// end shared with Rust

struct Coat {
    float opacity;
    uint layer; // of the material's array of textures, or NO_TEXTURE
};

// An instance's takes one word: the layer replaces the last 9 bits of a float. All zeros are no coat.
uint pack_coat(Coat coat) { return floatBitsToUint(coat.opacity) & ~NO_TEXTURE | coat.layer ^ NO_TEXTURE; }
Coat unpack_coat(uint word) { return Coat(uintBitsToFloat(word & ~NO_TEXTURE), ~word & NO_TEXTURE); }

#endif
