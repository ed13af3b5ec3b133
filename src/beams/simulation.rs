//! The beams' state on the GPU, and the passes that change it.

use std::mem::offset_of;
use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage};
use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::Config;
use super::bodies::Bodies;
use super::instance_writer::FrameInstances;
use super::shared::{
    BeamMotion, BeamName, Counters, GROUP_SIZE, Grid, GridParams, HitMotion, HitName, HomingParams, ImpactState,
    MAX_IMPACTS, MAX_WEAPONS, StepParams, TRAIL_POINTS, Tables, TrailHistory,
};
use super::target_table::{RowUpdates, Runs};
use super::volley_queue::{Batch, Births};
use crate::gpu::sync::{COMPUTE, COMPUTE_UNIFORMS, INDIRECT, TRANSFER_READ, TRANSFER_WRITE, Use};
use crate::gpu::{Binding, Bindings, Buffer, Commands, Device, Owned, Pipeline, Pipelines};
use crate::{MemoryLocation, Result};

/// After a pass: the next reads what it wrote, some of it as its own dispatch size. Or a table that
/// it read is written anew, or its results are copied out.
const WHATEVER_FOLLOWS: Use = COMPUTE.and(INDIRECT).and(TRANSFER_WRITE).and(TRANSFER_READ);

/// A change to the state, which waits on the CPU until the host has a command buffer for it.
pub enum Operation {
    Step(Step),
    ShiftOrigin(Vec3),
    /// Writes these rows, and cuts beams loose from the ones that are free.
    Forget(RowUpdates),
}

pub struct Step {
    pub number: u64,
    pub targets: RowUpdates,
    /// Absent until a weapon collides, or seeks the nearest target.
    pub bodies: Option<Bodies>,
    pub homing: Vec<HomingParams>,
    pub trail_births: Vec<u32>,
    pub births: Births,
}

/// What can be compiled out of the passes. `shaders/simulate/bindings.glsl` has a constant for each.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Features {
    /// A bit for each.
    pub laws: u32,
    pub last_places: bool,
    pub nearest: bool,
    pub shapes: bool,
    pub collisions: bool,
    pub patterns: bool,
}

/// The passes that move beams and end them.
struct Flight {
    features: Features,
    fly: Arc<Pipeline>,
    retire: Arc<Pipeline>,
    emit: Arc<Pipeline>,
}

/// What lasts from frame to frame. It is changed in place, and only the compute queue touches it.
pub struct State {
    pub motions: Buffer,
    pub names: Buffer,
    pub routes: Buffer,
    pub counters: Buffer,
    pub effects: Buffer,
    homing: Buffer,
    grid: Buffer,
    target_texels: Owned<vk::BufferView>,
    shape_texels: Owned<vk::BufferView>,
    tables: Buffer,
}

/// One frame's hits. The GPU writes them straight to memory that the CPU can read.
pub struct HitLog {
    pub motions: Buffer,
    pub names: Buffer,
    pub normals: Buffer,
}

pub struct Simulation {
    pub state: State,
    /// One of each for each frame in flight.
    pub hit_logs: Vec<HitLog>,
    bindings: Vec<Bindings>,

    /// Each has only the features that had been used by then, since a driver may run both sides of every
    /// branch. The last is in use. Frames in flight may still need the others, and there are few.
    flights: Vec<Flight>,
    bin_bodies: Arc<Pipeline>,
    count: Arc<Pipeline>,
    compact: Arc<Pipeline>,
    share_trails: Arc<Pipeline>,
    release_trails: Arc<Pipeline>,
    shift: Arc<Pipeline>,
    forget: Arc<Pipeline>,
    is_cleared: bool,
}

impl State {
    pub fn new(device: &Arc<Device>, config: &Config) -> Result<Self> {
        let per_beam = |name: &str, bytes: usize| {
            Buffer::storage(device, name, config.capacity as usize * bytes, Usage::TRANSFER_SRC)
        };
        let counter_usage = Usage::INDIRECT_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let homing_bytes = MAX_WEAPONS as usize * size_of::<HomingParams>();
        let table_usage = Usage::UNIFORM_TEXEL_BUFFER | Usage::TRANSFER_DST;
        let tables = Buffer::storage(device, "targets and volleys", size_of::<Tables>(), table_usage)?;
        // Each of these two makes the 65,536 texels that every device can view.
        let [shapes, bodies] = [offset_of!(Tables, shapes), offset_of!(Tables, bodies)].map(|offset| offset as u64);
        let effect_bytes = MAX_IMPACTS as usize * size_of::<ImpactState>()
            + config.trail_entries() as usize * size_of::<TrailHistory>();
        Ok(Self {
            motions: per_beam("beams", size_of::<BeamMotion>())?,
            names: per_beam("beam names", size_of::<BeamName>())?,
            routes: per_beam("beam routes", size_of::<u32>())?,
            counters: Buffer::storage(device, "counters", size_of::<Counters>(), counter_usage)?,
            effects: Buffer::storage(device, "impacts and trails", effect_bytes, Usage::TRANSFER_DST)?,
            homing: Buffer::storage(device, "homing", homing_bytes, Usage::UNIFORM_BUFFER | Usage::TRANSFER_DST)?,
            target_texels: tables.create_view("targets", vk::Format::R32G32B32A32_SFLOAT, 0, shapes)?,
            shape_texels: tables.create_view("shapes", vk::Format::R32G32B32A32_SFLOAT, shapes, bodies - shapes)?,
            grid: Buffer::storage(device, "grid", size_of::<Grid>(), Usage::TRANSFER_DST)?,
            tables,
        })
    }
}

