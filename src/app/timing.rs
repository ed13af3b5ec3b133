//! Where each frame's time went.

use std::collections::VecDeque;

/// `label` is what RenderDoc and traces show. Passes of the same `group` are reported as one figure.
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
    /// Beams, trails and sparks as one render pass, in a run that makes no report.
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
        BIN,
        SHADE_TILES,
        DRAW_TILES,
        DRAW_BEAMS,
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

    pub fn named(label: &str) -> Option<Pass> {
        COMPUTE.into_iter().chain(GRAPHICS).find(|pass| pass.label == label)
    }

    // The CPU's.
    pub const WAIT: Pass = Pass { label: "wait for the GPU", group: "wait" };
    pub const ACQUIRE: Pass = Pass { label: "acquire", group: "wait" };
    pub const RECORD: Pass = Pass { label: "record", group: "record" };
    pub const SUBMIT: Pass = Pass { label: "submit", group: "submit" };
    pub const PRESENT: Pass = Pass { label: "present", group: "present" };
}

/// One frame. Times are in milliseconds since the first frame was set up.
#[derive(Debug, Default)]
pub struct FrameTimes {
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

    pub fn frame_ms(&self) -> f64 {
        self.end - self.start
    }

    /// The CPU's time in one group: `record`, `submit`, `wait` or `present`.
    pub fn cpu_ms(&self, group: &str) -> f64 {
        total(self.cpu.iter(), group).unwrap_or(0.0)
    }

    /// The CPU's time apart from waiting.
    pub fn busy_ms(&self) -> f64 {
        self.cpu_ms("record") + self.cpu_ms("submit") + self.cpu_ms("present")
    }

    /// The GPU's time in one group, on both queues, if it ran and was timed.
    pub fn gpu_ms(&self, group: &str) -> Option<f64> {
        total(self.compute.iter().chain(&self.graphics), group)
    }
}

fn total<'a>(spans: impl Iterator<Item = &'a Span>, group: &str) -> Option<f64> {
    spans.filter(|span| span.pass.group == group).map(|span| span.end - span.start).reduce(|a, b| a + b)
}

/// The latest finished frames, oldest first.
pub struct History {
    pub frames: VecDeque<FrameTimes>,
    most: usize,
}

impl Default for History {
    /// Enough for the panel's graph.
    fn default() -> Self {
        Self { frames: VecDeque::new(), most: 240 }
    }
}

impl History {
    /// At most the latest this many, from now on.
    pub fn keep(&mut self, frames: usize) {
        self.most = frames;
        self.frames.drain(..self.frames.len().saturating_sub(frames));
    }

    pub fn push(&mut self, times: FrameTimes) {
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
