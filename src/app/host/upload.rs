//! Puts pictures on the GPU, as the layers of one image with mipmaps.

use std::rc::Rc;

use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;
use homing_beams::gpu::sync::{COMPUTE_READ, FRAGMENT_READ, NOTHING, TRANSFER_WRITE};
use homing_beams::gpu::{Buffer, Image, Owned, Texture};
use homing_beams::{Material, MemoryLocation};
use image::RgbaImage;

use super::Gpu;
use super::once::run_once;

pub struct Layers {
    pub all_layers: Owned<vk::ImageView>,
    pub texture: Texture,
}

/// `pictures` are sRGB with straight alpha, and are stretched to the size of the largest. It waits until they are ready.
pub fn texture(gpu: &Gpu, name: &str, pictures: &[Rc<RgbaImage>]) -> Result<Option<Layers>> {
    let extent_of = |size: UVec2| vk::Extent2D { width: size.x, height: size.y };
    let Some(size) = pictures.iter().map(|it| UVec2::from(it.dimensions())).reduce(UVec2::max) else { return Ok(None) };
    let info = Texture::info(vk::Format::R16G16B16A16_SFLOAT, extent_of(size), Usage::TRANSFER_DST);
    let info = info.mip_levels(size.max_element().ilog2() + 1).array_layers(pictures.len() as u32);
    let texture = Texture::new(gpu, name, info)?;

    let mut staging = Vec::new();
    for (layer, pixels) in (0..).zip(pictures) {
        for (level, texels) in
            (0..).zip(Material::layer_levels(extent_of(pixels.dimensions().into()), pixels, extent_of(size))?)
        {
            let (bytes, usage) = (size_of_val(&texels[..]), vk::BufferUsageFlags::TRANSFER_SRC);
            let mut buffer = Buffer::new(gpu, name, bytes, usage, MemoryLocation::Upload)?;
            buffer.write(0, &texels);
            staging.push((buffer, layer, level));
        }
    }
    let image = texture.image;
    run_once(gpu, "upload texture", gpu.graphics, |commands| {
        commands.transition(image, NOTHING, TRANSFER_WRITE);
        staging.iter().for_each(|(buffer, layer, level)| commands.copy_to_level(buffer, image, *layer, *level));
        commands.transition(image, TRANSFER_WRITE, FRAGMENT_READ.and(COMPUTE_READ));
    })?;
    Ok(Some(Layers { all_layers: Image::create_view(gpu, name, image.raw, image.format, None)?, texture }))
}
