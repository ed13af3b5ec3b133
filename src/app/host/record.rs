//! What a frame records into its three command buffers: every pass, and every barrier between them.

use anyhow::Result;
use ash::vk;
use homing_beams::gpu::sync::{COLOR, COMPUTE_READ, DEPTH, FRAGMENT_READ, PRESENT};
use homing_beams::gpu::{Image, Load, Timestamps, pixels_of};
use homing_beams::{Beams, Layer};

use super::painter::Painter;
use super::profiler::Invocations;
use super::resources::{Drawing, Resources};
use super::world::{Snapshot, World};
use super::{Gpu, Queue, Recorder};
use crate::app::shared::Grade;
use crate::app::timing::passes;

/// What a frame draws, and where.
pub struct DrawRequest<'a, W: World> {
    /// A camera in place of the world's own.
    pub camera: Option<W::Camera>,
    /// The part of the picture that the views share. The default is all of it.
    pub area: Option<vk::Rect2D>,
    /// How far the picture is behind the end of the frame's last step, in steps.
    pub lag: f64,
    pub study: Option<Layer>,
    /// Whether the scenery only hides the beams, and is not shown itself. The picture's alpha is then what matter hides.
    pub effects_alone: bool,
    /// Absent where the linear light is the result.
    pub output: Option<Image>,
    pub swapchain: Option<SwapchainSemaphores>,
    /// These draw over the finished picture, in turn.
    pub overlays: Vec<&'a mut Painter>,
}

/// The binary semaphores of a swapchain image.
#[derive(Clone, Copy)]
pub struct SwapchainSemaphores {
    /// The presentation engine signals it when the image may be written.
    pub acquired: vk::Semaphore,
    /// The frame signals it when the image may be shown.
    pub rendered: vk::Semaphore,
}

/// What one frame in flight records into.
pub struct Recording {
    slot: usize,
    pub compute: Recorder,
    /// The graphics queue's work is in two submits, so that only the second waits for the swapchain.
    pub light: Recorder,
    pub output: Recorder,
    /// Timestamps for the program's graphics passes. The library has its own.
    pub timestamps: Timestamps,
    invocations: Option<Invocations>,
}

impl Recording {
    /// In a run that `is_timed`, the beams' shader invocations are counted where the device can.
    pub fn new(gpu: &Gpu, slot: usize, compute_queue: Queue, is_timed: bool) -> Result<Self> {
        Ok(Self {
            slot,
            compute: Recorder::new(gpu, &format!("compute {slot}"), compute_queue)?,
            light: Recorder::new(gpu, &format!("light {slot}"), gpu.graphics)?,
            output: Recorder::new(gpu, &format!("output {slot}"), gpu.graphics)?,
            timestamps: Timestamps::new(gpu, &format!("graphics {slot}"), true)?,
            invocations: if is_timed { Invocations::new(gpu, &format!("invocations {slot}"))? } else { None },
        })
    }

    /// Of a frame that has been drawn.
    pub fn count_invocations(&self) -> Option<[u64; 2]> {
        self.invocations.as_ref()?.read()
    }

    /// Returns whether the frame draws. If not, only `compute` has been begun.
    pub fn record<W: World>(
        &self,
        Resources { world, drawing, .. }: &mut Resources<W>,
        steps: u32,
        request: Option<DrawRequest<W>>,
        times_layers: bool,
    ) -> Result<bool> {
        let commands = self.compute.begin()?;
        // SAFETY: `Frames::begin` has waited for the frame that last used this slot.
        let report = unsafe { world.beams_mut().begin_frame() };
        world.apply_report(report);
        world.advance(steps)?;
        // SAFETY: the buffer is recording, and the GPU is idled whenever its queue changes.
        unsafe { world.beams_mut().cmd_simulate(commands.raw) }?;

        let (Some(request), Some(drawing)) = (request, drawing) else { return Ok(false) };
        let area = request.area.unwrap_or(drawing.targets.picture.image.extent.into());
        let snapshot = world.snapshot(request.camera, request.lag, area);
        // A frozen view never uses the tiles. Freezing it where it is makes a study view draw every beam as a quad.
        let views = snapshot
            .views
            .iter()
            .map(|(view, _)| view.frozen_view(view.frozen_view.or(request.study.map(|_| view.view))));
        // SAFETY: it follows `cmd_simulate` in the same buffer.
        unsafe { world.beams_mut().cmd_write_instances(commands.raw, request.lag as f32, &Vec::from_iter(views)) }?;

        self.record_light(world.beams(), &snapshot, drawing, &request, times_layers)?;
        self.record_output(&snapshot, drawing, request)?;
        Ok(true)
    }

