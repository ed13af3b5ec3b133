//! GPU timestamps round the passes of one command buffer, read back frames later without a stall.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;
use ash::vk;

use super::{Commands, Gpu, Owned, Queue};

const MOST_PASSES: usize = 12;

/// `label` is what RenderDoc and traces show. Passes of the same `group` are reported as one figure.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub label: &'static str,
    pub group: &'static str,
}

/// In milliseconds since the profiler's epoch.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub pass: Pass,
    pub start: f64,
    pub end: f64,
}

/// How to read one queue's timestamps.
#[derive(Clone, Copy)]
struct Ticks {
    valid_bits: u32,
    nanoseconds: f64,
}

impl Ticks {
    /// The milliseconds from one timestamp to another, which may lie either side of a wrap. The
    /// answer is the nearer way round, so it is right within half a wrap in both directions.
    fn between(self, from: u64, to: u64) -> f64 {
        let unused = 64 - self.valid_bits;
        ((to.wrapping_sub(from) << unused) as i64 >> unused) as f64 * self.nanoseconds / 1e6
    }
}

pub struct Profiler {
    gpu: Rc<Gpu>,
    /// Absent on a queue without timestamps.
    timestamps: Option<Owned<vk::QueryPool>>,
    ticks: Ticks,
    passes: RefCell<Vec<Pass>>,
    epoch: Instant,
    /// A GPU timestamp, and the CPU's clock at the same instant.
    calibration: Cell<Option<(u64, f64)>>,
}

