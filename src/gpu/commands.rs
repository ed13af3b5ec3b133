//! A command buffer that is being recorded. Each method is one `vkCmd…` call, or nearly.
//!
//! They are safe to call in Rust's sense only: Vulkan's rules on what may be recorded when still
//! apply, and the tests check them with the validation layer.

use std::ops::Range;

use ash::vk;
use bytemuck::Pod;

use super::descriptors::{PUSH_CONSTANT_BYTES, STAGES};
use super::memory::whole;
use super::sync::Use;
use super::{Buffer, DescriptorSet, Device, Image, Pipeline};

#[derive(Clone, Copy)]
pub struct Commands<'a> {
    pub device: &'a Device,
    pub raw: vk::CommandBuffer,
}

impl Commands<'_> {
    /// Groups what `record` records under a name in RenderDoc's event browser.
    pub fn labelled<R>(&self, name: &str, record: impl FnOnce() -> R) -> R {
        let Some(debug_utils) = &self.device.debug_utils else { return record() };
        let name = std::ffi::CString::new(name).unwrap_or_default();
        // SAFETY: the buffer is recording, and the label is closed below.
        unsafe {
            debug_utils.cmd_begin_debug_utils_label(self.raw, &vk::DebugUtilsLabelEXT::default().label_name(&name))
        };
        let result = record();
        // SAFETY: it closes the label opened above.
        unsafe { debug_utils.cmd_end_debug_utils_label(self.raw) };
        result
    }

    /// Has a query that has been reset, if there is one, measure what `record` records.
    pub fn queried(&self, query: Option<(vk::QueryPool, u32)>, record: impl FnOnce()) {
        let Some((pool, index)) = query else { return record() };
        // SAFETY: the buffer is recording, and the query is ended below.
        unsafe { self.device.cmd_begin_query(self.raw, pool, index, vk::QueryControlFlags::empty()) };
        record();
        // SAFETY: it ends the query begun above.
        unsafe { self.device.cmd_end_query(self.raw, pool, index) };
    }

    /// Orders all memory: GPUs gain nothing from being told which buffer is meant.
    pub fn barrier(&self, from: Use, to: Use) {
        let barrier = [vk::MemoryBarrier2::default()
            .src_stage_mask(from.stage)
            .src_access_mask(from.access)
            .dst_stage_mask(to.stage)
            .dst_access_mask(to.access)];
        let info = vk::DependencyInfo::default().memory_barriers(&barrier);
        // SAFETY: the buffer is recording, outside a render pass.
        unsafe { self.device.synchronization2.cmd_pipeline_barrier2(self.raw, &info) };
    }

    /// A barrier that also changes an image's layout.
    pub fn transition(&self, image: Image, from: Use, to: Use) {
        let barrier = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(from.stage)
            .src_access_mask(from.access)
            .old_layout(from.layout)
            .dst_stage_mask(to.stage)
            .dst_access_mask(to.access)
            .new_layout(to.layout)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .image(image.raw)
            .subresource_range(whole(image.format))];
        let info = vk::DependencyInfo::default().image_memory_barriers(&barrier);
        // SAFETY: the buffer is recording, outside a render pass, and the image is in `from.layout`.
        unsafe { self.device.synchronization2.cmd_pipeline_barrier2(self.raw, &info) };
    }

    /// Binds a pipeline, its descriptor set with the `Offsets` of its uniforms, and its push constants.
    pub fn bind<T: Pod>(&self, pipeline: &Pipeline, set: &DescriptorSet, offsets: &impl Pod, constants: &T) {
        let offsets: Vec<u32> = bytemuck::pod_collect_to_vec(bytemuck::bytes_of(offsets));
        let (device, point, layout) = (self.device, pipeline.bind_point(), *pipeline.layout);
        // SAFETY: the set's layout has the same bindings as the pipeline's.
        unsafe {
            device.cmd_bind_pipeline(self.raw, point, pipeline.raw());
            device.cmd_bind_descriptor_sets(self.raw, point, layout, 0, &[set.raw], &offsets);
        }
        if size_of::<T>() > 0 {
            // RenderDoc marks a range in red unless all of it is pushed.
            let mut bytes = [0; PUSH_CONSTANT_BYTES as usize];
            bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(constants));
            // SAFETY: every layout has the same push constant range, for the same stages.
            unsafe { device.cmd_push_constants(self.raw, layout, STAGES, 0, &bytes) };
        }
    }

    /// More groups than every device takes along one axis are folded into rows, as `groups_for` in
    /// `compute.glsl` does. The last row can have a few too many.
    pub fn dispatch(&self, groups: u32) {
        // SAFETY: a compute pipeline is bound, and neither count is over the limit.
        unsafe { self.device.cmd_dispatch(self.raw, groups_in_a_row(groups), rows_for(groups), 1) };
    }

    pub fn dispatch_indirect(&self, arguments: &Buffer, offset: usize) {
        // SAFETY: a compute pipeline is bound, and three group counts lie at the offset.
        unsafe { self.device.cmd_dispatch_indirect(self.raw, *arguments.raw, offset as u64) };
    }

    pub fn draw(&self, vertices: u32, instances: u32) {
        // SAFETY: a graphics pipeline without vertex input is bound, inside a render pass.
        unsafe { self.device.cmd_draw(self.raw, vertices, instances, 0, 0) };
    }

    pub fn draw_indirect(&self, instances: &Buffer, arguments: &Buffer, offset: usize) {
        // SAFETY: a graphics pipeline is bound, inside a render pass, and the command at the offset
        // stays within `instances`.
        unsafe {
            self.device.cmd_bind_vertex_buffers(self.raw, 0, &[*instances.raw], &[0]);
            self.device.cmd_draw_indirect(self.raw, *arguments.raw, offset as u64, 1, 0);
        }
    }

    /// The vertices start the buffer. The indices have 32 bits, and `first_vertex` is added to each.
    pub fn draw_indexed(&self, buffer: &Buffer, first_index_byte: usize, indices: usize, first_vertex: usize) {
        // SAFETY: a graphics pipeline is bound, inside a render pass, and the buffer holds both vertices and indices.
        unsafe {
            self.device.cmd_bind_vertex_buffers(self.raw, 0, &[*buffer.raw], &[0]);
            self.device.cmd_bind_index_buffer(self.raw, *buffer.raw, first_index_byte as u64, vk::IndexType::UINT32);
            self.device.cmd_draw_indexed(self.raw, indices as u32, 1, 0, first_vertex as i32, 0);
        }
    }

    pub fn zero(&self, buffer: &Buffer, bytes: Range<usize>) {
        if !bytes.is_empty() {
            // SAFETY: the buffer is a transfer destination that holds the range.
            unsafe { self.device.cmd_fill_buffer(self.raw, *buffer.raw, bytes.start as u64, bytes.len() as u64, 0) };
        }
    }

    /// Writes items that travel inside the command buffer, so there is no staging buffer to manage.
    pub fn update<T: Pod>(&self, buffer: &Buffer, offset: usize, items: &[T]) {
        const MOST_BYTES: usize = 65_536;
        for (index, bytes) in bytemuck::cast_slice(items).chunks(MOST_BYTES).enumerate() {
            // SAFETY: the buffer is a transfer destination that holds the items, which are whole words.
            unsafe {
                self.device.cmd_update_buffer(self.raw, *buffer.raw, (offset + index * MOST_BYTES) as u64, bytes)
            };
        }
    }

    /// `viewport` has a positive width and height. The scissor is set to its pixels.
    pub fn set_viewport(&self, viewport: vk::Viewport) {
        // SAFETY: the buffer is recording.
        unsafe { self.device.cmd_set_viewport(self.raw, 0, &[viewport]) };
        self.set_scissor(pixels_of(viewport));
    }

    pub fn set_scissor(&self, area: vk::Rect2D) {
        // SAFETY: the buffer is recording, and the offset is not negative.
        unsafe { self.device.cmd_set_scissor(self.raw, 0, &[area]) };
    }

    /// Copies from the start of `from`, until either ends.
    pub fn copy(&self, from: &Buffer, to: &Buffer) {
        if let bytes @ 1.. = from.size.min(to.size) {
            let region = vk::BufferCopy::default().size(bytes as u64);
            // SAFETY: the buffers are a transfer source and destination, and both hold the region.
            unsafe { self.device.cmd_copy_buffer(self.raw, *from.raw, *to.raw, &[region]) };
        }
    }
}

fn rows_for(groups: u32) -> u32 {
    groups / 65_535 + 1
}

/// The width of a [dispatch](Commands::dispatch) of this many.
pub fn groups_in_a_row(groups: u32) -> u32 {
    groups.div_ceil(rows_for(groups))
}

/// The pixels that a viewport touches, but for those that lie before the attachment's corner.
pub fn pixels_of(vk::Viewport { x, y, width, height, .. }: vk::Viewport) -> vk::Rect2D {
    let offset = vk::Offset2D { x: x.max(0.0) as i32, y: y.max(0.0) as i32 };
    let side = |start: i32, end: f32| (end.ceil() - start as f32) as u32;
    vk::Rect2D { offset, extent: vk::Extent2D { width: side(offset.x, x + width), height: side(offset.y, y + height) } }
}
