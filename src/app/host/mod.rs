//! All that an engine would own: the instance, the device, the queues, the frame, the opaque
//! scenery and the way from linear light to the screen. It knows no scene file: what it shows is a [`world::World`].

pub mod adapter;
#[cfg_attr(target_os = "macos", path = "no_capture.rs")]
pub mod capture;
pub mod ceiling;
pub mod frame;
mod glsl;
mod gpu;
mod instance;
pub mod offscreen;
mod once;
pub mod painter;
mod pipeline_cache;
pub mod post;
mod profiler;
mod queues;
#[cfg(test)]
mod queues_tests;
pub mod record;
pub mod resources;
mod scenery;
pub mod shader_folder;
pub mod shaders;
mod spirv;
mod submit;
mod upload;
pub mod world;

pub use gpu::{Gpu, Queue};
pub use instance::{Instance, validation_errors};
pub use submit::{Recorder, Timeline, semaphore_at};

/// How many frames may be unfinished at once: one being drawn, and the next being simulated.
pub const FRAMES_IN_FLIGHT: usize = 2;

/// One of something for each frame in flight.
pub fn per_frame<T>(create: impl FnMut(usize) -> anyhow::Result<T>) -> anyhow::Result<Vec<T>> {
    (0..FRAMES_IN_FLIGHT).map(create).collect()
}
