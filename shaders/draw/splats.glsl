// The buffer that small beams are added into. An atomic is what a splat costs, so red, green and
// blue share one 64-bit word, as fixed point of 21 bits each. A channel that runs over is counted
// in a second word of the same form, in the buffer's second half.
const uint SPLAT_BITS = 21;
const float SPLAT_ONE = 16384.0;

int sum_index(ivec2 pixel) { return pixel.y * int(view.viewport.x) + pixel.x; }
int carry_index(ivec2 pixel) { return sum_index(pixel + ivec2(0, view.viewport.y)); }

uvec2 pack_channels(uvec3 rgb) { return uvec2(rgb.r | rgb.g << 21, rgb.g >> 11 | rgb.b << 10); }

uvec3 unpack_channels(uvec2 halves) {
    return uvec3(halves.x, halves.x >> 21 | halves.y << 11, halves.y >> 10) & (1u << SPLAT_BITS) - 1;
}
