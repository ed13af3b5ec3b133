//! The simulation's buffers. Each has the name of its binding in `shaders/simulate`.

use std::mem::offset_of;
use std::sync::Arc;

use ash::vk::BufferUsageFlags as Usage;

use super::Step;
use super::arrays::Arrays;
use crate::beams::Config;
use crate::beams::shared::{
    AftermathParams, BeamExtras, BeamLinks, BeamMotion, BeamRecord, BirthTables, Counters, HitContact, HitMotion,
    HitName, HomingParams, ImpactState, MAX_WEAPONS, PhysicsParams, Slot, TargetRow, TrailHistory, Tree, simulate,
};
use crate::beams::target_table::{RowUpdates, TARGET_ROWS};
use crate::beams::volley_queue::Batch;
use crate::beams::weapon_rows::WeaponRows;
use crate::gpu::{Buffer, Commands, Device, Uniform};
use crate::{MemoryLocation, Result};

/// What lasts from frame to frame. It is changed in place, and only the compute queue touches it.
pub struct State {
    pub counters: Buffer,
    pub motions: Buffer,
    pub links: Buffer,
    pub records: Buffer,
    pub extras: Buffer,
    pub deaths: Buffer,
    holes: Buffer,
    pub targets: Buffer,
    weapons: Buffer,
    physics: Buffer,
    aftermaths: Buffer,
    tree: Buffer,
    pub births: Buffer,
    pub trails: Buffer,
    pub impacts: Buffer,
    /// This one is a binding of `shaders/commands`.
    pub copied: Buffer,
}

/// One frame's hits and events. The GPU writes them straight to memory that the CPU can read.
pub struct HitLog {
    /// How many of each it has room for.
    pub hits: u32,
    pub events: u32,
    pub motions: Buffer,
    pub names: Buffer,
    pub contacts: Buffer,
}

impl State {
    pub fn new(device: &Arc<Device>, config: &Config) -> Result<Self> {
        let usage = Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let array = |name: &str, count: u32, bytes: usize| Buffer::storage(device, name, count as usize * bytes, usage);
        let table = |name: &str, row: usize| {
            Buffer::storage(device, name, MAX_WEAPONS as usize * row, usage | Usage::UNIFORM_BUFFER)
        };
        Ok(Self {
            counters: Buffer::storage(device, "counters", size_of::<Counters>(), usage | Usage::INDIRECT_BUFFER)?,
            motions: array("beam motions", config.capacity, size_of::<BeamMotion>())?,
            links: array("beam links", config.capacity, size_of::<BeamLinks>())?,
            records: array("beam records", config.capacity, size_of::<BeamRecord>())?,
            extras: array("beam extras", config.capacity, size_of::<BeamExtras>())?,
            deaths: array("deaths", config.capacity, size_of::<u32>())?,
            holes: array("holes", config.capacity, size_of::<u32>())?,
            targets: array("targets", TARGET_ROWS, size_of::<TargetRow>())?,
            weapons: table("weapons", size_of::<HomingParams>())?,
            physics: table("physics", size_of::<PhysicsParams>())?,
            aftermaths: table("aftermaths", size_of::<AftermathParams>())?,
            copied: array("copied", 1, size_of::<u32>())?,
            tree: array("tree", 1, size_of::<Tree>())?,
            births: array("births", 1, size_of::<BirthTables>())?,
            trails: array("trails", config.trail_entries(), size_of::<TrailHistory>())?,
            impacts: array("impacts", config.impact_entries().max(1), size_of::<ImpactState>())?,
        })
    }

    pub fn bindings<'a>(&'a self, hits: &'a HitLog) -> simulate::Bindings<'a> {
        let Self {
            counters,
            motions,
            links,
            records,
            extras,
            deaths,
            holes,
            targets,
            tree,
            births,
            trails,
            impacts,
            ..
        } = self;
        let uniform = |table: &Buffer| Uniform { buffer: *table.raw, bytes: table.size as u64 };
        let HitLog { motions: hit_motions, names: hit_names, contacts: hit_contacts, .. } = hits;
        simulate::Bindings {
            counters,
            motions,
            links,
            records,
            deaths,
            holes,
            targets,
            extras,
            weapons: uniform(&self.weapons),
            physics: uniform(&self.physics),
            aftermaths: uniform(&self.aftermaths),
            tree,
            births,
            trails,
            impacts,
            hit_motions,
            hit_names,
            hit_contacts,
        }
    }

    pub fn saved(&self) -> Arrays<&Buffer> {
        let Self { counters, motions, links, records, extras, trails, impacts, .. } = self;
        Arrays { counters, motions, links, records, extras, trails, impacts }
    }

    /// Sends what has changed on the CPU, inside the command buffer, and resets what a step counts.
    pub fn write_tables(&self, commands: Commands, step: &Step) {
        self.write_targets(commands, &step.targets);
        self.write_weapons(commands, &step.weapons);
        commands.update(&self.births, offset_of!(BirthTables, with_trails), &step.trail_births);
        commands.zero(&self.counters, offset_of!(Counters, ended)..offset_of!(Counters, trail_demand));
        if let Some(tree) = &step.tree {
            commands.update(&self.tree, offset_of!(Tree, params), &[tree.params]);
            commands.update(&self.tree, offset_of!(Tree, nodes), &tree.nodes);
            let slots = offset_of!(Tree, slots);
            commands.zero(&self.tree, slots..slots + tree.params.slots as usize * size_of::<Slot>());
        }
    }

    pub fn write_weapons(&self, commands: Commands, rows: &WeaponRows) {
        commands.update(&self.weapons, 0, &rows.homing);
        commands.update(&self.physics, 0, &rows.physics);
        commands.update(&self.aftermaths, 0, &rows.aftermaths);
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
    pub fn new(device: &Arc<Device>, hits: u32, events: u32, slot: usize) -> Result<Self> {
        let log = |name: &str, bytes: usize| {
            let (name, bytes) = (format!("{name} {slot}"), (hits + events) as usize * bytes);
            Buffer::new(device, &name, bytes, Usage::STORAGE_BUFFER, MemoryLocation::Readback)
        };
        Ok(Self {
            hits,
            events,
            motions: log("hit motions", size_of::<HitMotion>())?,
            names: log("hit names", size_of::<HitName>())?,
            contacts: log("hit contacts", size_of::<HitContact>())?,
        })
    }
}
