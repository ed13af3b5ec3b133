//! A change to the simulation's state, which waits on the CPU until the host has a command buffer for it.

use glam::{DVec3, Vec3};

use super::arrays::Arrays;
use crate::beams::shared::CommandParams;
use crate::beams::target_table::RowUpdates;
use crate::beams::tree::Tree;
use crate::beams::volley_queue::Births;
use crate::beams::weapon_rows::WeaponRows;
use crate::beams::weapon_table::Needs;

pub enum Operation {
    Step(Step),
    ShiftOrigin(Vec3),
    /// Writes these rows, and cuts beams loose from the ones that are free.
    Forget(RowUpdates),
    Remove(Removal),
    Retarget(CommandParams),
    ReadBack(ReadBack),
    /// Wipes out the trails, the impacts and the beams that have ended. No beam is alive.
    Clear,
    Save,
    /// It is always the first of its frame.
    Restore(Box<Restore>),
}

impl Operation {
    pub fn step(&self) -> Option<&Step> {
        if let Self::Step(step) = self { Some(step) } else { None }
    }
}

pub struct Step {
    pub number: u64,
    pub needs: Needs,
    pub targets: RowUpdates,
    /// Absent unless a weapon collides, or seeks the nearest target.
    pub tree: Option<Tree>,
    pub weapons: WeaponRows,
    pub trail_births: Vec<u32>,
    pub births: Births,
}

pub struct Removal {
    pub command: CommandParams,
    /// For `StepParams::removal`.
    pub bits: u32,
    /// The beams end as this step does.
    pub last_step: u64,
    pub weapons: WeaponRows,
}

pub struct ReadBack {
    pub command: CommandParams,
    /// An upper bound on the beams that it chooses.
    pub most: u32,
    /// Of each row of the target table.
    pub generations: Vec<u32>,
    /// Whether it is for `request_readback`, and not for a command.
    pub is_request: bool,
}

pub struct Restore {
    pub arrays: Arrays<Vec<u8>>,
    pub targets: RowUpdates,
    pub next_step: u64,
    pub origin: DVec3,
}
