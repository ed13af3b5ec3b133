// The buffer that small beams are added into: red, green and blue for each pixel, in fixed point.
const float SPLAT_ONE = 65536.0;
const uint SPLAT_FULL = 1u << 31;

uint splat_index(ivec2 pixel) { return 3 * (pixel.y * uint(view.viewport.x) + pixel.x); }
