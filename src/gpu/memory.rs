//! Buffers and images, each with the memory behind it.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::{Gpu, Owned};

struct Memory {
    allocation: Allocation,
    gpu: Rc<Gpu>,
}

impl Memory {
    fn new(
        gpu: &Rc<Gpu>,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let allocation = gpu.lock_allocator().allocate(&AllocationCreateDesc {
            name,
            requirements,
            location,
            linear,
            allocation_scheme,
        });
        let allocation =
            allocation.with_context(|| format!("cannot allocate {} bytes for {name}", requirements.size))?;
        // SAFETY: the handle is only given a name.
        gpu.name(unsafe { allocation.memory() }, "memory block");
        Ok(Self { allocation, gpu: gpu.clone() })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Err(error) = self.gpu.lock_allocator().free(std::mem::take(&mut self.allocation)) {
            log::warn!("cannot free GPU memory: {error}");
        }
    }
}

pub struct Buffer {
    pub raw: Owned<vk::Buffer>,
    pub size: usize,
    memory: Memory,
}

impl Buffer {
    /// A storage buffer that only the GPU touches.
    pub fn storage(gpu: &Rc<Gpu>, name: &str, size: usize, usage: vk::BufferUsageFlags) -> Result<Self> {
        Self::new(gpu, name, size, usage | vk::BufferUsageFlags::STORAGE_BUFFER, MemoryLocation::GpuOnly)
    }

    /// A buffer that the GPU copies into and the CPU reads.
    pub fn readback(gpu: &Rc<Gpu>, name: &str, size: usize) -> Result<Self> {
        Self::new(gpu, name, size, vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::GpuToCpu)
    }

    pub fn new(
        gpu: &Rc<Gpu>,
        name: &str,
        size: usize,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self> {
        // Vulkan has no empty buffers.
        let mut info = vk::BufferCreateInfo::default().size(size.max(64) as u64).usage(usage);

        // Both queue families share every buffer. Passing ownership instead would take a matched
        // pair of barriers for each buffer in each frame; docs/frame.md says why that gains nothing.
        let families = [gpu.graphics.family, gpu.compute.unwrap_or(gpu.graphics).family];
        if families[0] != families[1] {
            info = info.sharing_mode(vk::SharingMode::CONCURRENT).queue_family_indices(&families);
        }
        // SAFETY: `info` is complete, and its families are distinct ones of this device.
        let raw = Owned::new(gpu, name, unsafe { gpu.device.create_buffer(&info, None) })?;
        // SAFETY: the buffer was just created.
        let requirements = unsafe { gpu.device.get_buffer_memory_requirements(*raw) };
        let memory = Memory::new(gpu, name, requirements, location, true)?;
        // SAFETY: the allocation meets the requirements, and is dropped after the buffer.
        unsafe { gpu.device.bind_buffer_memory(*raw, memory.allocation.memory(), memory.allocation.offset()) }?;
        Ok(Self { raw, size, memory })
    }

    /// The contents of a host-visible buffer, once the GPU has finished writing them.
    pub fn read<T: Pod>(&self) -> &[T] {
        let bytes = self.memory.allocation.mapped_slice().expect("only host-visible buffers are read");
        bytemuck::cast_slice(&bytes[..self.size])
    }

    /// Writes to a part of a host-visible buffer that the GPU is not reading. The memory is coherent.
    pub fn write<T: Pod>(&mut self, offset: usize, items: &[T]) {
        let bytes = self.memory.allocation.mapped_slice_mut().expect("only host-visible buffers are written");
        bytes[offset..][..size_of_val(items)].copy_from_slice(bytemuck::cast_slice(items));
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
    pub fn create_view(
        gpu: &Rc<Gpu>,
        name: &str,
        image: vk::Image,
        format: vk::Format,
    ) -> Result<Owned<vk::ImageView>> {
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(all_levels(format));
        // SAFETY: the image is alive, has memory, and has this format.
        Owned::new(gpu, name, unsafe { gpu.device.create_image_view(&info, None) })
    }
}

pub(super) fn all_levels(format: vk::Format) -> vk::ImageSubresourceRange {
    let aspect =
        if format == vk::Format::D32_SFLOAT { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
    vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(vk::REMAINING_MIP_LEVELS).layer_count(1)
}

/// An image of our own. Only the graphics queue uses images, so they are all EXCLUSIVE.
pub struct Texture {
    pub image: Image,
    _owned: (Owned<vk::ImageView>, Owned<vk::Image>, Memory),
}

impl Texture {
    pub fn new(
        gpu: &Rc<Gpu>,
        name: &str,
        format: vk::Format,
        extent: vk::Extent2D,
        levels: u32,
        usage: vk::ImageUsageFlags,
    ) -> Result<Self> {
        let largest = gpu.adapter.properties.limits.max_image_dimension2_d;
        ensure!(
            extent.width.max(extent.height) <= largest,
            "{name} is too large for this GPU; keep it to {largest} pixels a side"
        );
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent.into())
            .mip_levels(levels)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage);
        // SAFETY: `info` is complete, and its extent is within the device's limit.
        let raw = Owned::new(gpu, name, unsafe { gpu.device.create_image(&info, None) })?;
        // SAFETY: the image was just created.
        let requirements = unsafe { gpu.device.get_image_memory_requirements(*raw) };
        let memory = Memory::new(gpu, name, requirements, MemoryLocation::GpuOnly, false)?;
        // SAFETY: the allocation meets the requirements, and is dropped after the image.
        unsafe { gpu.device.bind_image_memory(*raw, memory.allocation.memory(), memory.allocation.offset()) }?;
        let view = Image::create_view(gpu, name, *raw, format)?;
        Ok(Self { image: Image { raw: *raw, view: *view, format, extent }, _owned: (view, raw, memory) })
    }

    /// An image that one pass draws and a later one samples or copies.
    pub fn attachment(gpu: &Rc<Gpu>, name: &str, format: vk::Format, extent: vk::Extent2D) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let usage = match format {
            vk::Format::D32_SFLOAT => Usage::DEPTH_STENCIL_ATTACHMENT,
            _ => Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC,
        };
        Self::new(gpu, name, format, extent, 1, usage | Usage::SAMPLED)
    }
}
