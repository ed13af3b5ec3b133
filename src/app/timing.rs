//! Where each frame's time went.

use std::collections::VecDeque;

/// `label` is its name in a capture, a trace, the panel and a report. A report also gives the sum for each `group`.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub label: &'static str,
    pub group: &'static str,
}

/// In milliseconds since the first frame was set up.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub pass: Pass,
    pub start: f64,
    pub end: f64,
}

/// The names of all that is timed.
pub mod passes {
    use super::Pass;

    /// The GPU's groups, in the order that reports list them.
    pub const GROUPS: [&str; 9] =
        ["simulate", "beams", "trails", "impacts", "stage", "study", "bloom", "tone_map", "panel"];

    pub const SIMULATE: Pass = Pass { label: "simulate", group: "simulate" };
    pub const WRITE_INSTANCES: Pass = Pass { label: "write instances", group: "beams" };
    pub const WRITE_TRAILS: Pass = Pass { label: "write trails", group: "trails" };
    pub const WRITE_SPARKS: Pass = Pass { label: "write sparks", group: "impacts" };
    pub const FIND_LIGHTS: Pass = Pass { label: "find lights", group: "stage" };
    pub const SCENERY: Pass = Pass { label: "scenery", group: "stage" };
    pub const BIN: Pass = Pass { label: "bin into tiles", group: "beams" };
    pub const SHADE_TILES: Pass = Pass { label: "shade tiles", group: "beams" };
    pub const DRAW_TILES: Pass = Pass { label: "draw tiles", group: "beams" };
    pub const DRAW_BEAMS: Pass = Pass { label: "draw beams", group: "beams" };
    pub const DRAW_TRAILS: Pass = Pass { label: "draw trails", group: "trails" };
    pub const BIN_TRAILS: Pass = Pass { label: "bin trails", group: "trails" };
    pub const SHADE_TRAILS: Pass = Pass { label: "shade trails", group: "trails" };
    pub const DRAW_TRAIL_TILES: Pass = Pass { label: "draw trail tiles", group: "trails" };
    pub const DRAW_SPARKS: Pass = Pass { label: "draw sparks", group: "impacts" };
    /// Beams, trails and sparks as one render pass, while nobody looks at their times.
    pub const DRAW_LIGHT: Pass = Pass { label: "draw light", group: "light" };
    pub const COMPOSITE: Pass = Pass { label: "composite", group: "beams" };
    pub const STUDY: Pass = Pass { label: "study", group: "study" };
    pub const BLOOM: Pass = Pass { label: "bloom", group: "bloom" };
    pub const TONE_MAP: Pass = Pass { label: "tone map", group: "tone_map" };
    pub const PANEL: Pass = Pass { label: "panel", group: "panel" };

    /// The compute queue's, all of which the library times.
    pub const COMPUTE: [Pass; 5] = [SIMULATE, WRITE_INSTANCES, WRITE_TRAILS, WRITE_SPARKS, FIND_LIGHTS];
    const GRAPHICS: [Pass; 16] = [
        SCENERY,
        DRAW_BEAMS,
        BIN,
        SHADE_TILES,
        DRAW_TILES,
        DRAW_TRAILS,
        BIN_TRAILS,
        SHADE_TRAILS,
        DRAW_TRAIL_TILES,
        DRAW_SPARKS,
        DRAW_LIGHT,
        COMPOSITE,
        STUDY,
        BLOOM,
        TONE_MAP,
        PANEL,
    ];

    /// In the order of a frame.
    pub fn on_gpu() -> impl Iterator<Item = Pass> {
        COMPUTE.into_iter().chain(GRAPHICS)
    }

    pub fn named(label: &str) -> Option<Pass> {
        on_gpu().find(|pass| pass.label == label)
    }

    // The CPU's.
    pub const WAIT: Pass = Pass { label: "wait for the GPU", group: "wait" };
    pub const ACQUIRE: Pass = Pass { label: "acquire", group: "wait" };
    pub const RECORD: Pass = Pass { label: "record", group: "record" };
    pub const SUBMIT: Pass = Pass { label: "submit", group: "submit" };
    pub const PRESENT: Pass = Pass { label: "present", group: "present" };
    pub const ON_CPU: [Pass; 5] = [WAIT, ACQUIRE, RECORD, SUBMIT, PRESENT];
}

