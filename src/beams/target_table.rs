//! The targets that have been added, and their table on the GPU.
//!
//! A beam names its target by a row of that table. When the target is removed, the row keeps its
//! last place. Rows are used again only when they run out, oldest first, and only after the pass
//! `forget` has cut every beam loose from them. So a beam needs no generation of its own.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use bytemuck::Zeroable;
use glam::Vec3;

use super::shared::{self, MAX_TARGETS, NO_TARGET, TARGET_ROWS, TargetRow};
use super::{Shape, Target, TargetId};
use crate::{Error, Result};

/// How many rows are forgotten in one go. Each time costs a pass over all the beams.
const FORGOTTEN_AT_ONCE: usize = 4096;

/// Changed rows that are no further apart than this are written by one command.
const LONGEST_GAP: u32 = 8;

const FULL: Error = Error::Full { what: "targets", limit: MAX_TARGETS };

/// Runs of rows to write on the GPU, each with the number of its first.
pub type RowUpdates = Vec<(u32, Vec<TargetRow>)>;

pub struct TargetTable {
    owner: u32,
    rows: Mirror,
    existing: BTreeMap<u32, Existing>,
    /// Oldest first.
    removed: VecDeque<u32>,
    free: Vec<u32>,
    /// The generation of the newest target.
    generation: u32,
    /// Whether there has ever been a target other than a sphere.
    pub has_shapes: bool,
    /// Whether one has ever woken after a step in which it was dormant.
    pub has_woken: bool,
}

struct Existing {
    target: Target,
    /// Where it was when it was last awake, if it ever was.
    last_place: Option<Vec3>,
    /// The step from which it has been awake. It is `None` if the last step found it dormant.
    since: Option<u32>,
    has_slept: bool,
}

/// What the table on the GPU holds once the `changed` rows have been written.
struct Mirror {
    rows: Vec<TargetRow>,
    changed: BTreeSet<u32>,
}

impl TargetTable {
    pub fn new(owner: u32) -> Self {
        Self {
            owner,
            rows: Mirror::new(),
            existing: BTreeMap::new(),
            removed: VecDeque::new(),
            free: (NO_TARGET + 1..TARGET_ROWS).rev().collect(),
            generation: 0,
            has_shapes: false,
            has_woken: false,
        }
    }

    /// If no row is free, this frees the oldest removed ones and returns true. Beams and volleys must
    /// then forget those rows, before the next [`Self::add`].
    pub fn make_room(&mut self) -> bool {
        if !self.free.is_empty() {
            return false;
        }
        for row in self.removed.drain(..FORGOTTEN_AT_ONCE).rev() {
            self.rows.set(row, TargetRow::zeroed());
            self.free.push(row);
        }
        true
    }

    pub fn is_free(&self, row: u32) -> bool {
        self.rows.get(row).generation == 0
    }

    pub fn check_new(&self, target: &Target) -> Result<()> {
        target.check()?;
        if self.existing.len() < MAX_TARGETS as usize { Ok(()) } else { Err(FULL) }
    }

    /// Call after [`Self::check_new`] and [`Self::make_room`].
    pub fn add(&mut self, target: Target) -> Result<TargetId> {
        let row = self.free.pop().ok_or(FULL)?;
        self.generation = self.generation.checked_add(1).unwrap_or(1);
        self.rows.set(row, TargetRow { generation: self.generation, ..TargetRow::zeroed() });
        self.existing
            .entry(row)
            .or_insert(Existing { target, last_place: None, since: None, has_slept: false })
            .set(target);
        Ok(TargetId { owner: self.owner, row, generation: self.generation })
    }

    pub fn get(&self, id: TargetId) -> Result<Target> {
        let is_current = id.owner == self.owner && self.rows.get(id.row).generation == id.generation;
        self.existing.get(&id.row).filter(|_| is_current).map(|it| it.target).ok_or(Error::UnknownTarget)
    }

    pub fn set(&mut self, id: TargetId, target: Target) -> Result<()> {
        self.get(id).and(target.check())?;
        self.existing.entry(id.row).and_modify(|existing| existing.set(target));
        Ok(())
    }

