//! GPU timestamps round the passes of one command buffer, read back frames later without a stall.

use std::sync::{Arc, Mutex};

use ash::prelude::VkResult;
use ash::vk;

use super::{Commands, Device, Owned, Ticks, lock};
use crate::Result;

/// The most passes that are timed in a frame. Any more go untimed.
const MOST_PASSES: u32 = 256;

#[derive(Clone, Copy)]
pub struct TimedPass {
    pub name: &'static str,
    /// The GPU's clock at the pass's start and at its end.
    pub ticks: [u64; 2],
    pub milliseconds: f64,
}

pub struct Timestamps {
    device: Arc<Device>,
    name: String,
    /// Absent where timestamps are not wanted, or not to be had.
    ticks: Option<Ticks>,
    /// There is one, unless a driver is so late with its results that it is needed again before they come.
    pools: Mutex<Vec<Pool>>,
    recording: Mutex<Option<PendingTimes>>,
}

type Pool = Arc<Owned<vk::QueryPool>>;

/// The passes of one command buffer. Their queries are not used again while this lives.
pub struct PendingTimes {
    pool: Pool,
    ticks: Ticks,
    passes: Vec<&'static str>,
}

impl Timestamps {
    pub fn new(device: &Arc<Device>, name: &str, wanted: bool) -> Result<Self> {
        let this = Self {
            device: device.clone(),
            name: name.to_owned(),
            ticks: device.ticks.filter(|_| wanted),
            pools: Mutex::default(),
            recording: Mutex::default(),
        };
        this.ticks.map(|_| this.free_pool()).transpose()?;
        Ok(this)
    }

    fn free_pool(&self) -> Result<Pool> {
        let mut pools = lock(&self.pools);
        if let Some(free) = pools.iter().find(|pool| Arc::strong_count(pool) == 1) {
            return Ok(free.clone());
        }
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2 * MOST_PASSES);
        // SAFETY: `info` is complete.
        let pool =
            Arc::new(Owned::new(&self.device, &self.name, unsafe { self.device.create_query_pool(&info, None) })?);
        pools.push(pool.clone());
        Ok(pool)
    }

    /// Call before the frame's first pass, outside a render pass. Without memory for queries, the frame goes untimed.
    pub fn reset(&self, commands: Commands) {
        self.take();
        let Some((ticks, Ok(pool))) = self.ticks.map(|ticks| (ticks, self.free_pool())) else { return };
        // SAFETY: the buffer is recording, and the pool's last use has finished.
        unsafe { commands.device.cmd_reset_query_pool(commands.raw, **pool, 0, 2 * MOST_PASSES) };
        *lock(&self.recording) = Some(PendingTimes { pool, ticks, passes: Vec::new() });
    }

    /// Gives what `record` records a debug label and two timestamps. Call it outside a render pass.
    pub fn pass<R>(&self, commands: Commands, name: &'static str, record: impl FnOnce() -> R) -> R {
        self.time(commands, name, || commands.labelled(name, record))
    }

    /// Times commands that bring their own label.
    pub fn time<R>(&self, commands: Commands, name: &'static str, record: impl FnOnce() -> R) -> R {
        let next = lock(&self.recording).as_mut().filter(|it| it.passes.len() < MOST_PASSES as usize).map(|it| {
            it.passes.push(name);
            (**it.pool, it.passes.len() as u32 - 1)
        });
        let Some((pool, nth)) = next else { return record() };
        let stamp = |index: u32| {
            let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
            // SAFETY: `reset` has reset the query, and it is written once.
            unsafe { commands.device.synchronization2.cmd_write_timestamp2(commands.raw, stage, pool, index) };
        };
        stamp(2 * nth);
        let result = record();
        stamp(2 * nth + 1);
        result
    }

    /// The passes since the last reset. Call it once the GPU has finished them.
    pub fn take(&self) -> Option<PendingTimes> {
        lock(&self.recording).take()
    }
}

impl PendingTimes {
    /// It never waits. MoltenVK can answer `NOT_READY` for a while after the work's semaphore has been signalled.
    pub fn read(&self) -> VkResult<Vec<TimedPass>> {
        let stamp = |index: u32| {
            let (mut stamp, flags) = ([0_u64], vk::QueryResultFlags::TYPE_64);
            // SAFETY: the query was written by work that has finished.
            unsafe { self.pool.device.get_query_pool_results(**self.pool, index, &mut stamp, flags) }.map(|()| stamp[0])
        };
        let pass = |(nth, &name): (u32, _)| {
            let (start, end) = (stamp(2 * nth)?, stamp(2 * nth + 1)?);
            Ok(TimedPass { name, ticks: [start, end], milliseconds: self.ticks.between(start, end) })
        };
        (0..).zip(&self.passes).map(pass).collect()
    }
}
