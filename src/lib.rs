//! Homing beams for your own Vulkan engine: steered on the GPU, and drawn as glowing ellipsoids with trails of light or smoke.
//!
//! The library is a guest. You own the instance, the device, the queues, the command buffers, the
//! render pass and the frame loop. It records into your command buffers, and never submits or waits.
//! `docs/embedding.md` walks through `examples/host.rs`, a whole program that uses it.
//!
//! 1. Ask [`Requirements`] what to enable, and make your device.
//! 2. Make [`Beams`], which simulates, and a [`Renderer`] for your render pass.
//! 3. Add [`Weapon`]s and [`Target`]s, fire [`Volley`]s, and read the [`Hit`]s in each [`Report`].
//! 4. Keep control of what you have fired by [`Beams::command`].
//!
//! Units are metres, seconds and degrees. Colours are linear RGB, and may exceed 1. Every struct
//! that you fill in starts from `default()`, and has a setter for each field, as in [`ash`].
//!
//! # The contract of a frame
//!
//! With *F* = [`Config::frames_in_flight`], frame *n* goes like this:
//!
//! ```no_run
//! # use homing_beams::{ash::vk, *};
//! # unsafe fn frame(beams: &mut Beams, renderer: &mut Renderer, laser: WeaponId, enemy: TargetId, view: View,
//! #     compute: vk::CommandBuffer, graphics: vk::CommandBuffer, depth: vk::ImageView) -> Result<()> { unsafe {
//! // Wait on the CPU until all of frame n − F has finished. Then:
//! for hit in beams.begin_frame().hits {
//!     println!("{:?} was hit at {:?}", hit.target, hit.position);
//! }
//!
//! // For each step that is due, which may be none:
//! beams.set_target(enemy, Target::default().position([0.0, 2.0, -30.0]))?;
//! beams.fire(laser, &Volley::default().targets(&[enemy]).count(8).spread(40.0))?;
//! beams.step();
//!
//! beams.cmd_simulate(compute)?;
//! beams.cmd_write_instances(compute, 0.0, &[view])?;
//! // Submit `compute`, and have it signal a semaphore.
//!
//! // Draw your solids, and make their depth readable. Then, outside a render pass:
//! renderer.cmd_prepare(graphics, beams, Some(depth))?;
//! // That has added up the beams' light. Inside your render pass, add it to your picture:
//! renderer.cmd_draw(graphics, beams, 0)?;
//! // Submit `graphics`, and have it wait for that semaphore at READ_STAGES.
//! # Ok(()) } }
//! ```
//!
//! - **The CPU waits for frame *n* − *F*** before [`Beams::begin_frame`], because frame *n* uses the
//!   same buffers.
//! - **Drawing waits for the same frame's compute work**, at [`READ_STAGES`]. If both go to one
//!   queue, in that order, no semaphore is needed.
//! - **Compute work waits for nothing**, so it can overlap the drawing of the frame before. All of
//!   it goes to one queue, and all of one renderer's drawing to one queue.
//! - **What was recorded is submitted**, once, and in order. Once [`Beams::cmd_simulate`] has
//!   succeeded, that holds even if a later call fails. To skip a frame, record nothing.
//!
//! # Cargo features
//!
//! The default features build the program `homing-beams` too. Turn them off to get only the library,
//! with SPIR-V that is already compiled. `compile-shaders` compiles the GLSL instead, with shaderc.

#![deny(missing_docs)]

mod attachments;
mod beams;
mod error;
// The program builds its own passes from these helpers too. They are no part of the API.
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod gpu;
#[cfg(not(feature = "app"))]
#[allow(dead_code, unused_imports)]
mod gpu;
mod requirements;
mod settings;

pub use attachments::{Alpha, Attachments, Layer};
pub use beams::{
    Anchor, Appearance, Beam, Beams, Command, Config, Counts, Curve, Event, EventKind, Fog, Hit, Homing, Impact,
    Instances, Law, Lost, Material, Parameter, Pattern, Puff, READ_STAGES, Renderer, Report, Selection, Shape,
    Sighting, SmallBeams, Smoke, Sway, Target, TargetId, Technique, Thread, Timing, Trail, View, Volley, Weapon,
    WeaponId, built_in_shader,
};
pub use error::{Error, Result};
pub use gpu::allocator::{Allocation, Allocator, MemoryLocation, MemoryRequest};
pub use requirements::Requirements;
pub use {ash, gpu_allocator};
