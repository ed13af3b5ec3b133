//! Homing beams, steered on a Vulkan compute queue and drawn as ellipsoid quads.
//!
//! Imports point one way: `app` → `beams` → `gpu` and `scene`. `docs/frame.md` gives an order in
//! which to read the code.

mod app;
mod beams;
mod gpu;
mod scene;

fn main() -> std::process::ExitCode {
    app::main()
}
