//! Draws a frame's instances. Every draw is indirect and additive, and samples the host's depth in
//! place of a depth test.

mod draws;
mod images;
mod pipelines;

use std::sync::Arc;

use ash::vk;

use super::shared::{MAX_VIEWS, MaterialParams, ViewParams};
use super::splats::SplatBuffer;
use super::view::Camera;
use super::{Beams, READ_STAGES};
use crate::error::require;
use crate::gpu::sync::{COMPUTE, Use};
use crate::gpu::{Binding, Bindings, Commands, Pipelines, Timestamps, Uniforms};
use crate::{Attachments, Error, Result};
use draws::FrameDraws;
use images::Images;
pub use images::Material;
use pipelines::{DrawPipelines, Variant};

/// A part of the picture that can be drawn by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// The beams.
    Beams,
    /// Their trails.
    Trails,
    /// The flashes and sparks of their hits.
    Impacts,
    /// For study: each quad's outline.
    Outlines,
    /// For study: the outlines, and the vectors that build each quad.
    Basis,
    /// For study: adds 1 for each quad that covers a pixel.
    Overdraw,
}

/// Draws the beams of one [`Beams`] into one kind of render pass, against one depth buffer a frame.
/// Make another for each other kind or depth buffer.
pub struct Renderer {
    attachments: Attachments,
    material: MaterialParams,
    /// Those of the `Beams` that it was made for.
    source: Arc<Pipelines>,
    perspective: DrawPipelines,
    /// Built when the first such view comes, since most hosts never have one.
    orthographic: Option<DrawPipelines>,
    variant: Variant,
    slots: Vec<Slot>,
    images: Images,
    uniforms: Uniforms,
    /// Frames share it, because they are drawn one after another.
    splats: Arc<SplatBuffer>,
    prepared: Option<Prepared>,
}

/// What one frame in flight owns.
struct Slot {
    bindings: Bindings,
    timestamps: Arc<Timestamps>,
    /// Keeps the buffer that this frame uses alive, after a larger one has replaced it.
    splats: Arc<SplatBuffer>,
}

/// What `cmd_prepare` leaves for the draws.
struct Prepared {
    frame: u64,
    /// Offsets among the uniforms: of the material, and of the views from each one on.
    material: u32,
    views: Vec<u32>,
    /// How much of the splat buffer it uses, if it splats.
    splat_bytes: Option<usize>,
}

impl Renderer {
    /// Builds the pipelines.
    ///
    /// # Safety
    /// - The device, and any texture or render pass named here, outlive the renderer.
    /// - The GPU has finished all that the renderer recorded before it is dropped.
    pub unsafe fn new(beams: &Beams, attachments: &Attachments, material: &Material) -> Result<Self> {
        let (config, device) = (&beams.config, &beams.pipelines.device);
        let may_splat = config.small_beams.splats(config.capacity);
        let variant = Variant {
            is_textured: material.texture.is_some(),
            is_focused: material.focus > 0.0,
            is_orthographic: false,
            may_splat,
        };
        let params = material.params()?;
        let perspective = DrawPipelines::new(&beams.pipelines, *attachments, variant)?;
        let splats = SplatBuffer::new(device, 0)?;
        let slots = config.per_frame(|slot| {
            let name = format!("renderer {slot}");
            Ok(Slot {
                bindings: Bindings::unwritten(device, &name, &pipelines::layout())?,
                timestamps: Arc::new(Timestamps::new(device, &name, config.timings, attachments.view_mask)?),
                splats: splats.clone(),
            })
        })?;
        let views = MAX_VIEWS as usize;
        let uniform_bytes = Uniforms::room_for::<MaterialParams>(1) + views * Uniforms::room_for::<ViewParams>(views);
        Ok(Self {
            attachments: *attachments,
            material: params,
            source: beams.pipelines.clone(),
            perspective,
            orthographic: None,
            variant,
            images: Images::new(device, material)?,
            uniforms: Uniforms::new(device, uniform_bytes, slots.len())?,
            slots,
            splats,
            prepared: None,
        })
    }

