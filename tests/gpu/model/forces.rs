//! Gravity, thrust and drag, by many small steps where the program has a formula.

use glam::DVec3;

use super::scene::Emitter;

const SLICES: u32 = 200;

impl Emitter {
    /// The mean velocity over this many seconds, and the last. Thrust keeps the heading that it has half way.
    pub fn coast(&self, velocity: DVec3, seconds: f64) -> (DVec3, DVec3) {
        if (self.gravity, self.thrust, self.drag) == (DVec3::ZERO, 0.0, 0.0) {
            return (velocity, velocity);
        }
        let (heading, slice) =
            ((velocity + self.gravity * seconds / 2.0).normalize_or_zero(), seconds / f64::from(SLICES));
        let acceleration = |velocity: DVec3| self.gravity + heading * self.thrust - self.drag * velocity;
        let (mut mean, mut last) = (DVec3::ZERO, velocity);
        for _ in 0..SLICES {
            let next = last + acceleration(last + acceleration(last) * slice / 2.0) * slice;
            if self.thrust < 0.0 && -self.thrust >= self.gravity.length() && next.dot(heading) <= 0.0 {
                return (mean, DVec3::ZERO);
            }
            (mean, last) = (mean + last.midpoint(next) / f64::from(SLICES), next);
        }
        (mean, last)
    }

    pub fn limited(&self, velocity: DVec3) -> DVec3 {
        self.speed_limits.map_or(velocity, |[least, most]| velocity.clamp_length(least, most))
    }
}
