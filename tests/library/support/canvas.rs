//! A host's attachments and render pass, of any kind that the library draws into.

use ash::vk::{
    self, AccessFlags2 as Access, ImageAspectFlags as Aspect, ImageLayout as Layout, PipelineStageFlags2 as Stage,
};
use glam::{DMat4, DVec3, DVec4};
use homing_beams::{Allocation, Allocator, Attachments, Beams, Material, MemoryRequest, Renderer, View};

use super::{EXTENT, Gpu, Picture, Pipeline, WALL, to_clip};

pub const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
const ONE_SAMPLE: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_1;

const WALL_SHADER: &str = "#version 450
layout(push_constant) uniform Push { vec4 corners[4]; };
void main() { gl_Position = corners[gl_VertexIndex]; }";

/// With `sampled_depth`, its depth buffer holds [`WALL`].
pub struct Canvas<'a> {
    gpu: &'a Gpu,
    pub attachments: Attachments,
    /// The grey that the picture starts with.
    pub sky: f32,
    color: Image<'a>,
    depth: Image<'a>,
    resolved: Image<'a>,
    floats: Image<'a>,
    pixels: (vk::Buffer, Box<dyn Allocation>),
    wall: Pipeline<'a>,
    framebuffer: vk::Framebuffer,
}

struct Image<'a> {
    gpu: &'a Gpu,
    raw: vk::Image,
    range: vk::ImageSubresourceRange,
    /// Of each layer, and then of all of them.
    views: Vec<vk::ImageView>,
    _memory: Box<dyn Allocation>,
}

pub fn with_depth() -> Attachments {
    Attachments::default().sampled_depth(Some(Layout::SHADER_READ_ONLY_OPTIMAL))
}

impl<'a> Canvas<'a> {
    pub fn new(gpu: &'a Gpu, attachments: Attachments) -> Self {
        let Attachments { color_format, samples, view_mask, .. } = attachments;
        let layers = view_mask.count_ones().max(1);
        let bytes = u64::from(EXTENT.width * EXTENT.height * layers) * 16;
        let pixels = gpu.mapped_buffer(bytes, vk::BufferUsageFlags::TRANSFER_DST);
        Self {
            gpu,
            attachments,
            sky: 0.0,
            color: Image::new(gpu, color_format, samples, layers),
            depth: Image::new(gpu, DEPTH_FORMAT, samples, layers),
            resolved: Image::new(gpu, color_format, ONE_SAMPLE, layers),
            floats: Image::new(gpu, vk::Format::R32G32B32A32_SFLOAT, ONE_SAMPLE, layers),
            pixels,
            wall: Pipeline::new(gpu, WALL_SHADER, None, DEPTH_FORMAT, samples),
            framebuffer: vk::Framebuffer::null(),
        }
    }

    /// Draws through a `VkRenderPass` from now on.
    pub fn with_render_pass(mut self) -> Self {
        let layout = Layout::COLOR_ATTACHMENT_OPTIMAL;
        let color = vk::AttachmentDescription::default()
            .format(self.attachments.color_format)
            .samples(self.attachments.samples);
        let colors = [color.load_op(vk::AttachmentLoadOp::CLEAR).initial_layout(layout).final_layout(layout)];
        let references = [vk::AttachmentReference { attachment: 0, layout }];
        let subpasses = [vk::SubpassDescription::default().color_attachments(&references)];
        let views = [self.color.whole()];
        let info = vk::FramebufferCreateInfo::default()
            .attachments(&views)
            .width(EXTENT.width)
            .height(EXTENT.height)
            .layers(1);
        // SAFETY: each info is complete.
        unsafe {
            let pass = vk::RenderPassCreateInfo::default().attachments(&colors).subpasses(&subpasses);
            let pass = self.gpu.device.create_render_pass(&pass, None).unwrap();
            self.framebuffer = self.gpu.device.create_framebuffer(&info.render_pass(pass), None).unwrap();
            self.attachments.subpass = Some((pass, 0));
        }
        self
    }

    pub fn renderer(&self, beams: &Beams) -> Renderer {
        // SAFETY: each test waits for the GPU before it drops this.
        unsafe { Renderer::new(beams, &self.attachments, &Material::default()) }.unwrap()
    }

    /// With multiview each view has a layer, and otherwise they share the one.
    pub fn draw(&self, commands: vk::CommandBuffer, beams: &Beams, renderer: &mut Renderer, views: &[View]) {
        let depth = self.draw_wall(commands, views);
        let draws = if self.attachments.view_mask == 0 { views.len() } else { 1 };
        // SAFETY: the depth is readable, and the render pass is of the renderer's kind.
        unsafe {
            renderer.cmd_prepare(commands, beams, depth).unwrap();
            self.render(commands, || (0..draws).for_each(|view| renderer.cmd_draw(commands, beams, view).unwrap()));
        }
    }

