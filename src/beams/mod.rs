//! Homing beams: their simulation and their drawing, recorded into command buffers that are handed
//! in. It knows nothing of windows, files, queues or semaphores.
//!
//! A frame has three parts, in this order:
//! 1. [`Simulation`] runs any number of steps, in place, on state that nothing else touches.
//! 2. [`InstanceWriter`] copies what the frame shows into that frame's own buffers.
//! 3. [`Renderer`] draws from those buffers.
//!
//! The first two need only a compute queue. The host orders the third after them.

mod counts;
mod instance_writer;
mod launches;
mod pools;
mod renderer;
pub mod shared;
mod simulation;
mod splats;
mod tables;
mod view;

pub use counts::Counts;
pub use instance_writer::{InstanceWriter, ShownTime};
pub use launches::Volley;
pub use renderer::{Renderer, Study, ViewResources};
pub use shared::View;
pub use simulation::{MOST_STEPS_PER_FRAME, Simulation};
pub use splats::SmallBeams;
pub use view::Viewpoint;
