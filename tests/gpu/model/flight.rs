//! Each beam's flight from its birth to its end.

use glam::DVec3;

use super::births::Birth;
use super::contact::Body;
use super::scene::{Emitter, Target};
use super::{Homing, Lost, Scene, Situation};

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
    pub events: Vec<Event<'a>>,
    /// The names of what it is passing through.
    inside: Vec<&'a str>,
}

#[derive(Debug)]
pub struct Event<'a> {
    pub kind: &'static str,
    pub target: &'a str,
    pub time: f64,
    pub position: DVec3,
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
        let (fate, events, inside) = (Fate::Alive, Vec::new(), Vec::new());
        let mut beam =
            Flight { emitter, id, struck: "", fate, birth: birth.time, age: 0.0, position, velocity, events, inside };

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
            }
            let until = end.min(birth.time + lifetime);
            let (mut mean, mut last) = emitter.coast(beam.velocity, until - start);
            if let Some((it, homing)) =
                sought.zip(emitter.homing).filter(|(_, it)| step > first && beam.age >= it.delay() - slack)
            {
                let (position, velocity, age) = (beam.position, mean, beam.age);
                let (to_target, target_velocity) =
                    (place(it, start) - position, (place(it, end) - place(it, start)) / dt);
                let appeared = f64::from(it.steps(dt).start) * dt - birth.time;
                let retargeted = retargeted.or(homing.is_late(appeared, lifetime).then_some(emitter.speed));
                mean = homing.steer(Situation { velocity, to_target, target_velocity, age, lifetime, retargeted }, dt);
                last += mean - velocity;
            }

            let body = |it: &'a Target| {
                let (centre, velocity) = (place(it, start), (place(it, end) - place(it, end - dt)) / dt);
                Body { name: &it.name, group: it.group(), shape: Some(it), centre, velocity }
            };
            let gives_up = sought.filter(|it| is_gone(it)).map(body).is_some_and(|it| {
                let from = beam.position - it.centre;
                it.first_contact(from, from + emitter.limited(mean) * (until - start), emitter.hit_radius).is_some()
            });
            let ground = self.ground.as_ref().map(|it| Body {
                name: "ground",
                group: "ground",
                shape: None,
                centre: DVec3::Y * it.height,
                velocity: DVec3::ZERO,
            });
            let bodies = self.targets.iter().filter(|it| exists(it)).map(body).chain(ground).collect();
            beam.travel(bodies, target.map(|it| &*it.name), (mean, last), until - start);
            target = target.filter(|_| !gives_up);

            if beam.fate == Fate::Alive && beam.age >= lifetime - 1e-6 {
                beam.fate = Fate::Expired;
                beam.note("expire", "", 0.0, DVec3::ZERO);
            }
            if beam.fate != Fate::Alive {
                break;
            }
        }
        beam
    }
}

impl<'a> Flight<'a> {
    /// Flies for this many seconds, with this mean and last velocity if nothing is in the way.
    fn travel(&mut self, mut bodies: Vec<Body<'a>>, own: Option<&str>, (mean, last): (DVec3, DVec3), seconds: f64) {
        let (emitter, from, radius) = (self.emitter, self.position, self.emitter.hit_radius);
        let (mean, last) = (emitter.limited(mean), emitter.limited(last));
        let offset = |it: &Body, share: f64| from - it.centre + (mean - it.velocity) * seconds * share;
        let contact = |it: &Body| it.first_contact(offset(it, 0.0), offset(it, 1.0), radius);
        let is_springy = |it: &Body| emitter.bounces > 0 && emitter.bounces_off(it.group);

        let solids = bodies
            .iter()
            .filter(|it| !emitter.passes(it.group) && (Some(it.name) == own || emitter.collides_with(it.group)));
        let contacts = solids.filter_map(|it| Some((contact(it)?, it)));
        let contacts = contacts
            .filter(|&(share, it)| !is_springy(it) || it.normal(offset(it, share)).dot(mean - it.velocity) < 0.0);
        let first = contacts.min_by(|a, b| a.0.total_cmp(&b.0));
        let share = first.map_or(1.0, |it| it.0);

        let was_inside = std::mem::take(&mut self.inside);
        for it in bodies.iter().filter(|it| emitter.passes(it.group)) {
            if let Some(entry) = contact(it).filter(|&entry| entry <= share && !was_inside.contains(&it.name)) {
                self.note("pass", it.name, seconds * entry, mean);
            }
            self.inside.extend((it.distance(offset(it, share)) <= radius).then_some(it.name));
        }

        (self.position, self.age) = (from + mean * seconds * share, self.age + seconds * share);
        self.velocity = emitter.limited((2.0 * mean - last).lerp(last, share));
        let Some((_, struck)) = first else { return };
        if !is_springy(struck) || self.events.iter().filter(|it| it.kind == "bounce").count() == emitter.bounces {
            (self.fate, self.struck) = (Fate::Hit, struck.name);
            return self.note("hit", struck.name, 0.0, mean);
        }
        self.note("bounce", struck.name, 0.0, mean);
        let (normal, drift) = (struck.normal(offset(struck, share)), struck.velocity);
        self.velocity -= (self.velocity - drift).project_onto(normal) * (1.0 + emitter.restitution.unwrap_or(1.0));
        let next = emitter.coast(self.velocity, seconds * (1.0 - share));
        assert!((emitter.limited(next.0) - drift).dot(normal) > 0.0, "the model does not cover a beam that slides");
        bodies.iter_mut().for_each(|it| it.centre += it.velocity * seconds * share);
        self.travel(bodies, own, next, seconds * (1.0 - share));
    }

    /// It happens this many seconds on from now, at this velocity.
    fn note(&mut self, kind: &'static str, target: &'a str, seconds: f64, velocity: DVec3) {
        self.events.push(Event {
            kind,
            target,
            time: self.birth + self.age + seconds,
            position: self.position + velocity * seconds,
        });
    }
}
