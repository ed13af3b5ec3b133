//! Buffers and images, each with the memory behind it.

use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;

use super::allocator::{Allocation, MemoryLocation, MemoryRequest};
use super::{Device, Owned, failed};
use crate::{Error, Result};

struct Memory {
    allocation: Box<dyn Allocation>,
    /// Keeps the allocator alive until the allocation has been freed.
    _device: Arc<Device>,
}

impl Memory {
    fn new(
        device: &Arc<Device>,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self> {
        let request = MemoryRequest::default().name(name).requirements(requirements).location(location).linear(linear);
        let allocation = device.allocator.allocate(&request);
        let allocation = allocation.map_err(failed(&format!("allocate {} bytes for", requirements.size), name))?;
        if location != MemoryLocation::Device && allocation.mapped().is_none() {
            return Err(Error::Invalid { name: "allocator", wanted: format!("one that maps {location:?} memory") });
        }
        Ok(Self { allocation, _device: device.clone() })
    }
}

pub struct Buffer {
    pub raw: Owned<vk::Buffer>,
    pub size: usize,
    memory: Memory,
}

impl Buffer {
    /// A storage buffer that only the GPU touches.
    pub fn storage(device: &Arc<Device>, name: &str, size: usize, usage: vk::BufferUsageFlags) -> Result<Self> {
        Self::new(device, name, size, usage | vk::BufferUsageFlags::STORAGE_BUFFER, MemoryLocation::Device)
    }

    /// A buffer that the GPU copies into and the CPU reads.
    pub fn readback(device: &Arc<Device>, name: &str, size: usize) -> Result<Self> {
        Self::new(device, name, size, vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::Readback)
    }

    pub fn new(
        device: &Arc<Device>,
        name: &str,
        size: usize,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self> {
        // Vulkan has no empty buffers.
        let mut info = vk::BufferCreateInfo::default().size(size.max(64) as u64).usage(usage);

        // All the queue families share every buffer. Passing ownership instead would take a matched
        // pair of barriers for each buffer in each frame; docs/frame.md says why that gains nothing.
        if device.families.len() > 1 {
            info = info.sharing_mode(vk::SharingMode::CONCURRENT).queue_family_indices(&device.families);
        }
        // SAFETY: `info` is complete, and its families are distinct ones of this device.
        let raw = Owned::new(device, name, unsafe { device.create_buffer(&info, None) })?;
        // SAFETY: the buffer was just created.
        let requirements = unsafe { device.get_buffer_memory_requirements(*raw) };
        let memory = Memory::new(device, name, requirements, location, true)?;
        // SAFETY: the allocation meets the requirements, and is dropped after the buffer.
        unsafe { device.bind_buffer_memory(*raw, memory.allocation.memory(), memory.allocation.offset()) }
            .map_err(failed("bind memory to", name))?;
        Ok(Self { raw, size, memory })
    }

    /// The contents of a host-visible buffer, once the GPU has finished writing them.
    pub fn read<T: Pod>(&self) -> &[T] {
        // SAFETY: the mapping covers the buffer, and lasts as long as it does.
        bytemuck::cast_slice(unsafe { std::slice::from_raw_parts(self.mapped(), self.size) })
    }

    /// Writes to a part of a host-visible buffer that the GPU is not reading. The memory is coherent.
    pub fn write<T: Pod>(&mut self, offset: usize, items: &[T]) {
        // SAFETY: the mapping covers the buffer, and `&mut self` keeps other borrows of it away.
        let bytes = unsafe { std::slice::from_raw_parts_mut(self.mapped(), self.size) };
        bytes[offset..][..size_of_val(items)].copy_from_slice(bytemuck::cast_slice(items));
    }

    fn mapped(&self) -> *mut u8 {
        self.memory.allocation.mapped().expect("only host-visible buffers are read or written").as_ptr()
    }
}

/// The handles of an image that something else owns: a [`Texture`] or a swapchain.
#[derive(Clone, Copy)]
pub struct Image {
    pub raw: vk::Image,
    pub view: vk::ImageView,
    pub format: vk::Format,
    pub extent: vk::Extent2D,
}

impl Image {
    /// A 2D view of one layer or, with `None`, an array view of all of them.
    pub fn create_view(
        device: &Arc<Device>,
        name: &str,
        image: vk::Image,
        format: vk::Format,
        layer: Option<u32>,
    ) -> Result<Owned<vk::ImageView>> {
        let (kind, range) = match layer {
            Some(layer) => (vk::ImageViewType::TYPE_2D, whole(format).base_array_layer(layer).layer_count(1)),
            None => (vk::ImageViewType::TYPE_2D_ARRAY, whole(format)),
        };
        let info =
            vk::ImageViewCreateInfo::default().image(image).view_type(kind).format(format).subresource_range(range);
        // SAFETY: the image is alive, has memory, and has this format.
        Owned::new(device, name, unsafe { device.create_image_view(&info, None) })
    }
}

/// All the levels and layers of an image of this format.
pub(super) fn whole(format: vk::Format) -> vk::ImageSubresourceRange {
    let aspect =
        if format == vk::Format::D32_SFLOAT { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
    let range = vk::ImageSubresourceRange::default().aspect_mask(aspect);
    range.level_count(vk::REMAINING_MIP_LEVELS).layer_count(vk::REMAINING_ARRAY_LAYERS)
}

/// An image of our own. Only the graphics queue uses images, so they are all EXCLUSIVE.
pub struct Texture {
    /// Its view is of the first layer.
    pub image: Image,
    _owned: (Owned<vk::ImageView>, Owned<vk::Image>, Memory),
}

impl Texture {
    /// What [`Self::new`] takes for a sampled image of one level, one layer and one sample.
    pub fn info(format: vk::Format, extent: vk::Extent2D, usage: vk::ImageUsageFlags) -> vk::ImageCreateInfo<'static> {
        vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::SAMPLED)
    }

