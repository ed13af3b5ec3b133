//! Places the GPU's timestamps on the CPU's clock, and counts shader invocations.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use ash::vk;
use homing_beams::gpu::{Commands, Owned, PendingTimes};
use homing_beams::{Beams, Timing};

use super::Gpu;
use crate::app::timing::{FrameTimes, History, Span, passes};

/// The library keeps the timings of only so many frames, so no more than this are left unread.
const MOST_UNREAD: usize = 8;

pub struct Profiler {
    gpu: Rc<Gpu>,
    epoch: Instant,
    /// A GPU timestamp, and the CPU's clock at the same instant.
    calibration: Option<(u64, f64)>,
    /// Finished frames, oldest first, each with our own timestamps.
    unread: VecDeque<(FrameTimes, Option<PendingTimes>)>,
}

impl Profiler {
    pub fn new(gpu: &Rc<Gpu>) -> Self {
        Self { gpu: gpu.clone(), epoch: Instant::now(), calibration: None, unread: VecDeque::new() }
    }

    /// In milliseconds since the profiler was made.
    pub fn now(&self) -> f64 {
        self.epoch.elapsed().as_secs_f64() * 1e3
    }

    /// Once a second is often enough to follow drift, and to stay within half a wrap.
    pub fn calibrate(&mut self) -> Result<()> {
        let before = self.now();
        if let Some(functions) = &self.gpu.calibration
            && self.calibration.is_none_or(|(_, then)| before - then > 1000.0)
        {
            let domain = [vk::CalibratedTimestampInfoEXT::default().time_domain(vk::TimeDomainEXT::DEVICE)];
            // SAFETY: the extension is enabled only where it offers this domain.
            let (timestamps, _) = unsafe { functions.get_calibrated_timestamps(&domain) }?;
            self.calibration = Some((timestamps[0], (before + self.now()) / 2.0));
        }
        Ok(())
    }

    /// Takes a frame that the GPU has finished, and that the library has reported.
    pub fn add(&mut self, times: FrameTimes, own: Option<PendingTimes>) {
        self.unread.push_back((times, own));
    }

    /// Moves frames to the history as their timestamps come in, which on MoltenVK can be a little late.
    pub fn read_ready(&mut self, beams: &mut Beams, history: &mut History) {
        while !self.unread.is_empty() && self.read_oldest(beams, history, self.unread.len() > MOST_UNREAD) {}
    }

    pub fn read_all(&mut self, beams: &mut Beams, history: &mut History) {
        while self.read_oldest(beams, history, true) {}
    }

    /// Moves the oldest frame to the history. Returns false if there is none, or its timestamps are not ready.
    fn read_oldest(&mut self, beams: &mut Beams, history: &mut History, wait: bool) -> bool {
        let Some((_, own)) = self.unread.front() else { return false };
        let mut read = || {
            let own = own.as_ref().map_or(Ok(Vec::new()), PendingTimes::read).ok()?;
            Some((own, beams.take_timings()?))
        };
        let Some((own, library)) = (if wait { Some(poll(read).unwrap_or_default()) } else { read() }) else {
            return false;
        };
        if let Some((mut times, _)) = self.unread.pop_front() {
            let own = own.iter().map(|it| (it.name, it.ticks));
            let library = library.iter().map(|&Timing { pass, ticks, .. }| (pass, ticks));
            let is_compute = |(label, _): &(&str, _)| passes::COMPUTE.iter().any(|pass| pass.label == *label);
            self.place(library.clone().filter(is_compute), times.submitted, &mut times.compute);
            self.place(own.chain(library.filter(|it| !is_compute(it))), times.submitted, &mut times.graphics);
            history.push(times);
        }
        true
    }

    /// Appends one queue's passes, and sorts them by time. Without calibration their lengths and
    /// gaps are still right, but the first is simply placed at `submitted`.
    fn place(&self, timed: impl Iterator<Item = (&'static str, [u64; 2])>, submitted: f64, spans: &mut Vec<Span>) {
        let Some(clock) = self.gpu.ticks else { return };
        let mut anchor = self.calibration;
        for (label, ticks) in timed {
            let (stamp, then) = *anchor.get_or_insert((ticks[0], submitted));
            let [start, end] = ticks.map(|tick| then + clock.between(stamp, tick));
            spans.extend(passes::named(label).map(|pass| Span { pass, start, end }));
        }
        spans.sort_by(|a, b| a.start.total_cmp(&b.start));
    }
}

/// Asks for the results of finished work until the driver has them, for at most a second.
pub fn poll<T>(mut read: impl FnMut() -> Option<T>) -> Option<T> {
    let pause = || std::thread::sleep(Duration::from_millis(1));
    read().or_else(|| std::iter::repeat_with(pause).take(1000).find_map(|()| read()))
}

/// Counts vertex and fragment shader invocations.
pub struct Invocations(Owned<vk::QueryPool>);

impl Invocations {
    /// `None` where the device does not count them.
    pub fn new(gpu: &Gpu, name: &str) -> Result<Option<Self>> {
        use vk::QueryPipelineStatisticFlags as Count;
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::PIPELINE_STATISTICS)
            .pipeline_statistics(Count::VERTEX_SHADER_INVOCATIONS | Count::FRAGMENT_SHADER_INVOCATIONS)
            .query_count(1);
        // SAFETY: it is only called where the feature exists, and so is enabled.
        let create = || Ok(Self(Owned::new(gpu, name, unsafe { gpu.device.create_query_pool(&info, None) })?));
        (gpu.adapter.features.pipeline_statistics_query == vk::TRUE).then(create).transpose()
    }

    /// Returns the query, ready to be begun.
    pub fn reset(&self, commands: Commands) -> (vk::QueryPool, u32) {
        // SAFETY: the buffer is recording, outside a render pass.
        unsafe { commands.device.cmd_reset_query_pool(commands.raw, *self.0, 0, 1) };
        (*self.0, 0)
    }

    /// Vertices and fragments, once the GPU has finished.
    pub fn read(&self) -> Option<[u64; 2]> {
        let (mut counts, flags) = ([[0; 2]], vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT);
        // SAFETY: the query was ended by work that has finished.
        unsafe { self.0.device.get_query_pool_results(*self.0, 0, &mut counts, flags) }.ok()?;
        Some(counts[0])
    }
}
