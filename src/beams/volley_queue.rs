//! Volleys wait here until their beams are due. The work that one costs the CPU in a step does not grow
//! with its number of beams.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};
use half::f16;

use super::sections::{MOST_COUNTED, Reader, Writer, intact};
use super::shared::{self, NO_TARGET, TARGET_LIST_ENTRIES, VOLLEYS_PER_DISPATCH, VolleyParams};
use super::target_table::{TARGET_ROWS, TargetTable};
use super::weapon_table::Entry;
use super::{Config, Pattern, Selection, Volley, WeaponId};
use crate::Result;

/// A birth that comes less than this after a step's end, in steps, is only late by rounding.
const SLACK: f64 = 1e-5;

/// In place of a row: the beams that would have taken it are never fired.
const CANCELLED: u32 = u32::MAX;

/// In the order in which they take the room that is left.
#[derive(Default)]
pub struct VolleyQueue(Vec<Waiting>);

#[derive(Clone)]
struct Waiting {
    /// As of its first birth.
    params: VolleyParams,
    /// The targets' rows, in the order in which its beams take them.
    rows: Vec<u32>,
    /// How many beams, and how many steps, are behind it.
    born: u32,
    steps: u64,
}

/// The beams of one step.
#[derive(Default)]
pub struct Births {
    pub batches: Vec<Batch>,
    /// In all the batches.
    pub count: u32,
    /// Of each weapon, with those that could never fit.
    pub by_weapon: Vec<u64>,
}

/// As many volleys as one dispatch takes.
#[derive(Default)]
pub struct Batch {
    pub volleys: Vec<VolleyParams>,
    pub target_lists: Vec<u32>,
    pub births: u32,
}

impl VolleyQueue {
    /// Call before the weapon's `fired` has counted this volley.
    pub fn push(&mut self, weapon: WeaponId, entry: &Entry, volley: &Volley) {
        let (passed, next) = volley.targets.split_at((entry.fired % volley.targets.len().max(1) as u64) as usize);
        let mut rows: Vec<u32> = next.iter().chain(passed).take(volley.count as usize).map(|id| id.row).collect();
        if rows.is_empty() {
            rows.push(NO_TARGET);
        }
        // Normalising a unit vector again would only add rounding.
        let direction = Vec3::from(volley.direction).as_dvec3();
        let direction = if (direction.length() - 1.0).abs() < 1e-6 { direction } else { direction.normalize() };
        let places = volley.places.unwrap_or(volley.count).max(1);
        // The two ends of a fan that goes all the way round would meet.
        let is_full_circle = volley.pattern == Pattern::Fan && volley.spread == 180.0;
        let spread = if is_full_circle { 180.0 - 180.0 / places as f32 } else { volley.spread };
        let [red, green, blue] = volley.tint;
        let params = VolleyParams {
            weapon: weapon.index,
            tag: volley.tag,
            first_id: entry.fired as u32,
            first_birth: 0,
            count: volley.count,
            first_fraction: volley.start,
            spacing: volley.spacing,
            muzzle: volley.muzzle,
            muzzle_velocity: volley.muzzle_velocity,
            sway_amplitude: volley.sway.amplitude,
            sway_angle: volley.sway.angle,
            sway_rate: volley.sway.rate,
            direction: direction.as_vec3().into(),
            up: Vec3::from(volley.up).as_dvec3().normalize().as_vec3().into(),
            cone: (1.0 - f64::from(volley.spread).to_radians().cos()) as f32,
            spread: spread.to_radians(),
            pattern: match volley.pattern {
                Pattern::Random => shared::RANDOM,
                Pattern::Ring => shared::RING,
                Pattern::Fan => shared::FAN,
            },
            first_place: volley.first_place,
            places,
            azimuth: (volley.azimuth % 360.0).to_radians(),
            spin: volley.spin.to_radians(),
            aims: volley.aim.into(),
            inherit: volley.inherit,
            radius: volley.radius,
            speed: entry.weapon.speed,
            lifetime: entry.weapon.lifetime,
            first_target: 0,
            targets: 0,
            all_targets: volley.targets.len().max(1) as u32,
            tint_and_scale: bytemuck::cast([red, green, blue, volley.scale].map(|it| f16::from_f32(it).to_bits())),
        };
        self.0.push(Waiting { params, rows, born: 0, steps: 0 });
    }

    /// Takes out the beams that are due in the next step.
    pub fn step(&mut self, weapons: usize, config: &Config) -> Births {
        let mut births = Births { by_weapon: vec![0; weapons], ..Births::default() };
        self.0.retain_mut(|waiting| {
            let end = waiting.born + waiting.due();
            while waiting.born < end {
                // A run ends at the next beam that has been cancelled.
                let cancelled = waiting.next_rows(end - waiting.born).position(|row| row == CANCELLED);
                let due = cancelled.map_or(end - waiting.born, |before| before as u32);
                births.by_weapon[waiting.params.weapon as usize] += u64::from(due);
                // Births past the capacity could never fit, so the GPU need not hear of them.
                if let count @ 1.. = due.min(config.capacity - births.count) {
                    births
                        .push(VolleyParams { count, ..waiting.next(config.dt()) }, waiting.next_rows(count).collect());
                }
                waiting.born += due + u32::from(cancelled.is_some());
            }
            waiting.steps += 1;
            waiting.born < waiting.params.count
        });
        births
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.0.iter_mut().for_each(|it| it.params.muzzle = (Vec3::from(it.params.muzzle) - offset).into());
    }

    /// Cuts the waiting volleys loose from rows that are about to be used again.
    pub fn forget(&mut self, targets: &TargetTable) {
        let rows = self.0.iter_mut().flat_map(|waiting| &mut waiting.rows);
        rows.filter(|row| **row != CANCELLED && targets.is_free(**row)).for_each(|row| *row = NO_TARGET);
    }

