//! One frame, top to bottom: every submit and semaphore. `record.rs` fills its command buffers.
//! The window, `render`, `bench`, `simulate` and the game all run it. `docs/frame.md` draws it.
//!
//! Frame n uses slot n mod 2, and two timeline semaphores:
//! - `simulated` reaches n when its compute work is done. Its own drawing waits for that.
//! - `drawn` reaches n when its drawing is done. Frame n + 2 waits for that, to reuse the slot.
//!
//! Nothing makes frame n + 1's compute work wait for frame n's drawing, so the two can overlap.

use std::rc::Rc;

use anyhow::Result;
use ash::vk::PipelineStageFlags2 as Stage;
use homing_beams::READ_STAGES;

use super::profiler::Profiler;
use super::record::{DrawRequest, Recording, SwapchainSemaphores};
use super::resources::Resources;
use super::world::World;
use super::{FRAMES_IN_FLIGHT, Gpu, Queue, Recorder, Timeline, capture, per_frame, semaphore_at};
use crate::app::timing::{FrameTimes, History, Pass, passes};

pub struct Frames {
    pub history: History,
    /// The queue that simulates: the second one, or else the graphics queue.
    pub compute_queue: Queue,
    /// Whether beams, trails and impacts are drawn and timed apart. In a capture they always are.
    pub times_layers: bool,
    slots: Vec<Slot>,
    simulated: Timeline,
    drawn: Timeline,
    /// Frames submitted so far.
    number: u64,
    under_renderdoc: bool,
    profiler: Profiler,
    gpu: Rc<Gpu>,
}

/// What one frame in flight owns.
struct Slot {
    recording: Recording,
    /// The slot's last frame, until it has been collected, and its last one that drew.
    unfinished: Option<u64>,
    last_drawn: u64,
    times: FrameTimes,
}

impl Frames {
    pub fn new(gpu: &Rc<Gpu>, second_queue: bool, is_timed: bool) -> Result<Self> {
        let compute_queue = gpu.compute.filter(|_| second_queue).unwrap_or(gpu.graphics);
        let slots = per_frame(|slot| {
            let recording = Recording::new(gpu, slot, compute_queue, is_timed)?;
            Ok(Slot { recording, unfinished: None, last_drawn: 0, times: FrameTimes::default() })
        })?;
        let (simulated, drawn) = (Timeline::new(gpu, "simulated")?, Timeline::new(gpu, "drawn")?);
        Ok(Self {
            history: History::default(),
            compute_queue,
            times_layers: is_timed,
            slots,
            simulated,
            drawn,
            number: 0,
            under_renderdoc: capture::is_attached(),
            profiler: Profiler::new(gpu),
            gpu: gpu.clone(),
        })
    }

    /// Waits until the next frame's slot is free, and returns it. This is the only place where a
    /// steady frame blocks on the GPU. A frame that is begun need not be submitted.
    pub fn begin(&mut self, resources: &mut Resources<impl World>) -> Result<usize> {
        let (now, slot) = (self.profiler.now(), self.next_slot());
        self.slots[(slot + 1) % FRAMES_IN_FLIGHT].times.end = now;
        self.collect(resources, slot)?;
        self.profiler.read_ready(resources.world.beams_mut(), &mut self.history);
        self.slots[slot].times.begin(now);
        self.lap(slot, passes::WAIT);
        Ok(slot)
    }

    /// Runs `steps` steps, which may be none, and draws the result if there is a request.
    pub fn submit<W: World>(
        &mut self,
        resources: &mut Resources<W>,
        steps: u32,
        request: Option<DrawRequest<W>>,
    ) -> Result<()> {
        let (index, number) = (self.next_slot(), self.number + 1);
        self.profiler.calibrate()?;
        let swapchain = request.as_ref().and_then(|request| request.swapchain);
        let apart = self.times_layers || self.under_renderdoc;
        let draws = self.slots[index].recording.record(resources, steps, request, apart)?;
        self.lap(index, passes::RECORD);

        // The CPU has already waited for the frame that last drew from this slot's buffers, which is
        // all that the library asks. The queue's wait costs nothing, and shows that order to tools.
        let slot = &mut self.slots[index];
        let Recording { compute, light, output, .. } = &slot.recording;
        let buffers_free = self.drawn.at(slot.last_drawn, Stage::COMPUTE_SHADER);
        slot.times.submitted = slot.times.end;
        compute.submit(&[buffers_free], &[self.simulated.at(number, Stage::ALL_COMMANDS)])?;

        // At each submit, RenderDoc records whatever has changed in mapped memory as a write by the
        // CPU. Where all memory is mapped, it would catch the compute work half done, and replay that.
        if self.under_renderdoc {
            self.simulated.wait(number)?;
        }

        if draws {
            // The scenery's fragment shaders read the frame's lights.
            light.submit(&[self.simulated.at(number, READ_STAGES | Stage::FRAGMENT_SHADER)], &[])?;
            // A signal covers all that was submitted to its queue before it, so `drawn` covers both.
            let drawn = self.drawn.at(number, Stage::ALL_COMMANDS);
            match swapchain {
                None => output.submit(&[], &[drawn])?,
                Some(SwapchainSemaphores { acquired, rendered }) => output.submit(
                    &[semaphore_at(acquired, Stage::COLOR_ATTACHMENT_OUTPUT)],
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
    pub fn finish(&mut self, resources: &mut Resources<impl World>) -> Result<()> {
        let oldest = self.next_slot();
        (0..FRAMES_IN_FLIGHT).try_for_each(|age| self.collect(resources, (oldest + age) % FRAMES_IN_FLIGHT))?;
        self.profiler.read_all(resources.world.beams_mut(), &mut self.history);
        Ok(())
    }

    /// Moves the simulation to the second queue, or onto the graphics queue. Its buffers are shared
    /// by both, so it carries on from where it is.
    pub fn use_second_queue(&mut self, resources: &mut Resources<impl World>, second_queue: bool) -> Result<()> {
        self.finish(resources)?;
        self.gpu.wait_idle();
        self.compute_queue = self.gpu.compute.filter(|_| second_queue).unwrap_or(self.gpu.graphics);
        for (index, slot) in self.slots.iter_mut().enumerate() {
            slot.recording.compute = Recorder::new(&self.gpu, &format!("compute {index}"), self.compute_queue)?;
        }
        Ok(())
    }

    pub fn has_two_queues(&self) -> bool {
        self.compute_queue != self.gpu.graphics
    }

    /// Books the CPU time since the frame's last lap.
    pub fn lap(&mut self, slot: usize, activity: Pass) {
        let now = self.profiler.now();
        self.slots[slot].times.lap(activity, now);
    }

    fn collect(&mut self, resources: &mut Resources<impl World>, index: usize) -> Result<()> {
        let slot = &mut self.slots[index];
        let Some(number) = slot.unfinished.take() else { return Ok(()) };
        self.simulated.wait(number)?;
        self.drawn.wait(slot.last_drawn)?;
        // SAFETY: frames are collected in order, and both halves of this one have just been waited for.
        let report = unsafe { resources.world.beams_mut().collect() }.unwrap_or_default();
        resources.world.apply_report(report);
        if slot.last_drawn == number {
            slot.times.finish_drawing(resources.world.count_drawn(), slot.recording.count_invocations());
        }
        self.profiler.add(std::mem::take(&mut slot.times), slot.recording.timestamps.take());
        Ok(())
    }

    fn next_slot(&self) -> usize {
        self.number as usize % FRAMES_IN_FLIGHT
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        self.gpu.wait_idle();
    }
}