    pub fn new(device: &Arc<Device>, name: &str, info: vk::ImageCreateInfo) -> Result<Self> {
        let (format, extent) = (info.format, vk::Extent2D { width: info.extent.width, height: info.extent.height });
        let largest = device.limits.max_image_dimension2_d;
        if extent.width.max(extent.height) > largest {
            let reason = format!("{name} is too large for this GPU; keep it to {largest} pixels a side");
            return Err(Error::Unsupported(reason));
        }
        if info.array_layers > device.limits.max_image_array_layers {
            return Err(Error::Unsupported(format!(
                "{name} needs {} layers, which is too many for this GPU",
                info.array_layers
            )));
        }
        // SAFETY: `info` is complete, and its extent is within the device's limit.
        let raw = Owned::new(device, name, unsafe { device.create_image(&info, None) })?;
        // SAFETY: the image was just created.
        let requirements = unsafe { device.get_image_memory_requirements(*raw) };
        let memory = Memory::new(device, name, requirements, MemoryLocation::Device, false)?;
        // SAFETY: the allocation meets the requirements, and is dropped after the image.
        unsafe { device.bind_image_memory(*raw, memory.allocation.memory(), memory.allocation.offset()) }
            .map_err(failed("bind memory to", name))?;
        let view = Image::create_view(device, name, *raw, format, Some(0))?;
        Ok(Self { image: Image { raw: *raw, view: *view, format, extent }, _owned: (view, raw, memory) })
    }

    /// An image that one pass draws and a later one samples or copies.
    pub fn attachment(device: &Arc<Device>, name: &str, format: vk::Format, extent: vk::Extent2D) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let usage = match format {
            vk::Format::D32_SFLOAT => Usage::DEPTH_STENCIL_ATTACHMENT,
            _ => Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC,
        };
        Self::new(device, name, Self::info(format, extent, usage))
    }
}
