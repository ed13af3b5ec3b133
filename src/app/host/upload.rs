//! Puts a picture on the GPU, with mipmaps.

use anyhow::Result;
use ash::vk;
use homing_beams::MemoryLocation;

use super::{Gpu, Recorder};
use crate::gpu::sync::{COMPUTE_READ, FRAGMENT_READ, NOTHING, TRANSFER_READ, TRANSFER_WRITE};
use crate::gpu::{Buffer, Texture};

impl Texture {
    /// `pixels` are sRGB with straight alpha, four bytes each. It waits until the texture is ready.
    pub fn upload(gpu: &Gpu, name: &str, extent: vk::Extent2D, pixels: &[u8]) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let levels = extent.width.max(extent.height).ilog2() + 1;
        let usage = Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let texture =
            Self::new(gpu, name, vk::Format::R8G8B8A8_SRGB, extent, levels, vk::SampleCountFlags::TYPE_1, usage)?;
        let mut staging =
            Buffer::new(gpu, name, pixels.len(), vk::BufferUsageFlags::TRANSFER_SRC, MemoryLocation::Upload)?;
        staging.write(0, pixels);

        let image = texture.image;
        Recorder::run_once(gpu, "upload texture", gpu.graphics, |commands| {
            commands.transition(image, NOTHING, TRANSFER_WRITE);
            commands.copy_to_image(&staging, image);
            for level in 0..levels {
                if level > 0 {
                    commands.blit_level(image, level);
                }
                commands.transition_level(image, level, TRANSFER_WRITE, TRANSFER_READ);
            }
            commands.transition(image, TRANSFER_READ, FRAGMENT_READ.and(COMPUTE_READ));
        })?;
        Ok(texture)
    }
}
