//! Draws a frame's instances, in two halves. `cmd_prepare` adds up their light in an image of the renderer's own,
//! sampling the host's depth in place of a depth test. `cmd_draw` then adds that image to the host's picture.

mod draws;
mod effect_draws;
mod images;
mod light;
mod mip_levels;
mod pipelines;
mod prepare;
mod tiles;

use std::sync::Arc;

use ash::vk;

use super::Beams;
use super::shared::draw::Offsets;
use super::shared::{Composite, MAX_VIEWS, MaterialParams, ViewParams, composite, draw};
use crate::error::require;
use crate::gpu::{Commands, DescriptorSet, Pipelines, Timestamps, Uniforms};
use crate::{Alpha, Attachments, Error, Layer, Result};
use images::Images;
pub use images::Material;
use light::{Eye, LightImage};
use pipelines::DrawPipelines;
use tiles::TileBuffers;

/// Draws the beams of one [`Beams`] into one kind of render pass, against one depth buffer a frame.
/// Make another for each other kind or depth buffer.
pub struct Renderer {
    attachments: Attachments,
    material: MaterialParams,
    light_format: vk::Format,
    /// What builds the pipelines of its `Beams`. It also tells those from any others.
    source: Arc<Pipelines>,
    pipelines: DrawPipelines,
    slots: Vec<Slot>,
    images: Images,
    uniforms: Uniforms,
    tiles: Arc<TileBuffers>,
    prepared: Option<Prepared>,
}

/// What one frame in flight owns.
struct Slot {
    set: DescriptorSet,
    composite_set: DescriptorSet,
    timestamps: Arc<Timestamps>,
    /// Keeps what this frame uses alive, after larger ones have replaced it.
    in_use: Option<(Arc<LightImage>, Arc<TileBuffers>)>,
}

/// What `cmd_prepare` leaves for the draws.
struct Prepared {
    frame: u64,
    slot: usize,
    light: Arc<LightImage>,
    /// The eye of each layer of the light image, with the place of its uniforms.
    eyes: Vec<(Eye, Offsets)>,
    /// Whether what it has set aside goes through the tiles.
    is_tiled: bool,
}

impl Renderer {
    /// Builds every pipeline that drawing can need.
    ///
    /// # Safety
    /// - The device, its pipeline cache, and any texture or render pass named here, outlive the renderer.
    /// - The GPU has finished all that the renderer recorded before it is dropped.
    pub unsafe fn new(beams: &Beams, attachments: &Attachments, material: &Material) -> Result<Self> {
        let (config, device) = (&beams.config, &beams.pipelines.device);
        let (params, light_format) = (material.params()?, LightImage::format(device, attachments));
        let pipelines = DrawPipelines::new(&beams.pipelines, config, attachments, material, light_format)?;
        let slots = config.per_frame(|slot| {
            let name = format!("renderer {slot}");
            Ok(Slot {
                set: DescriptorSet::new(device, &name, draw::LAYOUT)?,
                composite_set: DescriptorSet::new(device, &format!("composite {slot}"), composite::LAYOUT)?,
                timestamps: Arc::new(Timestamps::new(device, &name, config.timings)?),
                in_use: None,
            })
        })?;
        let most_eyes = (MAX_VIEWS * MAX_VIEWS * (1 + light::matter_samples(attachments))) as usize;
        let uniform_bytes = Uniforms::room_for::<MaterialParams>(1) + most_eyes * Uniforms::room_for::<ViewParams>(1);
        Ok(Self {
            attachments: *attachments,
            material: params,
            light_format,
            source: beams.pipelines.clone(),
            pipelines,
            images: Images::new(device, material)?,
            uniforms: Uniforms::new(device, uniform_bytes, slots.len())?,
            slots,
            tiles: TileBuffers::new(device, None, 0)?,
            prepared: None,
        })
    }

    /// Adds up the light of each view. Call it once a frame, after [`Beams::cmd_write_instances`]. It allocates
    /// memory when the views are larger or more than they have been, and when matter or the tiles are first used.
    ///
    /// `depth` is a view of your depth buffer's depth aspect, if [`Attachments::sampled_depth`](Attachments#structfield.sampled_depth)
    /// is set. It is a 2D array view with multiview, and otherwise a 2D view.
    ///
    /// It sets the viewport and the scissor, and binds its own pipelines, descriptors and vertex buffer.
    ///
    /// # Safety
    /// - `commands` is a primary command buffer that is recording, outside a render pass, for a queue that draws and computes.
    /// - It is submitted after this frame's compute work, and waits for that at [`READ_STAGES`](crate::READ_STAGES) if it
    ///   goes to another queue.
    /// - `depth` covers the viewports, has been drawn, and is in its layout. Fragment shaders and
    ///   compute shaders may read it.
    pub unsafe fn cmd_prepare(
        &mut self,
        commands: vk::CommandBuffer,
        beams: &Beams,
        depth: Option<vk::ImageView>,
    ) -> Result<()> {
        self.prepare(commands, beams, depth, beams.config.timings && self.attachments.time_draws, None)
    }

