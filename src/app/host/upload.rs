//! Puts a picture on the GPU, with mipmaps.

use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage};
use homing_beams::gpu::sync::{COMPUTE_READ, FRAGMENT_READ, NOTHING, TRANSFER_WRITE};
use homing_beams::gpu::{Buffer, Texture};
use homing_beams::{Material, MemoryLocation};
use image::RgbaImage;

use super::Gpu;
use super::once::run_once;

/// `pixels` are sRGB with straight alpha. It waits until the texture is ready.
pub fn texture(gpu: &Gpu, name: &str, pixels: &RgbaImage) -> Result<Texture> {
    let extent = vk::Extent2D { width: pixels.width(), height: pixels.height() };
    let levels = Material::mip_levels(extent, pixels)?;
    let info = Texture::info(vk::Format::R16G16B16A16_SFLOAT, extent, Usage::TRANSFER_DST);
    let texture = Texture::new(gpu, name, info.mip_levels(levels.len() as u32))?;
    let stage = |texels: Vec<[u16; 4]>| {
        let (bytes, usage) = (size_of_val(&texels[..]), vk::BufferUsageFlags::TRANSFER_SRC);
        let mut buffer = Buffer::new(gpu, name, bytes, usage, MemoryLocation::Upload)?;
        buffer.write(0, &texels);
        Ok(buffer)
    };
    let staging = levels.into_iter().map(stage).collect::<Result<Vec<_>>>()?;

    let image = texture.image;
    run_once(gpu, "upload texture", gpu.graphics, |commands| {
        commands.transition(image, NOTHING, TRANSFER_WRITE);
        for (level, buffer) in (0..).zip(&staging) {
            commands.copy_to_level(buffer, image, level);
        }
        commands.transition(image, TRANSFER_WRITE, FRAGMENT_READ.and(COMPUTE_READ));
    })?;
    Ok(texture)
}
