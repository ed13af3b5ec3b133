//! The weapons that have been added, what each has fired, and what a step needs for them.

use super::sections::{MOST_COUNTED, Reader, Writer, intact};
use super::shared::{MAX_WEAPONS, MOST_LEGS};
use super::target_table::TargetTable;
use super::weapon_rows::{WeaponRows, keeps_hits};
use super::{Config, EventKind, Homing, Law, Lost, Weapon};
use crate::error::require;
use crate::{Error, Result};

/// A weapon that has been added. Another [`Beams`](super::Beams) refuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WeaponId {
    pub(super) owner: u32,
    pub(super) index: u32,
}

#[derive(Clone)]
pub struct WeaponTable {
    owner: u32,
    pub entries: Vec<Entry>,
    /// Whether any weapon has ever sought another target, or changed its homing. Its beams keep the mark of that.
    has_sought: bool,
    /// Whether any weapon has ever had a trail. Its beams may still be leaving one.
    has_trailed: bool,
    has_changed: bool,
}

/// What a step has to be able to do.
#[derive(Clone, Copy)]
pub struct Needs {
    pub flight: Flight,
    /// Whether `fly_physics.comp` takes the place of every variant of `fly.comp`.
    pub physics: bool,
    /// Whether that has bounces or passes to log.
    pub reporting: bool,
    pub nearest: bool,
    pub trails: bool,
    pub impacts: bool,
}

/// The less of this there is, the simpler a pipeline can fly the beams.
#[derive(Clone, Copy)]
pub struct Flight {
    /// A bit for each law.
    pub laws: u32,
    /// A beam may do more than coast when it has lost its target, or may start to steer late.
    pub seeking: bool,
    pub collisions: bool,
}

#[derive(Clone)]
pub struct Entry {
    pub weapon: Weapon,
    /// Beams so far, which is also the next one's id.
    pub fired: u64,
    /// Beams fired so far, without those that wait for a later step.
    pub stepped: u64,
    /// Whether any of its beams has taken on its muzzle's velocity.
    pub has_inherited: bool,
    /// Whether any of its beams has been tinted or scaled, or could bounce.
    pub has_extras: bool,
    /// The most events that one of its beams can have in the operations that have yet to be recorded: whether it
    /// can have one at its end, and how many before that.
    pub most_events: (bool, u64),
    /// Whether any of its beams has had a target, or could collide.
    pub can_hit: bool,
    /// The step from which its homing has been as it is.
    since: u64,
}

impl WeaponTable {
    pub fn new(owner: u32) -> Self {
        Self { owner, entries: Vec::new(), has_sought: false, has_trailed: false, has_changed: false }
    }

    pub fn index_of(&self, id: WeaponId) -> Result<usize> {
        if id.owner == self.owner { Ok(id.index as usize) } else { Err(Error::UnknownWeapon) }
    }

    pub fn add(&mut self, weapon: Weapon, config: &Config, next_step: u64) -> Result<WeaponId> {
        let index = self.entries.len();
        if index == MAX_WEAPONS as usize {
            return Err(Error::Full { what: "weapons", limit: MAX_WEAPONS });
        }
        self.admit(&weapon, config)?;
        self.entries.push(Entry {
            weapon,
            fired: 0,
            stepped: 0,
            has_inherited: false,
            has_extras: weapon.bounces > 0,
            most_events: (false, 0),
            can_hit: weapon.solids() != 0,
            since: next_step,
        });
        Ok(WeaponId { owner: self.owner, index: index as u32 })
    }

    pub fn set(&mut self, id: WeaponId, weapon: Weapon, config: &Config, next_step: u64) -> Result<()> {
        let index = self.index_of(id)?;
        if self.entries[index].weapon != weapon {
            self.admit(&weapon, config)?;
            let entry = &mut self.entries[index];
            if entry.weapon.homing != weapon.homing {
                (entry.since, self.has_sought) = (next_step, true);
            }
            entry.can_hit |= weapon.solids() != 0;
            entry.has_extras |= weapon.bounces > 0;
            entry.weapon = weapon;
        }
        Ok(())
    }

    /// Checks a weapon that is about to go in, and notes what it needs.
    fn admit(&mut self, weapon: &Weapon, config: &Config) -> Result<()> {
        weapon.check(config)?;
        self.note_needs(weapon);
        Ok(())
    }

    fn note_needs(&mut self, weapon: &Weapon) {
        self.has_sought |= weapon.homing.is_some_and(|homing| homing.lost != Lost::Straight);
        self.has_trailed |= weapon.trail.is_some();
        self.has_changed = true;
    }

    /// Any beam may be about to get another target.
    pub fn expect_new_targets(&mut self) {
        self.has_sought = true;
        self.entries.iter_mut().for_each(|entry| entry.can_hit = true);
    }

    pub fn expect_removal(&mut self, with_events: bool) {
        for entry in &mut self.entries {
            entry.most_events.0 |= with_events || entry.weapon.events.contains(&EventKind::Remove);
        }
    }

