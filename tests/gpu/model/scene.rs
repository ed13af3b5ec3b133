//! The keys that the model covers. Any other is an error, because ignoring it would judge another scene.

use std::f64::consts::TAU;

use glam::DVec3;
use serde::Deserialize;

use super::Homing;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    #[serde(default, rename = "version")]
    _version: u32,
    step_rate: Option<f64>,
    pub camera: Camera,
    pub ground: Option<Ground>,
    #[serde(default, rename = "target")]
    pub targets: Vec<Target>,
    #[serde(rename = "emitter")]
    pub emitters: Vec<Emitter>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    pub position: DVec3,
    pub look_at: DVec3,
    #[serde(default)]
    velocity: DVec3,
    sway: Option<Sway>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub name: String,
    #[serde(default)]
    position: DVec3,
    #[serde(default)]
    velocity: DVec3,
    sway: Option<Sway>,
    pub radius: Option<f64>,
    pub size: Option<DVec3>,
    pub height: Option<f64>,
    #[serde(default)]
    start: f64,
    stop: Option<f64>,
    group: Option<String>,
    pub visible: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Emitter {
    pub name: String,
    #[serde(default)]
    position: DVec3,
    #[serde(default)]
    velocity: DVec3,
    sway: Option<Sway>,
    pub direction: Option<DVec3>,
    pub up: Option<DVec3>,
    #[serde(default)]
    pub aim: bool,
    pub pattern: Option<Pattern>,
    #[serde(default)]
    pub spread: f64,
    #[serde(default)]
    pub spin: f64,
    #[serde(default)]
    pub inherit: f64,
    #[serde(default)]
    pub start: f64,
    pub stop: Option<f64>,
    #[serde(default)]
    pub burst_spacing: f64,
    #[serde(default)]
    pub rate: f64,
    #[serde(default)]
    pub burst: usize,
    pub burst_interval: Option<f64>,
    pub speed: f64,
    pub lifetime: f64,
    pub width: f64,
    pub length: f64,
    #[serde(default)]
    pub stretch: f64,
    pub color: DVec3,
    pub anchor: Option<Anchor>,
    pub color_over_life: Option<Vec<DVec3>>,
    pub width_over_life: Option<Vec<f64>>,
    target: Option<Names>,
    collides: Option<Names>,
    bounces_off: Option<Names>,
    passes: Option<Names>,
    #[serde(default)]
    pub bounces: usize,
    pub restitution: Option<f64>,
    #[serde(default)]
    pub hit_radius: f64,
    #[serde(default)]
    pub gravity: DVec3,
    #[serde(default)]
    pub thrust: f64,
    #[serde(default)]
    pub drag: f64,
    pub speed_limits: Option<[f64; 2]>,
    pub homing: Option<Homing>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ground {
    pub height: f64,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pattern {
    Ring,
    Fan,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Anchor {
    Tip,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Names {
    One(String),
    Many(Vec<String>),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Sway {
    amplitude: DVec3,
    period: DVec3,
    #[serde(default)]
    phase: DVec3,
}

impl Scene {
    pub fn parse(text: &str) -> Result<Self, toml::de::Error> {
        let scene: Self = toml::from_str(text)?;
        let is_random = scene.emitters.iter().any(|it| it.spread > 0.0 && it.pattern.is_none());
        if is_random { Err(serde::de::Error::custom("the model does not cover a random spread")) } else { Ok(scene) }
    }

    pub fn dt(&self) -> f64 {
        1.0 / self.step_rate.unwrap_or(60.0)
    }

    pub fn target_of(&self, emitter: &Emitter, id: usize) -> Option<&Target> {
        let name = match emitter.target.as_ref()? {
            Names::One(name) => name,
            Names::Many(names) => &names[id % names.len()],
        };
        Some(self.targets.iter().find(|target| target.name == *name).expect("a target of that name"))
    }
}

impl Camera {
    pub fn at(&self, time: f64) -> DVec3 {
        self.position + self.velocity * time + swing(self.sway, time)
    }
}

impl Target {
    pub fn group(&self) -> &str {
        self.group.as_deref().unwrap_or("targets")
    }

    /// The steps that begin in [start, stop).
    pub fn steps(&self, dt: f64) -> std::ops::Range<u32> {
        let first_from = |time: f64| (time / dt - 1e-6).ceil() as u32;
        first_from(self.start)..self.stop.map_or(u32::MAX, first_from)
    }

    pub fn at(&self, time: f64) -> DVec3 {
        self.position + self.velocity * time + swing(self.sway, time)
    }
}

impl Emitter {
    pub fn collides_with(&self, group: &str) -> bool {
        lists(&self.collides, group) || self.bounces_off(group)
    }

    pub fn bounces_off(&self, group: &str) -> bool {
        lists(&self.bounces_off, group)
    }

    pub fn passes(&self, group: &str) -> bool {
        lists(&self.passes, group)
    }

    pub fn at(&self, time: f64) -> DVec3 {
        self.position + self.velocity * time + swing(self.sway, time)
    }
}

fn lists(names: &Option<Names>, group: &str) -> bool {
    names.as_ref().is_some_and(|names| match names {
        Names::One(name) => name == group,
        Names::Many(names) => names.iter().any(|name| name == group),
    })
}

fn swing(sway: Option<Sway>, time: f64) -> DVec3 {
    sway.map_or(DVec3::ZERO, |it| it.amplitude * (TAU * (time / it.period + it.phase)).map(f64::sin))
}
