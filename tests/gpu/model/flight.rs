//! Births, and each beam's flight from its birth to its end.

use glam::DVec3;

use super::scene::{Emitter, Target};
use super::{Scene, Situation};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Alive,
    Hit,
    Expired,
}

/// A live beam as it is now, or a dead one as it ended.
pub struct Flight<'a> {
    pub emitter: &'a Emitter,
    pub id: usize,
    pub target: Option<&'a Target>,
    pub fate: Fate,
    pub birth: f64,
    pub age: f64,
    pub position: DVec3,
    pub velocity: DVec3,
}

impl Scene {
    /// Every beam fired before `time`, by emitter and id.
    pub fn simulate(&self, time: f64) -> Vec<Flight<'_>> {
        let steps = time / self.dt();
        assert!((steps - steps.round()).abs() <= 1e-6, "the model does not cover a time between two steps");
        let mut flights = Vec::new();
        for emitter in &self.emitters {
            for (id, birth) in births(emitter, time).into_iter().enumerate() {
                flights.push(self.fly(emitter, id, birth, steps.round() as u32));
            }
        }
        flights
    }

    fn fly<'a>(&'a self, emitter: &'a Emitter, id: usize, birth: f64, steps: u32) -> Flight<'a> {
        let (dt, lifetime, target) = (self.dt(), emitter.lifetime, self.target_of(emitter, id));
        let (position, velocity) = (emitter.at(birth), emitter.direction.normalize() * emitter.speed);
        let mut beam = Flight { emitter, id, target, fate: Fate::Alive, birth, age: 0.0, position, velocity };

        // A birth, a delay or a lifetime that ties with a step must not depend on rounding.
        let (first, slack) = ((birth / dt + 1e-6) as u32, dt / 100.0);
        for step in first..steps {
            let (step_start, end) = (f64::from(step) * dt, f64::from(step + 1) * dt);
            let start = step_start.max(birth);
            if let Some(target) = target {
                // Within a step the target moves in a straight line.
                let (from, to) = (target.at(step_start), target.at(end));
                let target_velocity = (to - from) / dt;
                if let Some(homing) = emitter.homing.filter(|it| step > first && beam.age >= it.delay() - slack) {
                    let Flight { position, velocity, age, .. } = beam;
                    let situation = Situation { velocity, to_target: from - position, target_velocity, age, lifetime };
                    beam.velocity = homing.steer(situation, dt);
                }
                let before = beam.position - (from + target_velocity * (start - step_start));
                let after = beam.position + beam.velocity * (end - start) - to;
                if let Some(share) = first_contact(before, after, target.radius) {
                    let flown = share * (end - start);
                    let position = beam.position + beam.velocity * flown;
                    return Flight { fate: Fate::Hit, age: beam.age + flown, position, ..beam };
                }
            }
            beam.position += beam.velocity * (end - start);
            beam.age = end - birth;
            if beam.age >= lifetime - slack {
                return Flight { fate: Fate::Expired, ..beam };
            }
        }
        beam
    }
}

fn births(emitter: &Emitter, time: f64) -> Vec<f64> {
    let ticks = |rate: f64| (0..(time * rate - 1e-6).ceil() as u32).map(move |tick| f64::from(tick) / rate);
    let bursts: Vec<f64> = match emitter.burst_interval {
        Some(interval) => ticks(1.0 / interval).collect(),
        None => vec![0.0; usize::from(time > 0.0)],
    };
    let mut births = bursts.repeat(emitter.burst);
    births.extend(ticks(emitter.rate));
    births.sort_by(f64::total_cmp);
    births
}

/// The share of the segment at which it enters the sphere about the origin.
fn first_contact(start: DVec3, end: DVec3, radius: f64) -> Option<f64> {
    let along = end - start;
    let (a, b, c) = (along.dot(along), start.dot(along), start.dot(start) - radius * radius);
    // A miss makes a NaN, which is in no range.
    let share = if c <= 0.0 { 0.0 } else { (-b - (b * b - a * c).sqrt()) / a };
    (0.0..=1.0).contains(&share).then_some(share)
}
