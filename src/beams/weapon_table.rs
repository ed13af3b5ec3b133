//! The weapons that have been added, and their rows in the shaders' tables.

use bytemuck::Zeroable;
use half::f16;

use super::curve::Curves;
use super::shared::{self, AppearanceParams, EffectParams, HomingParams, MAX_WEAPONS, WeaponAppearance};
use super::target_table::TargetTable;
use super::{Anchor, Config, Curve, Homing, Law, Lost, Weapon};
use crate::{Error, Result};

/// How far a trail may stray from its beam's path, as a share of its width.
const TRAIL_TOLERANCE: f32 = 1.0 / 32.0;

/// A weapon that has been added. Another [`Beams`](super::Beams) refuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WeaponId {
    pub(super) owner: u32,
    pub(super) index: u32,
}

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

pub struct Entry {
    pub weapon: Weapon,
    /// Beams so far, which is also the next one's id.
    pub fired: u64,
    /// Beams fired so far, without those that wait for a later step.
    pub stepped: u64,
    /// Whether any of its beams has taken on its muzzle's velocity.
    pub has_inherited: bool,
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
            can_hit: weapon.collides != 0,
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
            entry.can_hit |= weapon.collides != 0;
            entry.weapon = weapon;
        }
        Ok(())
    }

    /// Checks a weapon that is about to go in, and notes what it needs.
    fn admit(&mut self, weapon: &Weapon, config: &Config) -> Result<()> {
        weapon.check(config)?;
        self.has_sought |= weapon.homing.is_some_and(|homing| homing.lost != Lost::Straight);
        self.has_trailed |= weapon.trail.is_some();
        self.has_changed = true;
        Ok(())
    }

    pub fn needs(&self, config: &Config, targets: &TargetTable) -> Needs {
        let laws = self.entries.iter().filter_map(|entry| entry.weapon.homing);
        let flight = Flight {
            laws: laws.fold(0, |laws, it| laws | 1 << it.law.for_shaders(config.dt()).0),
            seeking: self.has_sought || self.any(|weapon| may_be_late(weapon, targets)),
            collisions: targets.has_shapes || self.any(|weapon| weapon.collides != 0),
        };
        let impacts = config.impacts > 0 && self.any(keeps_hits);
        Needs { flight, nearest: self.any(seeks_nearest), trails: self.has_trailed, impacts }
    }

    /// Whether a step needs the tree of bodies.
    pub fn need_bodies(&self) -> bool {
        self.any(|weapon| weapon.collides != 0 || seeks_nearest(weapon))
    }

    /// The top speed at birth of the slowest weapon that collides, or 0.
    pub fn slowest_collider(&self) -> f32 {
        let colliders = self.entries.iter().filter(|entry| entry.weapon.collides != 0);
        colliders.map(|entry| entry.weapon.speed[1]).reduce(f32::min).unwrap_or(0.0)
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

    /// Returns the table of how they fly, or nothing if that has not changed since the last call.
    pub fn take_homing(&mut self, config: &Config) -> Vec<HomingParams> {
        let changed = if std::mem::take(&mut self.has_changed) { &self.entries[..] } else { &[] };
        changed.iter().map(|entry| entry.homing(config)).collect()
    }
}

fn seeks_nearest(weapon: &Weapon) -> bool {
    weapon.homing.is_some_and(|homing| homing.lost == Lost::Nearest)
}

fn keeps_hits(weapon: &Weapon) -> bool {
    weapon.impact.is_some() || weapon.appearance.anchor == Anchor::Tip
}

/// If this is false, `laws.glsl` finds no beam late.
fn may_be_late(weapon: &Weapon, targets: &TargetTable) -> bool {
    let Some(Homing { law: Law::Intercept { arrival, max_acceleration: f64::INFINITY }, delay, .. }) = weapon.homing
    else {
        return false;
    };
    targets.has_woken || 1.1 * delay > arrival as f32 * weapon.lifetime[0]
}

