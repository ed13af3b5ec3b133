//! Places the GPU's timestamps on the CPU's clock, and counts shader invocations.

use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;
use ash::vk;

use super::Gpu;
use crate::app::timing::{Span, passes};
use crate::gpu::{Commands, Owned};

pub struct Profiler {
    gpu: Rc<Gpu>,
    epoch: Instant,
    /// A GPU timestamp, and the CPU's clock at the same instant.
    calibration: Option<(u64, f64)>,
}

impl Profiler {
    pub fn new(gpu: &Rc<Gpu>) -> Self {
        Self { gpu: gpu.clone(), epoch: Instant::now(), calibration: None }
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

    /// Appends one queue's passes, and sorts them by time. Without calibration their lengths and
    /// gaps are still right, but the first is simply placed at `submitted`.
    pub fn place(&self, timed: impl Iterator<Item = (&'static str, [u64; 2])>, submitted: f64, spans: &mut Vec<Span>) {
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

/// Counts vertex and fragment shader invocations.
pub struct Invocations(Owned<vk::QueryPool>);

impl Invocations {
    /// `None` where the device does not count them.
    pub fn new(gpu: &Rc<Gpu>, name: &str) -> Result<Option<Self>> {
        use vk::QueryPipelineStatisticFlags as Count;
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::PIPELINE_STATISTICS)
            .pipeline_statistics(Count::VERTEX_SHADER_INVOCATIONS | Count::FRAGMENT_SHADER_INVOCATIONS)
            .query_count(1);
        // SAFETY: it is only called where the feature exists, and so is enabled.
        let create = || Ok(Self(Owned::new(gpu, name, unsafe { gpu.device.create_query_pool(&info, None) })?));
        (gpu.adapter.features.pipeline_statistics_query == vk::TRUE).then(create).transpose()
    }

    pub fn count<R>(&self, commands: Commands, record: impl FnOnce() -> R) -> R {
        let device = commands.device;
        // SAFETY: the buffer is recording, outside a render pass, and the query is ended below.
        unsafe {
            device.cmd_reset_query_pool(commands.raw, *self.0, 0, 1);
            device.cmd_begin_query(commands.raw, *self.0, 0, vk::QueryControlFlags::empty());
        }
        let result = record();
        // SAFETY: it ends the query begun above.
        unsafe { device.cmd_end_query(commands.raw, *self.0, 0) };
        result
    }

    /// Vertices and fragments, once the GPU has finished.
    pub fn read(&self) -> Option<[u64; 2]> {
        let mut counts = [[0; 2]];
        // SAFETY: the query was ended by work that has finished.
        unsafe { self.0.device.get_query_pool_results(*self.0, 0, &mut counts, vk::QueryResultFlags::TYPE_64) }.ok()?;
        Some(counts[0])
    }
}