fn create_pass(
    pipelines: &Pipelines,
    config: &Config,
    shader: &'static str,
    features: Features,
) -> Result<Arc<Pipeline>> {
    let layout: Vec<vk::DescriptorType> =
        [&[Binding::UNIFORM][..], &[Binding::STORAGE; 11], &[Binding::TEXELS; 2]].concat();
    let Features { laws, last_places, nearest, shapes, collisions, patterns } = features;
    let switches = [last_places, nearest, shapes, collisions, patterns].map(u32::from);
    let constants = [&[(config.trails > 0).into(), (config.hit_capacity > 0).into(), laws][..], &switches].concat();
    pipelines.compute(shader, &layout, &constants)
}

impl Flight {
    fn new(pipelines: &Pipelines, config: &Config, features: Features) -> Result<Self> {
        let pass = |shader| create_pass(pipelines, config, shader, features);
        Ok(Self { features, fly: pass("fly.comp")?, retire: pass("retire.comp")?, emit: pass("emit.comp")? })
    }
}

impl Simulation {
    pub fn new(pipelines: &Pipelines, config: &Config, state: State, frames: &[FrameInstances]) -> Result<Self> {
        let device = &pipelines.device;
        let hit_logs = config.per_frame(|slot| {
            let log = |name: &str, bytes: usize| {
                let (name, bytes) = (format!("{name} {slot}"), config.hit_capacity as usize * bytes);
                Buffer::new(device, &name, bytes, Usage::STORAGE_BUFFER, MemoryLocation::Readback)
            };
            Ok(HitLog {
                motions: log("hit motions", size_of::<HitMotion>())?,
                names: log("hit names", size_of::<HitName>())?,
                normals: log("hit normals", size_of::<[f32; 3]>())?,
            })
        })?;
        let bindings = config.per_frame(|slot| {
            let State { motions, names, routes, counters, effects, homing, tables, grid, .. } = &state;
            let (deaths, hits) = (&frames[slot].instances, &hit_logs[slot]);
            let storage = [
                tables,
                counters,
                motions,
                names,
                routes,
                deaths,
                effects,
                &hits.motions,
                &hits.names,
                &hits.normals,
                grid,
            ];
            let texels = [*state.target_texels, *state.shape_texels].map(Binding::Texels);
            let bindings = [&[Binding::Uniform(*homing.raw)][..], &storage.map(Binding::Storage), &texels].concat();
            Bindings::new(device, &format!("simulation {slot}"), &bindings)
        })?;
        let pass = |shader| create_pass(pipelines, config, shader, Features::default());
        Ok(Self {
            state,
            hit_logs,
            bindings,
            flights: Vec::new(),
            bin_bodies: pass("bin_bodies.comp")?,
            count: pass("count.comp")?,
            compact: pass("compact.comp")?,
            share_trails: pass("share_trails.comp")?,
            release_trails: pass("release_trails.comp")?,
            shift: pass("shift.comp")?,
            forget: pass("forget.comp")?,
            is_cleared: false,
        })
    }

    /// Call before steps are recorded.
    pub fn specialise(&mut self, pipelines: &Pipelines, config: &Config, features: Features) -> Result<()> {
        if self.flights.last().is_none_or(|flight| flight.features != features) {
            self.flights.push(Flight::new(pipelines, config, features)?);
        }
        Ok(())
    }

    /// Records one frame's operations, of which there may be none. The state can then be read or copied.
    pub fn record(&mut self, commands: Commands, config: &Config, slot: usize, operations: &[Operation]) {
        let state = &self.state;
        // The last frame on this queue may still be reading the state that is about to change.
        commands.barrier(WHATEVER_FOLLOWS, WHATEVER_FOLLOWS);
        if std::mem::replace(&mut self.is_cleared, true) {
            let hits = offset_of!(Counters, hits);
            commands.zero(&state.counters, hits..hits + size_of::<u32>());
        } else {
            [&state.counters, &state.effects, &state.tables].iter().for_each(|it| commands.zero(it, 0..it.size));
        }
        commands.barrier(TRANSFER_WRITE, WHATEVER_FOLLOWS);

        let params = StepParams {
            dt: config.dt() as f32,
            seed: config.seed as u32 ^ ((config.seed >> 32) as u32).wrapping_mul(0x9e37_79b9),
            capacity: config.capacity,
            hit_capacity: config.hit_capacity,
            impacts: config.impacts.max(1),
            trails: config.trails,
            ..StepParams::zeroed()
        };
        let passes = Passes { commands, state, bindings: &self.bindings[slot], params };
        for operation in operations {
            match operation {
                Operation::Step(step) => commands.labelled("step", || self.record_step(passes, config, step)),
                Operation::ShiftOrigin(offset) => {
                    let threads = config.capacity.max(MAX_IMPACTS).max(config.trail_entries() * TRAIL_POINTS);
                    let passes = Passes { params: StepParams { shift: offset.to_array(), ..params }, ..passes };
                    passes.run("shift origin", &self.shift, Threads::Exactly(threads));
                }
                Operation::Forget(targets) => {
                    passes.write_targets(targets);
                    commands.barrier(TRANSFER_WRITE, WHATEVER_FOLLOWS);
                    passes.run("forget targets", &self.forget, Threads::Beams);
                }
            }
        }
    }

