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
    MAX_IMPACTS, StepParams, TRAIL_POINTS, Tables, TrailHistory,
};
use super::target_table::{RowUpdates, Runs};
use super::volley_queue::{Batch, Births};
use crate::gpu::sync::{COMPUTE, INDIRECT, TRANSFER_READ, TRANSFER_WRITE, Use};
use crate::gpu::{Binding, Bindings, Buffer, Commands, Device, Owned, Pipeline, Pipelines, Variants};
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

/// The pipelines for one frame's operations. Those that it does not need are absent.
pub struct FramePipelines {
    step: Option<StepPipelines>,
    shift: Option<Arc<Pipeline>>,
    forget: Option<Arc<Pipeline>>,
}

struct StepPipelines {
    bin_bodies: Option<Arc<Pipeline>>,
    fly: Arc<Pipeline>,
    count: Arc<Pipeline>,
    retire: Arc<Pipeline>,
    compact: Arc<Pipeline>,
    /// For sharing them out, and for releasing them.
    trails: Option<[Arc<Pipeline>; 2]>,
    emit: Arc<Pipeline>,
}

/// What lasts from frame to frame. It is changed in place, and only the compute queue touches it.
pub struct State {
    pub motions: Buffer,
    pub names: Buffer,
    pub routes: Buffer,
    pub counters: Buffer,
    pub effects: Buffer,
    grid: Buffer,
    target_texels: Owned<vk::BufferView>,
    shape_texels: Owned<vk::BufferView>,
    homing_texels: Owned<vk::BufferView>,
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
    variants: Variants,
    is_cleared: bool,
}

impl State {
    pub fn new(device: &Arc<Device>, config: &Config) -> Result<Self> {
        let per_beam = |name: &str, bytes: usize| {
            Buffer::storage(device, name, config.capacity as usize * bytes, Usage::TRANSFER_SRC)
        };
        let counter_usage = Usage::INDIRECT_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let table_usage = Usage::UNIFORM_TEXEL_BUFFER | Usage::TRANSFER_DST;
        let tables = Buffer::storage(device, "targets and volleys", size_of::<Tables>(), table_usage)?;
        // Each of the first two views makes the 65,536 texels that every device can view.
        let [shapes, homing, end] =
            [offset_of!(Tables, shapes), offset_of!(Tables, homing), offset_of!(Tables, bodies)]
                .map(|offset| offset as u64);
        let effect_bytes = MAX_IMPACTS as usize * size_of::<ImpactState>()
            + config.trail_entries() as usize * size_of::<TrailHistory>();
        Ok(Self {
            motions: per_beam("beams", size_of::<BeamMotion>())?,
            names: per_beam("beam names", size_of::<BeamName>())?,
            routes: per_beam("beam routes", size_of::<u32>())?,
            counters: Buffer::storage(device, "counters", size_of::<Counters>(), counter_usage)?,
            effects: Buffer::storage(device, "impacts and trails", effect_bytes, Usage::TRANSFER_DST)?,
            target_texels: tables.create_view("targets", vk::Format::R32G32B32A32_SFLOAT, 0, shapes)?,
            shape_texels: tables.create_view("shapes", vk::Format::R32G32B32A32_SFLOAT, shapes, homing - shapes)?,
            homing_texels: tables.create_view("homing", vk::Format::R32G32B32A32_UINT, homing, end - homing)?,
            grid: Buffer::storage(device, "grid", size_of::<Grid>(), Usage::TRANSFER_DST)?,
            tables,
        })
    }
}

