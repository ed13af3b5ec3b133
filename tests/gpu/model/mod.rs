//! The maths of the docs in float64. It shares no code with the program, so that it can judge it.
//! It has no randomness, capacity or effects, draws no solids, and refuses a scene that asks for them.

mod births;
mod contact;
mod flight;
mod forces;
mod laws;
mod picture;
mod scene;

pub use flight::{Event, Fate, Flight};
pub use laws::{Homing, Lost, Situation};
pub use scene::Scene;
