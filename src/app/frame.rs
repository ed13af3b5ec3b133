//! One frame, top to bottom: every submit and semaphore, and every barrier between passes.
//! The window, `render`, `bench` and `simulate` all run it. `docs/frame.md` draws it.
//!
//! Frame n uses slot n mod 2, and two timeline semaphores:
//! - `simulated` reaches n when its compute work is done. Its own drawing waits for that.
//! - `drawn` reaches n when its drawing is done. Frame n + 2 waits for that, to reuse the slot.
//!
//! Nothing makes frame n + 1's compute work wait for frame n's drawing, so the two can overlap.

use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;
use ash::vk::{self, PipelineStageFlags2 as Stage};

use super::capture::Capture;
use super::resources::{Drawing, SceneResources};
use super::timing::{FrameTimes, History, passes};
use crate::beams::{self, Renderer, Study, View, Viewpoint};
use crate::gpu::profiler::{Invocations, Pass, Profiler};
use crate::gpu::sync::{COLOR, COMPUTE_READ, DEPTH, FRAGMENT_READ, PRESENT};
use crate::gpu::{Commands, FRAMES_IN_FLIGHT, Gpu, Image, Load, Queue, Recorder, Timeline, per_frame, semaphore_at};

/// What a frame draws, and where.
pub struct DrawRequest<'a> {
    pub viewpoint: Viewpoint,
    /// How far the picture is behind the end of the frame's last step, in steps.
    pub lag: f64,
    pub study: Option<Study>,
    /// Absent where the linear light is the result.
    pub output: Option<Image>,
    pub swapchain: Option<Handover>,
    pub overlay: Option<DrawOverlay<'a>>,
}

/// Draws over the finished picture, inside a render pass.
pub type DrawOverlay<'a> = &'a mut dyn FnMut(Commands) -> Result<()>;

/// The binary semaphores of a swapchain image.
#[derive(Clone, Copy)]
pub struct Handover {
    /// The presentation engine signals it when the image may be written.
    pub acquired: vk::Semaphore,
    /// The frame signals it when the image may be shown.
    pub rendered: vk::Semaphore,
}

pub struct Frames {
    pub history: History,
    /// The queue that simulates: the second one, or else the graphics queue.
    pub compute_queue: Queue,
    slots: Vec<Slot>,
    simulated: Timeline,
    drawn: Timeline,
    /// Frames submitted so far.
    number: u64,
    under_renderdoc: bool,
    epoch: Instant,
    gpu: Rc<Gpu>,
}

/// What one frame in flight owns.
struct Slot {
    compute: QueueContext,
    graphics: QueueContext,
    invocations: Option<Invocations>,
    /// The slot's last frame, until it has been collected, and its last one that drew.
    unfinished: Option<u64>,
    last_drawn: u64,
    times: FrameTimes,
}

/// A frame's work on one queue.
struct QueueContext {
    recorder: Recorder,
    profiler: Profiler,
}

/// What the compute half of a frame tells the graphics half.
#[derive(Clone, Copy)]
struct FramePasses {
    view: u32,
    splats: bool,
    trails: bool,
    impacts: bool,
}

impl Frames {
    /// With `count_invocations`, the beams' shader invocations are counted where the device can.
    pub fn new(gpu: &Rc<Gpu>, second_queue: bool, count_invocations: bool) -> Result<Self> {
        let compute_queue = gpu.compute.filter(|_| second_queue).unwrap_or(gpu.graphics);
        let epoch = Instant::now();
        let slots = per_frame(|slot| {
            Ok(Slot {
                compute: QueueContext::new(gpu, &format!("compute {slot}"), compute_queue, epoch)?,
                graphics: QueueContext::new(gpu, &format!("graphics {slot}"), gpu.graphics, epoch)?,
                invocations: if count_invocations {
                    Invocations::new(gpu, &format!("invocations {slot}"))?
                } else {
                    None
                },
                unfinished: None,
                last_drawn: 0,
                times: FrameTimes::default(),
            })
        })?;
        let (simulated, drawn) = (Timeline::new(gpu, "simulated")?, Timeline::new(gpu, "drawn")?);
        Ok(Self {
            history: History::default(),
            compute_queue,
            slots,
            simulated,
            drawn,
            number: 0,
            under_renderdoc: Capture::connect().is_ok(),
            epoch,
            gpu: gpu.clone(),
        })
    }

