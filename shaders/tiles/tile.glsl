// What the compute passes share with the draw of their patches.

// begin shared with Rust
const uint TILE = 32; // pixels a side
// end shared with Rust
