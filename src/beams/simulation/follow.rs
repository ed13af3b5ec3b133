//! Finds the followed beam after each step, and logs it for the CPU.
//!
//! A beam changes slot when another ends, so nothing but its id says which it is. Searching for that
//! in a pass of its own keeps all cost out of the frames that follow no beam.

use std::mem::offset_of;
use std::sync::Arc;

use ash::vk::BufferUsageFlags as Usage;
use bytemuck::Zeroable;

use super::passes::WHATEVER_FOLLOWS;
use super::{Operation, State, Step};
use crate::beams::shared::follow::{Bindings, LAYOUT};
use crate::beams::shared::{Counters, GROUP_SIZE, LogEntry, Search};
use crate::beams::{Config, Thread, WeaponId};
use crate::gpu::sync::{COMPUTE, INDIRECT};
use crate::gpu::{Buffer, Commands, DescriptorSet, Pipeline, Pipelines, groups_in_a_row};
use crate::{MemoryLocation, Result};

pub struct Follower {
    pipeline: Arc<Pipeline>,
    /// One for each frame in flight.
    sets: Vec<DescriptorSet>,
}

/// What one frame finds of the followed beam.
pub struct FollowLog {
    pub weapon: WeaponId,
    pub id: u64,
    /// Of each row of the target table.
    pub generations: Vec<u32>,
    /// An entry for each step, and one for the frame's end.
    entries: Buffer,
    /// The numbers of the frame's steps.
    steps: Vec<u64>,
    /// The step in which the beam is born, if that is one of them.
    birth: Option<(u64, Thread)>,
    slot: usize,
}

impl Follower {
    pub fn new(pipelines: &Pipelines, config: &Config) -> Result<Self> {
        Ok(Self {
            pipeline: pipelines.compute("follow.comp", LAYOUT, &[])?,
            sets: config.per_frame(|slot| DescriptorSet::new(&pipelines.device, &format!("follow {slot}"), LAYOUT))?,
        })
    }

    /// An empty log for the frame of these operations.
    pub fn begin(
        &self,
        state: &State,
        slot: usize,
        operations: &[Operation],
        (weapon, id): (WeaponId, u64),
        generations: Vec<u32>,
    ) -> Result<FollowLog> {
        let steps = operations.iter().filter_map(Operation::step);
        let birth = steps.clone().find_map(|step| Some((step.number, thread_of_birth(step, weapon, id)?)));
        let steps = Vec::from_iter(steps.map(|step| step.number));

        let (device, empty) = (&state.counters.raw.device, vec![LogEntry::zeroed(); steps.len() + 1]);
        let bytes = size_of_val(&empty[..]);
        let mut entries = Buffer::new(device, "followed beam", bytes, Usage::STORAGE_BUFFER, MemoryLocation::Readback)?;
        entries.write(0, &empty);
        let State { counters, motions, links, records, .. } = state;
        self.sets[slot].write(Bindings { counters, motions, links, records, entries: &entries }.list());
        Ok(FollowLog { weapon, id, generations, entries, steps, birth, slot })
    }

    /// Later in the step, a beam that has just ended may be overwritten.
    pub fn after_fly(&self, commands: Commands, state: &State, log: &FollowLog, step: u64) {
        self.search(commands, state, log, Search { after_fly: 1, ..log.search_in(step) });
    }

    /// A beam does not pass through `fly` in the step of its birth.
    pub fn after_step(&self, commands: Commands, state: &State, log: &FollowLog, step: u64) {
        if log.birth.is_some_and(|(birth, _)| birth == step) {
            self.search(commands, state, log, log.search_in(step));
        }
    }

    /// Leaves its slot in the counters, for the passes that write instances.
    pub fn after_frame(&self, commands: Commands, state: &State, log: &FollowLog) {
        self.search(commands, state, log, Search { is_last: 1, ..log.search_in(u64::MAX) });
    }

    fn search(&self, commands: Commands, state: &State, log: &FollowLog, search: Search) {
        let groups =
            if search.after_fly == 1 { offset_of!(Counters, beam_groups) } else { offset_of!(Counters, drawn_groups) };
        commands.labelled("follow", || {
            commands.bind(&self.pipeline, &self.sets[log.slot], &(), &search);
            commands.dispatch_indirect(&state.counters, groups);
        });
        commands.barrier(COMPUTE.and(INDIRECT), WHATEVER_FOLLOWS);
    }
}

impl FollowLog {
    fn search_in(&self, step: u64) -> Search {
        let entry = self.steps.partition_point(|&it| it < step) as u32;
        Search { weapon: self.weapon.index, id: self.id as u32, entry, ..Search::zeroed() }
    }

    /// Each step that the beam took, once the GPU has finished: its number, its thread and its result.
    pub fn read(&self) -> impl Iterator<Item = (u64, Thread, &LogEntry)> {
        let found = self.steps.iter().zip(self.entries.read::<LogEntry>()).filter(|(_, entry)| entry.is_found != 0);
        found.map(|(&step, entry)| match self.birth {
            Some((birth, thread)) if birth == step => (step, thread, entry),
            _ => (step, thread_at("fly", 0, entry.slot, entry.groups_in_a_row), entry),
        })
    }
}

fn thread_of_birth(step: &Step, weapon: WeaponId, id: u64) -> Option<Thread> {
    (0..).zip(&step.births.batches).find_map(|(dispatch, batch)| {
        let birth = batch.volleys.iter().find_map(|volley| {
            let nth = (id as u32).wrapping_sub(volley.first_id);
            (volley.weapon == weapon.index && nth < volley.count).then(|| volley.first_birth + nth)
        })?;
        let row = groups_in_a_row(batch.births.div_ceil(GROUP_SIZE));
        Some(thread_at("emit", dispatch, birth - batch.volleys[0].first_birth, row))
    })
}

/// The one for which `thread_index` in `compute.glsl` gives `index`.
fn thread_at(pass: &'static str, dispatch: u32, index: u32, groups_in_a_row: u32) -> Thread {
    let group = index / GROUP_SIZE;
    let group = [group % groups_in_a_row, group / groups_in_a_row, 0];
    Thread { pass, dispatch, group, thread: [index % GROUP_SIZE, 0, 0] }
}
