//! What a host says about a kind of beam.

use std::ops::RangeInclusive;

use super::curve::Curves;
use super::smoke::MOST_OPACITY;
use super::{Config, Curve, Law, Puff, Smoke, Technique, shared};
use crate::Result;
use crate::error::{UNSIGNED, check, require};
use crate::settings::settings;

settings! {
    /// A kind of beam: how it flies, and how it looks.
    #[derive(PartialEq)]
    pub struct Weapon {
        /// The least and the most, in m/s. Each beam draws its own at birth.
        speed: [f32; 2] = [30.0, 30.0],
        /// The least and the most, in seconds, up to 2²⁴ steps. Each beam draws its own at birth.
        /// It expires at that age, even within a step.
        lifetime: [f32; 2] = [2.0, 2.0],
        /// Without it a beam flies straight, and can still hit its target.
        homing: Option<Homing> = Some(Homing::default()),
        /// A bit for each [`group`](crate::Target#structfield.group) whose targets stop a beam, as its own
        /// does. The earliest contact wins, and at a tie the target that was added first.
        collides: u32 = 0,
        /// In m/s². It acts with or without a law or a target, as the next three do.
        gravity: [f32; 3] = [0.0; 3],
        /// In m/s², along the velocity. A negative one slows a beam, and never turns it round.
        thrust: f32 = 0.0,
        /// In 1/s: the velocity shrinks by e^(−`drag` × *t*).
        drag: f32 = 0.0,
        /// The least and the most, in m/s. They hold whatever the forces and the law do, but cannot start a beam that is at rest.
        speed_limits: Option<[f32; 2]> = None,
        /// What hits is a ball of this radius about the beam's [`Anchor`], in metres. Every position that is reported is its centre.
        hit_radius: f32 = 0.0,
        /// A bit for each group that it collides with as a mirror, even if its own target is in that.
        bounces_off: u32 = 0,
        /// How many times it does. The next such contact is a hit. One that lies on the ground uses up a bounce in each step.
        bounces: u32 = 0,
        /// The share of its speed along the normal that a bounce keeps, from 0 to 1.
        restitution: f32 = 1.0,
        /// A bit for each group that it flies through, even if `collides` has that or its own target is in it.
        passes: u32 = 0,
        /// The kinds that go into [`Report::events`](crate::Report::events).
        events: &'static [EventKind] = &[],
        /// Its shape and colour.
        appearance: Appearance = Appearance::default(),
        /// What it leaves behind.
        trail: Option<Trail> = None,
        /// What shows where it hits.
        impact: Option<Impact> = None,
    }

    /// How a beam steers toward its target.
    #[derive(PartialEq)]
    pub struct Homing {
        /// The law, with its numbers.
        law: Law = Law::Intercept { arrival: 0.9, max_acceleration: f64::INFINITY },
        /// Seconds of straight flight first.
        delay: f32 = 0.0,
        /// What it does while its target is dormant or removed.
        lost: Lost = Lost::Straight,
    }

    /// The shape and colour of a beam.
    #[derive(PartialEq)]
    pub struct Appearance {
        /// How it is drawn.
        technique: Technique = Technique::Exact,
        /// In metres.
        width: f32 = 0.3,
        /// In metres, from tip to tip. It is drawn at least `width` long, and round at rest.
        length: f32 = 2.0,
        /// Seconds of travel that are added to the length.
        stretch: f32 = 0.0,
        /// The light through its middle.
        color: [f32; 3] = [0.3, 1.2, 4.0],
        /// A white-hot centre, as a multiple of the brightest channel.
        core: f32 = 0.0,
        /// Above 0 it is matter, which hides what is behind it: through its middle, e^−`opacity` of that gets by, or less with a focus. Where it is
        /// thick, it shows as `color` / `opacity`. A colour curve that falls under 1 thins it too, by its brightest channel.
        opacity: f32 = 0.0,
        /// A layer of [`Material::textures`](crate::Material#structfield.textures), up to 255. A renderer without those ignores it.
        texture: Option<u32> = None,
        /// Which part of it lies at its position, which is the point that hits.
        anchor: Anchor = Anchor::Centre,
        /// Multiplies `color`, from its birth to the end of its lifetime.
        color_over_life: Option<Curve<[f32; 3]>> = None,
        /// Multiplies `width` likewise.
        width_over_life: Option<Curve<f32>> = None,
        /// Above 0, it can be one of the [`lights`](crate::Instances#structfield.lights), with this times
        /// its colour as its intensity.
        light: f32 = 0.0,
    }

    /// A fading line along a beam's path.
    #[derive(PartialEq)]
    pub struct Trail {
        /// The seconds of path that it shows, and that it lingers. It shows less of a path that bends
        /// more than its 64 points can follow, which is after a few full turns.
        duration: f32 = 0.5,
        /// In metres, at the head.
        width: f32 = 0.15,
        /// Its light, at the head.
        color: [f32; 3] = [0.15, 0.6, 2.0],
        /// A thin, whiter line down its middle, as a multiple of its colour.
        core: f32 = 0.0,
        /// As for an [`Appearance`](Appearance#structfield.opacity). A trail of matter stays in the air, whatever its beam inherited.
        opacity: f32 = 0.0,
        /// With this it widens and drifts. If it has an `opacity`, it also billows and has a lit side.
        smoke: Option<Smoke> = None,
        /// Multiplies `color`, from the head to the tail. Without it, the share *s* of the way back has (1 − *s*)².
        color_over_length: Option<Curve<[f32; 3]>> = None,
        /// Multiplies `width` likewise. Without it, that is √(1 − *s*), or 1 for smoke.
        width_over_length: Option<Curve<f32>> = None,
    }

    /// A flash, and sparks that leave along the surface's normal.
    #[derive(PartialEq)]
    pub struct Impact {
        /// In seconds.
        duration: f32 = 0.6,
        /// The flash's diameter in metres, or 0 for none.
        flash: f32 = 1.5,
        /// How many sparks, up to [`Config::sparks`](Config#structfield.sparks).
        sparks: u32 = 16,
        /// Of the fastest spark, in m/s.
        speed: f32 = 10.0,
        /// Its light.
        color: [f32; 3] = [0.3, 1.2, 4.0],
        /// Of the flash and the sparks, as for an [`Appearance`](Appearance#structfield.opacity).
        opacity: f32 = 0.0,
        /// The smoke that it leaves.
        puff: Option<Puff> = None,
        /// Above 0, it can be one of the [`lights`](crate::Instances#structfield.lights), with this times
        /// its colour as its intensity at first.
        light: f32 = 0.0,
    }
}

