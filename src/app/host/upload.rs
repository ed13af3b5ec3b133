//! Puts a picture on the GPU, with mipmaps.

use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage};
use homing_beams::MemoryLocation;
use homing_beams::gpu::sync::{COMPUTE_READ, FRAGMENT_READ, NOTHING, TRANSFER_READ, TRANSFER_WRITE};
use homing_beams::gpu::{Buffer, Texture};
use image::RgbaImage;

use super::{Gpu, Recorder};

/// `pixels` are sRGB with straight alpha. It waits until the texture is ready.
pub fn texture(gpu: &Gpu, name: &str, pixels: &RgbaImage) -> Result<Texture> {
    let extent = vk::Extent2D { width: pixels.width(), height: pixels.height() };
    let levels = extent.width.max(extent.height).ilog2() + 1;
    let info = Texture::info(vk::Format::R8G8B8A8_SRGB, extent, Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
    let texture = Texture::new(gpu, name, info.mip_levels(levels))?;
    let mut staging = Buffer::new(gpu, name, pixels.len(), vk::BufferUsageFlags::TRANSFER_SRC, MemoryLocation::Upload)?;
    staging.write(0, pixels.as_raw());

    let image = texture.image;
    Recorder::run_once(gpu, "upload texture", gpu.graphics, |commands| {
        commands.transition(image, NOTHING, TRANSFER_WRITE);
        commands.copy_to_image(&staging, 0, image, extent.into());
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