    /// Waits until the next frame's slot is free, and returns it. This is the only place where a
    /// steady frame blocks on the GPU. A frame that is begun need not be submitted.
    pub fn begin(&mut self, resources: &mut SceneResources) -> Result<usize> {
        let (now, slot) = (self.now(), self.next_slot());
        self.slots[(slot + 1) % FRAMES_IN_FLIGHT].times.end = now;
        self.collect(resources, slot)?;
        self.slots[slot].times.begin(now);
        self.lap(slot, passes::WAIT);
        Ok(slot)
    }

    /// Runs `steps` steps, which may be none, and draws the result if there is a request.
    pub fn submit(&mut self, resources: &mut SceneResources, steps: u32, request: Option<DrawRequest>) -> Result<()> {
        let (index, number) = (self.next_slot(), self.number + 1);
        let slot = &self.slots[index];
        resources.uniforms.begin(index);

        let plan = record_compute(&slot.compute, resources, index, steps, request.as_ref())?;
        let (draws, swapchain) = (plan.is_some(), request.as_ref().and_then(|request| request.swapchain));
        if let Some((request, plan)) = request.zip(plan) {
            record_graphics(slot, resources, index, request, plan)?;
        }
        self.lap(index, passes::RECORD);

        // The CPU has already waited for the frame that last drew from this slot's buffers. The
        // queue waits too: it costs nothing, and stays right in an engine that runs further ahead.
        let slot = &mut self.slots[index];
        let buffers_free = self.drawn.at(slot.last_drawn, Stage::COMPUTE_SHADER);
        slot.times.submitted = slot.times.end;
        slot.compute.recorder.submit(&[buffers_free], &[self.simulated.at(number, Stage::ALL_COMMANDS)])?;

        // At each submit, RenderDoc records whatever has changed in mapped memory as a write by the
        // CPU. Where all memory is mapped, it would catch the compute work half done, and replay that.
        if self.under_renderdoc {
            self.simulated.wait(number)?;
        }

        if draws {
            // These three stages read what was published: the draws, the attributes and the splats.
            let readers = Stage::DRAW_INDIRECT | Stage::VERTEX_ATTRIBUTE_INPUT | Stage::COMPUTE_SHADER;
            let (published, drawn) = (self.simulated.at(number, readers), self.drawn.at(number, Stage::ALL_COMMANDS));
            match swapchain {
                None => slot.graphics.recorder.submit(&[published], &[drawn])?,
                Some(Handover { acquired, rendered }) => slot.graphics.recorder.submit(
                    &[published, semaphore_at(acquired, Stage::COLOR_ATTACHMENT_OUTPUT)],
                    &[drawn, semaphore_at(rendered, Stage::ALL_COMMANDS)],
                )?,
            }
            slot.last_drawn = number;
        }
        slot.unfinished = Some(number);
        slot.times.steps = steps;
        self.number = number;
        self.lap(index, passes::SUBMIT);
        Ok(())
    }

    /// Waits for every frame so far, and takes in their counts and times.
    pub fn finish(&mut self, resources: &mut SceneResources) -> Result<()> {
        let oldest = self.next_slot();
        (0..FRAMES_IN_FLIGHT).try_for_each(|age| self.collect(resources, (oldest + age) % FRAMES_IN_FLIGHT))
    }

