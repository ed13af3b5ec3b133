//! Draws egui's meshes over the finished picture. New glyphs are uploaded in the frame's own commands, so nothing waits for them.

use std::mem::offset_of;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use ash::vk::{self, BufferUsageFlags as Usage, Format};
use egui::epaint::{ImageDelta, Primitive, Vertex};
use egui::{ClippedPrimitive, ImageData, TextureId, TexturesDelta};
use homing_beams::MemoryLocation;
use homing_beams::gpu::sync::{FRAGMENT_READ, NOTHING, TRANSFER_WRITE};
use homing_beams::gpu::{
    Blend, Buffer, Commands, DescriptorSet, Graphics, Image, Load, Owned, Pipeline, Sampled, Texture, Vertices,
    attribute, create_sampler,
};

use super::post::is_srgb;
use super::shaders::Shaders;
use super::{Gpu, per_frame};
use crate::app::shared::Sheet;
use crate::app::shared::overlay::{Bindings, Constants, LAYOUT};

const VERTICES: Vertices = Vertices {
    rate: vk::VertexInputRate::VERTEX,
    stride: size_of::<Vertex>() as u32,
    attributes: &[
        attribute(0, Format::R32G32_SFLOAT, offset_of!(Vertex, pos)),
        attribute(1, Format::R32G32_SFLOAT, offset_of!(Vertex, uv)),
        attribute(2, Format::R8G8B8A8_UNORM, offset_of!(Vertex, color)),
    ],
};

pub struct Painter {
    primitives: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
    /// Changes to the atlas of glyphs that no frame has uploaded yet. That is the only texture that we show.
    changes: Vec<ImageDelta>,
    atlas: Option<Rc<Texture>>,
    slots: Vec<Slot>,
    pipeline: Arc<Pipeline>,
    sampler: Owned<vk::Sampler>,
    gpu: Rc<Gpu>,
}

/// What one frame in flight owns.
struct Slot {
    set: DescriptorSet,
    /// Its vertices, then its indices, and then its new glyphs.
    data: Buffer,
    /// Keeps this frame's atlas alive, after a larger one has replaced it.
    atlas: Option<Rc<Texture>>,
}

impl Painter {
    pub fn new(Shaders { gpu, pipelines, .. }: &Shaders, format: Format) -> Result<Self> {
        let plain = Graphics::new(["overlay.vert", "overlay.frag"], format, Blend::Premultiplied);
        let graphics = Graphics { vertices: Some(VERTICES), topology: vk::PrimitiveTopology::TRIANGLE_LIST, ..plain };
        Ok(Self {
            primitives: Vec::new(),
            pixels_per_point: 1.0,
            changes: Vec::new(),
            atlas: None,
            slots: per_frame(|_| {
                Ok(Slot { set: DescriptorSet::new(gpu, "panel", LAYOUT)?, data: buffer(gpu, 0)?, atlas: None })
            })?,
            pipeline: pipelines.graphics(
                "panel",
                graphics,
                LAYOUT,
                &Constants { target_encodes: is_srgb(format) }.list(),
            )?,
            sampler: create_sampler(gpu, vk::Filter::LINEAR, vk::SamplerAddressMode::CLAMP_TO_EDGE)?,
            gpu: gpu.clone(),
        })
    }

    /// What the next frame draws. Only the CPU is touched, so it can be called at any time.
    pub fn set(&mut self, primitives: Vec<ClippedPrimitive>, pixels_per_point: f32, textures: &mut TexturesDelta) {
        (self.primitives, self.pixels_per_point) = (primitives, pixels_per_point);
        for change in textures.set.remove(&TextureId::default()).into_iter().flatten() {
            self.changes.retain(|_| !change.is_whole());
            self.changes.push(change);
        }
        textures.clear();
    }