/// What an [`Event`](crate::Event) tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// The same as a [`Hit`](crate::Hit), for a game that wants one list. Those are reported whether or not a weapon asks for this.
    Hit,
    /// The end of its lifetime.
    Expire,
    /// A [`Command`](crate::Command) or [`Beams::clear`](crate::Beams::clear) has removed it.
    Remove,
    /// A contact with a group that it [`bounces_off`](Weapon#structfield.bounces_off).
    Bounce,
    /// An entry into a member of a group that it [`passes`](Weapon#structfield.passes), however long it then stays. So is
    /// its birth inside one, or one appearing round it.
    Pass,
}

impl EventKind {
    pub(super) const ALL: [Self; 5] = [Self::Hit, Self::Expire, Self::Remove, Self::Bounce, Self::Pass];

    pub(super) fn for_shaders(self) -> u32 {
        [shared::HIT, shared::EXPIRED, shared::REMOVED, shared::BOUNCED, shared::PASSED][self as usize]
    }
}

/// Where on a beam its position lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Anchor {
    /// In the middle. The beam appears whole, and vanishes whole.
    Centre,
    /// At the front. The beam grows out of the muzzle, and sinks into what it hits. While it sinks, it
    /// takes up one of [`Config::impacts`](Config#structfield.impacts).
    Tip,
}

/// What a homing beam does while its target is dormant or removed. It cannot hit it then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lost {
    /// It flies straight on, and homes again if the target wakes.
    Straight,
    /// It steers to where the target was last. If it gets there, it flies straight on for good.
    /// A target that has never been awake has no such place.
    LastPlace,
    /// It takes, for good, the target of the same group whose centre is nearest, and flies straight on
    /// while there is none. It never takes a plane.
    Nearest,
}

/// The shaders divide by sizes and durations, so they cannot be 0.
const POSITIVE: RangeInclusive<f32> = 1e-9..=1e9;

impl Weapon {
    /// The curves over a beam's life, and the curves along its trail.
    pub(super) fn curves(&self) -> [Curves; 2] {
        let along = self.trail.map(|trail| Curves(trail.color_over_length, trail.width_over_length));
        [Curves(self.appearance.color_over_life, self.appearance.width_over_life), along.unwrap_or_default()]
    }

