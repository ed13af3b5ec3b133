//! Statistics over the timed frames, as JSON and as a table. `docs/performance.md` explains them.

mod baseline;
mod comparison;
mod export;
mod outline;
mod ratio;

use std::collections::BTreeMap;

use anyhow::Result;
use ash::vk;
use serde::{Deserialize, Serialize};

use crate::app::cli::TimingOptions;
use crate::app::host::frame::Frames;
use crate::app::host::{Gpu, Queue};
use crate::app::timing::{FrameTimes, History, Span, passes};
use crate::app::{output, terminal};
pub use baseline::Baseline;
pub use comparison::{Comparison, difference};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Statistics {
    pub min: f64,
    pub median: f64,
    pub p95: f64,
    pub p99: f64,
    pub max: f64,
}

/// The JSON of `bench`; its keys are a promise.
#[derive(Serialize)]
pub struct TimingReport {
    version: u32,
    pub device: String,
    pub driver: String,
    software: bool,
    pub size: [u32; 2],
    pub frames: usize,
    pub beams: f64,
    queues: Queues,
    pub frame_ms: Statistics,
    pub cpu_ms: Statistics,
    record_ms: Statistics,
    submit_ms: Statistics,
    wait_ms: Statistics,
    present_ms: Statistics,
    pub passes: Option<BTreeMap<String, Statistics>>,
    /// The passes that those are the sums of.
    each_pass: Option<BTreeMap<String, Statistics>>,
    /// Absent unless asked for, and null without timestamps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ceiling_ms: Option<Option<Statistics>>,
    /// The share of compute time during which the graphics queue was also busy.
    overlap: Option<f64>,
    invocations: Option<Invocations>,
    pub memory_bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
}

#[derive(Serialize)]
struct Queues {
    count: u32,
    graphics: Place,
    compute: Place,
    calibrated: bool,
}

#[derive(Serialize)]
struct Place {
    family: u32,
    index: u32,
}

/// Means for a frame's beams.
#[derive(Serialize)]
struct Invocations {
    vertex: f64,
    fragment: f64,
}

impl Statistics {
    /// Percentiles interpolate between the two nearest samples.
    pub fn of(samples: impl Iterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<f64> = samples.collect();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len().checked_sub(1)?;
        let at = |share: f64| {
            let rank = share * last as f64;
            let (low, high) = (sorted[rank as usize], sorted[rank.ceil() as usize]);
            low + (high - low) * rank.fract()
        };
        Some(Self { min: at(0.0), median: at(0.5), p95: at(0.95), p99: at(0.99), max: at(1.0) })
    }
}

impl TimingReport {
    pub fn new(gpu: &Gpu, frames: &Frames, size: vk::Extent2D) -> Self {
        let timed = &frames.history.frames;
        let over = |measure: &dyn Fn(&FrameTimes) -> f64| Statistics::of(timed.iter().map(measure)).unwrap_or_default();
        let mean = |measure: &dyn Fn(&FrameTimes) -> Option<u64>| {
            Some(timed.iter().map(measure).sum::<Option<u64>>()? as f64 / timed.len().max(1) as f64)
        };
        let named = |name: &str, measure: fn(&FrameTimes, &str) -> Option<f64>| {
            Some((name.to_owned(), Statistics::of(timed.iter().filter_map(|frame| measure(frame, name)))?))
        };
        // If either queue has no timestamps, a pass that spans both would be half a figure.
        let has_timestamps = timed.iter().any(|frame| !frame.compute.is_empty() && !frame.graphics.is_empty());
        let place = |queue: Queue| Place { family: queue.family, index: queue.index };
        let (two_queues, calibrated) = (frames.has_two_queues(), gpu.calibration.is_some());
        let invocations = [0, 1].map(|stage| mean(&|frame| Some(frame.invocations?[stage])));
        Self {
            version: 1,
            device: gpu.adapter.name.clone(),
            driver: gpu.adapter.driver.clone(),
            software: gpu.adapter.is_software(),
            size: [size.width, size.height],
            frames: timed.len(),
            beams: mean(&|frame| Some(frame.beams)).unwrap_or(0.0),
            queues: Queues {
                count: 1 + u32::from(two_queues),
                graphics: place(gpu.graphics),
                compute: place(frames.compute_queue),
                calibrated,
            },
            frame_ms: over(&FrameTimes::frame_ms),
            cpu_ms: over(&FrameTimes::busy_ms),
            record_ms: over(&|frame| frame.cpu_ms("record")),
            submit_ms: over(&|frame| frame.cpu_ms("submit")),
            wait_ms: over(&|frame| frame.cpu_ms("wait")),
            present_ms: over(&|frame| frame.cpu_ms("present")),
            passes: has_timestamps
                .then(|| passes::GROUPS.iter().filter_map(|it| named(it, FrameTimes::gpu_ms)).collect()),
            each_pass: has_timestamps
                .then(|| passes::on_gpu().filter_map(|it| named(it.label, FrameTimes::pass_ms)).collect()),
            ceiling_ms: None,
            overlap: (two_queues && calibrated && has_timestamps).then(|| overlap(&frames.history)),
            invocations: invocations[0].zip(invocations[1]).map(|(vertex, fragment)| Invocations { vertex, fragment }),
            memory_bytes: gpu.memory_in_use(),
            comparison: None,
        }
    }