    /// The opaque scenery, all that adds light to it, and its bloom.
    fn record_light<W: World>(
        &self,
        beams: &Beams,
        snapshot: &Snapshot,
        drawing: &mut Drawing,
        &DrawRequest { study, effects_alone, .. }: &DrawRequest<W>,
        times_layers: bool,
    ) -> Result<()> {
        let Drawing { look, scenery, renderer, post, targets, .. } = drawing;
        let (commands, timestamps, lights) = (self.light.begin()?, &self.timestamps, beams.instances()?.lights);
        let (picture, depth) = (targets.picture.image, targets.depth.image);
        let overdraw = study == Some(Layer::Overdraw);
        let depth_readers = FRAGMENT_READ.and(COMPUTE_READ);
        timestamps.reset();
        snapshot.notes.iter().for_each(|note| commands.labelled(note, || ()));

        // The last frame may still be sampling both images. Wait for it, but keep nothing.
        commands.transition(picture, FRAGMENT_READ.discarded(), COLOR);
        commands.transition(depth, depth_readers.discarded(), DEPTH);
        timestamps.pass(commands, passes::SCENERY.label, || {
            let is_covered = look.has_sky && pixels_of(snapshot.views[0].0.viewport).extent == picture.extent;
            let load = if is_covered && !overdraw { Load::Anything } else { Load::Black };
            commands.render(picture, load, Some((depth, scenery.far)), || {
                if !overdraw {
                    scenery.draw(commands, self.slot, snapshot, lights);
                }
            });
        });
        // Beams sample the depth instead of testing against it.
        commands.transition(depth, DEPTH, depth_readers);

        // The library adds up the beams' light in an image of its own.
        let (depth, query) =
            (look.has_solids.then_some(depth.view), self.invocations.as_ref().map(|it| it.reset(commands)));
        // SAFETY: the submit waits at READ_STAGES, the depth has just been made readable, and the query reset.
        unsafe {
            match times_layers {
                true => renderer.cmd_prepare_measured(commands.raw, beams, depth, query),
                false => renderer.cmd_prepare(commands.raw, beams, depth),
            }
        }?;

        // Then that is added to the picture, and any study view is drawn over it.
        let each_view = |label, load, draw: &dyn Fn(usize) -> homing_beams::Result<()>| {
            let draw_all = || (0..snapshot.views.len()).try_for_each(draw);
            timestamps.time(commands, label, || commands.render_over(picture, load, draw_all))
        };
        if !overdraw {
            let load = if effects_alone { Load::Black } else { Load::Kept };
            // SAFETY: it is in the kind of render pass that the renderer was made for, after `cmd_prepare`.
            each_view(passes::COMPOSITE.label, load, &|view| unsafe { renderer.cmd_draw(commands.raw, beams, view) })?;
        }
        if let Some(layer) = study {
            // SAFETY: as above.
            each_view(passes::STUDY.label, Load::Kept, &|view| unsafe {
                renderer.cmd_draw_layer(commands.raw, beams, view, layer)
            })?;
        }
        commands.transition(picture, COLOR, FRAGMENT_READ);

        if let (true, Some(post), Some(images)) = (look.has_bloom, post, &targets.post) {
            timestamps.pass(commands, passes::BLOOM.label, || post.blur(commands, images, snapshot.bloom_radius));
        }
        Ok(())
    }

    /// From that light to the screen.
    fn record_output<W: World>(&self, snapshot: &Snapshot, drawing: &Drawing, request: DrawRequest<W>) -> Result<()> {
        let (commands, timestamps) = (self.output.begin()?, &self.timestamps);
        let (Some(output), Some(post), Some(images)) = (request.output, &drawing.post, &drawing.targets.post) else {
            return Ok(());
        };
        let grade = Grade { bloom: snapshot.bloom_strength, least_alpha: f32::from(!request.effects_alone) };
        let overdraw = request.study == Some(Layer::Overdraw);

        // The source stage is the one that waits for `acquired`, which puts the layout change after it.
        commands.transition(output, COLOR.discarded(), COLOR);
        timestamps.pass(commands, passes::TONE_MAP.label, || post.tone_map(commands, images, output, grade, overdraw));
        for painter in request.overlays {
            timestamps.pass(commands, passes::PANEL.label, || painter.record(commands, self.slot, output))?;
        }
        if request.swapchain.is_some() {
            commands.transition(output, COLOR, PRESENT);
        }
        Ok(())
    }
}