    /// Returns the depth buffer, if there is one.
    pub fn draw_wall(&self, commands: vk::CommandBuffer, views: &[View]) -> Option<vk::ImageView> {
        let layout = self.attachments.sampled_depth?;
        let (gpu, drawn) = (self.gpu, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
        self.depth.transition(commands, Layout::UNDEFINED, drawn);
        let views_a_layer = if self.attachments.view_mask == 0 { views.len() } else { 1 };
        for (views, &layer) in views.chunks(views_a_layer).zip(&self.depth.views) {
            let attachment = vk::RenderingAttachmentInfo::default().image_view(layer).image_layout(drawn);
            let pass = vk::RenderingInfo::default().render_area(EXTENT.into()).layer_count(1);
            // SAFETY: the image is in that layout, and the pass is ended below.
            unsafe { gpu.rendering.cmd_begin_rendering(commands, &pass.depth_attachment(&attachment)) };
            for view in views {
                // First the far plane, which is where the depth of the wall grows toward.
                let [near, far] = [1.0, 2.0].map(|it| {
                    DMat4::from_cols_array(&view.projection).project_point3(DVec3::NEG_Z * it * super::facing(view)).z
                });
                let corner = |x: f64, y: f64| DVec4::new(x, y, f64::from(far > near), 1.0);
                let far_plane =
                    DMat4::from_cols(corner(-1.0, -1.0), corner(1.0, -1.0), corner(-1.0, 1.0), corner(1.0, 1.0));
                let [a, b, c] = WALL.map(|corner| to_clip(view) * corner.extend(1.0));
                for (corners, count) in [(far_plane, 4), (DMat4::from_cols(a, b, c, c), 3)] {
                    self.wall.bind(commands, view.viewport, corners);
                    // SAFETY: a pipeline without vertex input is bound.
                    unsafe { gpu.device.cmd_draw(commands, count, 1, 0, 0) };
                }
            }
            // SAFETY: it ends the pass begun above.
            unsafe { gpu.rendering.cmd_end_rendering(commands) };
        }
        self.depth.transition(commands, drawn, layout);
        Some(self.depth.whole())
    }

    /// A render pass that starts with the sky, and the copy of its result for [`Self::read`].
    pub fn render(&self, commands: vk::CommandBuffer, draw: impl FnOnce()) {
        let (gpu, drawn, attachments) = (self.gpu, Layout::COLOR_ATTACHMENT_OPTIMAL, self.attachments);
        self.color.transition(commands, Layout::UNDEFINED, drawn);
        let attach = |image: &Image, layout| {
            vk::RenderingAttachmentInfo::default().image_view(image.whole()).image_layout(layout)
        };
        let sky = [vk::ClearValue { color: vk::ClearColorValue { float32: [self.sky; 4] } }];
        let colors = [attach(&self.color, drawn).load_op(vk::AttachmentLoadOp::CLEAR).clear_value(sky[0])];
        let depth = attachments.sampled_depth.filter(|_| attachments.depth_format == DEPTH_FORMAT);
        let depth =
            depth.map(|layout| attach(&self.depth, layout).store_op(vk::AttachmentStoreOp::NONE)).unwrap_or_default();
        // SAFETY: the images are in those layouts, and each pass is ended.
        unsafe {
            if let Some((pass, _)) = attachments.subpass {
                let info = vk::RenderPassBeginInfo::default().render_pass(pass).framebuffer(self.framebuffer);
                gpu.device.cmd_begin_render_pass(
                    commands,
                    &info.render_area(EXTENT.into()).clear_values(&sky),
                    vk::SubpassContents::INLINE,
                );
                draw();
                gpu.device.cmd_end_render_pass(commands);
            } else {
                let info = vk::RenderingInfo::default()
                    .render_area(EXTENT.into())
                    .layer_count(1)
                    .view_mask(attachments.view_mask);
                gpu.rendering.cmd_begin_rendering(commands, &info.color_attachments(&colors).depth_attachment(&depth));
                draw();
                gpu.rendering.cmd_end_rendering(commands);
            }
        }
        self.copy_out(commands);
    }

    fn copy_out(&self, commands: vk::CommandBuffer) {
        let (device, from, to) = (&self.gpu.device, Layout::TRANSFER_SRC_OPTIMAL, Layout::TRANSFER_DST_OPTIMAL);
        let layers =
            vk::ImageSubresourceLayers::default().aspect_mask(Aspect::COLOR).layer_count(self.color.range.layer_count);
        let corners = [vk::Offset3D::default(), vk::Offset3D { x: EXTENT.width as i32, y: EXTENT.height as i32, z: 1 }];
        let mut source = &self.color;
        source.transition(commands, Layout::COLOR_ATTACHMENT_OPTIMAL, from);
        // SAFETY: each image is in the layout that is named, and the buffer holds every layer.
        unsafe {
            if self.attachments.samples != ONE_SAMPLE {
                source = &self.resolved;
                source.transition(commands, Layout::UNDEFINED, to);
                let region =
                    vk::ImageResolve::default().src_subresource(layers).dst_subresource(layers).extent(EXTENT.into());
                device.cmd_resolve_image(commands, self.color.raw, from, source.raw, to, &[region]);
                source.transition(commands, to, from);
            }
            self.floats.transition(commands, Layout::UNDEFINED, to);
            let blit = vk::ImageBlit {
                src_subresource: layers,
                src_offsets: corners,
                dst_subresource: layers,
                dst_offsets: corners,
            };
            device.cmd_blit_image(commands, source.raw, from, self.floats.raw, to, &[blit], vk::Filter::NEAREST);
            self.floats.transition(commands, to, from);
            let region = vk::BufferImageCopy::default().image_subresource(layers).image_extent(EXTENT.into());
            device.cmd_copy_image_to_buffer(commands, self.floats.raw, from, self.pixels.0, &[region]);
            let copied =
                vk::MemoryBarrier2::default().src_stage_mask(Stage::COPY).src_access_mask(Access::TRANSFER_WRITE);
            let barriers = [copied
                .dst_stage_mask(Stage::HOST | Stage::COPY)
                .dst_access_mask(Access::HOST_READ | Access::TRANSFER_WRITE)];
            self.gpu
                .synchronization2
                .cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().memory_barriers(&barriers));
        }
    }