impl Entry {
    fn homing(&self, config: &Config) -> HomingParams {
        let Weapon { homing, trail, impact, speed, collides, appearance, .. } = self.weapon;
        let (law, parameters) = homing.map_or((shared::STRAIGHT, [0.0; 3]), |it| it.law.for_shaders(config.dt()));
        let longest = appearance.length.max(appearance.width * most_of(appearance.width_over_life));
        HomingParams {
            parameters,
            law,
            delay: homing.map_or(0.0, |it| it.delay),
            lost: match homing.map(|it| it.lost) {
                None | Some(Lost::Straight) => shared::COAST,
                Some(Lost::LastPlace) => shared::SEEK_LAST_PLACE,
                Some(Lost::Nearest) => shared::SEEK_NEAREST,
            },
            top_speed: speed[1],
            collides,
            since: self.since as u32,
            has_impact: (config.impacts > 0 && keeps_hits(&self.weapon)).into(),
            impact_seconds: impact.map_or(0.0, |it| it.duration),
            sinking: if appearance.anchor == Anchor::Tip { [longest, appearance.stretch] } else { [0.0; 2] },
            trail_tolerance: trail
                .map_or(0.0, |it| TRAIL_TOLERANCE * it.width * most_of(it.width_over_length).max(1e-6)),
            trail_steps: trail.map_or(0, |it| (f64::from(it.duration) * config.step_rate).ceil() as u32),
            padding: 0,
        }
    }

    pub fn look(&self, config: &Config) -> WeaponAppearance {
        let curves = self.weapon.curves().map(Curves::params);
        WeaponAppearance { appearance: self.appearance(), effects: self.effects(config), curves }
    }

    fn appearance(&self) -> AppearanceParams {
        let look = self.weapon.appearance;
        let [r, g, b] = within_half_floats(look.color);
        let halves = within_half_floats([r, g, b, look.core * r.max(g).max(b)]).map(to_half);
        AppearanceParams {
            color: bytemuck::cast(halves.map(|(bits, _)| bits)),
            remainder: u32::from_le_bytes(halves.map(|(_, remainder)| remainder)),
            width: look.width,
            rest_length: look.length,
            stretch: look.stretch,
            technique: look.technique as u32,
            is_tip: (look.anchor == Anchor::Tip).into(),
            light: look.light,
        }
    }

    fn effects(&self, config: &Config) -> EffectParams {
        let mut params = EffectParams::zeroed();
        if let Some(trail) = self.weapon.trail {
            params.trail_color = within_half_floats(trail.color);
            params.trail_width = trail.width;
            params.widest_trail = trail.width * most_of(trail.width_over_length);
            params.trail_core = trail.core;
            params.trail_steps = (f64::from(trail.duration) * config.step_rate) as f32;
        }
        if let Some(impact) = self.weapon.impact {
            params.impact_color = impact.color;
            params.impact_seconds = impact.duration;
            params.flash = impact.flash;
            params.sparks = impact.sparks;
            params.spark_speed = impact.speed;
            params.impact_light = impact.light;
        }
        params
    }
}

fn most_of(factors: Option<Curve<f32>>) -> f32 {
    factors.map_or(1.0, |curve| curve.points().iter().copied().fold(0.0, f32::max))
}

/// Dims all the channels together, which keeps the hue.
fn within_half_floats<const N: usize>(color: [f32; N]) -> [f32; N] {
    let most = f32::from(f16::MAX);
    let scale = most / color.into_iter().fold(most, f32::max);
    color.map(|channel| channel * scale)
}

/// A half float's bits. A subnormal one is rounded down, and comes with what is left of its last bit, in 255ths.
fn to_half(value: f32) -> (u16, u8) {
    if value >= f16::MIN_POSITIVE.into() {
        return (f16::from_f32(value).to_bits(), 0);
    }
    let units = value / f32::from(f16::MIN_POSITIVE_SUBNORMAL);
    (units as u16, (units.fract() * 255.0).round() as u8)
}
