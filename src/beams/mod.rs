//! The beams: their simulation, and their drawing.
//!
//! This file, `command.rs` and `save.rs` have what a game calls, none of which touches the GPU. Each call changes a
//! table on the CPU, or queues an [`Operation`]. `frame.rs` has what records those into a frame:
//! 1. [`Simulation`] runs any number of steps, in place, on state that nothing else touches.
//! 2. [`InstanceWriter`] copies what the frame shows into that frame's own buffers.
//! 3. A [`Renderer`] draws from those buffers.

mod checked_view;
mod command;
mod config;
mod counts;
mod curve;
mod frame;
mod instances;
mod law;
mod list;
mod outcomes;
mod readback;
mod renderer;
mod report;
mod save;
mod saved_beams;
mod sections;
mod selection;
mod set_aside;
mod shared;
mod simulation;
mod small_beams;
mod smoke;
mod target;
mod target_table;
mod technique;
mod tree;
mod view;
mod volley;
mod volley_queue;
mod weapon;
mod weapon_rows;
mod weapon_table;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use ash::vk;
use glam::{DVec3, Vec3};

pub use config::Config;
pub use counts::Counts;
pub use curve::Curve;
pub use instances::{Instances, READ_STAGES};
pub use law::{Law, Parameter};
pub use renderer::{Material, Renderer};
pub use report::{Beam, Event, Hit, Report, Sighting, Thread, Timing};
pub use selection::{Command, Selection};
pub use shared::built_in_shader;
pub use small_beams::SmallBeams;
pub use smoke::{Puff, Smoke};
pub use target::{Shape, Target, TargetId};
pub use technique::Technique;
pub use view::{Fog, View};
pub use volley::{Pattern, Sway, Volley};
pub use weapon::{Anchor, Appearance, EventKind, Homing, Impact, Lost, Trail, Weapon};
pub use weapon_table::WeaponId;

use crate::error::{SIGNED, check};
use crate::gpu::{Device, Pipelines};
use crate::{Allocator, Requirements, Result};
use frame::Progress;
use instances::InstanceWriter;
use readback::Readback;
use simulation::{Operation, Simulation, Step};
use target_table::TargetTable;
use tree::Tree;
use volley_queue::VolleyQueue;
use weapon_table::WeaponTable;

/// The beams in flight, with their weapons and targets.
///
/// The safe methods only take notes on the CPU, so you can call them at any time. They take effect
/// in the order of the calls, once [`Self::cmd_simulate`] has recorded them.
pub struct Beams {
    config: Config,
    weapons: WeaponTable,
    targets: TargetTable,
    volleys: VolleyQueue,
    operations: Vec<Operation>,
    next_step: u64,
    /// The sum of all shifts.
    origin: DVec3,
    wants_readback: bool,
    followed: Option<(WeaponId, u64)>,
    allows_tiles: bool,

    progress: Progress,
    frames_recorded: u64,
    simulation: Simulation,
    instance_writer: InstanceWriter,
    readback: Readback,
    pipelines: Arc<Pipelines>,
}