    pub fn cancel(&mut self, chosen: &Selection, dt: f64) {
        self.retarget(chosen, CANCELLED, dt);
        self.0.retain(|waiting| waiting.rows.iter().any(|&row| row != CANCELLED));
    }

    /// Gives the chosen beams that have yet to be fired this row.
    pub fn retarget(&mut self, chosen: &Selection, new_row: u32, dt: f64) {
        let is_chosen = |row: &&mut u32| **row != CANCELLED && chosen.target.is_none_or(|target| target.row == **row);
        for waiting in std::mem::take(&mut self.0) {
            let VolleyParams { weapon, tag, first_id, count, .. } = waiting.params;
            let nth = chosen.id.map(|id| (id as u32).wrapping_sub(first_id));
            let places = nth.map_or(waiting.born..count, |nth| nth..nth.saturating_add(1));
            if !chosen.covers(weapon, tag, waiting.muzzle(dt)) || !(waiting.born..count).contains(&places.start) {
                self.0.push(waiting);
                continue;
            }
            // One beam in the middle parts its volley in three.
            let part =
                |born, count| Waiting { born, params: VolleyParams { count, ..waiting.params }, ..waiting.clone() };
            let mut parts = [part(waiting.born, places.start), part(places.start, places.end), part(places.end, count)];
            parts[1].rows.iter_mut().filter(is_chosen).for_each(|row| *row = new_row);
            self.0.extend(parts.into_iter().filter(|part| part.born < part.params.count));
        }
    }

    pub fn save(&self, writer: &mut Writer) {
        writer.put(&Vec::from_iter(self.0.iter().map(|waiting| waiting.params)));
        for waiting in &self.0 {
            writer.put(&[[waiting.born.into(), waiting.steps]]);
            writer.put(&waiting.rows);
        }
    }

    pub fn restored(reader: &mut Reader, weapons: usize) -> Result<Self> {
        let all = reader.take()?.into_iter().map(|params: VolleyParams| {
            let ([born, steps], rows): ([u64; 2], Vec<u32>) = (reader.take_one()?, reader.take()?);
            intact(
                (params.weapon as usize) < weapons
                    && params.places > 0
                    && born <= params.count.into()
                    && steps < MOST_COUNTED,
            )?;
            intact((1..=TARGET_LIST_ENTRIES as usize).contains(&rows.len()))?;
            intact(rows.iter().all(|&row| row < TARGET_ROWS || row == CANCELLED))?;
            Ok(Waiting { params, rows, born: born as u32, steps })
        });
        all.collect::<Result<_>>().map(Self)
    }
}

impl Waiting {
    /// The rows that so many of its next beams take, until they come round again.
    fn next_rows(&self, beams: u32) -> impl Iterator<Item = u32> {
        (self.born as usize..).take(self.rows.len().min(beams as usize)).map(|nth| self.rows[nth % self.rows.len()])
    }

    /// How many of its beams are born in the next step.
    fn due(&self) -> u32 {
        let VolleyParams { count, first_fraction, spacing, .. } = self.params;
        let until_end = (self.steps + 1) as f64 - f64::from(first_fraction) + SLACK;
        // With no spacing this is infinite, and `as` makes it the largest number.
        ((until_end / f64::from(spacing) + 1.0) as u32).min(count).saturating_sub(self.born)
    }

    /// Where its muzzle is now.
    fn muzzle(&self, dt: f64) -> [f32; 3] {
        self.after((self.steps as f64 - f64::from(self.params.first_fraction)).max(0.0), dt).muzzle
    }

    /// The volley, as of the next of its births.
    fn next(&self, dt: f64) -> VolleyParams {
        self.after(f64::from(self.born) * f64::from(self.params.spacing), dt)
    }

    /// The same, if that comes `wait` steps after its first.
    fn after(&self, wait: f64, dt: f64) -> VolleyParams {
        let (first, wide) = (self.params, |vector: [f32; 3]| Vec3::from(vector).as_dvec3());
        let seconds = wait * dt;
        let angle = wide(first.sway_angle) + wide(first.sway_rate) * seconds;
        let swing = wide(first.sway_amplitude) * (angle.map(f64::sin) - wide(first.sway_angle).map(f64::sin));
        VolleyParams {
            first_id: first.first_id.wrapping_add(self.born),
            first_fraction: (f64::from(first.first_fraction) + wait - self.steps as f64).clamp(0.0, 1.0) as f32,
            muzzle: (wide(first.muzzle) + wide(first.muzzle_velocity) * seconds + swing).as_vec3().into(),
            sway_angle: (angle % DVec3::splat(TAU)).as_vec3().into(),
            first_place: ((u64::from(first.first_place) + u64::from(self.born)) % u64::from(first.places)) as u32,
            azimuth: ((f64::from(first.azimuth) + f64::from(first.spin) * seconds) % TAU) as f32,
            ..first
        }
    }
}

impl Births {
    fn push(&mut self, volley: VolleyParams, rows: Vec<u32>) {
        let has_room = |batch: &mut Batch| {
            batch.volleys.len() < VOLLEYS_PER_DISPATCH as usize
                && batch.target_lists.len() + rows.len() <= TARGET_LIST_ENTRIES as usize
        };
        let mut batch = self.batches.pop_if(has_room).unwrap_or_default();
        let (first_target, targets) = (batch.target_lists.len() as u32, rows.len() as u32);
        batch.volleys.push(VolleyParams { first_birth: self.count, first_target, targets, ..volley });
        batch.target_lists.extend(rows);
        batch.births += volley.count;
        self.count += volley.count;
        self.batches.push(batch);
    }
}