    /// Writes the files that were asked for.
    pub fn write(&self, history: &History, files: &TimingOptions) -> Result<()> {
        files.json.iter().try_for_each(|path| output::write_json(path, self))?;
        files.csv.iter().try_for_each(|path| export::write_csv(path, history))?;
        files
            .trace
            .iter()
            .try_for_each(|path| export::write_trace(path, history, self.queues.count == 2, self.queues.calibrated))
    }

    pub fn title(&self) -> String {
        format!("{}, {}{}", self.device, self.driver, if self.software { ", a software driver" } else { "" })
    }

    pub fn to_text(&self) -> String {
        let Self { frames, beams, size: [width, height], queues, .. } = self;
        let mut text = format!("{}\n{frames} frames at {width}x{height}, {beams:.0} beams alive\n", self.title());
        let Queues { graphics, compute, .. } = queues;
        text += &match queues.count {
            1 => format!("one queue, of family {}\n\n", graphics.family),
            _ => format!(
                "two queues: drawing on family {}, simulating on queue {} of family {}\n\n",
                graphics.family, compute.index, compute.family
            ),
        };

        let cpu = [
            ("frame", self.frame_ms),
            ("CPU record", self.record_ms),
            ("CPU submit", self.submit_ms),
            ("CPU wait", self.wait_ms),
            ("CPU present", self.present_ms),
        ];
        let gpu = self.passes.iter().zip(&self.each_pass).flat_map(|(groups, each)| outline::outline(groups, each));
        let gpu = gpu.map(|(name, &it)| (name, it));
        let ceiling = self.ceiling_ms.flatten().map(|it| ("GPU ceiling".to_owned(), it));
        let mut rows = vec![["ms", "min", "median", "p95", "p99", "max"].map(String::from).to_vec()];
        for (name, it) in cpu.into_iter().map(|(name, it)| (name.to_owned(), it)).chain(gpu).chain(ceiling) {
            rows.push(
                [name]
                    .into_iter()
                    .chain([it.min, it.median, it.p95, it.p99, it.max].map(|ms| format!("{ms:.3}")))
                    .collect(),
            );
        }
        text += &(terminal::table(&rows) + "\n");

        text += &match self.overlap {
            _ if self.passes.is_none() => "no GPU times: the queues have no timestamps\n".to_owned(),
            Some(share) => format!("{:.0}% of compute time overlapped graphics\n", 100.0 * share),
            None if queues.count == 2 => {
                "overlap is not measured: the device has no calibrated timestamps\n".to_owned()
            }
            None => String::new(),
        };
        if let Some(Invocations { vertex, fragment }) = self.invocations {
            text += &format!("beams took {vertex:.0} vertex and {fragment:.0} fragment invocations a frame\n");
        }
        text += &format!("{:.1} MiB of GPU memory in use\n", self.memory_bytes as f64 / f64::from(1 << 20));
        text + &self.comparison.as_ref().map_or(String::new(), Comparison::to_text)
    }
}

/// A frame's compute work can only overlap the drawing of the frame before it.
fn overlap(history: &History) -> f64 {
    let shared = |a: &Span, b: &Span| (a.end.min(b.end) - a.start.max(b.start)).max(0.0);
    let (mut overlapped, mut total) = (0.0, 0.0);
    for (before, frame) in history.frames.iter().zip(history.frames.iter().skip(1)) {
        for compute in &frame.compute {
            overlapped += before.graphics.iter().map(|graphics| shared(compute, graphics)).sum::<f64>();
            total += compute.end - compute.start;
        }
    }
    if total > 0.0 { overlapped / total } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_of_a_ramp() {
        let statistics = Statistics::of((0..=200).rev().map(f64::from));
        assert_eq!(statistics, Some(Statistics { min: 0.0, median: 100.0, p95: 190.0, p99: 198.0, max: 200.0 }));
        assert_eq!(Statistics::of([1.0, 2.0].into_iter()).unwrap().median, 1.5);
        assert_eq!(Statistics::of(std::iter::empty()), None);
    }

    #[test]
    fn overlap_is_the_share_of_compute_under_the_last_frames_drawing() {
        let spans = |start, end| vec![Span { pass: passes::SIMULATE, start, end }];
        let mut history = History::default();
        history.frames.push_back(FrameTimes {
            compute: spans(0.0, 4.0),
            graphics: spans(4.0, 9.0),
            ..Default::default()
        });
        history.frames.push_back(FrameTimes {
            compute: spans(6.0, 10.0),
            graphics: spans(10.0, 15.0),
            ..Default::default()
        });
        assert_eq!(overlap(&history), 0.75);
    }
}
