//! The dispatches of one step, in order, and the barriers between them.

use std::mem::offset_of;

use bytemuck::Zeroable;

use super::pipelines::SimulationPipelines;
use super::{State, Step};
use crate::beams::Config;
use crate::beams::shared::{Counters, GROUP_SIZE, StepParams, simulate};
use crate::gpu::sync::{COMPUTE, INDIRECT, TRANSFER_READ, TRANSFER_WRITE, Use};
use crate::gpu::{Commands, DescriptorSet, Pipeline};

/// After a pass: the next reads what it wrote, some of it as its own dispatch size. Or a table that
/// it read is written anew, or its results are copied out.
pub const WHATEVER_FOLLOWS: Use = COMPUTE.and(INDIRECT).and(TRANSFER_WRITE).and(TRANSFER_READ);

/// What every pass is recorded with.
#[derive(Clone, Copy)]
pub struct Passes<'a> {
    pub commands: Commands<'a>,
    pub state: &'a State,
    pub set: &'a DescriptorSet,
    pub params: StepParams,
}

pub enum Threads {
    Exactly(u32),
    /// Only the GPU knows how many of these there are.
    Beams,
    Deaths,
}

impl Passes<'_> {
    pub fn record_step(self, pipelines: &SimulationPipelines, config: &Config, step: &Step, after_fly: impl Fn()) {
        let (Passes { commands, state, .. }, batches) = (self, &step.births.batches);
        let params = StepParams { number: step.number as u32, births: step.births.count, ..self.params };
        let (passes, variant) = (Passes { params, ..self }, usize::from(step.needs.physics));

        state.write_tables(commands, step);
        // The first batch shares a barrier with the tables. Few steps have a second.
        batches.iter().take(1).for_each(|batch| state.write_volleys(commands, batch));
        commands.barrier(TRANSFER_WRITE, COMPUTE);

        if let Some(tree) = &step.tree {
            passes.run("bin bodies", &pipelines.bin_bodies, Threads::Exactly(tree.params.end - tree.params.small));
        }
        if step.needs.nearest {
            passes.run("seek", &pipelines.seek, Threads::Beams);
        }
        passes.run("fly", pipelines.fly(step.needs), Threads::Beams);
        after_fly();
        if step.needs.trails {
            passes.run("extend trails", &pipelines.extend_trails[variant], Threads::Beams);
        }
        passes.retire(pipelines);
        if step.needs.impacts {
            passes.start_impacts(pipelines, Threads::Deaths);
        }
        if step.needs.trails {
            passes.run("share trails", &pipelines.share_trails, Threads::Exactly(GROUP_SIZE));
            passes.run("release trails", &pipelines.release_trails, Threads::Exactly(config.trail_entries()));
        }
        for (index, batch) in batches.iter().enumerate() {
            if index > 0 {
                state.write_volleys(commands, batch);
                commands.barrier(TRANSFER_WRITE, COMPUTE);
            }
            let params = StepParams { volleys: batch.volleys.len() as u32, ..passes.params };
            Passes { params, ..passes }.run("emit", &pipelines.emit[variant], Threads::Exactly(batch.births));
        }
        // A beam can hit in the step of its birth.
        if step.needs.impacts && step.births.count > 0 {
            passes.start_impacts(pipelines, Threads::Exactly(step.births.count));
        }
    }

    pub fn retire(self, pipelines: &SimulationPipelines) {
        self.run("count", &pipelines.count, Threads::Exactly(1));
        self.run("retire", &pipelines.retire, Threads::Deaths);
        self.run("compact", &pipelines.compact, Threads::Deaths);
    }

    pub fn start_impacts(self, pipelines: &SimulationPipelines, endings: Threads) {
        self.run("share impacts", &pipelines.share_impacts, Threads::Exactly(GROUP_SIZE));
        self.run("start impacts", &pipelines.start_impacts, endings);
    }

    pub fn run(&self, label: &str, pipeline: &Pipeline, threads: Threads) {
        let (commands, counters) = (self.commands, &self.state.counters);
        commands.labelled(label, || {
            commands.bind(pipeline, self.set, &simulate::Offsets::zeroed(), &self.params);
            match threads {
                Threads::Exactly(threads) => commands.dispatch(threads.div_ceil(GROUP_SIZE)),
                Threads::Beams => commands.dispatch_indirect(counters, offset_of!(Counters, beam_groups)),
                Threads::Deaths => commands.dispatch_indirect(counters, offset_of!(Counters, death_groups)),
            }
        });
        commands.barrier(COMPUTE.and(INDIRECT), WHATEVER_FOLLOWS);
    }
}
