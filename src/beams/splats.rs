//! The second way to draw a beam, for swarms: a compute shader adds those of a few pixels into a
//! fixed-point buffer, because a rasteriser's cost per primitive would outweigh their pixels.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use crate::gpu::{Buffer, Gpu};

/// Which way beams of a few pixels are drawn. Larger ones are always quads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SmallBeams {
    /// Quads, until so many beams are alive that the splat buffer pays for itself.
    #[default]
    Auto,
    Quads,
    Compute,
}

/// With fewer live beams, clearing and reading the splat buffer costs more than it saves.
const CROWD: u64 = 20_000;

/// A beam is small when it is shorter than this, in pixels.
const SMALL_PIXELS: f32 = 10.0;

/// A splat ignores perspective within the beam, so it must also be this much shorter than it is far.
const SMALL_ANGLE: f32 = 0.05;

impl SmallBeams {
    pub(super) fn may_splat(self, gpu: &Gpu, capacity: u32) -> bool {
        if self == Self::Compute && !gpu.adapter.has_wide_atomics {
            log::warn!("this GPU has no 64-bit atomics, so small beams are drawn as quads");
        }
        gpu.adapter.has_wide_atomics && self.splats(capacity.into())
    }

    pub(super) fn splats(self, alive: u64) -> bool {
        self == Self::Compute || self == Self::Auto && alive >= CROWD
    }
}

/// `pixel` is the size of one, a metre deep.
pub(super) fn longest_in_pixels(pixel: f32) -> f32 {
    SMALL_PIXELS.min(SMALL_ANGLE / pixel)
}

/// Two 64-bit words a pixel. It is empty if not `wanted`, or if the device cannot bind so much.
pub(super) fn create_buffer(gpu: &Rc<Gpu>, extent: vk::Extent2D, wanted: bool) -> Result<Buffer> {
    let bytes = extent.width as usize * extent.height as usize * size_of::<[u64; 2]>();
    let limits = &gpu.adapter.properties.limits;
    let fits = bytes <= (limits.max_storage_buffer_range as usize).min(8 * limits.max_texel_buffer_elements as usize);
    let usage = vk::BufferUsageFlags::TRANSFER_DST | vk::BufferUsageFlags::UNIFORM_TEXEL_BUFFER;
    Buffer::storage(gpu, "splats", if wanted && fits { bytes } else { 0 }, usage)
}