    /// The groups that stop it or turn it back.
    pub(super) fn solids(&self) -> u32 {
        (self.collides | self.bounces_off) & !self.passes
    }

    pub(super) fn puff(&self) -> Option<Puff> {
        self.impact?.puff
    }

    pub(super) fn has_matter(&self) -> bool {
        let opacities =
            [Some(self.appearance.opacity), self.trail.map(|it| it.opacity), self.impact.map(|it| it.opacity)];
        opacities.into_iter().flatten().any(|opacity| opacity > 0.0) || self.puff().is_some()
    }

    /// Whether only `fly_physics.comp` can fly it.
    pub(super) fn has_physics(&self) -> bool {
        let has_forces =
            self.gravity != [0.0; 3] || self.thrust != 0.0 || self.drag != 0.0 || self.speed_limits.is_some();
        has_forces || self.hit_radius != 0.0 || self.bounces_off | self.passes != 0
    }

    pub(super) fn check(&self, config: &Config) -> Result<()> {
        check("speed", &self.speed, 0.0..=1e9)?;
        // A float32 counts this many steps exactly.
        check("lifetime", &self.lifetime, 1e-9..=(f64::from(1 << 24) * config.dt()) as f32)?;
        require(self.speed.is_sorted(), "speed", "the least and then the most")?;
        require(self.lifetime.is_sorted(), "lifetime", "the least and then the most")?;
        check("gravity", &self.gravity, -1e6..=1e6)?;
        check("thrust", &[self.thrust], -1e6..=1e6)?;
        check("drag", &[self.drag], 0.0..=1e6)?;
        let [least, most] = self.speed_limits.unwrap_or_default();
        check("speed_limits", &[least], 0.0..=1e9)?;
        require(least <= most, "speed_limits", "the least and then the most")?;
        check("hit_radius", &[self.hit_radius], 0.0..=1e6)?;
        check("restitution", &[self.restitution], 0.0..=1.0)?;
        require(self.passes & self.bounces_off == 0, "passes", "without the groups of `bounces_off`")?;

        let Appearance { width, length, stretch, color, core, light, opacity, texture, .. } = self.appearance;
        check("appearance.width", &[width], POSITIVE)?;
        check("appearance.length", &[length], UNSIGNED)?;
        check("appearance.stretch", &[stretch], UNSIGNED)?;
        check("appearance.color", &color, UNSIGNED)?;
        check("appearance.core", &[core], UNSIGNED)?;
        check("appearance.opacity", &[opacity], 0.0..=MOST_OPACITY)?;
        check("appearance.texture", texture.as_slice(), 0..=255)?;
        check("appearance.light", &[light], 0.0..=1e6)?;
        let [over_life, along_trail] = self.curves();
        over_life.check(["appearance.color_over_life", "appearance.width_over_life"])?;
        along_trail.check(["trail.color_over_length", "trail.width_over_length"])?;

        if let Some(homing) = self.homing {
            homing.law.check()?;
            check("homing.delay", &[homing.delay], UNSIGNED)?;
        }
        if let Some(trail) = self.trail {
            require(config.trails > 0, "trail", "`None`, since `Config::trails` is 0")?;
            check("trail.duration", &[trail.duration], POSITIVE)?;
            check("trail.width", &[trail.width], 1e-9..=6e4)?;
            check("trail.color", &trail.color, UNSIGNED)?;
            check("trail.core", &[trail.core], 0.0..=1e4)?;
            check("trail.opacity", &[trail.opacity], 0.0..=MOST_OPACITY)?;
            trail.smoke.iter().try_for_each(Smoke::check)?;
        }
        if let Some(impact) = self.impact {
            require(config.impacts > 0, "impact", "`None`, since `Config::impacts` is 0")?;
            check("impact.duration", &[impact.duration], POSITIVE)?;
            check("impact.flash", &[impact.flash], UNSIGNED)?;
            check("impact.sparks", &[impact.sparks], 0..=config.sparks)?;
            check("impact.speed", &[impact.speed], 0.0..=1e9)?;
            check("impact.color", &impact.color, UNSIGNED)?;
            check("impact.light", &[impact.light], 0.0..=1e6)?;
            check("impact.opacity", &[impact.opacity], 0.0..=MOST_OPACITY)?;
            impact.puff.iter().try_for_each(Puff::check)?;
        }
        Ok(())
    }
}