    fn record_step(&self, passes: Passes, config: &Config, step: &Step) {
        let flight = self.flights.last().expect("`specialise` has been called");
        let (Passes { commands, state, .. }, batches) = (passes, &step.births.batches);
        let grid = step.bodies.as_ref().map_or(GridParams::zeroed(), |bodies| bodies.grid);
        let params = StepParams { number: step.number as u32, births: step.births.count, grid, ..passes.params };
        let passes = Passes { params, ..passes };

        passes.write_targets(&step.targets);
        commands.update(&state.homing, 0, &step.homing);
        commands.update(&state.tables, offset_of!(Tables, trail_births), &step.trail_births);
        commands.zero(&state.counters, offset_of!(Counters, ended)..offset_of!(Counters, trail_demand));
        if let Some(bodies) = &step.bodies {
            let cells = grid.cells.iter().product::<u32>() as usize;
            commands.update(&state.tables, offset_of!(Tables, bodies), &bodies.list);
            commands.zero(&state.grid, 0..offset_of!(Grid, first_entries) + cells * size_of::<u32>());
        }
        // The first batch shares a barrier with the tables. Few steps have a second.
        batches.iter().take(1).for_each(|batch| passes.write_volleys(batch));
        commands.barrier(TRANSFER_WRITE, COMPUTE.and(COMPUTE_UNIFORMS));

        if flight.features.collisions && grid.bodies > grid.planes {
            passes.run("bin bodies", &self.bin_bodies, Threads::Groups(grid.bodies - grid.planes));
        }
        passes.run("fly", &flight.fly, Threads::Beams);
        passes.run("count", &self.count, Threads::Exactly(1));
        passes.run("retire", &flight.retire, Threads::Deaths);
        passes.run("compact", &self.compact, Threads::Deaths);
        if config.trails > 0 {
            passes.run("share trails", &self.share_trails, Threads::Exactly(GROUP_SIZE));
            passes.run("release trails", &self.release_trails, Threads::Exactly(config.trail_entries()));
        }
        for (index, batch) in batches.iter().enumerate() {
            if index > 0 {
                passes.write_volleys(batch);
                passes.commands.barrier(TRANSFER_WRITE, COMPUTE);
            }
            let params = StepParams { volleys: batch.volleys.len() as u32, ..passes.params };
            Passes { params, ..passes }.run("emit", &flight.emit, Threads::Exactly(batch.births));
        }
    }
}

/// What every pass is recorded with.
#[derive(Clone, Copy)]
struct Passes<'a> {
    commands: Commands<'a>,
    state: &'a State,
    bindings: &'a Bindings,
    params: StepParams,
}

enum Threads {
    Exactly(u32),
    Groups(u32),
    /// Only the GPU knows how many of these there are.
    Beams,
    Deaths,
}

impl Passes<'_> {
    fn run(&self, label: &str, pipeline: &Pipeline, threads: Threads) {
        let (commands, counters) = (self.commands, &self.state.counters);
        commands.labelled(label, || {
            commands.bind(pipeline, self.bindings, &[], &self.params);
            match threads {
                Threads::Exactly(threads) => commands.dispatch(threads.div_ceil(GROUP_SIZE)),
                Threads::Groups(groups) => commands.dispatch(groups),
                Threads::Beams => commands.dispatch_indirect(counters, offset_of!(Counters, beam_groups)),
                Threads::Deaths => commands.dispatch_indirect(counters, offset_of!(Counters, death_groups)),
            }
        });
        commands.barrier(COMPUTE.and(INDIRECT), WHATEVER_FOLLOWS);
    }

    fn write_targets(&self, updates: &RowUpdates) {
        self.write_rows(offset_of!(Tables, targets), &updates.targets);
        self.write_rows(offset_of!(Tables, shapes), &updates.shapes);
    }

    fn write_rows<T: Pod>(&self, table: usize, runs: &Runs<T>) {
        for (first, rows) in runs {
            self.commands.update(&self.state.tables, table + *first as usize * size_of::<T>(), rows);
        }
    }

    fn write_volleys(&self, batch: &Batch) {
        self.commands.update(&self.state.tables, offset_of!(Tables, volleys), &batch.volleys);
        self.commands.update(&self.state.tables, offset_of!(Tables, target_lists), &batch.target_lists);
    }
}
