//! The weapons that have been added, and their rows in the shaders' tables.

use bytemuck::Zeroable;
use half::f16;

use super::curve::Curves;
use super::shared::{self, AppearanceParams, EffectParams, HomingParams, MAX_WEAPONS, TRAIL_POINTS, WeaponAppearance};
use super::{Anchor, Config, Lost, Weapon};
use crate::{Error, Result};

/// A weapon that has been added. Another [`Beams`](super::Beams) refuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WeaponId {
    pub(super) owner: u32,
    pub(super) index: u32,
}

pub struct WeaponTable {
    owner: u32,
    pub entries: Vec<Entry>,
    /// Whether any weapon has ever sought another target. Its beams keep the mark of that.
    has_sought: bool,
    /// Whether any weapon has ever had a trail. Its beams may still be leaving one.
    has_trailed: bool,
    has_changed: bool,
}

/// What a step has to be able to do. The less that is, the simpler a pipeline can fly it.
#[derive(Clone, Copy)]
pub struct Needs {
    /// A bit for each law.
    pub laws: u32,
    /// A beam that has lost its target does more than coast.
    pub seeking: bool,
    pub collisions: bool,
    pub trails: bool,
}

pub struct Entry {
    pub weapon: Weapon,
    /// Beams so far, which is also the next one's id.
    pub fired: u64,
    /// Beams fired so far, without those that wait for a later step.
    pub stepped: u64,
}

impl WeaponTable {
    pub fn new(owner: u32) -> Self {
        Self { owner, entries: Vec::new(), has_sought: false, has_trailed: false, has_changed: false }
    }

    pub fn index_of(&self, id: WeaponId) -> Result<usize> {
        if id.owner == self.owner { Ok(id.index as usize) } else { Err(Error::UnknownWeapon) }
    }

    pub fn add(&mut self, weapon: Weapon, config: &Config) -> Result<WeaponId> {
        let index = self.entries.len();
        if index == MAX_WEAPONS as usize {
            return Err(Error::Full { what: "weapons", limit: MAX_WEAPONS });
        }
        self.admit(&weapon, config)?;
        self.entries.push(Entry { weapon, fired: 0, stepped: 0 });
        Ok(WeaponId { owner: self.owner, index: index as u32 })
    }

    pub fn set(&mut self, id: WeaponId, weapon: Weapon, config: &Config) -> Result<()> {
        let index = self.index_of(id)?;
        if self.entries[index].weapon != weapon {
            self.admit(&weapon, config)?;
            self.entries[index].weapon = weapon;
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

    pub fn needs(&self, config: &Config) -> Needs {
        let weapons = || self.entries.iter().map(|entry| &entry.weapon);
        let laws =
            weapons().filter_map(|it| it.homing).fold(0, |laws, it| laws | 1 << it.law.for_shaders(config.dt()).0);
        Needs {
            laws,
            seeking: self.has_sought,
            collisions: weapons().any(|it| it.collides != 0),
            trails: self.has_trailed,
        }
    }

    /// Whether a step needs the list of bodies.
    pub fn need_bodies(&self) -> bool {
        let is_nearest = |weapon: &Weapon| weapon.homing.is_some_and(|homing| homing.lost == Lost::Nearest);
        self.entries.iter().any(|entry| entry.weapon.collides != 0 || is_nearest(&entry.weapon))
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

impl Entry {
    fn homing(&self, config: &Config) -> HomingParams {
        let Weapon { homing, trail, impact, lifetime, speed, collides, appearance } = self.weapon;
        let (law, parameters) = homing.map_or((shared::STRAIGHT, [0.0; 3]), |it| it.law.for_shaders(config.dt()));
        // A trail's points span its duration, or the whole flight if that is shorter. The newest is
        // still moving and the oldest is partly faded, so two are not counted.
        let steps = |seconds: f32| f64::from(seconds) * config.step_rate;
        let interval = |duration: f32| (steps(duration.min(lifetime[1])) + 1.0) / f64::from(TRAIL_POINTS - 2);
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
            has_impact: (config.impacts > 0 && (impact.is_some() || appearance.anchor == Anchor::Tip)).into(),
            trail_interval: trail.map_or(0, |it| interval(it.duration).ceil() as u32),
            trail_steps: trail.map_or(0, |it| steps(it.duration).ceil() as u32),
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
            let widest = trail.width_over_length.map(|curve| curve.points().iter().copied().fold(0.0, f32::max));
            params.widest_trail = trail.width * widest.unwrap_or(1.0);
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
