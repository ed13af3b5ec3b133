//! The beams' state on the GPU, and the passes of one step.

use std::mem::offset_of;
use std::rc::Rc;

use anyhow::Result;
use ash::vk::BufferUsageFlags as Usage;
use gpu_allocator::MemoryLocation;

use super::pools::Pools;
use super::shared::{self, Counters, GROUP_SIZE, Hit, HomingParams, LAUNCHES_PER_DISPATCH, Launch, Step, StoredBeam};
use super::{Counts, Volley, launches, tables};
use crate::gpu::sync::{COMPUTE, HOST_READ, INDIRECT, TRANSFER_READ, TRANSFER_WRITE};
use crate::gpu::{Binding, Bindings, Buffer, Commands, Pipeline, Pipelines, Uniforms, per_frame};
use crate::scene::Scene;

pub const MOST_STEPS_PER_FRAME: u32 = 64;

/// Between two passes: each reads what the last wrote, some of it as its own dispatch size.
const NEXT_PASS: crate::gpu::sync::Use = COMPUTE.and(INDIRECT);

pub struct Simulation {
    pub(super) beams: Buffer,
    pub(super) counters: Buffer,
    pub(super) effects: Buffer,
    pub(super) pools: Pools,
    hit_log: Buffer,
    bindings: Bindings,
    passes: Passes,
    reports: Vec<Report>,

    capacity: u32,
    steps_per_frame: u32,
    target_lists: Vec<u32>,
    launches: Vec<Launch>,
    volley: Option<Volley>,
    first_step: u64,
    next_step: u64,
    is_cleared: bool,
    fired: Vec<u64>,
    counts: Vec<Counts>,
}

struct Passes {
    /// It has only `laws` compiled in, since a driver may run both sides of every branch.
    fly: Rc<Pipeline>,
    laws: u32,
    /// Takes over if an emitter is given another law while it runs.
    fly_by_any_law: Rc<Pipeline>,
    count: Rc<Pipeline>,
    retire: Rc<Pipeline>,
    compact: Rc<Pipeline>,
    emit: Rc<Pipeline>,
}

/// The counters as one frame left it, and what had been fired by then.
struct Report {
    counters: Buffer,
    fired: Vec<u64>,
}

impl Simulation {
    /// The room that one frame takes in the uniform buffer.
    pub fn uniform_bytes(scene: &Scene) -> usize {
        let dispatches = launches::most_in_a_step(scene).div_ceil(LAUNCHES_PER_DISPATCH);
        let launches = dispatches * Uniforms::room_for::<Launch>(LAUNCHES_PER_DISPATCH);
        let step = Uniforms::room_for::<shared::Target>(scene.targets.len()) + launches;
        Uniforms::room_for::<HomingParams>(scene.emitters.len())
            + Uniforms::WINDOW
            + MOST_STEPS_PER_FRAME as usize * step
    }

