//! Makes egui-ash-renderer's buffers and images as we make our own.
//!
//! Given a gpu-allocator, version 0.13 puts its optimal-tiled image among buffers, as if it were linear.
//! Its default allocator leaks what it was making when memory runs out.

use std::sync::Arc;

use ash::vk;
use egui_ash_renderer::allocator::Allocator;
use egui_ash_renderer::{RendererError, RendererResult};
use homing_beams::{Error, MemoryLocation};

use crate::gpu::{Buffer, Device, Texture};

pub struct OverlayMemory {
    device: Arc<Device>,
    /// For uploading the newest image. The renderer asks for it after making that image's view and sampler,
    /// and would leak those if memory ran out then. So it is made with the image.
    staging: Option<Buffer>,
}

impl OverlayMemory {
    pub fn new(device: &Arc<Device>) -> Self {
        Self { device: device.clone(), staging: None }
    }

    fn buffer(&self, size: usize, usage: vk::BufferUsageFlags) -> RendererResult<Buffer> {
        Buffer::new(&self.device, "panel data", size, usage, MemoryLocation::Upload).map_err(translate)
    }
}

/// Dropping one destroys it.
pub enum Resource {
    Buffer(Buffer),
    Image { _texture: Texture },
}

impl Allocator for OverlayMemory {
    type Allocation = Resource;

    fn create_buffer(
        &mut self,
        _: &ash::Device,
        size: usize,
        usage: vk::BufferUsageFlags,
    ) -> RendererResult<(vk::Buffer, Resource)> {
        let staging = self.staging.take().filter(|it| usage == vk::BufferUsageFlags::TRANSFER_SRC && it.size >= size);
        let buffer = staging.map_or_else(|| self.buffer(size, usage), Ok)?;
        Ok((*buffer.raw, Resource::Buffer(buffer)))
    }

    fn create_image(&mut self, _: &ash::Device, width: u32, height: u32) -> RendererResult<(vk::Image, Resource)> {
        let (format, extent) = (vk::Format::R8G8B8A8_SRGB, vk::Extent2D { width, height });
        let usage = vk::ImageUsageFlags::TRANSFER_DST | vk::ImageUsageFlags::SAMPLED;
        let texture = Texture::new(&self.device, "panel atlas", format, extent, 1, vk::SampleCountFlags::TYPE_1, usage)
            .map_err(translate)?;
        self.staging = Some(self.buffer(4 * width as usize * height as usize, vk::BufferUsageFlags::TRANSFER_SRC)?);
        Ok((texture.image.raw, Resource::Image { _texture: texture }))
    }

    fn destroy_buffer(&mut self, _: &ash::Device, _: vk::Buffer, _: Resource) -> RendererResult<()> {
        Ok(())
    }

    fn destroy_image(&mut self, _: &ash::Device, _: vk::Image, _: Resource) -> RendererResult<()> {
        Ok(())
    }

    fn update_buffer<T: Copy>(&mut self, _: &ash::Device, resource: &mut Resource, data: &[T]) -> RendererResult<()> {
        if let Resource::Buffer(buffer) = resource {
            // SAFETY: these are egui's vertices, indices or pixels, and none of them has padding.
            buffer.write::<u8>(0, unsafe { std::slice::from_raw_parts(data.as_ptr().cast(), size_of_val(data)) });
        }
        Ok(())
    }
}

/// Keeps Vulkan's answer, since our advice to the user depends on it.
fn translate(error: Error) -> RendererError {
    match error {
        Error::Vulkan { result, .. } => RendererError::Vulkan(result),
        other => RendererError::Allocator(other.to_string()),
    }
}
