//! Homing beams: their simulation and their drawing, recorded into command buffers that are handed
//! in. It knows nothing of windows, files, queues or semaphores.
//!
//! A frame has three parts, in this order:
//! 1. [`Simulation`] runs any number of steps, in place, on state that nothing else touches.
//! 2. [`Publisher`] copies what the frame shows into that frame's own buffers.
//! 3. [`Painter`] draws from those buffers.
//!
//! The first two need only a compute queue. The host orders the third after them.

mod census;
mod launches;
mod painter;
mod pools;
mod publisher;
pub mod shared;
mod simulation;
mod splats;
mod tables;
mod view;

pub use census::Counts;
pub use launches::Volley;
pub use painter::{Easel, Painter, Study};
pub use publisher::{Instant, Publisher};
pub use shared::View;
pub use simulation::{MOST_STEPS_PER_FRAME, Simulation};
pub use splats::SmallBeams;
pub use view::Viewpoint;