    /// Once the frame has finished.
    pub fn read(&self, layer: usize) -> Picture {
        Picture(self.pixels(layer).iter().map(|pixel| glam::Vec3::from_slice(pixel).as_dvec3()).collect())
    }

    /// Of the first layer, as a grey.
    pub fn read_alpha(&self) -> Picture {
        Picture(self.pixels(0).iter().map(|pixel| DVec3::splat(pixel[3].into())).collect())
    }

    fn pixels(&self, layer: usize) -> &[[f32; 4]] {
        let count = (EXTENT.width * EXTENT.height) as usize;
        // SAFETY: the mapping holds every layer, and the copy has finished.
        unsafe {
            std::slice::from_raw_parts(
                self.pixels.1.mapped().unwrap().cast::<[f32; 4]>().as_ptr().add(layer * count),
                count,
            )
        }
    }
}

impl Drop for Canvas<'_> {
    fn drop(&mut self) {
        self.gpu.wait_idle();
        // SAFETY: the device is idle, and destroying a null handle does nothing.
        unsafe {
            self.gpu.device.destroy_buffer(self.pixels.0, None);
            self.gpu.device.destroy_framebuffer(self.framebuffer, None);
            self.gpu.device.destroy_render_pass(self.attachments.subpass.unwrap_or_default().0, None);
        }
    }
}

impl<'a> Image<'a> {
    fn new(gpu: &'a Gpu, format: vk::Format, samples: vk::SampleCountFlags, layers: u32) -> Self {
        use vk::{ImageUsageFlags as Usage, ImageViewType as Kind};
        let (aspect, usage) = match format {
            DEPTH_FORMAT => (Aspect::DEPTH, Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED),
            _ => (Aspect::COLOR, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST),
        };
        let info = vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).format(format).usage(usage);
        let info = info.extent(EXTENT.into()).mip_levels(1).array_layers(layers).samples(samples);
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(layers);
        let each = (0..layers).map(|layer| (Kind::TYPE_2D, range.base_array_layer(layer).layer_count(1)));
        let ranges = each.chain([(if layers > 1 { Kind::TYPE_2D_ARRAY } else { Kind::TYPE_2D }, range)]);
        // SAFETY: each info is complete, and the memory meets the image's requirements.
        unsafe {
            let raw = gpu.device.create_image(&info, None).unwrap();
            let memory = gpu
                .memory
                .allocate(
                    &MemoryRequest::default().requirements(gpu.device.get_image_memory_requirements(raw)).linear(false),
                )
                .unwrap();
            gpu.device.bind_image_memory(raw, memory.memory(), 0).unwrap();
            let info = vk::ImageViewCreateInfo::default().image(raw).format(format);
            let views = ranges.map(|(kind, range)| {
                gpu.device.create_image_view(&info.view_type(kind).subresource_range(range), None).unwrap()
            });
            Self { gpu, raw, range, views: views.collect(), _memory: memory }
        }
    }

    fn whole(&self) -> vk::ImageView {
        *self.views.last().unwrap()
    }

    /// It orders only this image's memory, so it makes up for none of the library's barriers.
    fn transition(&self, commands: vk::CommandBuffer, from: Layout, to: Layout) {
        let (stages, access) = (Stage::ALL_COMMANDS, Access::MEMORY_READ | Access::MEMORY_WRITE);
        let barrier =
            vk::ImageMemoryBarrier2::default().src_stage_mask(stages).src_access_mask(access).old_layout(from);
        let barriers = [barrier
            .dst_stage_mask(stages)
            .dst_access_mask(access)
            .new_layout(to)
            .image(self.raw)
            .subresource_range(self.range)];
        // SAFETY: the buffer is recording, outside a render pass.
        unsafe {
            self.gpu
                .synchronization2
                .cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().image_memory_barriers(&barriers))
        };
    }
}

impl Drop for Image<'_> {
    fn drop(&mut self) {
        // SAFETY: the canvas has waited for the GPU.
        unsafe {
            self.views.iter().for_each(|&view| self.gpu.device.destroy_image_view(view, None));
            self.gpu.device.destroy_image(self.raw, None);
        }
    }
}
