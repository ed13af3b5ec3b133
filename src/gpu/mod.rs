//! Thin owners of Vulkan objects, and one-line wrappers of its commands. It knows nothing of beams.
//!
//! An owner frees its object when dropped, and keeps the device alive until then. It does not know
//! whether the GPU still uses the object: whoever submits work waits for it before dropping anything.

pub mod adapter;
mod bindings;
mod commands;
mod device;
mod instance;
pub mod layout;
mod memory;
mod owned;
mod pipeline;
pub mod profiler;
mod queues;
pub mod spirv;
mod submit;
pub mod sync;
mod uniforms;
mod upload;

pub use bindings::{Binding, Bindings};
pub use commands::{Commands, Load};
pub use device::{Gpu, Queue};
pub use instance::{Instance, validation_errors};
pub use memory::{Buffer, Image, Texture};
pub use owned::Owned;
pub use pipeline::{Blend, Graphics, Pipeline, Pipelines, Vertices};
pub use submit::{Recorder, Timeline, semaphore_at};
pub use uniforms::Uniforms;

/// How many frames may be unfinished at once: one being drawn, and the next being simulated.
pub const FRAMES_IN_FLIGHT: usize = 2;

/// One of something for each frame in flight.
pub fn per_frame<T>(create: impl FnMut(usize) -> anyhow::Result<T>) -> anyhow::Result<Vec<T>> {
    (0..FRAMES_IN_FLIGHT).map(create).collect()
}
