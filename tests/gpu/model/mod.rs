//! The maths of the docs in float64. It shares no code with the program, so that it can judge it.
//! It has no randomness, capacity, solids or effects, and refuses a scene that asks for them.

mod flight;
mod laws;
mod picture;
mod scene;

pub use flight::{Fate, Flight};
pub use laws::{Homing, Situation};
pub use scene::Scene;
