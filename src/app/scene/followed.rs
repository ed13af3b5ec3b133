//! The one beam that the user follows, and the way that it has come.

use glam::{DVec3, Vec3};
use homing_beams::{Beam, Sighting, Thread};

/// As the user writes it: `EMITTER:ID`.
#[derive(Clone, Debug)]
pub struct BeamName {
    pub emitter: String,
    pub id: u64,
}

impl std::str::FromStr for BeamName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (emitter, id) = text.rsplit_once(':').unwrap_or_default();
        let id = id
            .trim()
            .parse()
            .map_err(|_| "write EMITTER:ID, such as lasers:7; an emitter's first beam has the id 0")?;
        Ok(Self { emitter: emitter.to_owned(), id })
    }
}

impl std::fmt::Display for BeamName {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{}", self.emitter, self.id)
    }
}

pub struct Followed {
    pub emitter: usize,
    pub id: u64,
    /// A point for the end of each of its steps, since it was chosen.
    pub path: Vec<PathPoint>,
}

#[derive(Clone, Copy)]
pub struct PathPoint {
    pub beam: Beam,
    pub time: f64,
    /// In the scene's coordinates.
    pub position: DVec3,
    /// How fast the step has changed its velocity, in m/s². The first point has nothing to compare with.
    pub steering: Option<Vec3>,
    /// What computed the step. It is not known for the point at which the beam was clicked.
    pub thread: Option<Thread>,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Alive,
    Hit,
    Expired,
}

impl Followed {
    pub(super) fn add(&mut self, sighting: Sighting, position: DVec3, step_rate: f64) {
        let Sighting { beam, time, has_ended, has_hit, thread, .. } = sighting;
        let change = self.path.last().map(|last| Vec3::from(beam.velocity) - Vec3::from(last.beam.velocity));
        let state = match (has_ended, has_hit) {
            (false, _) => State::Alive,
            (true, true) => State::Hit,
            (true, false) => State::Expired,
        };
        let steering = change.map(|change| change * step_rate as f32);
        self.path.push(PathPoint { beam, time, position, steering, thread: Some(thread), state });
    }

    pub fn has_ended(&self) -> bool {
        self.path.last().is_some_and(|last| last.state != State::Alive)
    }
}

impl PathPoint {
    /// A beam that has been read back at this time.
    pub fn of(&(beam, position): &(Beam, DVec3), time: f64) -> Self {
        Self { beam, time, position, steering: None, thread: None, state: State::Alive }
    }

    pub fn velocity(&self) -> DVec3 {
        Vec3::from(self.beam.velocity).as_dvec3()
    }

    /// Where it was at a time within its step. Before its birth that is the muzzle, and after the step it is here.
    pub fn position_at(&self, seconds: f64) -> DVec3 {
        self.position - self.velocity() * (self.time - seconds).clamp(0.0, self.beam.age.into())
    }
}