    /// Moves the simulation to the second queue, or onto the graphics queue. Its buffers are shared
    /// by both, so it carries on from where it is.
    pub fn use_second_queue(&mut self, resources: &mut SceneResources, second_queue: bool) -> Result<()> {
        self.finish(resources)?;
        self.gpu.wait_idle();
        self.compute_queue = self.gpu.compute.filter(|_| second_queue).unwrap_or(self.gpu.graphics);
        for (index, slot) in self.slots.iter_mut().enumerate() {
            slot.compute = QueueContext::new(&self.gpu, &format!("compute {index}"), self.compute_queue, self.epoch)?;
        }
        Ok(())
    }

    pub fn has_two_queues(&self) -> bool {
        self.compute_queue != self.gpu.graphics
    }

    /// Books the CPU time since the frame's last lap.
    pub fn lap(&mut self, slot: usize, activity: Pass) {
        let now = self.now();
        self.slots[slot].times.lap(activity, now);
    }

    fn collect(&mut self, resources: &mut SceneResources, index: usize) -> Result<()> {
        let slot = &mut self.slots[index];
        let Some(number) = slot.unfinished.take() else { return Ok(()) };
        self.simulated.wait(number)?;
        self.drawn.wait(slot.last_drawn)?;
        resources.simulation.collect(index);
        if slot.last_drawn == number {
            let times = &mut slot.times;
            slot.compute.profiler.read(times.submitted, &mut times.compute)?;
            slot.graphics.profiler.read(times.submitted, &mut times.graphics)?;
            times.invocations = slot.invocations.as_ref().and_then(Invocations::read);
            times.beams = resources.simulation.alive();
            self.history.push(times);
        }
        Ok(())
    }

    fn next_slot(&self) -> usize {
        self.number as usize % FRAMES_IN_FLIGHT
    }

    fn now(&self) -> f64 {
        self.epoch.elapsed().as_secs_f64() * 1e3
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        self.gpu.wait_idle();
    }
}

impl QueueContext {
    fn new(gpu: &Rc<Gpu>, name: &str, queue: Queue, epoch: Instant) -> Result<Self> {
        Ok(Self { recorder: Recorder::new(gpu, name, queue)?, profiler: Profiler::new(gpu, name, queue, epoch)? })
    }

    fn begin(&self) -> Result<Commands<'_>> {
        let commands = self.recorder.begin()?;
        self.profiler.begin(commands)?;
        Ok(commands)
    }
}

/// The steps, then the copy of what this frame shows into the slot's own buffers.
fn record_compute(
    context: &QueueContext,
    resources: &mut SceneResources,
    slot: usize,
    steps: u32,
    request: Option<&DrawRequest>,
) -> Result<Option<FramePasses>> {
    let SceneResources { scene, uniforms, simulation, drawing, .. } = resources;
    let (commands, profiler) = (context.begin()?, &context.profiler);
    profiler.pass(commands, passes::SIMULATE, || simulation.record(commands, uniforms, scene, slot, steps));
    let (Some(request), Some(Drawing { instance_writer, renderer, targets, .. })) = (request, drawing) else {
        return Ok(None);
    };

    // The study views are about quads, so they splat nothing.
    let view = View::new(&request.viewpoint, targets.light.image.extent, scene.fog);
    let splat_pixels = if request.study.is_some() {
        0.0
    } else {
        renderer.splat_pixels(&targets.view_resources, &view, simulation.most_alive())
    };
    let effects = request.study != Some(Study::Overdraw);
    let plan = FramePasses {
        view: uniforms.push([view]),
        splats: splat_pixels > 0.0,
        trails: effects && scene.emitters.iter().any(|emitter| emitter.trail.is_some()),
        impacts: effects && scene.emitters.iter().any(|emitter| emitter.impact.is_some()),
    };

    let instant = beams::ShownTime { view: plan.view, lag: request.lag, splat_pixels };
    let writing = instance_writer.begin(uniforms, scene, simulation, slot, instant);
    profiler.pass(commands, passes::WRITE_INSTANCES, || writing.record_beams(commands));
    if plan.trails {
        profiler.pass(commands, passes::WRITE_TRAILS, || writing.record_trails(commands));
    }
    if plan.impacts {
        profiler.pass(commands, passes::WRITE_SPARKS, || writing.record_sparks(commands));
    }
    Ok(Some(plan))
}