    /// For study: like [`Self::cmd_prepare`], but times each layer apart, whatever
    /// [`time_draws`](Attachments#structfield.time_draws) is. A `query` of yours, such as one that counts shader
    /// invocations, is begun and ended round the draws of the beams alone.
    ///
    /// # Safety
    /// As for [`Self::cmd_prepare`]. The query has been reset.
    pub unsafe fn cmd_prepare_measured(
        &mut self,
        commands: vk::CommandBuffer,
        beams: &Beams,
        depth: Option<vk::ImageView>,
        query: Option<(vk::QueryPool, u32)>,
    ) -> Result<()> {
        self.prepare(commands, beams, depth, true, query)
    }

    /// Puts the beams, their trails and their impacts into your picture, with one blend for each pixel.
    ///
    /// `view` is an index into the views that [`Beams::cmd_write_instances`] was given. With
    /// multiview it is the view for layer 0, and each further layer takes the next. Those share the
    /// first one's viewport. It sets the viewport and the scissor, and binds its own pipeline and descriptors.
    ///
    /// # Safety
    /// `commands` is inside a render pass that matches the [`Attachments`], and runs after this
    /// frame's [`Self::cmd_prepare`], on the same queue.
    pub unsafe fn cmd_draw(&self, commands: vk::CommandBuffer, beams: &Beams, view: usize) -> Result<()> {
        let (prepared, first_layer) = self.find(beams, view)?;
        let (commands, camera) =
            (Commands { device: &self.source.device, raw: commands }, prepared.eyes[first_layer].0.camera);
        let (corner, brightest) = (camera.params.corner, light::brightest(&self.attachments));
        let light_as_alpha = f32::from(self.attachments.alpha == Alpha::CoverageOrLight);
        let eyes = prepared.eyes.iter().filter(|(eye, _)| !eye.is_matter).count() as u32;
        let samples = prepared.eyes.len() as u32 / eyes - 1;
        let pipeline = if samples > 0 { &self.pipelines.composite_matter } else { &self.pipelines.composite };
        commands.labelled("composite", || {
            commands.set_viewport(camera.viewport);
            for nth in 0..samples.max(1) {
                let (to_matter, sample_mask) = ((1 + nth) * eyes, if samples > 1 { 1 << nth } else { u32::MAX });
                let (first_layer, exposure) = (first_layer as u32, camera.exposure);
                let composite =
                    Composite { corner, first_layer, to_matter, sample_mask, exposure, brightest, light_as_alpha };
                commands.bind(pipeline, &self.slots[prepared.slot].composite_set, &(), &composite);
                commands.draw(4, 1);
            }
        });
        Ok(())
    }

    /// Like [`Self::cmd_draw`], for one layer alone: a study view, or the only one in this renderer's
    /// [`layers`](Attachments#structfield.layers). Any other is refused, because its light has been added to the rest.
    ///
    /// # Safety
    /// As for [`Self::cmd_draw`].
    pub unsafe fn cmd_draw_layer(
        &self,
        commands: vk::CommandBuffer,
        beams: &Beams,
        view: usize,
        layer: Layer,
    ) -> Result<()> {
        if let Layer::Beams | Layer::Trails | Layer::Impacts = layer {
            let wanted = "a study view, or the only one in `Attachments::layers`; list there the layers that you want, and call `cmd_draw`";
            require(self.attachments.layers == [layer], "layer", wanted)?;
            // SAFETY: the caller promises the same.
            return unsafe { self.cmd_draw(commands, beams, view) };
        }
        let ((prepared, _), (_, contents)) = (self.find(beams, view)?, beams.written()?);
        let commands = Commands { device: &self.source.device, raw: commands };
        for (nth, (eye, _)) in
            prepared.eyes.iter().enumerate().filter(|(_, (eye, _))| eye.view == view && !eye.is_matter)
        {
            commands.set_viewport(eye.camera.viewport);
            commands.labelled("study", || self.draws(commands, beams, contents, prepared, nth).draw(layer));
        }
        Ok(())
    }

    /// This frame, and the first layer of the light image that belongs to `view`.
    fn find(&self, beams: &Beams, view: usize) -> Result<(&Prepared, usize)> {
        self.check_source(beams)?;
        beams.written()?;
        let prepared = self.prepared.as_ref().filter(|it| it.frame == beams.frames_recorded);
        let prepared = prepared.ok_or(Error::OutOfOrder("call `cmd_prepare` in each frame before you draw"))?;
        let wanted = "one of the views given to `cmd_write_instances` and to `Attachments::views`, with one more after it for each further layer";
        let first_layer = prepared.eyes.iter().position(|(eye, _)| eye.view == view);
        Ok((prepared, first_layer.ok_or_else(|| Error::Invalid { name: "view", wanted: wanted.to_owned() })?))
    }

    fn check_source(&self, beams: &Beams) -> Result<()> {
        require(Arc::ptr_eq(&self.source, &beams.pipelines), "beams", "the `Beams` that this renderer was made for")
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Renderer").field("attachments", &self.attachments).finish_non_exhaustive()
    }
}