    /// Records outside a render pass, once the slot's last frame has finished.
    pub fn record(&mut self, commands: Commands, slot: usize, target: Image) -> Result<()> {
        let meshes = Vec::from_iter(self.primitives.iter().filter_map(|it| match &it.primitive {
            Primitive::Mesh(mesh) => Some((it.clip_rect, mesh)),
            Primitive::Callback(_) => None,
        }));
        let vertices = meshes.iter().map(|(_, mesh)| bytemuck::cast_slice(&mesh.vertices));
        let indices = meshes.iter().map(|(_, mesh)| bytemuck::cast_slice(&mesh.indices));
        let glyphs = self.changes.iter().map(|ImageDelta { image: ImageData::Color(image), .. }| image.as_raw());
        let parts: [Vec<&[u8]>; 3] = [vertices.collect(), indices.collect(), glyphs.collect()];
        let [vertex_bytes, index_bytes, _] =
            parts.each_ref().map(|part| part.iter().map(|bytes| bytes.len()).sum::<usize>());

        let (own, bytes) = (&mut self.slots[slot], parts.concat().concat());
        if own.data.size < bytes.len() {
            own.data = buffer(&self.gpu, bytes.len())?;
        }
        own.data.write(0, &bytes);

        let mut offset = vertex_bytes + index_bytes;
        for change in self.changes.drain(..) {
            let ([x, y], [width, height]) =
                (change.pos.unwrap_or_default().map(|it| it as i32), change.image.size().map(|it| it as u32));
            let area = vk::Rect2D { offset: vk::Offset2D { x, y }, extent: vk::Extent2D { width, height } };
            if change.is_whole() {
                let info = Texture::info(Format::R8G8B8A8_UNORM, area.extent, vk::ImageUsageFlags::TRANSFER_DST);
                self.atlas = Some(Rc::new(Texture::new(&self.gpu, "panel atlas", info)?));
            }
            let Some(atlas) = &self.atlas else { continue };
            // The last frame may still be reading the glyphs that are there.
            commands.transition(atlas.image, if change.is_whole() { NOTHING } else { FRAGMENT_READ }, TRANSFER_WRITE);
            commands.copy_to_image(&own.data, offset, atlas.image, area);
            commands.transition(atlas.image, TRANSFER_WRITE, FRAGMENT_READ);
            offset += 4 * (width * height) as usize;
        }
        own.atlas = self.atlas.clone();
        let Some(atlas) = &own.atlas else { return Ok(()) };
        own.set.write(Bindings { atlas: Sampled::new(atlas.image.view, *self.sampler) }.list());

        let size = egui::vec2(target.extent.width as f32, target.extent.height as f32);
        commands.render_over(target, Load::Kept, || {
            commands.bind(&self.pipeline, &own.set, &(), &Sheet { size: (size / self.pixels_per_point).into() });
            let (mut first_vertex, mut first_index_byte) = (0, vertex_bytes);
            for (clip, mesh) in meshes {
                let [low, high] = [clip.min, clip.max]
                    .map(|it| (it.to_vec2() * self.pixels_per_point).round().clamp(egui::Vec2::ZERO, size));
                let extent = vk::Extent2D { width: (high.x - low.x) as u32, height: (high.y - low.y) as u32 };
                commands.set_scissor(vk::Rect2D { offset: vk::Offset2D { x: low.x as i32, y: low.y as i32 }, extent });
                commands.draw_indexed(&own.data, first_index_byte, mesh.indices.len(), first_vertex);
                first_vertex += mesh.vertices.len();
                first_index_byte += size_of_val(&mesh.indices[..]);
            }
        });
        Ok(())
    }
}

/// A buffer for this many bytes, with room to grow.
fn buffer(gpu: &Gpu, bytes: usize) -> Result<Buffer> {
    let usage = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::TRANSFER_SRC;
    Ok(Buffer::new(gpu, "panel data", bytes.next_power_of_two(), usage, MemoryLocation::Upload)?)
}

impl Drop for Painter {
    fn drop(&mut self) {
        self.gpu.wait_idle();
    }
}