impl Profiler {
    pub fn new(gpu: &Rc<Gpu>, name: &str, queue: Queue, epoch: Instant) -> Result<Self> {
        let valid_bits = gpu.adapter.families[queue.family as usize].timestamp_bits;
        let info =
            vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2 * MOST_PASSES as u32);
        // SAFETY: `info` is complete.
        let create = || Owned::new(gpu, name, unsafe { gpu.device.create_query_pool(&info, None) });
        Ok(Self {
            gpu: gpu.clone(),
            timestamps: (valid_bits > 0).then(create).transpose()?,
            ticks: Ticks { valid_bits, nanoseconds: gpu.adapter.properties.limits.timestamp_period.into() },
            passes: RefCell::new(Vec::with_capacity(MOST_PASSES)),
            epoch,
            calibration: Cell::new(None),
        })
    }

    /// Whether spans from different submits and queues lie on one clock.
    pub fn is_calibrated(gpu: &Gpu) -> bool {
        gpu.calibration.is_some()
    }

    /// Call at the start of the command buffer.
    pub fn begin(&self, commands: Commands) -> Result<()> {
        self.passes.borrow_mut().clear();
        let Some(pool) = &self.timestamps else { return Ok(()) };
        // SAFETY: the buffer is recording, and the pool's last use has finished.
        unsafe { self.gpu.device.cmd_reset_query_pool(commands.raw, **pool, 0, 2 * MOST_PASSES as u32) };

        // Once a second is often enough to follow drift, and to stay within half a wrap.
        let before = self.now();
        if let Some(functions) = &self.gpu.calibration
            && self.calibration.get().is_none_or(|(_, then)| before - then > 1000.0)
        {
            let domain = [vk::CalibratedTimestampInfoEXT::default().time_domain(vk::TimeDomainEXT::DEVICE)];
            // SAFETY: the extension is enabled only where it offers this domain.
            let (timestamps, _) = unsafe { functions.get_calibrated_timestamps(&domain) }?;
            self.calibration.set(Some((timestamps[0], (before + self.now()) / 2.0)));
        }
        Ok(())
    }

    /// Gives what `record` records a debug label and two timestamps. Call it outside render passes,
    /// where every GPU can take them.
    pub fn pass<R>(&self, commands: Commands, pass: Pass, record: impl FnOnce() -> R) -> R {
        let query = 2 * self.passes.borrow().len() as u32;
        self.passes.borrow_mut().push(pass);
        let stamp = |query: u32| {
            if let Some(pool) = &self.timestamps {
                let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
                // SAFETY: `begin` reset the query, and a command buffer has at most MOST_PASSES passes.
                unsafe { self.gpu.synchronization2.cmd_write_timestamp2(commands.raw, stage, **pool, query) };
            }
        };
        stamp(query);
        let result = commands.labelled(pass.label, record);
        stamp(query + 1);
        result
    }

    /// Appends the passes' times, once the GPU has finished them. Without calibration their lengths
    /// and gaps are still right, but the first is simply placed at `submitted`.
    pub fn read(&self, submitted: f64, spans: &mut Vec<Span>) -> Result<()> {
        let passes = self.passes.borrow();
        let Some(pool) = self.timestamps.as_ref().filter(|_| !passes.is_empty()) else { return Ok(()) };
        let stamps = &mut [0u64; 2 * MOST_PASSES][..2 * passes.len()];
        // SAFETY: all these queries were written by work that has finished.
        match unsafe { self.gpu.device.get_query_pool_results(**pool, 0, stamps, vk::QueryResultFlags::TYPE_64) } {
            Err(vk::Result::NOT_READY) => return Ok(()),
            result => result?,
        }
        let first =
            self.calibration.get().map_or(submitted, |(stamp, then)| then + self.ticks.between(stamp, stamps[0]));
        let time = |stamp: u64| first + self.ticks.between(stamps[0], stamp);
        spans.extend(passes.iter().zip(stamps.chunks(2)).map(|(&pass, pair)| Span {
            pass,
            start: time(pair[0]),
            end: time(pair[1]),
        }));
        Ok(())
    }

    fn now(&self) -> f64 {
        self.epoch.elapsed().as_secs_f64() * 1e3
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
        let create = || Owned::new(gpu, name, unsafe { gpu.device.create_query_pool(&info, None) }).map(Self);
        (gpu.adapter.features.pipeline_statistics_query == vk::TRUE).then(create).transpose()
    }

    pub fn count(&self, commands: Commands, record: impl FnOnce()) {
        let device = &commands.gpu.device;
        // SAFETY: the buffer is recording, outside a render pass, and the query is ended below.
        unsafe {
            device.cmd_reset_query_pool(commands.raw, *self.0, 0, 1);
            device.cmd_begin_query(commands.raw, *self.0, 0, vk::QueryControlFlags::empty());
        }
        record();
        // SAFETY: it ends the query begun above.
        unsafe { device.cmd_end_query(commands.raw, *self.0, 0) };
    }

    /// Vertices and fragments, once the GPU has finished.
    pub fn read(&self) -> Option<[u64; 2]> {
        let mut counts = [[0; 2]];
        // SAFETY: the query was ended by work that has finished.
        unsafe { self.0.gpu.device.get_query_pool_results(*self.0, 0, &mut counts, vk::QueryResultFlags::TYPE_64) }
            .ok()?;
        Some(counts[0])
    }
}

#[cfg(test)]
mod tests {
    use super::Ticks;

    #[test]
    fn a_span_across_a_wrap_keeps_its_length() {
        let intel = Ticks { valid_bits: 36, nanoseconds: 50.0 };
        assert_eq!(intel.between((1 << 36) - 5_000, 15_000), 1.0);
        assert_eq!(Ticks { valid_bits: 64, nanoseconds: 1.0 }.between(u64::MAX, 1_999_999), 2.0);
    }

    #[test]
    fn invalid_high_bits_are_ignored() {
        let intel = Ticks { valid_bits: 36, nanoseconds: 50.0 };
        assert_eq!(intel.between(0xabc << 36, 0x123 << 36 | 40_000), 2.0);
    }

    #[test]
    fn a_timestamp_before_the_calibration_is_negative() {
        let intel = Ticks { valid_bits: 36, nanoseconds: 50.0 };
        assert_eq!(intel.between(15_000, (1 << 36) - 5_000), -1.0);
    }
}