impl Simulation {
    pub fn new(pipelines: &Arc<Pipelines>, config: &Config, state: State, frames: &[FrameInstances]) -> Result<Self> {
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
            let State { motions, names, routes, counters, effects, tables, grid, .. } = &state;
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
            let texels = [*state.target_texels, *state.shape_texels, *state.homing_texels].map(Binding::Texels);
            let bindings = [&storage.map(Binding::Storage)[..], &texels].concat();
            Bindings::new(device, &format!("simulation {slot}"), &bindings)
        })?;
        let layout = [&[Binding::STORAGE; 11][..], &[Binding::TEXELS; 3]].concat();
        Ok(Self { state, hit_logs, bindings, variants: Variants::new(pipelines, &layout), is_cleared: false })
    }

    /// Builds any that are new. The features that have never been used are compiled out, which saves registers.
    pub fn pipelines_for(
        &self,
        config: &Config,
        features: Features,
        operations: &[Operation],
    ) -> Result<FramePipelines> {
        let Features { laws, last_places, nearest, shapes, collisions, patterns } = features;
        let switches = [last_places, nearest, shapes, collisions, patterns].map(u32::from);
        let constants = [&[(config.trails > 0).into(), (config.hit_capacity > 0).into(), laws][..], &switches].concat();
        let (plain, flying) =
            (|shader| self.variants.compute(shader, &[]), |shader| self.variants.compute(shader, &constants));
        let trails = || -> Result<_> { Ok([plain("share_trails.comp")?, plain("release_trails.comp")?]) };
        let step = || -> Result<_> {
            Ok(StepPipelines {
                bin_bodies: collisions.then(|| plain("bin_bodies.comp")).transpose()?,
                fly: flying("fly.comp")?,
                count: plain("count.comp")?,
                retire: flying("retire.comp")?,
                compact: plain("compact.comp")?,
                trails: (config.trails > 0).then(trails).transpose()?,
                emit: flying("emit.comp")?,
            })
        };
        let has = |is_kind: fn(&Operation) -> bool| operations.iter().any(is_kind);
        Ok(FramePipelines {
            step: has(|it| matches!(it, Operation::Step(_))).then(step).transpose()?,
            shift: has(|it| matches!(it, Operation::ShiftOrigin(_))).then(|| plain("shift.comp")).transpose()?,
            forget: has(|it| matches!(it, Operation::Forget(_))).then(|| plain("forget.comp")).transpose()?,
        })
    }

    /// Records one frame's operations, of which there may be none. The state can then be read or copied.
    pub fn record(
        &mut self,
        commands: Commands,
        config: &Config,
        slot: usize,
        pipelines: &FramePipelines,
        operations: &[Operation],
    ) {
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
            match (operation, pipelines) {
                (Operation::Step(step), FramePipelines { step: Some(pipelines), .. }) => {
                    commands.labelled("step", || passes.record_step(pipelines, config, step));
                }
                (Operation::ShiftOrigin(offset), FramePipelines { shift: Some(shift), .. }) => {
                    let threads = config.capacity.max(MAX_IMPACTS).max(config.trail_entries() * TRAIL_POINTS);
                    let passes = Passes { params: StepParams { shift: offset.to_array(), ..params }, ..passes };
                    passes.run("shift origin", shift, Threads::Exactly(threads));
                }
                (Operation::Forget(targets), FramePipelines { forget: Some(forget), .. }) => {
                    passes.write_targets(targets);
                    commands.barrier(TRANSFER_WRITE, WHATEVER_FOLLOWS);
                    passes.run("forget targets", forget, Threads::Beams);
                }
                _ => unreachable!("the pipelines are those for these operations"),
            }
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
    fn record_step(self, pipelines: &StepPipelines, config: &Config, step: &Step) {
        let (Passes { commands, state, .. }, batches) = (self, &step.births.batches);
        let grid = step.bodies.as_ref().map_or(GridParams::zeroed(), |bodies| bodies.grid);
        let params = StepParams { number: step.number as u32, births: step.births.count, grid, ..self.params };
        let passes = Passes { params, ..self };

        passes.write_targets(&step.targets);
        commands.update(&state.tables, offset_of!(Tables, homing), &step.homing);
        commands.update(&state.tables, offset_of!(Tables, trail_births), &step.trail_births);
        commands.zero(&state.counters, offset_of!(Counters, ended)..offset_of!(Counters, trail_demand));
        if let Some(bodies) = &step.bodies {
            let cells = grid.cells.iter().product::<u32>() as usize;
            commands.update(&state.tables, offset_of!(Tables, bodies), &bodies.list);
            commands.update(&state.tables, offset_of!(Tables, body_count), &[bodies.list.len() as u32]);
            commands.update(&state.tables, offset_of!(Tables, plane_count), &[bodies.planes]);
            commands.zero(&state.grid, 0..offset_of!(Grid, first_entries) + cells * size_of::<u32>());
        }
        // The first batch shares a barrier with the tables. Few steps have a second.
        batches.iter().take(1).for_each(|batch| passes.write_volleys(batch));
        commands.barrier(TRANSFER_WRITE, COMPUTE);

        let solids = step.bodies.as_ref().map_or(0, |bodies| bodies.list.len() as u32 - bodies.planes);
        if let Some(bin_bodies) = pipelines.bin_bodies.as_ref().filter(|_| solids > 0) {
            passes.run("bin bodies", bin_bodies, Threads::Groups(solids));
        }
        passes.run("fly", &pipelines.fly, Threads::Beams);
        passes.run("count", &pipelines.count, Threads::Exactly(1));
        passes.run("retire", &pipelines.retire, Threads::Deaths);
        passes.run("compact", &pipelines.compact, Threads::Deaths);
        if let Some([share, release]) = &pipelines.trails {
            passes.run("share trails", share, Threads::Exactly(GROUP_SIZE));
            passes.run("release trails", release, Threads::Exactly(config.trail_entries()));
        }
        for (index, batch) in batches.iter().enumerate() {
            if index > 0 {
                passes.write_volleys(batch);
                passes.commands.barrier(TRANSFER_WRITE, COMPUTE);
            }
            let params = StepParams { volleys: batch.volleys.len() as u32, ..passes.params };
            Passes { params, ..passes }.run("emit", &pipelines.emit, Threads::Exactly(batch.births));
        }
    }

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
