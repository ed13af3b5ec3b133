//! The simulation on the GPU: it turns a frame's operations into passes over the beams' state.

mod follow;
mod operation;
mod passes;
mod pipelines;
mod state;

use std::mem::offset_of;
use std::sync::Arc;

use bytemuck::Zeroable;

use super::Config;
use super::shared::{Counters, HitMotion, StepParams, TRAIL_POINTS, simulate};
use crate::Result;
use crate::gpu::sync::TRANSFER_WRITE;
use crate::gpu::{Commands, DescriptorSet, Device, Pipelines};
pub use follow::FollowLog;
use follow::Follower;
pub use operation::{Operation, Step};
use passes::{Passes, Threads, WHATEVER_FOLLOWS};
use pipelines::SimulationPipelines;
pub use state::{HitLog, State};

/// The hits that a log without a cap starts with room for.
const FIRST_HITS: u32 = 4096;

pub struct Simulation {
    pub state: State,
    /// Each frame in flight has its own log of hits, and so its own descriptor set.
    pub hit_logs: Vec<HitLog>,
    sets: Vec<DescriptorSet>,
    pub follower: Follower,
    pipelines: SimulationPipelines,
    is_cleared: bool,
}

impl Simulation {
    pub fn new(pipelines: &Pipelines, config: &Config) -> Result<Self> {
        let device = &pipelines.device;
        let state = State::new(device, config)?;
        let hit_logs = config.per_frame(|slot| HitLog::new(device, config.hit_cap().unwrap_or(FIRST_HITS), slot))?;
        let sets =
            config.per_frame(|slot| DescriptorSet::new(device, &format!("simulation {slot}"), simulate::LAYOUT))?;
        sets.iter().zip(&hit_logs).for_each(|(set, hits)| set.write(state.bindings(hits).list()));
        let follower = Follower::new(pipelines, config)?;
        Ok(Self { state, hit_logs, sets, follower, pipelines: SimulationPipelines::new(pipelines)?, is_cleared: false })
    }

    /// Grows a log that has no cap, as far as the device allows. The last frame that used it has been reported.
    pub fn make_room_for_hits(&mut self, device: &Arc<Device>, config: &Config, slot: usize, hits: u64) -> Result<()> {
        let most = u64::from(device.limits.max_storage_buffer_range) / size_of::<HitMotion>() as u64;
        if config.hit_cap().is_none() && hits.min(most) > self.hit_logs[slot].room.into() {
            self.hit_logs[slot] = HitLog::new(device, (hits + hits / 2).min(most) as u32, slot)?;
            self.sets[slot].write(self.state.bindings(&self.hit_logs[slot]).list());
        }
        Ok(())
    }

    /// Records one frame's operations, of which there may be none. The state can then be read or copied.
    pub fn record(
        &mut self,
        commands: Commands,
        config: &Config,
        slot: usize,
        operations: &[Operation],
        followed: Option<&FollowLog>,
    ) {
        let (state, pipelines, follower) = (&self.state, &self.pipelines, &self.follower);
        // The last frame on this queue may still be reading the state that is about to change.
        commands.barrier(WHATEVER_FOLLOWS, WHATEVER_FOLLOWS);
        if std::mem::replace(&mut self.is_cleared, true) {
            commands.zero(&state.counters, offset_of!(Counters, hits)..offset_of!(Counters, tallies));
        } else {
            let State { counters, targets, births, trails, impacts, .. } = state;
            [counters, targets, births, trails, impacts].iter().for_each(|it| commands.zero(it, 0..it.size));
        }
        commands.barrier(TRANSFER_WRITE, WHATEVER_FOLLOWS);

        let params = StepParams {
            dt: config.dt() as f32,
            seed: config.seed as u32 ^ ((config.seed >> 32) as u32).wrapping_mul(0x9e37_79b9),
            capacity: config.capacity,
            hit_capacity: self.hit_logs[slot].room,
            impacts: config.impacts,
            trails: config.trails,
            ..StepParams::zeroed()
        };
        let passes = Passes { commands, state, set: &self.sets[slot], params };
        for operation in operations {
            match operation {
                Operation::Step(step) => commands.labelled("step", || {
                    let after_fly =
                        || followed.iter().for_each(|log| follower.after_fly(commands, state, log, step.number));
                    passes.record_step(pipelines, config, step, after_fly);
                    followed.iter().for_each(|log| follower.after_step(commands, state, log, step.number));
                }),
                Operation::ShiftOrigin(offset) => {
                    let threads =
                        config.capacity.max(config.impact_entries()).max(config.trail_entries() * TRAIL_POINTS);
                    let passes = Passes { params: StepParams { shift: offset.to_array(), ..params }, ..passes };
                    passes.run("shift origin", &pipelines.shift, Threads::Exactly(threads));
                }
                Operation::Forget(targets) => {
                    state.write_targets(commands, targets);
                    commands.barrier(TRANSFER_WRITE, WHATEVER_FOLLOWS);
                    passes.run("forget targets", &pipelines.forget, Threads::Beams);
                }
            }
        }
        followed.iter().for_each(|log| follower.after_frame(commands, state, log));
    }
}