    /// Records what must come before the draws. Call it once a frame, after
    /// [`Beams::cmd_write_instances`]. The first frame with an orthographic view also builds pipelines.
    ///
    /// `depth` is a view of your depth buffer's depth aspect, if [`Attachments::sampled_depth`](Attachments#structfield.sampled_depth)
    /// is set. It is a 2D array view with multiview, and otherwise a 2D view.
    ///
    /// # Safety
    /// - `commands` is recording, outside a render pass, for a queue that draws and computes.
    /// - It is submitted after this frame's compute work, and waits for that at [`READ_STAGES`] if it
    ///   goes to another queue.
    /// - `depth` covers the viewports, has been drawn, and is in its layout. Fragment shaders and
    ///   compute shaders may read it from here until the last draw.
    pub unsafe fn cmd_prepare(
        &mut self,
        commands: vk::CommandBuffer,
        beams: &Beams,
        depth: Option<vk::ImageView>,
    ) -> Result<()> {
        self.check_source(beams)?;
        let (slot, contents) = beams.written()?;
        if self.prepared.as_ref().is_some_and(|it| it.frame == beams.frames_recorded) {
            return Err(Error::OutOfOrder(
                "call `cmd_prepare` once a frame; a second depth buffer needs a second `Renderer`",
            ));
        }
        let wanted = "given exactly when `Attachments::sampled_depth` is";
        require(depth.is_some() == self.attachments.sampled_depth.is_some(), "depth", wanted)?;

        if self.orthographic.is_none() && contents.cameras.iter().any(Camera::is_orthographic) {
            let variant = Variant { is_orthographic: true, may_splat: false, ..self.variant };
            self.orthographic = Some(DrawPipelines::new(&self.source, self.attachments, variant)?);
        }

        // Small beams that cannot be splatted are drawn as quads with the rest.
        let device = &beams.pipelines.device;
        let splat_bytes = SplatBuffer::bytes_for(device, &contents.cameras[0].viewport)
            .filter(|_| contents.small_pixels > 0.0 && self.perspective.splats.is_some());
        if let Some(bytes) = splat_bytes.filter(|&bytes| bytes > self.splats.buffer.size) {
            self.splats = SplatBuffer::new(device, bytes)?;
        }

        let (own, frame) = (&mut self.slots[slot], &beams.instance_writer.frames[slot]);
        own.splats = self.splats.clone();
        let storage = [&frame.instances, &frame.draws, &own.splats.buffer].map(Binding::Storage);
        let (uniforms, texels) = ([Binding::Dynamic(&self.uniforms); 2], [Binding::Texels(*own.splats.texels)]);
        own.bindings
            .write(&[&uniforms[..], &self.images.bindings(&self.attachments, depth), &storage, &texels].concat());
        beams.readback.also_report(&own.timestamps);

        self.uniforms.begin(slot);
        let material = self.uniforms.push([self.material]);
        let from = |first: usize| self.uniforms.push(contents.cameras[first..].iter().map(|camera| camera.params));
        let views = (0..contents.cameras.len()).map(from).collect();
        self.prepared = Some(Prepared { frame: beams.frames_recorded, material, views, splat_bytes });

        let commands = Commands { device, raw: commands };
        own.timestamps.reset(commands);
        self.images.prepare(commands);
        // On one queue this stands in for the semaphore.
        commands.barrier(COMPUTE, Use { stage: READ_STAGES, access: vk::AccessFlags2::MEMORY_READ, ..COMPUTE });
        self.draws(commands, beams, 0)?.splat();
        Ok(())
    }

    /// Draws the beams, their trails and their impacts, as one of this frame's views sees them.
    ///
    /// `view` is an index into the views that [`Beams::cmd_write_instances`] was given. With
    /// multiview it is the view for layer 0, and each further layer takes the next. Those share the
    /// first one's viewport, and are all perspective or all orthographic. It sets the
    /// viewport and the scissor, and binds its own pipelines, descriptors and vertex buffer.
    ///
    /// # Safety
    /// `commands` is inside a render pass that matches the [`Attachments`], and runs after this
    /// frame's [`Self::cmd_prepare`], on the same queue.
    pub unsafe fn cmd_draw(&self, commands: vk::CommandBuffer, beams: &Beams, view: usize) -> Result<()> {
        let layers = [Layer::Beams, Layer::Trails, Layer::Impacts];
        // SAFETY: the caller promises the same.
        layers.into_iter().try_for_each(|layer| unsafe { self.cmd_draw_layer(commands, beams, view, layer) })
    }

    /// Like [`Self::cmd_draw`], for one layer alone.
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
        self.check_source(beams)?;
        // The last layer of a multiview pass must have a view too.
        let further = self.attachments.view_mask.checked_ilog2().unwrap_or(0) as usize;
        let wanted = "one of the views given to `cmd_write_instances`, with one more after it for each further layer";
        let cameras = beams.written()?.1.cameras.get(view..).and_then(|rest| rest.get(..=further)).unwrap_or_default();
        require(!cameras.is_empty(), "view", wanted)?;
        let is_alike = |camera: &Camera| camera.is_orthographic() == cameras[0].is_orthographic();
        require(cameras.iter().all(is_alike), "views", "all perspective or all orthographic, in one multiview pass")?;
        self.draws(Commands { device: &beams.pipelines.device, raw: commands }, beams, view)?.draw(layer);
        Ok(())
    }

    fn check_source(&self, beams: &Beams) -> Result<()> {
        require(Arc::ptr_eq(&self.source, &beams.pipelines), "beams", "the `Beams` that this renderer was made for")
    }

    fn draws<'a>(&'a self, commands: Commands<'a>, beams: &'a Beams, view: usize) -> Result<FrameDraws<'a>> {
        let (slot, contents) = beams.written()?;
        let prepared = self.prepared.as_ref().filter(|it| it.frame == beams.frames_recorded);
        let prepared = prepared.ok_or(Error::OutOfOrder("call `cmd_prepare` in each frame before you draw"))?;
        let (own, camera) = (&self.slots[slot], &contents.cameras[view]);
        Ok(FrameDraws {
            commands,
            pipelines: self.orthographic.as_ref().filter(|_| camera.is_orthographic()).unwrap_or(&self.perspective),
            frame: &beams.instance_writer.frames[slot],
            contents,
            splats: prepared.splat_bytes.map(|bytes| (&own.splats.buffer, bytes)),
            bindings: &own.bindings,
            timestamps: &own.timestamps,
            time_draws: self.attachments.time_draws,
            offsets: [prepared.views[view], prepared.material],
            viewport: camera.viewport,
        })
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Renderer").field("attachments", &self.attachments).finish_non_exhaustive()
    }
}
