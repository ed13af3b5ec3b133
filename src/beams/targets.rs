//! The targets, and their table on the GPU.
//!
//! A beam names its target by a row of that table. When the target is removed, the row keeps its
//! last place. Rows are used again only when they run out, oldest first, and only after the pass
//! `forget` has cut every beam loose from them. So a beam needs no generation of its own.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use bytemuck::Zeroable;
use glam::Vec3;

use super::shared::{NO_TARGET, TARGET_ROWS, TargetRow};
use crate::error::{SIGNED, check};
use crate::settings::settings;
use crate::{Error, Result};

const MAX_TARGETS: u32 = 4096;

/// How many rows are forgotten in one go. Each time costs a pass over all the beams.
const FORGOTTEN_AT_ONCE: usize = 4096;

/// Changed rows that are no further apart than this are written by one command.
const LONGEST_GAP: u32 = 8;

settings! {
    /// A sphere that beams home on and hit. The library does not draw it.
    #[derive(PartialEq)]
    pub struct Target {
        /// Its centre, at the start of the next step. Setting it is a jump, which hits nothing on the way.
        position: [f32; 3] = [0.0; 3],
        /// In m/s. It moves by this through each step, until you set it again.
        velocity: [f32; 3] = [0.0; 3],
        /// In metres.
        radius: f32 = 1.0,
        /// While this is set, beams treat it as [`Lost`](crate::Lost). They can still be fired at it.
        dormant: bool = false,
    }
}

/// A target that has been added. It carries a generation, so it is never mistaken for a later
/// target. Another [`Beams`](super::Beams) refuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TargetId {
    pub(super) owner: u32,
    pub(super) row: u32,
    pub(super) generation: u32,
}

/// Runs of rows to write on the GPU, each with the number of its first.
pub type RowUpdates = Vec<(u32, Vec<TargetRow>)>;

pub struct Targets {
    owner: u32,
    /// What the GPU's table holds once the `changed` rows have been written.
    rows: Vec<TargetRow>,
    changed: BTreeSet<u32>,
    existing: BTreeMap<u32, Existing>,
    /// Oldest first.
    removed: VecDeque<u32>,
    free: Vec<u32>,
}

struct Existing {
    target: Target,
    /// Where it was when it was last awake.
    last_place: Vec3,
}

impl Target {
    fn check(&self) -> Result<()> {
        check("position", &self.position, SIGNED)?;
        check("velocity", &self.velocity, SIGNED)?;
        check("radius", &[self.radius], 1e-9..=1e9)
    }
}

impl Targets {
    pub fn new(owner: u32) -> Self {
        Self {
            owner,
            rows: vec![TargetRow::zeroed(); TARGET_ROWS as usize],
            changed: BTreeSet::new(),
            existing: BTreeMap::new(),
            removed: VecDeque::new(),
            free: (NO_TARGET + 1..TARGET_ROWS).rev().collect(),
        }
    }

    /// If no row is free, this frees the oldest removed ones and returns true. Beams and volleys must
    /// then forget those rows, before the next [`Self::add`].
    pub fn make_room(&mut self) -> bool {
        if !self.free.is_empty() {
            return false;
        }
        for row in self.removed.drain(..FORGOTTEN_AT_ONCE).rev() {
            self.rows[row as usize].position_radius = [0.0; 4];
            self.changed.insert(row);
            self.free.push(row);
        }
        true
    }

    pub fn is_forgotten(&self, row: u32) -> bool {
        !self.existing.contains_key(&row) && self.rows[row as usize].position_radius[3] == 0.0
    }

    pub fn add(&mut self, target: Target) -> Result<TargetId> {
        target.check()?;
        let row = self.free.pop_if(|_| self.existing.len() < MAX_TARGETS as usize);
        let row = row.ok_or(Error::Full { what: "targets", limit: MAX_TARGETS })?;
        let generation = &mut self.rows[row as usize].generation;
        *generation = generation.wrapping_add(1);
        self.existing.insert(row, Existing { target, last_place: target.position.into() });
        Ok(TargetId { owner: self.owner, row, generation: *generation })
    }

    pub fn get(&self, id: TargetId) -> Result<Target> {
        let is_current = id.owner == self.owner && self.rows[id.row as usize].generation == id.generation;
        self.existing.get(&id.row).filter(|_| is_current).map(|it| it.target).ok_or(Error::UnknownTarget)
    }

    pub fn set(&mut self, id: TargetId, target: Target) -> Result<()> {
        self.get(id).and(target.check())?;
        self.existing.entry(id.row).and_modify(|existing| existing.set(target));
        Ok(())
    }

    pub fn remove(&mut self, id: TargetId) -> Result<()> {
        self.get(id)?;
        if let Some(existing) = self.existing.remove(&id.row) {
            self.rows[id.row as usize] = existing.last_place_row(id.generation);
            self.changed.insert(id.row);
            self.removed.push_back(id.row);
        }
        Ok(())
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        for existing in self.existing.values_mut() {
            existing.target.position = (Vec3::from(existing.target.position) - offset).into();
            existing.last_place -= offset;
        }
        for &row in &self.removed {
            let sphere = &mut self.rows[row as usize].position_radius;
            (Vec3::from_slice(sphere) - offset).write_to_slice(sphere);
            self.changed.insert(row);
        }
    }

    /// Returns what the GPU must know for a step of `dt` seconds, and moves the targets to its end.
    pub fn step(&mut self, dt: f32) -> RowUpdates {
        for (&row, existing) in &mut self.existing {
            let (target, stored) = (existing.target, &mut self.rows[row as usize]);
            let (position, velocity, generation) = (Vec3::from(target.position), target.velocity, stored.generation);
            let now = match target.dormant {
                true => existing.last_place_row(generation),
                false => TargetRow { position_radius: position.extend(target.radius).into(), velocity, generation },
            };
            if bytemuck::bytes_of(&now) != bytemuck::bytes_of(stored) {
                *stored = now;
                self.changed.insert(row);
            }
            existing.set(target.position((position + Vec3::from(velocity) * dt).into()));
        }
        self.take_updates()
    }

    pub fn take_updates(&mut self) -> RowUpdates {
        let changed: Vec<u32> = std::mem::take(&mut self.changed).into_iter().collect();
        let runs = changed.chunk_by(|a, b| b - a <= LONGEST_GAP);
        runs.map(|run| (run[0], self.rows[run[0] as usize..=run[run.len() - 1] as usize].to_vec())).collect()
    }

    /// Of each row.
    pub fn generations(&self) -> Vec<u32> {
        self.rows.iter().map(|row| row.generation).collect()
    }
}

impl Existing {
    fn set(&mut self, target: Target) {
        self.target = target;
        if !target.dormant {
            self.last_place = target.position.into();
        }
    }

    fn last_place_row(&self, generation: u32) -> TargetRow {
        let position_radius = self.last_place.extend(-self.target.radius).into();
        TargetRow { position_radius, velocity: [0.0; 3], generation }
    }
}