/// The opaque stage, all that adds light to it, and the way from there to the screen.
fn record_graphics(
    slot: &Slot,
    resources: &mut SceneResources,
    index: usize,
    request: DrawRequest,
    plan: FramePasses,
) -> Result<()> {
    let seconds = resources.seconds(request.lag);
    let SceneResources { scene, uniforms, drawing: Some(drawing), .. } = resources else { return Ok(()) };
    let Drawing { instance_writer, scenery, renderer, post, targets, .. } = drawing;
    let (commands, profiler) = (slot.graphics.begin()?, &slot.graphics.profiler);
    let (light, depth) = (targets.light.image, targets.depth.image);
    let overdraw = request.study == Some(Study::Overdraw);
    let depth_readers = FRAGMENT_READ.and(COMPUTE_READ);

    // The last frame may still be sampling both images. Wait for it, but keep nothing.
    commands.transition(light, FRAGMENT_READ.discarded(), COLOR);
    commands.transition(depth, depth_readers.discarded(), DEPTH);
    profiler.pass(commands, passes::STAGE, || {
        let load = if scene.sky.is_some() && !overdraw { Load::Anything } else { Load::Black };
        commands.render(light, load, Some(depth), || {
            if !overdraw {
                scenery.draw(commands, uniforms, plan.view, scene, seconds);
            }
        });
    });
    // Beams sample the depth instead of testing against it.
    commands.transition(depth, DEPTH, depth_readers);

    let offsets = [plan.view, uniforms.push([Renderer::material(scene)])];
    let draws = renderer.begin(&targets.view_resources, instance_writer, scene, index, offsets);
    let paint = |pass: Pass, draw: &dyn Fn()| {
        profiler.pass(commands, pass, || draw_over(commands, light, draw));
    };
    let draw_beams = || {
        if plan.splats {
            profiler.pass(commands, passes::SPLAT, || draws.splat(commands));
        }
        paint(passes::DRAW_BEAMS, &|| {
            if overdraw {
                draws.draw_study(commands, Study::Overdraw)
            } else {
                draws.draw_quads(commands)
            }
            if plan.splats {
                commands.labelled("add splats", || draws.add_splats(commands));
            }
        });
    };
    match &slot.invocations {
        Some(invocations) => invocations.count(commands, draw_beams),
        None => draw_beams(),
    }
    if plan.trails {
        paint(passes::DRAW_TRAILS, &|| draws.draw_trails(commands));
    }
    if plan.impacts {
        paint(passes::DRAW_SPARKS, &|| draws.draw_sparks(commands));
    }
    if let Some(study) = request.study.filter(|_| !overdraw) {
        paint(passes::STUDY, &|| draws.draw_study(commands, study));
    }
    commands.transition(light, COLOR, FRAGMENT_READ);

    let (Some(output), Some(post), Some(images)) = (request.output, post, &targets.post) else { return Ok(()) };
    if scene.bloom.is_some() {
        profiler.pass(commands, passes::BLOOM, || post.bloom(commands, images));
    }
    // The source stage is the one that waits for `acquired`, which puts the layout change after it.
    commands.transition(output, COLOR.discarded(), COLOR);
    profiler.pass(commands, passes::TONE_MAP, || post.tone_map(commands, images, output, overdraw));
    if let Some(overlay) = request.overlay {
        profiler.pass(commands, passes::PANEL, || draw_over(commands, output, || overlay(commands)))?;
    }
    if request.swapchain.is_some() {
        commands.transition(output, COLOR, PRESENT);
    }
    Ok(())
}

/// Blending is ordered within a render pass, but not from one to the next. The barrier belongs
/// inside the timed pass: without one, lavapipe takes the first timestamp after the drawing.
fn draw_over<R>(commands: Commands, image: Image, draw: impl FnOnce() -> R) -> R {
    commands.barrier(COLOR, COLOR);
    commands.render(image, Load::Kept, None, draw)
}