    pub fn remove(&mut self, id: TargetId) -> Result<()> {
        self.get(id)?;
        if let Some(mut existing) = self.existing.remove(&id.row) {
            existing.target.dormant = true;
            self.rows.set(id.row, existing.row(id.generation));
            self.has_shapes |= !matches!(existing.target.shape, Shape::Sphere { .. });
            self.removed.push_back(id.row);
        }
        Ok(())
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        for existing in self.existing.values_mut() {
            existing.target.position = (Vec3::from(existing.target.position) - offset).into();
            existing.last_place = existing.last_place.map(|place| place - offset);
        }
        for &row in &self.removed {
            let old = self.rows.get(row);
            self.rows.set(row, TargetRow { position: (Vec3::from(old.position) - offset).into(), ..old });
        }
    }

    /// The targets that are not dormant, each with its row.
    pub fn awake(&self) -> impl Iterator<Item = (u32, &Target)> {
        self.existing.iter().map(|(&row, existing)| (row, &existing.target)).filter(|(_, target)| !target.dormant)
    }

    /// Returns what the GPU must know for this step, of `dt` seconds, and moves the targets to its end.
    pub fn step(&mut self, number: u64, dt: f32) -> RowUpdates {
        for (&row, existing) in &mut self.existing {
            existing.since = existing.since.or(Some(number as u32)).filter(|_| !existing.target.dormant);
            existing.has_slept |= existing.target.dormant;
            self.has_woken |= existing.has_slept && !existing.target.dormant;
            self.rows.set(row, existing.row(self.rows.get(row).generation));
            let target = existing.target;
            self.has_shapes |= !matches!(target.shape, Shape::Sphere { .. });
            existing.set(target.position((Vec3::from(target.position) + Vec3::from(target.velocity) * dt).into()));
        }
        self.take_updates()
    }

    pub fn take_updates(&mut self) -> RowUpdates {
        self.rows.take_runs()
    }

    /// Of each row.
    pub fn generations(&self) -> Vec<u32> {
        self.rows.rows.iter().map(|row| row.generation).collect()
    }
}

impl Existing {
    fn set(&mut self, target: Target) {
        self.target = target;
        if !target.dormant {
            self.last_place = Some(target.position.into());
        }
    }

    fn row(&self, generation: u32) -> TargetRow {
        let Target { position, velocity, shape, dormant, group, .. } = self.target;
        let (presence, position, velocity) = match self.last_place {
            _ if !dormant => (shared::AWAKE, position, velocity),
            Some(place) => (shared::LAST_PLACE, place.into(), [0.0; 3]),
            None => (shared::NOWHERE, position, velocity),
        };
        let (shape, radius, size) = match shape {
            Shape::Sphere { radius } => (shared::SPHERE, radius, [0.0; 3]),
            Shape::Box { size } => (shared::BOX, 0.0, size),
            Shape::Plane => (shared::PLANE, 0.0, [0.0; 3]),
        };
        let (half_size, rotation) = (size.map(|side| side / 2.0), self.target.unit_rotation().into());
        TargetRow {
            position,
            radius,
            velocity,
            presence,
            half_size,
            shape,
            rotation,
            group,
            generation,
            since: self.since.unwrap_or(0),
            padding: 0,
        }
    }
}

impl Mirror {
    fn new() -> Self {
        Self { rows: vec![TargetRow::zeroed(); TARGET_ROWS as usize], changed: BTreeSet::new() }
    }

    fn get(&self, row: u32) -> TargetRow {
        self.rows[row as usize]
    }

    fn set(&mut self, row: u32, value: TargetRow) {
        let old = std::mem::replace(&mut self.rows[row as usize], value);
        if bytemuck::bytes_of(&old) != bytemuck::bytes_of(&value) {
            self.changed.insert(row);
        }
    }

    fn take_runs(&mut self) -> RowUpdates {
        let changed: Vec<u32> = std::mem::take(&mut self.changed).into_iter().collect();
        let runs = changed.chunk_by(|a, b| b - a <= LONGEST_GAP);
        runs.map(|run| (run[0], self.rows[run[0] as usize..=run[run.len() - 1] as usize].to_vec())).collect()
    }
}
