//! Small tables that are written anew for each frame, in one mapped buffer with a region for each
//! frame in flight. Shaders reach it through dynamic offsets, so no descriptor is rewritten for them.

use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;

use super::allocator::MemoryLocation;
use super::{Buffer, Device, Uniform};
use crate::Result;

pub struct Uniforms {
    buffer: Buffer,
    region: usize,
    next: usize,
    end: usize,
}

impl Uniforms {
    /// How much of the buffer a binding shows: the most that every device allows.
    const WINDOW: usize = 16 << 10;
    /// The coarsest alignment that a device may ask for.
    const ALIGNMENT: usize = 256;

    pub fn new(device: &Arc<Device>, bytes_per_frame: usize, frames: usize) -> Result<Self> {
        let region = bytes_per_frame.next_multiple_of(Self::ALIGNMENT);
        let size = region * frames + Self::WINDOW;
        let buffer =
            Buffer::new(device, "uniforms", size, vk::BufferUsageFlags::UNIFORM_BUFFER, MemoryLocation::Upload)?;
        Ok(Self { buffer, region, next: 0, end: 0 })
    }

    pub fn binding(&self) -> Uniform {
        Uniform { buffer: *self.buffer.raw, bytes: Self::WINDOW as u64 }
    }

    /// The room that pushing this many items takes.
    pub const fn room_for<T>(count: usize) -> usize {
        (count * size_of::<T>()).next_multiple_of(Self::ALIGNMENT)
    }

    /// Starts over in the region of a frame that the GPU has finished.
    pub fn begin(&mut self, slot: usize) {
        self.next = slot * self.region;
        self.end = self.next + self.region;
    }

    /// Copies the items in, and returns the dynamic offset that shows them.
    pub fn push<T: Pod>(&mut self, items: impl IntoIterator<Item = T>) -> u32 {
        let start = self.next;
        for item in items {
            assert!(self.next + size_of::<T>() <= self.end, "the frame's uniforms outgrew their region");
            self.buffer.write(self.next, &[item]);
            self.next += size_of::<T>();
        }
        self.next = self.next.next_multiple_of(Self::ALIGNMENT);
        start as u32
    }
}
