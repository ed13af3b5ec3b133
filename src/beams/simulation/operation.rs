//! A change to the simulation's state, which waits on the CPU until the host has a command buffer for it.

use glam::Vec3;

use crate::beams::shared::HomingParams;
use crate::beams::target_table::RowUpdates;
use crate::beams::tree::Tree;
use crate::beams::volley_queue::Births;
use crate::beams::weapon_table::Needs;

pub enum Operation {
    Step(Step),
    ShiftOrigin(Vec3),
    /// Writes these rows, and cuts beams loose from the ones that are free.
    Forget(RowUpdates),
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
    pub homing: Vec<HomingParams>,
    pub trail_births: Vec<u32>,
    pub births: Births,
}
