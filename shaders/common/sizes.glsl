// Sizes on screen that the passes which write a frame share with those which draw it.
#ifndef SIZES_GLSL
#define SIZES_GLSL

// begin shared with Rust
const uint TILE = 32; // pixels a side
// end shared with Rust

// No trail is drawn with a smaller radius, in pixels. At this one its rows of pixels sum to the same light wherever it
// lies between them. At the 1.5 of a beam they would vary by 4% each way.
const float LEAST_RADIUS = 1.85;

#endif
