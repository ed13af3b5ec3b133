//! When each beam is born, and with what velocity.

use glam::{DQuat, DVec3};

use super::scene::{Emitter, Pattern};

#[derive(Clone, Copy)]
pub struct Birth {
    pub time: f64,
    /// It is beam j of a burst of n.
    j: f64,
    n: f64,
}

impl Emitter {
    /// Those before `time`, in the order of their ids.
    pub fn births(&self, time: f64) -> Vec<Birth> {
        let end = time.min(self.stop.unwrap_or(time));
        let ticks = |rate: f64| {
            (0..((end - self.start) * rate - 1e-6).ceil() as u32).map(move |tick| self.start + f64::from(tick) / rate)
        };
        let bursts: Vec<f64> = self.burst_interval.map_or(vec![self.start], |interval| ticks(1.0 / interval).collect());
        let n = self.burst as f64;
        let beams_of = |first: f64| {
            (0..self.burst).map(move |j| Birth { time: first + j as f64 * self.burst_spacing, j: j as f64, n })
        };
        let mut births: Vec<Birth> = bursts.into_iter().flat_map(beams_of).filter(|it| it.time < end - 1e-9).collect();
        births.extend(ticks(self.rate).map(|time| Birth { time, j: 0.0, n: 1.0 }));
        births.sort_by_key(|birth| (birth.time * 1e9).round() as u64);
        births
    }

    /// `target` is where the beam's target is at its birth.
    pub fn launch(&self, Birth { time, j, n }: Birth, target: Option<DVec3>) -> DVec3 {
        let direction = if self.aim { target.unwrap() - self.at(time) } else { self.direction.unwrap() }.normalize();
        let (off, azimuth) = match self.pattern {
            Some(Pattern::Ring) => (self.spread, 360.0 * j / n + self.spin * time),
            Some(Pattern::Fan) if self.spread == 180.0 => (360.0 * (j + 0.5) / n - 180.0, self.spin * time),
            Some(Pattern::Fan) if n > 1.0 => (self.spread * (2.0 * j / (n - 1.0) - 1.0), self.spin * time),
            _ => (0.0, 0.0),
        };
        let level = direction.cross(self.up.unwrap_or(DVec3::Y)).try_normalize().unwrap_or(DVec3::X);
        let tilted = DQuat::from_axis_angle(direction.cross(level), off.to_radians()) * direction;
        let muzzle_velocity = (self.at(time + 1e-5) - self.at(time - 1e-5)) / 2e-5;
        DQuat::from_axis_angle(direction, azimuth.to_radians()) * tilted * self.speed + self.inherit * muzzle_velocity
    }
}