    /// The sky is empty at `first_step`. With `log_hits`, [`Self::hits`] lists each frame's hits.
    pub fn new(
        pipelines: &Pipelines,
        uniforms: &Uniforms,
        scene: &Scene,
        first_step: u64,
        log_hits: bool,
    ) -> Result<Self> {
        let gpu = &pipelines.gpu;
        let (capacity, pools) = (scene.capacity(), Pools::new(scene));
        let room = capacity as usize;

        // In one frame, all that were alive and all that are born can hit. The log holds that many.
        let births: u64 = scene.emitters.iter().map(|emitter| emitter.most_births_within(scene.dt()) + 1).sum();
        let births = births.min(capacity.into()).max(1) as usize;
        let steps_per_frame = if log_hits {
            (1_000_000 / births).clamp(1, MOST_STEPS_PER_FRAME as usize)
        } else {
            MOST_STEPS_PER_FRAME as usize
        };
        let hits = if log_hits { room + births * steps_per_frame } else { 0 };

        let beams = Buffer::storage(gpu, "beams", room * size_of::<StoredBeam>(), Usage::TRANSFER_SRC)?;
        let ledger_usage = Usage::INDIRECT_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let counters = Buffer::storage(gpu, "counters", size_of::<Counters>() + room * size_of::<u32>(), ledger_usage)?;
        let effect_bytes = shared::MAX_IMPACTS as usize * size_of::<shared::Impact>()
            + pools.trail_count() as usize * size_of::<shared::Trail>();
        let effects = Buffer::storage(gpu, "impacts and trail history", effect_bytes, Usage::TRANSFER_DST)?;
        let hit_log =
            Buffer::new(gpu, "hit log", hits * size_of::<Hit>(), Usage::STORAGE_BUFFER, MemoryLocation::GpuToCpu)?;

        let bindings = [[Binding::Uniform(uniforms); 4], [&beams, &counters, &effects, &hit_log].map(Binding::Storage)];
        let layout = [[Binding::UNIFORM; 4], [Binding::STORAGE; 4]];
        let pass_for = |shader: &'static str, laws: u32| {
            pipelines.compute(shader, layout.as_flattened(), &[(pools.trail_count() > 0).into(), log_hits.into(), laws])
        };
        let pass = |shader: &'static str| pass_for(shader, u32::MAX);
        let laws = tables::laws(scene, &pools);
        let emitters = scene.emitters.len();
        Ok(Self {
            bindings: Bindings::new(gpu, "simulation", bindings.as_flattened())?,
            passes: Passes {
                fly: pass_for("fly.comp", laws)?,
                laws,
                fly_by_any_law: pass("fly.comp")?,
                count: pass("count.comp")?,
                retire: pass("retire.comp")?,
                compact: pass("compact.comp")?,
                emit: pass("emit.comp")?,
            },
            reports: per_frame(|slot| {
                let counters = Buffer::readback(gpu, &format!("counters readback {slot}"), size_of::<Counters>())?;
                Ok(Report { counters, fired: vec![0; emitters] })
            })?,
            beams,
            counters,
            effects,
            pools,
            hit_log,
            capacity,
            steps_per_frame: steps_per_frame as u32,
            target_lists: tables::target_lists(scene),
            launches: Vec::with_capacity(launches::most_in_a_step(scene)),
            volley: None,
            first_step,
            next_step: first_step,
            is_cleared: false,
            fired: vec![0; emitters],
            counts: vec![Counts::default(); emitters],
        })
    }

    /// Records one frame's steps, of which there may be none, and the readback of its counters.
    pub fn record(&mut self, commands: Commands, uniforms: &mut Uniforms, scene: &Scene, slot: usize, steps: u32) {
        assert!(steps <= self.steps_per_frame);
        // The last frame on this queue may still be reading the state that is about to change.
        commands.barrier(NEXT_PASS.and(TRANSFER_READ), NEXT_PASS.and(TRANSFER_WRITE));
        if !self.is_cleared {
            commands.zero(&self.counters, size_of::<Counters>());
            commands.zero(&self.effects, self.effects.size);
            commands.barrier(TRANSFER_WRITE, NEXT_PASS.and(TRANSFER_READ));
            self.is_cleared = true;
        }

        let tables = [
            uniforms.push(tables::homing_params(scene, &self.pools)),
            uniforms.push(self.target_lists.iter().copied()),
        ];
        let same_laws = tables::laws(scene, &self.pools) == self.passes.laws;
        let fly = if same_laws { &self.passes.fly } else { &self.passes.fly_by_any_law };
        for in_frame in 0..steps {
            launches::plan(scene, self.next_step, self.volley.take(), &mut self.fired, &mut self.launches);
            commands.labelled("step", || self.record_step(commands, uniforms, scene, tables, fly, in_frame));
            self.next_step += 1;
        }

        commands.barrier(COMPUTE, TRANSFER_READ);
        commands.copy(&self.counters, &self.reports[slot].counters);
        commands.barrier(COMPUTE.and(TRANSFER_WRITE), HOST_READ);
        self.reports[slot].fired.copy_from_slice(&self.fired);
    }

    fn record_step(
        &self,
        commands: Commands,
        uniforms: &mut Uniforms,
        scene: &Scene,
        tables: [u32; 2],
        fly: &Pipeline,
        in_frame: u32,
    ) {
        let targets = uniforms.push(tables::targets(scene, self.next_step));
        let step = Step {
            dt: scene.dt() as f32,
            number: self.next_step as u32,
            in_frame,
            seed: scene.seed as u32 ^ ((scene.seed >> 32) as u32).wrapping_mul(0x9e37_79b9),
            capacity: self.capacity,
            launches: 0,
            trail_stride: self.pools.trail_stride,
            impacts: self.pools.impacts,
        };
        let pass = |label: &str, pipeline: &Pipeline, launches: (u32, usize), dispatch: &dyn Fn()| {
            commands.labelled(label, || {
                let offsets = [tables[0], tables[1], targets, launches.0];
                commands.bind(pipeline, &self.bindings, &offsets, &Step { launches: launches.1 as u32, ..step });
                dispatch();
            });
            commands.barrier(NEXT_PASS, NEXT_PASS);
        };
        let for_each_beam = || commands.dispatch_indirect(&self.counters, offset_of!(Counters, beam_groups));
        let for_each_death = || commands.dispatch_indirect(&self.counters, offset_of!(Counters, death_groups));

        pass("fly", fly, (0, 0), &for_each_beam);
        pass("count", &self.passes.count, (0, 0), &|| commands.dispatch(1));
        pass("retire", &self.passes.retire, (0, 0), &for_each_death);
        pass("compact", &self.passes.compact, (0, 0), &for_each_death);
        for launches in self.launches.chunks(LAUNCHES_PER_DISPATCH) {
            // Births past the capacity need no thread, but one group must run to count them as dropped.
            let births: u32 = launches.iter().map(|launch| launch.count).sum();
            let groups = births.min(self.capacity).div_ceil(GROUP_SIZE).max(1);
            let offset = uniforms.push(launches.iter().copied());
            pass("emit", &self.passes.emit, (offset, launches.len()), &|| commands.dispatch(groups));
        }
    }

    /// Takes in the counters of a frame that the GPU has finished. Call it for frames in their order.
    pub fn collect(&mut self, slot: usize) {
        let report = &self.reports[slot];
        let tallies = &report.counters.read::<Counters>()[0].tallies;
        for ((counts, &fired), &tally) in self.counts.iter_mut().zip(&report.fired).zip(tallies) {
            counts.update(fired, tally);
        }
    }

    /// The hits of the last frame, in no order, once the GPU has finished it.
    pub fn hits(&self, slot: usize) -> &[Hit] {
        &self.hit_log.read()[..self.reports[slot].counters.read::<Counters>()[0].hits_logged as usize]
    }

    /// Copies as many beams as `to` holds, for the CPU to read. The live ones come first.
    pub fn record_readback(&self, commands: Commands, to: &Buffer) {
        commands.barrier(COMPUTE, TRANSFER_READ);
        commands.copy(&self.beams, to);
        commands.barrier(TRANSFER_WRITE, HOST_READ);
    }

    /// Fires in the next step.
    pub fn fire(&mut self, volley: Volley) {
        self.volley = Some(volley);
    }

    /// Goes back to the empty sky. Every frame so far must have been collected.
    pub fn restart(&mut self) {
        (self.next_step, self.is_cleared, self.volley) = (self.first_step, false, None);
        self.fired.fill(0);
        self.counts.fill(Counts::default());
    }

    /// For each emitter, as of the last frame collected.
    pub fn counts(&self) -> &[Counts] {
        &self.counts
    }

    pub fn alive(&self) -> u64 {
        self.counts.iter().map(|counts| counts.alive).sum()
    }

    /// An upper bound that is up to date: it adds what was fired since the last frame collected.
    pub fn most_alive(&self) -> u64 {
        let since: u64 = self.fired.iter().zip(&self.counts).map(|(fired, counts)| fired - counts.fired).sum();
        (self.alive() + since).min(self.capacity.into())
    }

    /// The number of the step that runs next.
    pub fn next_step(&self) -> u64 {
        self.next_step
    }

    /// The most steps that one call of [`Self::record`] takes.
    pub fn steps_per_frame(&self) -> u32 {
        self.steps_per_frame
    }
}
