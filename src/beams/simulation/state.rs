//! The simulation's buffers. Each has the name of its binding in `shaders/simulate`.

use std::mem::offset_of;
use std::sync::Arc;

use ash::vk::BufferUsageFlags as Usage;

use super::Step;
use crate::beams::Config;
use crate::beams::shared::{
    BeamLinks, BeamMotion, BeamRecord, BirthTables, Counters, HitContact, HitMotion, HitName, HomingParams,
    ImpactState, MAX_WEAPONS, Slot, TARGET_ROWS, TargetRow, TrailHistory, Tree, simulate,
};
use crate::beams::target_table::RowUpdates;
use crate::beams::volley_queue::Batch;
use crate::gpu::{Buffer, Commands, Device, Uniform};
use crate::{MemoryLocation, Result};

/// What lasts from frame to frame. It is changed in place, and only the compute queue touches it.
pub struct State {
    pub counters: Buffer,
    pub motions: Buffer,
    pub links: Buffer,
    pub records: Buffer,
    deaths: Buffer,
    holes: Buffer,
    pub targets: Buffer,
    weapons: Buffer,
    tree: Buffer,
    pub births: Buffer,
    pub trails: Buffer,
    pub impacts: Buffer,
}

/// One frame's hits. The GPU writes them straight to memory that the CPU can read.
pub struct HitLog {
    pub room: u32,
    pub motions: Buffer,
    pub names: Buffer,
    pub contacts: Buffer,
}

impl State {
    pub fn new(device: &Arc<Device>, config: &Config) -> Result<Self> {
        let usage = Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let array = |name: &str, count: u32, bytes: usize| Buffer::storage(device, name, count as usize * bytes, usage);
        let weapon_bytes = size_of::<[HomingParams; MAX_WEAPONS as usize]>();
        Ok(Self {
            counters: Buffer::storage(device, "counters", size_of::<Counters>(), usage | Usage::INDIRECT_BUFFER)?,
            motions: array("beam motions", config.capacity, size_of::<BeamMotion>())?,
            links: array("beam links", config.capacity, size_of::<BeamLinks>())?,
            records: array("beam records", config.capacity, size_of::<BeamRecord>())?,
            deaths: array("deaths", config.capacity, size_of::<u32>())?,
            holes: array("holes", config.capacity, size_of::<u32>())?,
            targets: array("targets", TARGET_ROWS, size_of::<TargetRow>())?,
            weapons: Buffer::storage(device, "weapons", weapon_bytes, usage | Usage::UNIFORM_BUFFER)?,
            tree: array("tree", 1, size_of::<Tree>())?,
            births: array("births", 1, size_of::<BirthTables>())?,
            trails: array("trails", config.trail_entries(), size_of::<TrailHistory>())?,
            impacts: array("impacts", config.impact_entries().max(1), size_of::<ImpactState>())?,
        })
    }

    pub fn bindings<'a>(&'a self, hits: &'a HitLog) -> simulate::Bindings<'a> {
        let Self { counters, motions, links, records, deaths, holes, targets, weapons, tree, births, trails, impacts } =
            self;
        let HitLog { motions: hit_motions, names: hit_names, contacts: hit_contacts, .. } = hits;
        simulate::Bindings {
            counters,
            motions,
            links,
            records,
            deaths,
            holes,
            targets,
            weapons: Uniform { buffer: *weapons.raw, bytes: weapons.size as u64 },
            tree,
            births,
            trails,
            impacts,
            hit_motions,
            hit_names,
            hit_contacts,
        }
    }

    /// Sends what has changed on the CPU, inside the command buffer, and resets what a step counts.
    pub fn write_tables(&self, commands: Commands, step: &Step) {
        self.write_targets(commands, &step.targets);
        commands.update(&self.weapons, 0, &step.homing);
        commands.update(&self.births, offset_of!(BirthTables, with_trails), &step.trail_births);
        commands.zero(&self.counters, offset_of!(Counters, ended)..offset_of!(Counters, trail_demand));
        if let Some(tree) = &step.tree {
            commands.update(&self.tree, offset_of!(Tree, params), &[tree.params]);
            commands.update(&self.tree, offset_of!(Tree, nodes), &tree.nodes);
            let slots = offset_of!(Tree, slots);
            commands.zero(&self.tree, slots..slots + tree.params.slots as usize * size_of::<Slot>());
        }
    }

    pub fn write_targets(&self, commands: Commands, updates: &RowUpdates) {
        for (first, rows) in updates {
            commands.update(&self.targets, *first as usize * size_of::<TargetRow>(), rows);
        }
    }

    pub fn write_volleys(&self, commands: Commands, batch: &Batch) {
        commands.update(&self.births, offset_of!(BirthTables, volleys), &batch.volleys);
        commands.update(&self.births, offset_of!(BirthTables, target_lists), &batch.target_lists);
    }
}

impl HitLog {
    pub fn new(device: &Arc<Device>, room: u32, slot: usize) -> Result<Self> {
        let log = |name: &str, bytes: usize| {
            let (name, bytes) = (format!("{name} {slot}"), room as usize * bytes);
            Buffer::new(device, &name, bytes, Usage::STORAGE_BUFFER, MemoryLocation::Readback)
        };
        Ok(Self {
            room,
            motions: log("hit motions", size_of::<HitMotion>())?,
            names: log("hit names", size_of::<HitName>())?,
            contacts: log("hit contacts", size_of::<HitContact>())?,
        })
    }
}