impl Beams {
    /// Allocates the buffers, and builds every pipeline that simulating can need.
    ///
    /// `queue_families` are those of the queues that will simulate and draw. They may be the same.
    ///
    /// # Safety
    /// - `device` was made from `physical_device` and `instance`, with all that [`Requirements`] lists.
    /// - Those three, and any [`pipeline_cache`](Config#structfield.pipeline_cache), outlive the result.
    /// - The GPU has finished all that it recorded before it is dropped.
    pub unsafe fn new(
        instance: &ash::Instance,
        physical_device: vk::PhysicalDevice,
        device: &ash::Device,
        queue_families: &[u32],
        allocator: impl Allocator,
        config: &Config,
    ) -> Result<Self> {
        let allocator = Box::new(allocator);
        // SAFETY: the caller vouches for the handles.
        let device = unsafe {
            Requirements::new(instance, physical_device)?;
            Device::new(
                instance,
                physical_device,
                device,
                queue_families,
                allocator,
                config.pipeline_cache,
                config.debug_names,
            )?
        };
        config.check(&device.limits)?;
        let config = *config;
        if let Some(name) = small_beams::edited_quad_shader() {
            log::info!(
                "{name} was built with an edit, so all is drawn as quads; `scripts/spirv` brings the tiles back"
            );
        }

        let pipelines = Arc::new(Pipelines::new(&device, shared::SHADERS));
        let simulation = Simulation::new(&pipelines, &config)?;
        // Handles carry this, so that one from the last level's beams is refused.
        static MADE: AtomicU32 = AtomicU32::new(0);
        let owner = MADE.fetch_add(1, Ordering::Relaxed);
        Ok(Self {
            weapons: WeaponTable::new(owner),
            targets: TargetTable::new(owner),
            volleys: VolleyQueue::default(),
            operations: Vec::new(),
            next_step: config.first_step,
            origin: DVec3::ZERO,
            wants_readback: false,
            followed: None,
            allows_tiles: true,
            progress: Progress::Idle,
            frames_recorded: 0,
            instance_writer: InstanceWriter::new(&pipelines, &config, &simulation.state)?,
            simulation,
            readback: Readback::new(&device, &config, owner)?,
            pipelines,
            config,
        })
    }

    /// Adds a kind of beam. There is room for 256.
    pub fn add_weapon(&mut self, weapon: Weapon) -> Result<WeaponId> {
        self.weapons.add(weapon, &self.config, self.next_step)
    }

    /// Changes a weapon. Its beams in flight keep their speed and lifetime. They take on its look in
    /// the next frame, and its homing in the next step.
    pub fn set_weapon(&mut self, id: WeaponId, weapon: Weapon) -> Result<()> {
        self.weapons.set(id, weapon, &self.config, self.next_step)
    }

    /// Adds a target, from the next step on. There is room for 4,096 at once.
    pub fn add_target(&mut self, target: Target) -> Result<TargetId> {
        self.targets.check_new(&target)?;
        if self.targets.make_room() {
            self.volleys.forget(&self.targets);
            self.operations.push(Operation::Forget(self.targets.take_updates()));
        }
        self.targets.add(target)
    }

    /// A target, as it will be at the start of the next step.
    pub fn target(&self, id: TargetId) -> Result<Target> {
        self.targets.get(id)
    }

    /// Moves a target, resizes it, or makes it dormant or awake, from the next step on.
    pub fn set_target(&mut self, id: TargetId, target: Target) -> Result<()> {
        self.targets.set(id, target)
    }

    /// Removes a target, from the next step on. Its beams are then [`Lost`], and never mistake a
    /// later target for it. Its last place is kept until at least 24,000 more have been removed.
    pub fn remove_target(&mut self, id: TargetId) -> Result<()> {
        self.targets.remove(id)
    }

    /// Fires from the next step on, which can hold any number of volleys. Returns the beams' ids.
    ///
    /// Where capacity runs out, the beams that were fired first are born. If one of the volley's
    /// targets has been removed, this fails and fires nothing.
    pub fn fire(&mut self, weapon: WeaponId, volley: &Volley) -> Result<Range<u64>> {
        let index = self.weapons.index_of(weapon)?;
        let entry = &mut self.weapons.entries[index];
        volley.check(&self.targets)?;
        self.volleys.push(weapon, entry, volley);
        let first = entry.fired;
        entry.can_hit |= !volley.targets.is_empty();
        entry.has_inherited |= volley.inherit != 0.0;
        entry.has_extras |= volley.tint != [1.0; 3] || volley.scale != 1.0;
        entry.fired += u64::from(volley.count);
        Ok(first..entry.fired)
    }

