//! Where the library's memory comes from.

use std::ptr::NonNull;
use std::sync::{Arc, Mutex};

use ash::vk;
use gpu_allocator::{AllocationError, vulkan};

use super::lock;
use crate::settings::settings;

/// Who reads and writes a piece of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryLocation {
    /// Only the GPU.
    Device,
    /// The CPU writes it, and the GPU reads it. It must be mapped and `HOST_COHERENT`.
    Upload,
    /// The GPU writes it, and the CPU reads it. It must be mapped and `HOST_COHERENT`, and is best
    /// `HOST_CACHED`.
    Readback,
}

settings! {
    /// What the library asks of an [`Allocator`].
    pub struct MemoryRequest<'a> {
        /// For debugging.
        name: &'a str = "",
        /// The size, the alignment and the memory types that will do.
        requirements: vk::MemoryRequirements = vk::MemoryRequirements::default(),
        /// Who reads and writes it.
        location: MemoryLocation = MemoryLocation::Device,
        /// True for a buffer, and false for an optimally tiled image.
        linear: bool = true,
    }
}

/// Gives the library memory. It is already implemented for [`gpu_allocator`]'s allocator inside an
/// `Arc<Mutex<_>>`, so you need it only for another.
///
/// # Safety
/// Each allocation must meet its request, and overlap no other.
pub unsafe trait Allocator: Send + Sync + 'static {
    /// When memory has run out, answer `ERROR_OUT_OF_DEVICE_MEMORY`.
    fn allocate(&self, request: &MemoryRequest) -> Result<Box<dyn Allocation>, vk::Result>;
}

/// A piece of memory. Dropping it must free it.
pub trait Allocation: Send + Sync {
    /// The block that it is part of.
    fn memory(&self) -> vk::DeviceMemory;
    /// Where it starts in that block.
    fn offset(&self) -> vk::DeviceSize;
    /// Its own first byte, if it is mapped.
    fn mapped(&self) -> Option<NonNull<u8>>;
}

// SAFETY: gpu-allocator meets the requirements, and its host-visible memory is mapped and coherent.
unsafe impl Allocator for Arc<Mutex<vulkan::Allocator>> {
    fn allocate(&self, request: &MemoryRequest) -> Result<Box<dyn Allocation>, vk::Result> {
        let &MemoryRequest { name, requirements, location, linear } = request;
        let location = match location {
            MemoryLocation::Device => gpu_allocator::MemoryLocation::GpuOnly,
            MemoryLocation::Upload => gpu_allocator::MemoryLocation::CpuToGpu,
            MemoryLocation::Readback => gpu_allocator::MemoryLocation::GpuToCpu,
        };
        let allocation_scheme = vulkan::AllocationScheme::GpuAllocatorManaged;
        let wanted = vulkan::AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        match lock(self).allocate(&wanted) {
            Ok(allocation) => Ok(Box::new(Borrowed { allocation, allocator: self.clone() })),
            Err(AllocationError::OutOfMemory) => Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY),
            Err(error) => {
                log::error!("{error}");
                Err(vk::Result::ERROR_UNKNOWN)
            }
        }
    }
}

struct Borrowed {
    allocation: vulkan::Allocation,
    allocator: Arc<Mutex<vulkan::Allocator>>,
}

impl Allocation for Borrowed {
    fn memory(&self) -> vk::DeviceMemory {
        // SAFETY: it is only bound to, and never freed or mapped again.
        unsafe { self.allocation.memory() }
    }

    fn offset(&self) -> vk::DeviceSize {
        self.allocation.offset()
    }

    fn mapped(&self) -> Option<NonNull<u8>> {
        self.allocation.mapped_ptr().map(NonNull::cast)
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        if let Err(error) = lock(&self.allocator).free(std::mem::take(&mut self.allocation)) {
            log::warn!("cannot free GPU memory: {error}");
        }
    }
}
