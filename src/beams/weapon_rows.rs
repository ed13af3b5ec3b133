//! A weapon, as the shaders' tables hold it.

use bytemuck::Zeroable;
use half::f16;

use super::curve::Curves;
use super::list::List;
use super::shared::{
    self, AftermathParams, AppearanceParams, EffectParams, HomingParams, PhysicsParams, SmokeParams, WeaponAppearance,
};
use super::smoke::Air;
use super::{Anchor, Config, Curve, Lost, Trail, Weapon};

/// How far a trail may stray from its beam's path, as a share of its width.
const TRAIL_TOLERANCE: f32 = 1.0 / 32.0;

/// The simulation's three tables. Each is a uniform buffer, so a row has room for only 64 bytes.
#[derive(Default)]
pub struct WeaponRows {
    pub homing: Vec<HomingParams>,
    pub physics: Vec<PhysicsParams>,
    pub aftermaths: Vec<AftermathParams>,
}

impl WeaponRows {
    /// Its homing has been as it is from the step `since` on.
    pub fn push(&mut self, weapon: &Weapon, since: u64, config: &Config) {
        self.homing.push(weapon.homing_params(since, config));
        self.physics.push(weapon.physics());
        self.aftermaths.push(weapon.aftermath(config));
    }
}

pub fn keeps_hits(weapon: &Weapon) -> bool {
    weapon.impact.is_some() || weapon.appearance.anchor == Anchor::Tip
}

impl Weapon {
    fn homing_params(&self, since: u64, config: &Config) -> HomingParams {
        let (law, parameters) = self.homing.map_or((shared::STRAIGHT, [0.0; 3]), |it| it.law.for_shaders(config.dt()));
        HomingParams {
            parameters,
            law,
            delay: self.homing.map_or(0.0, |it| it.delay),
            lost: match self.homing.map(|it| it.lost) {
                None | Some(Lost::Straight) => shared::COAST,
                Some(Lost::LastPlace) => shared::SEEK_LAST_PLACE,
                Some(Lost::Nearest) => shared::SEEK_NEAREST,
            },
            top_speed: self.speed[1],
            collides: self.solids(),
            since: since as u32,
        }
    }

    fn physics(&self) -> PhysicsParams {
        let Self { thrust, drag, gravity, hit_radius, bounces_off, passes, bounces, restitution, .. } = *self;
        // MoltenVK compiles with fast math, under which a shader must never see an infinity.
        let speed_limits = self.speed_limits.unwrap_or([0.0, f32::MAX]).map(|limit| limit.min(1e30));
        PhysicsParams { thrust, drag, gravity, hit_radius, speed_limits, bounces_off, passes, bounces, restitution }
    }

    fn aftermath(&self, config: &Config) -> AftermathParams {
        let Self { trail, impact, appearance, .. } = self;
        let longest = appearance.length.max(appearance.width * most_of(appearance.width_over_life));
        AftermathParams {
            events: self.events.iter().fold(0, |kinds, kind| kinds | 1 << kind.for_shaders()),
            has_impact: (config.impacts > 0 && keeps_hits(self)).into(),
            impact_seconds: impact.map_or(0.0, |it| it.duration).max(self.puff().map_or(0.0, |it| it.duration)),
            sinking: if appearance.anchor == Anchor::Tip { [longest, appearance.stretch] } else { [0.0; 2] },
            trail_tolerance: trail
                .map_or(0.0, |it| TRAIL_TOLERANCE * it.width * most_of(it.width_over_length).max(1e-6)),
            trail_steps: trail.map_or(0, |it| (f64::from(it.duration) * config.step_rate).ceil() as u32),
            padding: 0,
        }
    }

    pub(super) fn look(&self, has_extras: bool, config: &Config, air: Air) -> WeaponAppearance {
        let curves = self.curves().map(Curves::params);
        let of_trail = self.trail.and_then(|it| Some(it.smoke?.params(widest(it), air)));
        let of_puff = self.puff().map(|it| it.smoke.params(it.size + it.smoke.widening * it.duration, air));
        let smokes = [of_trail, of_puff].map(|it| it.unwrap_or(SmokeParams { unit: 1.0, ..Zeroable::zeroed() }));
        WeaponAppearance {
            appearance: self.appearance_params(has_extras),
            effects: self.effects(config),
            curves,
            smokes,
        }
    }

    fn appearance_params(&self, has_extras: bool) -> AppearanceParams {
        let look = self.appearance;
        let [r, g, b] = within_half_floats(look.color);
        let halves = within_half_floats([r, g, b, look.core * r.max(g).max(b)]).map(to_half);
        AppearanceParams {
            color: bytemuck::cast(halves.map(|(bits, _)| bits)),
            remainder: u32::from_le_bytes(halves.map(|(_, remainder)| remainder)),
            width: look.width,
            rest_length: look.length,
            stretch: look.stretch,
            list: List::of(&look).index() as u32,
            opacity: look.opacity,
            layer: look.texture.unwrap_or(shared::NO_TEXTURE),
            is_tip: (look.anchor == Anchor::Tip).into(),
            light: look.light,
            has_extras: has_extras.into(),
        }
    }

    fn effects(&self, config: &Config) -> EffectParams {
        let mut params = EffectParams::zeroed();
        if let Some(trail) = self.trail {
            params.trail_color = within_half_floats(trail.color);
            params.trail_width = trail.width;
            params.widest_trail = widest(trail);
            params.trail_opacity = trail.opacity;
            params.trail_core = trail.core;
            params.trail_steps = (f64::from(trail.duration) * config.step_rate) as f32;
        }
        if let Some(impact) = self.impact {
            params.impact_color = impact.color;
            params.impact_seconds = impact.duration;
            params.flash = impact.flash;
            params.sparks = impact.sparks;
            params.spark_speed = impact.speed;
            params.impact_light = impact.light;
            params.impact_opacity = impact.opacity;
        }
        if let Some(puff) = self.puff() {
            params.puff_color = puff.color;
            params.puff_opacity = puff.opacity;
            params.puff_size = puff.size;
            params.puff_seconds = puff.duration;
        }
        params
    }
}

fn widest(trail: Trail) -> f32 {
    trail.width * most_of(trail.width_over_length) + trail.smoke.map_or(0.0, |smoke| smoke.widening * trail.duration)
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
