//! The dispatches and copies of what a host does between steps.

use std::mem::offset_of;

use super::arrays::Arrays;
use super::passes::{Passes, Threads, WHATEVER_FOLLOWS};
use super::pipelines::SimulationPipelines;
use super::transfers::BeamCopy;
use super::{Removal, Restore};
use crate::beams::shared::{CommandParams, Counters, StepParams, WITH_IMPACTS};
use crate::gpu::sync::{COMPUTE, INDIRECT, TRANSFER_READ, TRANSFER_WRITE};
use crate::gpu::{Buffer, DescriptorSet, Pipeline};

impl Passes<'_> {
    /// `set` is that of a [`BeamCopy`].
    pub fn choose(self, label: &str, pipeline: &Pipeline, set: &DescriptorSet, command: &CommandParams) {
        self.commands.labelled(label, || {
            self.commands.bind(pipeline, set, &(), command);
            self.commands.dispatch_indirect(&self.state.counters, offset_of!(Counters, beam_groups));
        });
        self.commands.barrier(COMPUTE.and(INDIRECT), WHATEVER_FOLLOWS);
    }

    /// The chosen beams go through the same passes as those that end in a step.
    pub fn remove(self, pipelines: &SimulationPipelines, set: &DescriptorSet, removal: &Removal) {
        self.state.write_weapons(self.commands, &removal.weapons);
        self.commands.barrier(TRANSFER_WRITE, WHATEVER_FOLLOWS);
        self.choose("remove", &pipelines.command, set, &removal.command);
        let params = StepParams { number: removal.last_step as u32, removal: removal.bits, ..self.params };
        let passes = Passes { params, ..self };
        passes.retire(pipelines);
        if removal.bits & WITH_IMPACTS != 0 {
            passes.start_impacts(pipelines, Threads::Deaths);
        }
    }

    pub fn read_back(self, pipeline: &Pipeline, copy: &BeamCopy, command: &CommandParams) {
        self.zero(&[&self.state.copied]);
        self.choose("read back", pipeline, &copy.set, command);
        self.commands.copy(&self.state.copied, &copy.count);
        self.after_transfers();
    }

    pub fn clear(self) {
        let counters = &self.state.counters;
        self.commands.zero(counters, offset_of!(Counters, drawn_groups)..offset_of!(Counters, death_groups));
        self.commands.zero(counters, offset_of!(Counters, ended)..offset_of!(Counters, trail_share));
        self.zero(&[&self.state.trails, &self.state.impacts]);
    }

    pub fn save(self, copies: &Arrays<Buffer>) {
        self.state.saved().each().into_iter().zip(copies.each()).for_each(|(from, to)| self.commands.copy(from, to));
        self.after_transfers();
    }

    pub fn restore(self, restore: &Restore, copies: &Arrays<Buffer>) {
        self.zero(&[&self.state.targets]);
        self.state.write_targets(self.commands, &restore.targets);
        copies.each().into_iter().zip(self.state.saved().each()).for_each(|(from, to)| self.commands.copy(from, to));
        self.after_transfers();
    }

    fn zero(self, buffers: &[&Buffer]) {
        buffers.iter().for_each(|buffer| self.commands.zero(buffer, 0..buffer.size));
        self.after_transfers();
    }

    fn after_transfers(self) {
        self.commands.barrier(TRANSFER_READ.and(TRANSFER_WRITE), WHATEVER_FOLLOWS);
    }
}