    /// Lets 1 / [`Config::step_rate`](Config#structfield.step_rate) seconds pass, with the targets as
    /// they are now and the volleys that are due. A frame can hold any number of steps.
    pub fn step(&mut self) {
        let (config, dt) = (&self.config, self.config.dt() as f32);
        let births = self.volleys.step(self.weapons.entries.len(), config);
        let tree =
            self.weapons.need_bodies().then(|| Tree::new(self.targets.awake(), self.weapons.shortest_stride(dt), dt));
        self.weapons.expect_step(&self.targets);
        let targets = self.targets.step(self.next_step, dt);
        self.operations.push(Operation::Step(Step {
            number: self.next_step,
            needs: self.weapons.needs(config, &self.targets),
            targets,
            tree,
            trail_births: self.weapons.count_births(&births.by_weapon, config),
            weapons: self.weapons.take_rows(config),
            births,
        }));
        self.next_step += 1;
    }

    /// Moves the world's origin to the point `offset`, to keep floats precise in a large world. That
    /// is taken off the position of every beam, trail, impact, target and waiting volley, and off
    /// what later reports tell. Take it off your camera too, before [`Self::cmd_simulate`].
    pub fn shift_origin(&mut self, offset: [f32; 3]) -> Result<()> {
        check("offset", &offset, SIGNED)?;
        let offset = Vec3::from(offset);
        self.targets.shift_origin(offset);
        self.volleys.shift_origin(offset);
        self.operations.push(Operation::ShiftOrigin(offset));
        self.origin += offset.as_dvec3();
        Ok(())
    }

    /// Asks for [`Report::beams`] from the next frame that is recorded. That allocates memory for the copy.
    pub fn request_readback(&mut self) {
        self.wants_readback = true;
    }

    /// For study: follows the beam of this weapon and id, or none, from the next frame that is recorded. It need not have been fired yet.
    ///
    /// [`Report::followed`] then tells of each of its steps, and it is drawn as a quad by a draw of its own, with the
    /// label `followed beam`. Each step takes one more pass over the beams, and each frame allocates a small buffer.
    /// A removal is no step, so the sightings of a removed beam just stop.
    pub fn follow(&mut self, beam: Option<(WeaponId, u64)>) -> Result<()> {
        beam.map(|(weapon, _)| self.weapons.index_of(weapon)).transpose()?;
        self.followed = beam;
        Ok(())
    }

    /// What has become of a weapon's beams, as of the last frame that was reported.
    pub fn counts(&self, weapon: WeaponId) -> Result<Counts> {
        Ok(self.readback.counts[self.weapons.index_of(weapon)?])
    }

    /// For study: uses other SPIR-V in place of the [`built_in_shader`] of this name, here and in
    /// every [`Renderer`] that is made for these beams. The shaders' bindings can change in any version.
    ///
    /// The tiles have shaders of their own. So that a change to one of [`SmallBeams::QUAD_SHADERS`] shows on every beam,
    /// replacing that turns them off, until you [allow](Self::allow_tiles) them again.
    ///
    /// # Safety
    /// - The SPIR-V is valid, and keeps to the stage, inputs, outputs and bindings of the built-in one.
    /// - The GPU has finished all that has been recorded.
    pub unsafe fn replace_shader(&mut self, name: &str, spirv: &[u32]) -> Result<()> {
        // SAFETY: the caller promises the same.
        unsafe { self.pipelines.replace_shader(name, spirv) }?;
        self.allows_tiles &= !SmallBeams::QUAD_SHADERS.contains(&name);
        Ok(())
    }

    /// For study: with `false`, all is drawn as quads, whatever [`Config::small_beams`](Config#structfield.small_beams) is.
    pub fn allow_tiles(&mut self, allowed: bool) {
        self.allows_tiles = allowed;
    }

    /// Whether the tiles may be used. They never are in a build whose GLSL for quads has been edited, until
    /// `scripts/spirv` has been run on that.
    pub fn allows_tiles(&self) -> bool {
        self.allows_tiles && small_beams::edited_quad_shader().is_none()
    }
}

impl std::fmt::Debug for Beams {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Beams")
            .field("config", &self.config)
            .field("next_step", &self.next_step)
            .finish_non_exhaustive()
    }
}
