//! A command buffer that is being recorded. Each method is one `vkCmd…` call, or nearly.
//!
//! They are safe to call in Rust's sense only: Vulkan's rules on what may be recorded when still
//! apply, and the tests check them with the validation layer.

use ash::vk;
use bytemuck::Pod;

use super::bindings::STAGES;
use super::memory::all_levels;
use super::sync::Use;
use super::{Bindings, Buffer, Gpu, Image, Pipeline};

#[derive(Clone, Copy)]
pub struct Commands<'a> {
    pub gpu: &'a Gpu,
    pub raw: vk::CommandBuffer,
}

/// What an attachment holds when rendering begins.
#[derive(Clone, Copy)]
pub enum Load {
    Black,
    Kept,
    /// Every pixel is about to be replaced.
    Anything,
}

impl Commands<'_> {
    /// Groups what `record` records under a name in RenderDoc's event browser.
    pub fn labelled<R>(&self, name: &str, record: impl FnOnce() -> R) -> R {
        let Some(debug_utils) = &self.gpu.debug_utils else { return record() };
        let mut bytes = [0; 64];
        bytes.iter_mut().take(63).zip(name.bytes()).for_each(|(to, from)| *to = from);
        let name = std::ffi::CStr::from_bytes_until_nul(&bytes).unwrap_or_default();
        // SAFETY: the buffer is recording, and the label is closed below.
        unsafe {
            debug_utils.cmd_begin_debug_utils_label(self.raw, &vk::DebugUtilsLabelEXT::default().label_name(name))
        };
        let result = record();
        // SAFETY: it closes the label opened above.
        unsafe { debug_utils.cmd_end_debug_utils_label(self.raw) };
        result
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
        unsafe { self.gpu.synchronization2.cmd_pipeline_barrier2(self.raw, &info) };
    }

    /// A barrier that also changes an image's layout.
    pub fn transition(&self, image: Image, from: Use, to: Use) {
        self.transition_range(image, all_levels(image.format), from, to);
    }

    pub fn transition_level(&self, image: Image, level: u32, from: Use, to: Use) {
        self.transition_range(image, all_levels(image.format).base_mip_level(level).level_count(1), from, to);
    }

    fn transition_range(&self, image: Image, range: vk::ImageSubresourceRange, from: Use, to: Use) {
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
            .subresource_range(range)];
        let info = vk::DependencyInfo::default().image_memory_barriers(&barrier);
        // SAFETY: the buffer is recording, outside a render pass, and the image is in `from.layout`.
        unsafe { self.gpu.synchronization2.cmd_pipeline_barrier2(self.raw, &info) };
    }

    /// A render pass over the whole of `color`. A depth buffer starts at 0, which is infinitely far.
    pub fn render<R>(&self, color: Image, load: Load, depth: Option<Image>, draw: impl FnOnce() -> R) -> R {
        let attachment = |image: Image, layout: vk::ImageLayout, load: vk::AttachmentLoadOp| {
            vk::RenderingAttachmentInfo::default()
                .image_view(image.view)
                .image_layout(layout)
                .load_op(load)
                .store_op(vk::AttachmentStoreOp::STORE)
        };
        let load = match load {
            Load::Black => vk::AttachmentLoadOp::CLEAR,
            Load::Kept => vk::AttachmentLoadOp::LOAD,
            Load::Anything => vk::AttachmentLoadOp::DONT_CARE,
        };
        let colors = [attachment(color, super::sync::COLOR.layout, load)];
        let depth = depth.map(|depth| attachment(depth, super::sync::DEPTH.layout, vk::AttachmentLoadOp::CLEAR));
        let area = vk::Rect2D::from(color.extent);
        let mut info = vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&colors);
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        let viewport =
            vk::Viewport::default().width(area.extent.width as f32).height(area.extent.height as f32).max_depth(1.0);
        // SAFETY: the attachments are in their attachment layouts, and the pass is ended below.
        unsafe {
            self.gpu.dynamic_rendering.cmd_begin_rendering(self.raw, &info);
            self.gpu.device.cmd_set_viewport(self.raw, 0, &[viewport]);
            self.gpu.device.cmd_set_scissor(self.raw, 0, &[area]);
        }
        let result = draw();
        // SAFETY: it ends the pass begun above.
        unsafe { self.gpu.dynamic_rendering.cmd_end_rendering(self.raw) };
        result
    }

    /// Binds a pipeline, its descriptor set with an offset for each uniform, and its push constants.
    pub fn bind<T: Pod>(&self, pipeline: &Pipeline, bindings: &Bindings, offsets: &[u32], constants: &T) {
        let (device, point, layout) = (&self.gpu.device, pipeline.bind_point(), *pipeline.layout);
        // SAFETY: the set's layout has the same bindings as the pipeline's.
        unsafe {
            device.cmd_bind_pipeline(self.raw, point, **pipeline.raw.borrow());
            device.cmd_bind_descriptor_sets(self.raw, point, layout, 0, &[bindings.set], offsets);
        }
        if size_of::<T>() > 0 {
            // SAFETY: every layout has the same push constant range, for the same stages.
            unsafe { device.cmd_push_constants(self.raw, layout, STAGES, 0, bytemuck::bytes_of(constants)) };
        }
    }

    pub fn dispatch(&self, groups: u32) {
        // SAFETY: a compute pipeline is bound, and the scene's limits keep `groups` under 65,536.
        unsafe { self.gpu.device.cmd_dispatch(self.raw, groups, 1, 1) };
    }

    pub fn dispatch_indirect(&self, arguments: &Buffer, offset: usize) {
        // SAFETY: a compute pipeline is bound, and three group counts lie at the offset.
        unsafe { self.gpu.device.cmd_dispatch_indirect(self.raw, *arguments.raw, offset as u64) };
    }

    pub fn draw(&self, vertices: u32, instances: u32) {
        // SAFETY: a graphics pipeline without vertex input is bound, inside a render pass.
        unsafe { self.gpu.device.cmd_draw(self.raw, vertices, instances, 0, 0) };
    }

    pub fn draw_indirect(&self, instances: &Buffer, arguments: &Buffer, offset: usize) {
        // SAFETY: a graphics pipeline is bound, inside a render pass, and the command at the offset
        // stays within `instances`.
        unsafe {
            self.gpu.device.cmd_bind_vertex_buffers(self.raw, 0, &[*instances.raw], &[0]);
            self.gpu.device.cmd_draw_indirect(self.raw, *arguments.raw, offset as u64, 1, 0);
        }
    }

    pub fn zero(&self, buffer: &Buffer, bytes: usize) {
        // SAFETY: the buffer is a transfer destination of at least this size.
        unsafe { self.gpu.device.cmd_fill_buffer(self.raw, *buffer.raw, 0, bytes as u64, 0) };
    }

    /// Copies as much of the start of `from` as `to` holds.
    pub fn copy(&self, from: &Buffer, to: &Buffer) {
        if to.size > 0 {
            let region = vk::BufferCopy::default().size(to.size as u64);
            // SAFETY: the buffers are a transfer source and destination, and `from` is no smaller.
            unsafe { self.gpu.device.cmd_copy_buffer(self.raw, *from.raw, *to.raw, &[region]) };
        }
    }

    pub fn copy_to_buffer(&self, image: Image, to: &Buffer) {
        let layout = super::sync::TRANSFER_READ.layout;
        // SAFETY: the image is in that layout, and the buffer holds all its pixels.
        unsafe { self.gpu.device.cmd_copy_image_to_buffer(self.raw, image.raw, layout, *to.raw, &[whole(image)]) };
    }

    pub fn copy_to_image(&self, from: &Buffer, image: Image) {
        let layout = super::sync::TRANSFER_WRITE.layout;
        // SAFETY: the image is in that layout, and the buffer holds all its pixels.
        unsafe { self.gpu.device.cmd_copy_buffer_to_image(self.raw, *from.raw, image.raw, layout, &[whole(image)]) };
    }

    /// Fills a mip level by filtering the one before it.
    pub fn blit_level(&self, image: Image, level: u32) {
        let corners = |level: u32| {
            let side = |full: u32| (full >> level).max(1) as i32;
            [vk::Offset3D::default(), vk::Offset3D { x: side(image.extent.width), y: side(image.extent.height), z: 1 }]
        };
        let blit = vk::ImageBlit {
            src_subresource: color_level(level - 1),
            src_offsets: corners(level - 1),
            dst_subresource: color_level(level),
            dst_offsets: corners(level),
        };
        let (from, to) = (super::sync::TRANSFER_READ.layout, super::sync::TRANSFER_WRITE.layout);
        // SAFETY: the two levels exist, and are in those layouts.
        unsafe {
            self.gpu.device.cmd_blit_image(self.raw, image.raw, from, image.raw, to, &[blit], vk::Filter::LINEAR)
        };
    }
}

fn color_level(level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).mip_level(level).layer_count(1)
}

fn whole(image: Image) -> vk::BufferImageCopy {
    vk::BufferImageCopy::default().image_subresource(color_level(0)).image_extent(image.extent.into())
}
