//! Thin owners of Vulkan objects on a borrowed device, and one-line wrappers of its commands. It
//! knows nothing of beams, and never submits or waits.
//!
//! An owner frees its object when dropped. It does not know whether the GPU still uses the object:
//! whoever submits work waits for it before dropping anything.

pub mod allocator;
mod commands;
mod descriptors;
mod device;
mod image_commands;
mod memory;
mod owned;
mod pipeline;
mod pipelines;
pub mod sync;
mod timestamps;
mod uniforms;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use commands::{Commands, groups_in_a_row, pixels_of};
pub use descriptors::{DescriptorSet, Resource, Sampled, SetLayout, Uniform, create_sampler};
pub use device::{Device, Ticks, failed};
pub use image_commands::Load;
pub use memory::{Buffer, Image, Texture};
pub use owned::Owned;
pub use pipeline::{Blend, Graphics, Pipeline, Vertices, attribute};
pub use pipelines::Pipelines;
pub use timestamps::{PendingTimes, TimedPass, Timestamps};
pub use uniforms::Uniforms;

/// A panic on another thread is no reason for one here.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