/// One frame. Times are in milliseconds since the first frame was set up.
#[derive(Clone, Debug, Default)]
pub struct FrameTimes {
    /// Whether it drew, or only took steps.
    pub is_drawn: bool,
    pub steps: u32,
    pub beams: u64,
    /// When the CPU began this frame, and when it began the next.
    pub start: f64,
    pub end: f64,
    /// When its work was submitted.
    pub submitted: f64,
    pub cpu: Vec<Span>,
    pub compute: Vec<Span>,
    pub graphics: Vec<Span>,
    /// Of the vertex and fragment shaders that draw the beams.
    pub invocations: Option<[u64; 2]>,
}

impl FrameTimes {
    pub fn begin(&mut self, now: f64) {
        (self.start, self.end) = (now, now);
        [&mut self.cpu, &mut self.compute, &mut self.graphics].into_iter().for_each(Vec::clear);
    }

    /// Books the CPU time since the last lap.
    pub fn lap(&mut self, pass: Pass, now: f64) {
        self.cpu.push(Span { pass, start: self.end, end: now });
        self.end = now;
    }

    pub fn finish_drawing(&mut self, beams: u64, invocations: Option<[u64; 2]>) {
        (self.is_drawn, self.beams, self.invocations) = (true, beams, invocations);
    }

    /// Takes in the steps that were run, and waited for, just before it.
    fn begin_with(&mut self, mut steps: Self) {
        steps.lap(passes::WAIT, self.start);
        (self.start, self.steps) = (steps.start, self.steps + steps.steps);
        self.cpu.splice(..0, steps.cpu);
        self.compute.splice(..0, steps.compute);
    }

    pub fn frame_ms(&self) -> f64 {
        self.end - self.start
    }

    /// The CPU's time in one group: `record`, `submit`, `wait` or `present`.
    pub fn cpu_ms(&self, group: &str) -> f64 {
        total(self.cpu.iter().filter(|span| span.pass.group == group)).unwrap_or(0.0)
    }

    /// The CPU's time apart from waiting.
    pub fn busy_ms(&self) -> f64 {
        self.cpu_ms("record") + self.cpu_ms("submit") + self.cpu_ms("present")
    }

    /// The GPU's time in one group, on both queues, if it ran and was timed.
    pub fn gpu_ms(&self, group: &str) -> Option<f64> {
        total(self.compute.iter().chain(&self.graphics).filter(|span| span.pass.group == group))
    }

    /// The time of the pass with this label, however often it ran.
    pub fn pass_ms(&self, label: &str) -> Option<f64> {
        total(self.tracks().into_iter().flatten().filter(|span| span.pass.label == label))
    }

    pub fn tracks(&self) -> [&[Span]; 3] {
        [&self.cpu, &self.compute, &self.graphics]
    }
}

fn total<'a>(spans: impl Iterator<Item = &'a Span>) -> Option<f64> {
    spans.map(|span| span.end - span.start).reduce(|a, b| a + b)
}

/// The latest finished frames, oldest first.
pub struct History {
    pub frames: VecDeque<FrameTimes>,
    /// One of them, which is replaced only twice a second, so that it can be read.
    pub sample: Option<FrameTimes>,
    undrawn: Option<FrameTimes>,
    most: usize,
}

impl Default for History {
    /// Enough for the panel's graph.
    fn default() -> Self {
        Self { frames: VecDeque::new(), sample: None, undrawn: None, most: 240 }
    }
}

impl History {
    /// At most the latest this many, from now on.
    pub fn keep(&mut self, frames: usize) {
        self.most = frames;
        self.frames.drain(..self.frames.len().saturating_sub(frames));
    }

    /// Keeps steps that only skipped ahead out of the next frame's times.
    pub fn forget_undrawn(&mut self) {
        self.undrawn = None;
    }

    /// A frame that drew nothing counts as a part of the next, if that does.
    pub fn push(&mut self, mut times: FrameTimes) {
        if !times.is_drawn {
            self.undrawn = Some(times);
            return;
        }
        self.undrawn.take().into_iter().for_each(|steps| times.begin_with(steps));
        if self.sample.as_ref().is_none_or(|sample| times.start - sample.start > 500.0) {
            self.sample = Some(times.clone());
        }
        self.frames.push_back(times);
        self.keep(self.most);
    }

    /// The mean over about the last half second, which is steady enough to read.
    pub fn recent(&self, measure: impl Fn(&FrameTimes) -> Option<f64>) -> Option<f64> {
        let since = self.frames.back()?.start - 500.0;
        let values = self.frames.iter().rev().take_while(|frame| frame.start >= since).filter_map(measure);
        let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
        (count > 0.0).then(|| sum / count)
    }
}
