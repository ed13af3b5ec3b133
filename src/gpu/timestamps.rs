//! GPU timestamps round the passes of one command buffer, read back frames later without a stall.

use std::sync::{Arc, Mutex};

use ash::prelude::VkResult;
use ash::vk;

use super::{Commands, Device, Owned, Ticks, lock};
use crate::Result;

/// A frame that has more passes takes another pool.
const PASSES_IN_A_POOL: u32 = 256;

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
    /// There is one, unless a frame fills it, or a driver is so late with its results that it is needed again before they come.
    pools: Mutex<Vec<Pool>>,
    recording: Mutex<Option<PendingTimes>>,
}

type Pool = Arc<Owned<vk::QueryPool>>;

/// The passes of one command buffer. Their queries are not used again while this lives.
pub struct PendingTimes {
    pools: Vec<Pool>,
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
        let info =
            vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2 * PASSES_IN_A_POOL);
        // SAFETY: `info` is complete.
        let pool =
            Arc::new(Owned::new(&self.device, &self.name, unsafe { self.device.create_query_pool(&info, None) })?);
        pools.push(pool.clone());
        Ok(pool)
    }

    /// Call before the frame's first pass.
    pub fn reset(&self) {
        *lock(&self.recording) = self.ticks.map(|ticks| PendingTimes { pools: Vec::new(), ticks, passes: Vec::new() });
    }

    /// Gives what `record` records a debug label and two timestamps. Call it outside a render pass.
    pub fn pass<R>(&self, commands: Commands, name: &'static str, record: impl FnOnce() -> R) -> R {
        self.time(commands, name, || commands.labelled(name, record))
    }

    /// The same, for commands that bring their own label.
    pub fn time<R>(&self, commands: Commands, name: &'static str, record: impl FnOnce() -> R) -> R {
        let Some((pool, nth)) = self.next_queries(commands, name) else { return record() };
        let stamp = |index: u32| {
            let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
            // SAFETY: `next_queries` has reset the query, and it is written once.
            unsafe { commands.device.synchronization2.cmd_write_timestamp2(commands.raw, stage, pool, index) };
        };
        stamp(2 * nth);
        let result = record();
        stamp(2 * nth + 1);
        result
    }

    /// A pool, and which pair of its queries the pass gets. Without memory for another pool, the pass goes untimed.
    fn next_queries(&self, commands: Commands, name: &'static str) -> Option<(vk::QueryPool, u32)> {
        let mut recording = lock(&self.recording);
        let PendingTimes { pools, passes, .. } = recording.as_mut()?;
        let nth = passes.len() as u32 % PASSES_IN_A_POOL;
        if nth == 0 {
            let pool = self.free_pool().ok()?;
            // SAFETY: the buffer is recording, outside a render pass, and the pool's last use has finished.
            unsafe { commands.device.cmd_reset_query_pool(commands.raw, **pool, 0, 2 * PASSES_IN_A_POOL) };
            pools.push(pool);
        }
        passes.push(name);
        pools.last().map(|pool| (***pool, nth))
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
            let (pool, index) =
                (&self.pools[(index / (2 * PASSES_IN_A_POOL)) as usize], index % (2 * PASSES_IN_A_POOL));
            let (mut stamp, flags) = ([0_u64], vk::QueryResultFlags::TYPE_64);
            // SAFETY: the query was written by work that has finished.
            unsafe { pool.device.get_query_pool_results(***pool, index, &mut stamp, flags) }.map(|()| stamp[0])
        };
        let pass = |(nth, &name): (u32, _)| {
            let (start, end) = (stamp(2 * nth)?, stamp(2 * nth + 1)?);
            Ok(TimedPass { name, ticks: [start, end], milliseconds: self.ticks.between(start, end) })
        };
        (0..).zip(&self.passes).map(pass).collect()
    }
}
