//! The constants and structs that the program's own shaders share with Rust, and the table of their
//! SPIR-V. `build.rs` writes all of it from the GLSL in `shaders/scenery`, `post` and `bench`.

include!(concat!(env!("OUT_DIR"), "/app.rs"));
