// What the compute passes share with the draw of their patches.

// begin shared with Rust
const uint TILE = 32; // pixels a side
// end shared with Rust

const float MOST_LIGHT = 60000.0; // in one pixel. It stops short of what a half float holds.
