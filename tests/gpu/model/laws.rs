//! The homing laws, with their defaults. `custom` is the function that it comes with.

use glam::{DQuat, DVec3};
use serde::Deserialize;

#[derive(Clone, Copy, Deserialize)]
#[serde(tag = "law", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Homing {
    Acceleration {
        delay: Option<f64>,
        lost: Option<Lost>,
        arrival: Option<f64>,
        max_acceleration: Option<f64>,
        intensity: Option<f64>,
    },
    AddVector {
        delay: Option<f64>,
        lost: Option<Lost>,
        strength: Option<f64>,
    },
    Rotation {
        delay: Option<f64>,
        lost: Option<Lost>,
        turn_rate: Option<f64>,
    },
    Intercept {
        delay: Option<f64>,
        lost: Option<Lost>,
        arrival: Option<f64>,
        max_acceleration: Option<f64>,
    },
    Custom {
        delay: Option<f64>,
        lost: Option<Lost>,
        k1: Option<f64>,
        k2: Option<f64>,
        k3: Option<f64>,
    },
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Lost {
    Straight,
    LastPlace,
    Nearest,
}

/// A beam at the start of a step.
pub struct Situation {
    pub velocity: DVec3,
    pub to_target: DVec3,
    pub target_velocity: DVec3,
    pub age: f64,
    pub lifetime: f64,
    /// Its emitter's speed, if it has taken a new target or began to steer late.
    pub retargeted: Option<f64>,
}

impl Homing {
    pub fn delay(self) -> f64 {
        let (Self::Acceleration { delay, .. }
        | Self::AddVector { delay, .. }
        | Self::Rotation { delay, .. }
        | Self::Intercept { delay, .. }
        | Self::Custom { delay, .. }) = self;
        delay.unwrap_or(0.0)
    }

    pub fn lost(self) -> Lost {
        let (Self::Acceleration { lost, .. }
        | Self::AddVector { lost, .. }
        | Self::Rotation { lost, .. }
        | Self::Intercept { lost, .. }
        | Self::Custom { lost, .. }) = self;
        lost.unwrap_or(Lost::Straight)
    }

    /// Whether a beam whose target appears at this age is late.
    pub fn is_late(self, age: f64, lifetime: f64) -> bool {
        let Self::Intercept { arrival, max_acceleration: None, .. } = self else { return false };
        let due = arrival.unwrap_or(0.9) * lifetime;
        due - age < due / 4.0 || due - self.delay() < due / 16.0
    }

    /// The velocity for the step.
    pub fn steer(self, situation: Situation, dt: f64) -> DVec3 {
        let Situation { velocity: v, to_target: d, target_velocity: u, age, lifetime, retargeted } = situation;
        match self {
            Self::Acceleration { arrival, max_acceleration, intensity, .. } => {
                let t = (arrival.unwrap_or(0.9) * (lifetime - age)).max(dt);
                let a = (2.0 * (d - v * t) / (t * t)).clamp_length_max(max_acceleration.unwrap_or(100.0));
                v + a * intensity.unwrap_or(1.0) * dt
            }
            Self::AddVector { strength, .. } => {
                v + d.normalize_or_zero() * age / lifetime * strength.unwrap_or(60.0) * dt
            }
            Self::Rotation { turn_rate, .. } => {
                let (heading, wanted) = (v.normalize_or_zero(), d.normalize_or_zero());
                let axis = heading.cross(wanted);
                let turn = axis.length().atan2(heading.dot(wanted)).min(turn_rate.unwrap_or(180.0).to_radians() * dt);
                let is_astern = turn > 1e-3 && axis.length() <= 1e-6;
                assert!(!is_astern, "the model does not cover a target dead astern, where any turning plane is right");
                DQuat::from_scaled_axis(axis.normalize_or_zero() * turn) * v
            }
            Self::Intercept { arrival, max_acceleration, .. } => {
                let dt = dt.min(lifetime - age);
                let mut t = (arrival.unwrap_or(0.9) * lifetime - age).max(dt);
                if let Some(speed) = retargeted {
                    let (needed, left) = (d.length() / speed.max(v.distance(u)), (lifetime - age).max(dt));
                    t = t.max(if (left..=4.0 * left).contains(&needed) { left } else { needed });
                }
                let a = 6.0 * (d + (u - v) * t) / ((t + dt) * (2.0 * t + dt));
                v + a.clamp_length_max(max_acceleration.unwrap_or(f64::INFINITY)) * dt
            }
            Self::Custom { k1, k2, k3, .. } => {
                let wished = (d + u * k3.unwrap_or(0.0)).normalize_or_zero() * k2.unwrap_or(30.0);
                v + (wished - v) * (k1.unwrap_or(8.0) * dt).clamp(0.0, 1.0)
            }
        }
    }
}
