//! The targets that have been added, and their table on the GPU.
//!
//! A beam names its target by a row of that table. When the target is removed, the row keeps its
//! last place. Rows are used again only when they run out, oldest first, and only after the pass
//! `forget` has cut every beam loose from them. So a beam needs no generation of its own.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::sections::{Reader, Writer, intact};
use super::shared::{self, NO_TARGET, TREE_NODES, TargetRow};
use super::{Shape, Target, TargetId};
use crate::{Error, Result};

const MAX_TARGETS: u32 = TREE_NODES / 2;

/// For the targets that exist, and the last places of removed ones. A beam's `inside` holds rows in 16 bits.
pub const TARGET_ROWS: u32 = 32_768;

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
    /// Whether there has ever been a target other than a sphere, and whether a capsule.
    pub has_shapes: bool,
    pub has_capsules: bool,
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

/// An [`Existing`] in a save.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct SavedTarget {
    row: u32,
    position: [f32; 3],
    velocity: [f32; 3],
    rotation: [f32; 4],
    shape: u32,
    sizes: [f32; 3],
    group: u32,
    last_place: [f32; 3],
    since: u32,
    /// Whether it is dormant, has a last place, has a `since`, and has slept.
    flags: [u8; 4],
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
            has_capsules: false,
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
        let is_current = self.has_row(id)?;
        self.existing.get(&id.row).filter(|_| is_current).map(|it| it.target).ok_or(Error::UnknownTarget)
    }

    /// Whether its row is still its own, even if it has been removed.
    pub fn has_row(&self, id: TargetId) -> Result<bool> {
        if id.owner == self.owner {
            Ok(self.rows.get(id.row).generation == id.generation)
        } else {
            Err(Error::UnknownTarget)
        }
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
            self.has_capsules |= matches!(existing.target.shape, Shape::Capsule { .. });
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
            self.has_capsules |= matches!(target.shape, Shape::Capsule { .. });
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

    pub fn save(&self, writer: &mut Writer) {
        writer.put(&[[self.generation, self.has_shapes.into(), self.has_capsules.into(), self.has_woken.into()]]);
        writer.put(&Vec::from_iter(self.existing.iter().map(|(&row, existing)| existing.saved(row))));
        let rows = Vec::from_iter(self.existing.keys().chain(&self.removed).copied());
        writer.put(&rows);
        writer.put(&Vec::from_iter(rows.iter().map(|&row| self.rows.get(row))));
    }

    /// The table that a save holds. Its updates fill an empty one on the GPU.
    pub fn restored(&self, reader: &mut Reader) -> Result<Self> {
        let ([generation, flags @ ..], existing): ([u32; 4], Vec<SavedTarget>) = (reader.take_one()?, reader.take()?);
        let [has_shapes, has_capsules, has_woken] = flags.map(|flag| flag != 0);
        // Generations run on, so that a handle from after the save never names a new target.
        let generation = generation.max(self.generation);
        let mut table = Self { generation, has_shapes, has_capsules, has_woken, ..Self::new(self.owner) };

        let rows: Vec<u32> = reader.take()?;
        intact(existing.len() <= rows.len().min(MAX_TARGETS as usize))?;
        for (&row, contents) in rows.iter().zip(reader.take::<TargetRow>()?) {
            intact((NO_TARGET + 1..TARGET_ROWS).contains(&row) && table.is_free(row) && contents.group < 32)?;
            table.rows.set(row, contents);
        }
        intact(rows.iter().all(|&row| row < TARGET_ROWS && !table.is_free(row)))?;
        for (saved, &row) in existing.iter().zip(&rows) {
            let restored = Existing::restored(saved);
            intact(saved.row == row && restored.target.check().is_ok())?;
            table.existing.insert(row, restored);
        }
        table.removed.extend(&rows[existing.len()..]);
        table.free.retain(|&row| table.rows.get(row).generation == 0);
        Ok(table)
    }
}

impl Existing {
    fn saved(&self, row: u32) -> SavedTarget {
        let Target { position, velocity, shape, rotation, group, dormant } = self.target;
        let (shape, sizes) = match shape {
            Shape::Sphere { radius } => (shared::SPHERE, [radius, 0.0, 0.0]),
            Shape::Box { size } => (shared::BOX, size),
            Shape::Capsule { radius, height } => (shared::CAPSULE, [radius, height, 0.0]),
            Shape::Plane => (shared::PLANE, [0.0; 3]),
        };
        let (last_place, since) = (self.last_place.unwrap_or_default().into(), self.since.unwrap_or(0));
        let flags = [dormant, self.last_place.is_some(), self.since.is_some(), self.has_slept].map(u8::from);
        SavedTarget { row, position, velocity, rotation, shape, sizes, group, last_place, since, flags }
    }

    fn restored(saved: &SavedTarget) -> Self {
        let SavedTarget { position, velocity, rotation, sizes: size @ [radius, height, _], group, .. } = *saved;
        let shape = match saved.shape {
            shared::SPHERE => Shape::Sphere { radius },
            shared::BOX => Shape::Box { size },
            shared::CAPSULE => Shape::Capsule { radius, height },
            _ => Shape::Plane,
        };
        let [dormant, has_place, has_since, has_slept] = saved.flags.map(|flag| flag != 0);
        let (last_place, since) = (has_place.then_some(saved.last_place.into()), has_since.then_some(saved.since));
        Self { target: Target { position, velocity, shape, rotation, group, dormant }, last_place, since, has_slept }
    }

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
            Shape::Capsule { radius, height } => (shared::CAPSULE, radius, [0.0, height - 2.0 * radius, 0.0]),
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
