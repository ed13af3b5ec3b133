//! Homing beams, steered on a Vulkan compute queue and drawn as ellipsoid quads.
//!
//! This is the program; `lib.rs` is the library that it uses. `docs/frame.md` gives an order in
//! which to read the code.

mod app;

fn main() -> std::process::ExitCode {
    app::main()
}