    /// On each of a step's legs, a beam can enter each target once.
    pub fn expect_step(&mut self, targets: &TargetTable) {
        for Entry { weapon, most_events: (at_end, before), .. } in
            self.entries.iter_mut().filter(|it| !it.weapon.events.is_empty())
        {
            let asks = |kind| weapon.events.contains(&kind);
            let bounces = if weapon.bounces_off == 0 { 0 } else { u64::from(weapon.bounces.min(MOST_LEGS)) };
            *at_end |= asks(EventKind::Hit) || asks(EventKind::Expire);
            *before += if asks(EventKind::Bounce) { bounces } else { 0 };
            if asks(EventKind::Pass) {
                *before +=
                    (1 + bounces) * targets.awake().filter(|(_, it)| weapon.passes >> it.group & 1 == 1).count() as u64;
            }
        }
    }

    pub fn needs(&self, config: &Config, targets: &TargetTable) -> Needs {
        let laws = self.entries.iter().filter_map(|entry| entry.weapon.homing);
        let flight = Flight {
            laws: laws.fold(0, |laws, it| laws | 1 << it.law.for_shaders(config.dt()).0),
            seeking: self.has_sought || self.any(|weapon| may_be_late(weapon, targets)),
            collisions: targets.has_shapes || self.any(|weapon| weapon.collides != 0),
        };
        let impacts = config.impacts > 0 && self.any(keeps_hits);
        let physics = targets.has_capsules || self.any(Weapon::has_physics);
        let reporting =
            self.any(|weapon| weapon.events.iter().any(|kind| matches!(kind, EventKind::Bounce | EventKind::Pass)));
        Needs { flight, physics, reporting, nearest: self.any(seeks_nearest), trails: self.has_trailed, impacts }
    }

    /// Whether a step needs the tree of bodies.
    pub fn need_bodies(&self) -> bool {
        self.any(|weapon| weapon.solids() | weapon.passes != 0 || seeks_nearest(weapon))
    }

    /// What the slowest weapon that looks for bodies covers in a step, at its top speed at birth. It is 0 if there is none.
    pub fn shortest_stride(&self, dt: f32) -> f32 {
        let colliders = self.entries.iter().map(|entry| &entry.weapon).filter(|it| it.solids() | it.passes != 0);
        colliders.map(|it| it.speed[1] * dt + 2.0 * it.hit_radius).reduce(f32::min).unwrap_or(0.0)
    }

    fn any(&self, holds: impl Fn(&Weapon) -> bool) -> bool {
        self.entries.iter().any(|entry| holds(&entry.weapon))
    }

    /// Counts one step's beams of each weapon. Returns how many of them want a trail, if there are trails.
    pub fn count_births(&mut self, births: &[u64], config: &Config) -> Vec<u32> {
        self.entries.iter_mut().zip(births).for_each(|(entry, births)| entry.stepped += births);
        let entries = self.entries.iter().zip(births).filter(|_| config.trails > 0);
        entries
            .map(|(entry, &births)| entry.weapon.trail.map_or(0, |_| births.min(config.capacity.into()) as u32))
            .collect()
    }

    /// Returns the tables of how they fly, which are empty if nothing has changed since the last call.
    pub fn take_rows(&mut self, config: &Config) -> WeaponRows {
        let mut rows = WeaponRows::default();
        if std::mem::take(&mut self.has_changed) {
            self.entries.iter().for_each(|entry| rows.push(&entry.weapon, entry.since, config));
        }
        rows
    }

    pub fn save(&self, writer: &mut Writer) {
        writer.put(&[[self.has_sought, self.has_trailed].map(u8::from)]);
        let saved = |it: &Entry| [it.fired, it.since, it.has_inherited.into(), it.has_extras.into(), it.can_hit.into()];
        writer.put(&Vec::from_iter(self.entries.iter().map(saved)));
    }

    /// The same weapons with the past that a save holds, but for `stepped`. Returns how many weapons that has, too.
    pub fn restored(&self, reader: &mut Reader, next_step: u64) -> Result<(Self, usize)> {
        // These choose the pipelines, and two pipelines need not round alike.
        let ([has_sought, has_trailed], saved): ([u8; 2], Vec<[u64; 5]>) = (reader.take_one()?, reader.take()?);
        let wanted = format!("restored after its {} weapons have been added again", saved.len());
        require(saved.len() <= self.entries.len(), "saved", &wanted)?;
        intact(saved.as_flattened().iter().all(|&number| number < MOST_COUNTED))?;

        let mut table = Self { has_sought: has_sought != 0, has_trailed: has_trailed != 0, ..self.clone() };
        self.entries.iter().for_each(|entry| table.note_needs(&entry.weapon));
        for (index, entry) in table.entries.iter_mut().enumerate() {
            let [fired, since, has_inherited, has_extras, can_hit] =
                *saved.get(index).unwrap_or(&[0, next_step, 0, 0, 0]);
            (entry.fired, entry.stepped, entry.since) = (fired, 0, since);
            entry.has_inherited |= has_inherited != 0;
            entry.has_extras |= has_extras != 0;
            entry.can_hit |= can_hit != 0;
        }
        Ok((table, saved.len()))
    }
}

fn seeks_nearest(weapon: &Weapon) -> bool {
    weapon.homing.is_some_and(|homing| homing.lost == Lost::Nearest)
}

/// If this is false, `laws.glsl` finds no beam late.
fn may_be_late(weapon: &Weapon, targets: &TargetTable) -> bool {
    let Some(Homing { law: Law::Intercept { arrival, max_acceleration: f64::INFINITY }, delay, .. }) = weapon.homing
    else {
        return false;
    };
    targets.has_woken || 1.1 * delay > arrival as f32 * weapon.lifetime[0]
}
