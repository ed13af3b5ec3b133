//! Render passes, and copies of images.

use ash::vk;

use super::{Buffer, Commands, Image, sync};

/// What an attachment holds when rendering begins.
#[derive(Clone, Copy)]
pub enum Load {
    Black,
    Kept,
    /// Every pixel is about to be replaced.
    Anything,
}

impl Commands<'_> {
    /// A render pass over the whole of `color`. A depth buffer comes with the value that it is cleared to.
    pub fn render<R>(&self, color: Image, load: Load, depth: Option<(Image, f32)>, draw: impl FnOnce() -> R) -> R {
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
        let colors = [attachment(color, sync::COLOR.layout, load)];
        let depth = depth.map(|(image, depth)| {
            let far = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil: 0 } };
            attachment(image, sync::DEPTH.layout, vk::AttachmentLoadOp::CLEAR).clear_value(far)
        });
        let area = vk::Rect2D::from(color.extent);
        let mut info = vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&colors);
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        let viewport =
            vk::Viewport::default().width(area.extent.width as f32).height(area.extent.height as f32).max_depth(1.0);
        // SAFETY: the attachments are in their attachment layouts, and the pass is ended below.
        unsafe { self.device.dynamic_rendering.cmd_begin_rendering(self.raw, &info) };
        self.set_viewport(viewport);
        let result = draw();
        // SAFETY: it ends the pass begun above.
        unsafe { self.device.dynamic_rendering.cmd_end_rendering(self.raw) };
        result
    }

    /// Another render pass on an image that has just been drawn. Blending is ordered within a render pass, but not from
    /// one to the next. If this is timed, the barrier is too: without it, lavapipe takes the first timestamp late.
    pub fn render_over<R>(&self, color: Image, load: Load, draw: impl FnOnce() -> R) -> R {
        self.barrier(sync::COLOR, sync::COLOR);
        self.render(color, load, None, draw)
    }

    pub fn copy_to_buffer(&self, image: Image, to: &Buffer) {
        let layout = sync::TRANSFER_READ.layout;
        // SAFETY: the image is in that layout, and the buffer holds all its pixels.
        unsafe { self.device.cmd_copy_image_to_buffer(self.raw, image.raw, layout, *to.raw, &[whole(image)]) };
    }

    /// Fills an `area` of the image with the pixels that start at `offset` in the buffer.
    pub fn copy_to_image(&self, from: &Buffer, offset: usize, image: Image, area: vk::Rect2D) {
        let (layout, corner) = (sync::TRANSFER_WRITE.layout, vk::Offset3D { x: area.offset.x, y: area.offset.y, z: 0 });
        let region = whole(image).buffer_offset(offset as u64).image_offset(corner).image_extent(area.extent.into());
        // SAFETY: the image is in that layout, and the buffer holds those pixels.
        unsafe { self.device.cmd_copy_buffer_to_image(self.raw, *from.raw, image.raw, layout, &[region]) };
    }

    /// Fills a mip level of one layer with the buffer's pixels.
    pub fn copy_to_level(&self, from: &Buffer, image: Image, layer: u32, level: u32) {
        let [width, height] = [image.extent.width, image.extent.height].map(|side| (side >> level).max(1));
        let (layout, extent) = (sync::TRANSFER_WRITE.layout, vk::Extent3D { width, height, depth: 1 });
        let region = whole(image).image_subresource(color_level(level).base_array_layer(layer)).image_extent(extent);
        // SAFETY: the level exists and is in that layout, and the buffer holds its pixels.
        unsafe { self.device.cmd_copy_buffer_to_image(self.raw, *from.raw, image.raw, layout, &[region]) };
    }
}

fn color_level(level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).mip_level(level).layer_count(1)
}

fn whole(image: Image) -> vk::BufferImageCopy {
    vk::BufferImageCopy::default().image_subresource(color_level(0)).image_extent(image.extent.into())
}
