//! The simulation on the GPU: it turns a frame's operations into passes over the beams' state.

mod arrays;
mod commands;
mod follow;
mod operation;
mod passes;
mod pipelines;
mod state;
mod transfers;

use std::mem::offset_of;

use bytemuck::Zeroable;

use super::Config;
use super::shared::{Counters, HitMotion, StepParams, TRAIL_POINTS, simulate};
use crate::Result;
use crate::gpu::sync::TRANSFER_WRITE;
use crate::gpu::{Commands, DescriptorSet, Device, Pipelines};
pub use arrays::Arrays;
pub use follow::FollowLog;
use follow::Follower;
pub use operation::{Operation, ReadBack, Removal, Restore, Step};
use passes::{Passes, Threads, WHATEVER_FOLLOWS};
use pipelines::SimulationPipelines;
pub use state::{HitLog, State};
pub use transfers::{BeamCopy, Transfer};

/// The hits that a log without a cap starts with room for.
const FIRST_HITS: u32 = 4096;

pub struct Simulation {
    pub state: State,
    /// Each frame in flight has its own log of hits, and so its own descriptor set.
    pub hit_logs: Vec<HitLog>,
    sets: Vec<DescriptorSet>,
    pub follower: Follower,
    /// Its set serves the commands that copy nothing.
    no_copy: BeamCopy,
    pipelines: SimulationPipelines,
    is_cleared: bool,
}

impl Simulation {
    pub fn new(pipelines: &Pipelines, config: &Config) -> Result<Self> {
        let device = &pipelines.device;
        let state = State::new(device, config)?;
        let (hits, events) = (config.hit_cap().unwrap_or(FIRST_HITS), config.event_cap().unwrap_or(0));
        let hit_logs =
            config.per_frame(|slot| HitLog::new(device, hits.min(most_entries(device) - events), events, slot))?;
        let sets =
            config.per_frame(|slot| DescriptorSet::new(device, &format!("simulation {slot}"), simulate::LAYOUT))?;
        sets.iter().zip(&hit_logs).for_each(|(set, hits)| set.write(state.bindings(hits).list()));
        let (follower, no_copy) = (Follower::new(pipelines, config)?, BeamCopy::new(device, &state, 0)?);
        Ok(Self {
            state,
            hit_logs,
            sets,
            follower,
            no_copy,
            pipelines: SimulationPipelines::new(pipelines)?,
            is_cleared: false,
        })
    }

    /// Grows each part of a log that has no cap. The last frame that used it has been reported.
    pub fn make_room_in_log(&mut self, config: &Config, slot: usize, hits: u64, events: u64) -> Result<()> {
        let (device, old) = (&self.state.counters.raw.device, &self.hit_logs[slot]);
        let (hits, events) = log_room(config, (old.hits, old.events), (hits, events), most_entries(device));
        if (hits, events) != (old.hits, old.events) {
            self.hit_logs[slot] = HitLog::new(device, hits, events, slot)?;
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
        transfers: &[Transfer],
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
            hit_capacity: self.hit_logs[slot].hits,
            impacts: config.impacts,
            trails: config.trails,
            ..StepParams::zeroed()
        };
        for (rank, operation) in (0..).zip(operations.iter().zip(transfers)) {
            let params = StepParams { operation: rank, ..params };
            let passes = Passes { commands, state, set: &self.sets[slot], params };
            match operation {
                (Operation::Step(step), _) => commands.labelled("step", || {
                    let after_fly =
                        || followed.iter().for_each(|log| follower.after_fly(commands, state, log, step.number));
                    passes.record_step(pipelines, config, step, after_fly);
                    followed.iter().for_each(|log| follower.after_step(commands, state, log, step.number));
                }),
                (Operation::ShiftOrigin(offset), _) => {
                    let threads =
                        config.capacity.max(config.impact_entries()).max(config.trail_entries() * TRAIL_POINTS);
                    let passes = Passes { params: StepParams { shift: offset.to_array(), ..params }, ..passes };
                    passes.run("shift origin", &pipelines.shift, Threads::Exactly(threads));
                }
                (Operation::Forget(targets), _) => {
                    state.write_targets(commands, targets);
                    commands.barrier(TRANSFER_WRITE, WHATEVER_FOLLOWS);
                    passes.run("forget targets", &pipelines.forget, Threads::Beams);
                }
                (Operation::Remove(removal), _) => passes.remove(pipelines, &self.no_copy.set, removal),
                (Operation::Retarget(command), _) => {
                    passes.choose("retarget", &pipelines.command, &self.no_copy.set, command)
                }
                (Operation::Clear, _) => passes.clear(),
                (Operation::ReadBack(read), Transfer::ReadBack(copy)) => {
                    passes.read_back(&pipelines.command, copy, &read.command)
                }
                (Operation::Save, Transfer::Save(copies)) => passes.save(copies),
                (Operation::Restore(restore), Transfer::Restore(copies)) => passes.restore(restore, copies),
                _ => unreachable!("`Transfer::new` gives each operation its own kind"),
            }
        }
        followed.iter().for_each(|log| follower.after_frame(commands, state, log));
    }
}

/// What the device can bind of a log.
fn most_entries(device: &Device) -> u32 {
    device.limits.max_storage_buffer_range / size_of::<HitMotion>() as u32
}

/// How a log of at most `most` entries is shared by hits and events. Each part that has to grow takes half as much again.
/// If they do not both fit, the hits get what they want first, and then the events.
fn log_room(config: &Config, had: (u32, u32), wanted: (u64, u64), most: u32) -> (u32, u32) {
    let grown = |room: u32, wanted: u64| if wanted > room.into() { wanted + wanted / 2 } else { room.into() };
    let for_hits = match config.event_cap() {
        Some(cap) => (most - cap).into(),
        None => u64::from(most).saturating_sub(wanted.1).max(wanted.0).min(most.into()),
    };
    let hits = config.hit_cap().unwrap_or(grown(had.0, wanted.0).min(for_hits) as u32);
    (hits, config.event_cap().unwrap_or(grown(had.1, wanted.1).min((most - hits).into()) as u32))
}

#[test]
fn spare_room_for_hits_gives_way_to_events() {
    let room = |had, wanted| log_room(&Config::default(), had, wanted, 100);
    assert_eq!(room((0, 0), (20, 10)), (30, 15));
    assert_eq!(room((0, 0), (50, 50)), (50, 50));
    assert_eq!(room((100, 0), (5, 30)), (70, 30));
    assert_eq!(room((0, 0), (90, 30)), (90, 10));
}
