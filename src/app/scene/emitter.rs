//! An emitter: when and where its beams are born, how they steer, and how they look.

use glam::{DVec3, DVec4};
use homing_beams::{Anchor, Pattern, Technique};

use super::form::{Choice, Span};
use super::keys::keys;
use super::limits::{
    self, COLOR, COORDINATE, DURATION, EFFECT_DURATION, FACTOR, FRACTION, MAGNITUDE, NAME, SIZE, TIME,
};
use super::reader::{Parsed, Table};
use super::target::check_stop;
use super::texture::TextureFile;
use super::values::{Curve, Named, write_choice};
use super::{Homing, Motion};

keys! {
    pub struct Emitter where Self::check {
        name: String, "characters", NAME;
        ..motion: Motion;
        /// Only an emitter that aims can do without it.
        direction: Option<DVec3> = None, "", COORDINATE;
        aim: bool = false;
        spread: f64 = 0.0, "°", 0.0..=180.0;
        #[serde(serialize_with = "write_choice")]
        pattern: Pattern = Pattern::Random;
        up: DVec3 = DVec3::Y, "", COORDINATE;
        spin: f64 = 0.0, "°/s", COORDINATE;
        radius: f64 = 0.0, "m", MAGNITUDE;
        rate: f64 = 0.0, "beams/s", 0.0..=limits::RATE;
        burst: u32 = 0, "beams", 0.0..=limits::BIRTHS_PER_STEP as f64;
        burst_interval: Option<f64> = None, "s", DURATION;
        burst_spacing: f64 = 0.0, "s", MAGNITUDE;
        start: f64 = 0.0, "s", TIME;
        stop: Option<f64> = None, "s", TIME;
        speed: Span, "m/s", MAGNITUDE;
        inherit: f64 = 0.0, "", -10.0..=10.0;
        lifetime: Span, "s", DURATION;
        width: f64, "m", SIZE;
        length: f64, "m", 0.0..=*SIZE.end();
        stretch: f64 = 0.0, "s", 0.0..=100.0;
        #[serde(serialize_with = "write_choice")]
        anchor: Anchor = Anchor::Centre;
        color: DVec4, "", COLOR;
        core: f64 = 0.0, "", 0.0..=100.0;
        opacity: f64 = 0.0, "", FACTOR;
        texture: Option<TextureFile> = None;
        color_over_life: Option<Curve<DVec3>> = None, "", FACTOR;
        width_over_life: Option<Curve<f64>> = None, "", FACTOR;
        light: f64 = 0.0, "m²", FACTOR;
        #[serde(serialize_with = "write_choice")]
        technique: Technique = Technique::Exact;
        /// Beam i takes entry i mod n.
        targets as "target": Vec<String> = Vec::new();
        collides: Vec<String> = Vec::new();
        hit_radius: f64 = 0.0, "m", 0.0..=*SIZE.end();
        bounces_off: Vec<String> = Vec::new();
        bounces: u32 = 0, "", 0.0..=1e9;
        restitution: f64 = 1.0, "", FRACTION;
        passes: Vec<String> = Vec::new();
        gravity: DVec3 = DVec3::ZERO, "m/s²", COORDINATE;
        thrust: f64 = 0.0, "m/s²", COORDINATE;
        drag: f64 = 0.0, "1/s", MAGNITUDE;
        speed_limits: Option<Span> = None, "m/s", MAGNITUDE;
        homing: Option<Homing> = None;
        trail: Option<Trail> = None;
        impact: Option<Impact> = None;
    }

    /// An absent width or colour follows the beam's.
    pub struct Trail {
        duration: f64 = 0.5, "s", EFFECT_DURATION;
        width: Option<f64> = None, "m", SIZE;
        color: Option<DVec3> = None, "", COLOR;
        core: f64 = 0.0, "", 0.0..=100.0;
        opacity: f64 = 0.0, "", FACTOR;
        smoke: Option<Smoke> = None;
        color_over_length: Option<Curve<DVec3>> = None, "", FACTOR;
        width_over_length: Option<Curve<f64>> = None, "", FACTOR;
    }

    /// An absent flash or colour follows the beam's width and colour.
    #[derive(Copy)]
    pub struct Impact {
        duration: f64 = 0.6, "s", EFFECT_DURATION;
        flash: Option<f64> = None, "m", 0.0..=*SIZE.end();
        sparks: u32 = 16, "", 0.0..=limits::SPARKS.into();
        speed: f64 = 10.0, "m/s", 0.0..=1e4;
        color: Option<DVec3> = None, "", COLOR;
        opacity: f64 = 0.0, "", FACTOR;
        puff: Option<Puff> = None;
        light: f64 = 0.0, "m²", FACTOR;
    }

    #[derive(Copy)]
    pub struct Smoke {
        widening: f64 = 1.0, "m/s", 0.0..=1e4;
        drift: DVec3 = DVec3::new(0.0, 0.5, 0.0), "m/s", COORDINATE;
        billow: f64 = 0.8, "", FRACTION;
        shade: DVec3 = DVec3::new(0.3, 0.36, 0.48), "", FRACTION;
    }

    #[derive(Copy)]
    pub struct Puff {
        ..smoke: Smoke;
        duration: f64 = 2.0, "s", EFFECT_DURATION;
        size: f64 = 4.0, "m", SIZE;
        color: DVec3 = DVec3::ONE, "", COLOR;
        opacity: f64 = 4.0, "", 1e-3..=*FACTOR.end();
    }
}

