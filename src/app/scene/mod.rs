//! The scene as data: what a scene file says, with every default filled in. [`Playback`] plays one
//! through the library.
//!
//! `docs/scenes.md` gives each key's unit, default and limit.

pub mod builtin;
mod camera;
pub mod edit;
#[cfg(test)]
mod edit_tests;
mod emitter;
mod followed;
pub mod form;
mod homing;
pub mod keys;
mod lesson;
pub mod limits;
mod motion;
mod origin;
mod parse;
mod playback;
mod pools;
mod reader;
mod rules;
pub mod save;
mod scenery;
mod schedule;
mod set;
mod syntax;
mod target;
#[cfg(test)]
mod tests;
mod texture;
mod values;
mod warnings;
mod weapons;

pub use camera::{Camera, Lens, Swing};
pub use emitter::Emitter;
pub use followed::{BeamName, Followed, PathPoint, State};
pub use homing::Homing;
use keys::keys;
pub use lesson::Lesson;
pub use motion::Motion;
pub use parse::{parse, text_of};
pub use playback::{HandVolley, MOST_STEPS_PER_FRAME, Playback};
pub use scenery::{Bloom, Fog, FogMode, Ground, Material, Sky};
pub use set::load;
pub use target::Target;
use values::write_choice;

/// The ground's group, and its name among the hits.
pub const GROUND: &str = "ground";

/// The newest version of the file format.
pub const VERSION: u32 = 1;

/// Capacity that a scene gets by default beyond its emitters' needs, for beams fired by hand.
const SPARE_BEAMS: u32 = 1024;

keys! {
    pub struct Scene {
        version: u32 = VERSION, "", 1.0..=VERSION.into();
        seed: u64 = 0, "", 0.0..=i64::MAX as f64;
        step_rate: f64 = 60.0, "steps/s", limits::STEP_RATE;
        capacity: Option<u32> = None, "beams", 0.0..=limits::BEAMS.into();
        #[serde(serialize_with = "write_choice")]
        lesson: Lesson = Lesson::None;
        camera: Camera;
        material: Material = Material::default();
        fog: Option<Fog> = None;
        sky: Option<Sky> = None;
        ground: Option<Ground> = None;
        bloom: Option<Bloom> = None;
        targets as "target": Vec<Target> = Vec::new(), "tables", 0.0..=limits::TARGETS as f64;
        emitters as "emitter": Vec<Emitter> = Vec::new(), "tables", 0.0..=limits::EMITTERS as f64;
    }
}

impl Scene {
    /// The length of a step, in seconds.
    pub fn dt(&self) -> f64 {
        1.0 / self.step_rate
    }

    /// How many steps it takes to reach `seconds`.
    pub fn steps_until(&self, seconds: f64) -> u64 {
        (seconds * self.step_rate - 1e-6).ceil() as u64
    }

    /// The most beams that the emitters can have alive at once.
    pub fn most_alive(&self) -> u64 {
        self.emitters
            .iter()
            .map(|emitter| emitter.most_births_within(emitter.lifetime.max + self.dt()))
            .fold(0, u64::saturating_add)
    }

    /// How many beams there is room for.
    pub fn capacity(&self) -> u32 {
        let wanted = || self.most_alive().saturating_add(SPARE_BEAMS.into()).min(limits::BEAMS.into()) as u32;
        self.capacity.unwrap_or_else(wanted)
    }

    /// The names of its groups. The library knows each by its place here.
    pub fn groups(&self) -> Vec<&str> {
        let mut groups = Vec::from_iter(self.ground.map(|_| GROUND));
        for Target { group, .. } in &self.targets {
            groups.extend((!groups.contains(&group.as_str())).then_some(group.as_str()));
        }
        groups
    }

    /// Of its emitters, targets and groups.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let targets = self.targets.iter().flat_map(|it| [&it.name, &it.group]);
        self.emitters.iter().map(|it| &it.name).chain(targets).map(String::as_str)
    }

    /// Whether anything opaque can hide a beam.
    pub fn has_solids(&self) -> bool {
        self.ground.is_some() || self.targets.iter().any(|target| target.visible)
    }

    /// Whether any beam or impact lights the solids.
    pub fn has_lights(&self) -> bool {
        self.emitters.iter().any(|it| it.light > 0.0 || it.impact.is_some_and(|impact| impact.light > 0.0))
    }
}
