//! Where the camera, emitters and targets are. It is float64, because a float32 clock ruins homing within a day.

use std::f64::consts::TAU;

use glam::{DMat3, DQuat, DVec3};

use super::keys::keys;
use super::limits::{COORDINATE, DURATION};
use super::values::PerAxis;

keys! {
    #[derive(Copy)]
    pub struct Motion {
        position: DVec3 = DVec3::ZERO, "m", COORDINATE;
        velocity: DVec3 = DVec3::ZERO, "m/s", COORDINATE;
        sway: Option<Sway> = None;
    }

    #[derive(Copy)]
    pub struct Sway {
        amplitude: PerAxis = PerAxis(DVec3::ZERO), "m", COORDINATE;
        period: PerAxis, "s", DURATION;
        phase: PerAxis = PerAxis(DVec3::ZERO), "turns", COORDINATE;
    }
}

impl Motion {
    pub fn at(&self, seconds: f64) -> DVec3 {
        self.position + self.travel(seconds)
    }

    /// How an aircraft lies that flies so: its nose, −Z, along the velocity, and banked into the turn. The slower
    /// it is, the more it keeps to its steady course, or with none to +Z. So one that hovers stays level.
    pub fn attitude(&self, seconds: f64) -> DQuat {
        let [before, now, after] = [-0.01, 0.0, 0.01].map(|later| self.travel(seconds + later));
        let (velocity, course) = ((after - before) / 0.02, self.velocity.with_y(0.0).normalize_or(DVec3::Z));
        let back = -(velocity + course * (12.0 - velocity.length()).max(0.0)).normalize_or(course);
        let lift = (before + after - 2.0 * now) / 1e-4 + 30.0 * DVec3::Y;
        let right = lift.cross(back).normalize_or(back.any_orthonormal_vector());
        DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back))
    }

    /// How far it has come from `position`.
    pub fn travel(&self, seconds: f64) -> DVec3 {
        let sway = self.sway.map_or(DVec3::ZERO, |sway| sway.amplitude.0 * sway.angle(seconds).map(f64::sin));
        self.velocity * seconds + sway
    }
}

impl Sway {
    /// In radians from −π to π, where a float32 holds it best.
    pub fn angle(&self, seconds: f64) -> DVec3 {
        let turns = seconds / self.period.0 + self.phase.0;
        (turns - turns.round()) * TAU
    }
}