impl Named for Emitter {}

impl Choice for Technique {
    fn choices() -> Vec<(&'static str, Self)> {
        Self::ALL.iter().map(|&technique| (technique.name(), technique)).collect()
    }
}

impl Choice for Pattern {
    fn choices() -> Vec<(&'static str, Self)> {
        vec![("random", Self::Random), ("ring", Self::Ring), ("fan", Self::Fan)]
    }
}

impl Choice for Anchor {
    fn choices() -> Vec<(&'static str, Self)> {
        vec![("centre", Self::Centre), ("center", Self::Centre), ("tip", Self::Tip)]
    }
}

impl Emitter {
    /// The keys that name groups.
    pub const GROUP_KEYS: [&str; 3] = ["collides", "bounces_off", "passes"];

    pub fn named_groups(&self) -> impl Iterator<Item = &String> {
        self.collides.iter().chain(&self.bounces_off).chain(&self.passes)
    }

    pub fn has_forces(&self) -> bool {
        self.gravity != DVec3::ZERO || self.thrust != 0.0 || self.drag != 0.0 || self.speed_limits.is_some()
    }

    /// An upper bound on the births in any stretch of time this long.
    pub fn most_births_within(&self, seconds: f64) -> u64 {
        let seconds = seconds.min(self.stop.map_or(f64::MAX, |stop| stop - self.start));
        let stream = if self.rate > 0.0 { (self.rate * seconds) as u64 + 1 } else { 0 };
        let ticks = |interval: f64| ((seconds / interval + 1e-6) as u64).saturating_add(1);
        // Beam j of each burst follows beam j of the one before by the same interval.
        let by_place = u64::from(self.burst).saturating_mul(self.burst_interval.map_or(1, ticks));
        let bursts = self.burst_interval.map_or(1, |it| ((seconds + self.ripple()) / it + 1e-6) as u64 + 1);
        let by_burst =
            if self.burst_spacing > 0.0 { bursts.saturating_mul(ticks(self.burst_spacing)) } else { u64::MAX };
        stream.saturating_add(by_place.min(by_burst))
    }

    /// The seconds from a burst's first beam to its last.
    pub fn ripple(&self) -> f64 {
        f64::from(self.burst.saturating_sub(1)) * self.burst_spacing
    }

    fn check(&self, table: &Table) -> Parsed<()> {
        let way = "give the way to fire, such as [0, 0, -1]";
        table
            .get("direction")
            .require(self.direction.is_some() || self.aim, format!("missing; {way}, or add `aim = true`"))?;
        let is_zero = self.direction.is_some_and(|direction| direction.length() <= 1e-12);
        table.get("direction").require(!is_zero, format!("it is zero; {way}"))?;
        table
            .get("up")
            .require(self.up.length() > 1e-12, "it is zero; give the way that a fan lies across, such as [0, 0, 1]")?;

        let (has_target, fix) = (!self.targets.is_empty(), "add `target = \"NAME\"` to this emitter");
        table
            .get("homing")
            .require(has_target || self.homing.is_none(), format!("there is nothing to home on; {fix}"))?;
        table.get("aim").require(has_target || !self.aim, format!("there is nothing to aim at; {fix}"))?;
        if let Some(group) = self.passes.iter().find(|group| self.bounces_off.contains(group)) {
            return Err(table
                .get("passes")
                .problem(format!("{group:?} is in `bounces_off` too; remove it from one of them")));
        }
        check_stop(table, self.start, self.stop)
    }
}
