//! Each beam's flight from its birth to its end.

use glam::DVec3;

use super::births::Birth;
use super::scene::{Emitter, Target};
use super::{Homing, Lost, Scene, Situation, contact};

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
    /// The name of what it hit.
    pub struck: &'a str,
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
            for (id, birth) in emitter.births(time).into_iter().enumerate() {
                flights.push(self.fly(emitter, id, birth, steps.round() as u32));
            }
        }
        flights
    }

    fn fly<'a>(&'a self, emitter: &'a Emitter, id: usize, birth: Birth, steps: u32) -> Flight<'a> {
        let (dt, lifetime, lost) = (self.dt(), emitter.lifetime, emitter.homing.map_or(Lost::Straight, Homing::lost));
        let (mut target, mut retargeted) = (self.target_of(emitter, id), None);
        let (position, velocity) = (emitter.at(birth.time), DVec3::ZERO);
        let mut beam =
            Flight { emitter, id, struck: "", fate: Fate::Alive, birth: birth.time, age: 0.0, position, velocity };

        // A birth, a delay or a lifetime that ties with a step must not depend on rounding.
        let (first, slack) = ((birth.time / dt + 1e-6) as u32, dt / 100.0);
        for step in first..steps {
            let (start, end) = ((f64::from(step) * dt).max(birth.time), f64::from(step + 1) * dt);
            let exists = |it: &Target| it.steps(dt).contains(&step);
            let is_gone = |it: &Target| step >= it.steps(dt).end;
            // Within a step a target moves in a straight line. One that is gone stays where it was last.
            let place = |it: &Target, time: f64| match is_gone(it) {
                true => it.at(f64::from(it.steps(dt).end) * dt),
                false => it.at(end - dt).lerp(it.at(end), 1.0 - (end - time) / dt),
            };

            if let Some(old) = target.filter(|it| lost == Lost::Nearest && !exists(it)) {
                let range = |it: &&Target| place(it, start).distance(beam.position);
                let others = self.targets.iter().filter(|it| exists(it) && it.group() == old.group());
                target = others.min_by(|a, b| range(a).total_cmp(&range(b))).or(target);
                retargeted = Some(emitter.speed);
            }
            let sought = target.filter(|it| exists(it) || (lost == Lost::LastPlace && is_gone(it)));
            if step == first {
                beam.velocity = emitter.launch(birth, target.map(|it| place(it, start)));
            } else if let Some((it, homing)) =
                sought.zip(emitter.homing).filter(|(_, it)| beam.age >= it.delay() - slack)
            {
                let Flight { position, velocity, age, .. } = beam;
                let (to_target, target_velocity) =
                    (place(it, start) - position, (place(it, end) - place(it, start)) / dt);
                let appeared = f64::from(it.steps(dt).start) * dt - birth.time;
                let retargeted = retargeted.or(homing.is_late(appeared, lifetime).then_some(emitter.speed));
                beam.velocity =
                    homing.steer(Situation { velocity, to_target, target_velocity, age, lifetime, retargeted }, dt);
            }

            let end = end.min(birth.time + lifetime);
            let (from, to) = (beam.position, beam.position + beam.velocity * (end - start));
            let contact_with = |it: &Target| it.first_contact(from - place(it, start), to - place(it, end));
            let is_own = |it: &Target| target.is_some_and(|own| own.name == it.name);
            let solids =
                self.targets.iter().filter(|it| exists(it) && (is_own(it) || emitter.collides_with(it.group())));
            let ground = self.ground.as_ref().filter(|_| emitter.collides_with("ground"));
            let landing =
                ground.and_then(|it| Some((contact::ground(from.y - it.height, to.y - it.height)?, "ground")));
            let contacts = solids.filter_map(|it| Some((contact_with(it)?, &*it.name))).chain(landing);
            if let Some((share, struck)) = contacts.min_by(|a, b| a.0.total_cmp(&b.0)) {
                let (age, position) = (beam.age + share * (end - start), from.lerp(to, share));
                return Flight { fate: Fate::Hit, struck, age, position, ..beam };
            }
            if sought.is_some_and(|it| is_gone(it) && contact_with(it).is_some()) {
                target = None;
            }

            (beam.position, beam.age) = (to, end - birth.time);
            if beam.age >= lifetime - 1e-6 {
                return Flight { fate: Fate::Expired, ..beam };
            }
        }
        beam
    }
}
