//! The constants and structs that the program's own shaders share with Rust, and the table of their
//! SPIR-V. `build.rs` writes all of it from the GLSL in `shaders/scenery`, `post`, `overlay` and `bench`.

use homing_beams::gpu;

include!(concat!(env!("OUT_DIR"), "/app.rs"));

/// Every GLSL file, the library's too: its folder in `shaders`, its name and its text.
pub const SOURCES: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));
