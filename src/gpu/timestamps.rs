//! GPU timestamps round the passes of one command buffer, read back frames later without a stall.

use std::sync::{Arc, Mutex};

use ash::vk;
use homing_beams::Result;

use super::{Commands, Device, Owned, lock};

/// Any more go untimed.
const MOST_PASSES: u32 = 64;

/// How to read a device's timestamps.
#[derive(Clone, Copy)]
pub struct Ticks {
    pub valid_bits: u32,
    pub nanoseconds: f64,
}

impl Ticks {
    /// The milliseconds from one timestamp to another, which may lie either side of a wrap. The
    /// answer is the nearer way round, so it is right within half a wrap in both directions.
    pub fn between(self, from: u64, to: u64) -> f64 {
        let unused = 64 - self.valid_bits;
        ((to.wrapping_sub(from) << unused) as i64 >> unused) as f64 * self.nanoseconds / 1e6
    }
}

#[derive(Clone, Copy)]
pub struct TimedPass {
    pub name: &'static str,
    /// At its start and at its end.
    pub ticks: [u64; 2],
    pub milliseconds: f64,
}

pub struct Timestamps {
    /// Absent where timestamps are not wanted, or not to be had.
    pool: Option<(Owned<vk::QueryPool>, Ticks)>,
    /// Inside a multiview render pass, one timestamp takes a query for each view.
    stride: u32,
    passes: Mutex<Vec<&'static str>>,
}

impl Timestamps {
    pub fn new(device: &Arc<Device>, name: &str, wanted: bool, view_mask: u32) -> Result<Self> {
        let stride = view_mask.count_ones().max(1);
        let create = |ticks: Ticks| {
            let info = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::TIMESTAMP)
                .query_count(2 * MOST_PASSES * stride);
            // SAFETY: `info` is complete.
            Owned::new(device, name, unsafe { device.create_query_pool(&info, None) }).map(|pool| (pool, ticks))
        };
        Ok(Self { pool: device.ticks.filter(|_| wanted).map(create).transpose()?, stride, passes: Mutex::default() })
    }

    /// Call before the frame's first pass, outside a render pass.
    pub fn reset(&self, commands: Commands) {
        lock(&self.passes).clear();
        let Some((pool, _)) = &self.pool else { return };
        // SAFETY: the buffer is recording, and the pool's last use has finished.
        unsafe { commands.device.cmd_reset_query_pool(commands.raw, **pool, 0, 2 * MOST_PASSES * self.stride) };
    }

    /// Gives what `record` records a debug label and two timestamps.
    pub fn pass<R>(&self, commands: Commands, name: &'static str, record: impl FnOnce() -> R) -> R {
        self.time(commands, name, || commands.labelled(name, record))
    }

    /// The same, for commands that bring their own label.
    pub fn time<R>(&self, commands: Commands, name: &'static str, record: impl FnOnce() -> R) -> R {
        let nth = lock(&self.passes).len() as u32;
        let Some((pool, _)) = self.pool.as_ref().filter(|_| nth < MOST_PASSES) else { return record() };
        lock(&self.passes).push(name);
        let stamp = |index: u32| {
            let (stage, query) = (vk::PipelineStageFlags2::ALL_COMMANDS, index * self.stride);
            // SAFETY: `reset` has reset the query, and it is written once.
            unsafe { commands.device.synchronization2.cmd_write_timestamp2(commands.raw, stage, **pool, query) };
        };
        stamp(2 * nth);
        let result = record();
        stamp(2 * nth + 1);
        result
    }

    /// The passes since the last reset, once the GPU has finished them. It never waits.
    pub fn read(&self) -> impl Iterator<Item = TimedPass> {
        (0..).zip(std::mem::take(&mut *lock(&self.passes))).filter_map(|(nth, name)| {
            let (pool, ticks) = self.pool.as_ref()?;
            let stamp = |index: u32| {
                let (mut stamp, flags) = ([0_u64], vk::QueryResultFlags::TYPE_64);
                // SAFETY: the query was written by work that has finished.
                unsafe { pool.device.get_query_pool_results(**pool, index * self.stride, &mut stamp, flags) }.ok()?;
                Some(stamp[0])
            };
            let (start, end) = (stamp(2 * nth)?, stamp(2 * nth + 1)?);
            Some(TimedPass { name, ticks: [start, end], milliseconds: ticks.between(start, end) })
        })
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
