//! Copies what a frame shows out of the simulation, into buffers that only that frame uses.
//!
//! This is what lets the next frame's steps run while this one is drawn. Ping-pong state would not:
//! a frame's second step would overwrite the copy that is still being drawn.

use std::mem::offset_of;
use std::rc::Rc;

use anyhow::Result;
use ash::vk::BufferUsageFlags as Usage;

use super::shared::{Appearance, Counters, Draws, EffectAppearance, FrameParams, GROUP_SIZE, Instance, Segment};
use super::{Simulation, tables};
use crate::gpu::sync::COMPUTE;
use crate::gpu::{Binding, Bindings, Buffer, Commands, Pipeline, Pipelines, Uniforms, per_frame};
use crate::scene::Scene;

pub struct InstanceWriter {
    pub(super) frames: Vec<FrameInstances>,
    plan_draws: Rc<Pipeline>,
    write_instances: Rc<Pipeline>,
    write_trails: Rc<Pipeline>,
    write_sparks: Rc<Pipeline>,
}

/// All that the graphics queue reads of one frame.
pub(super) struct FrameInstances {
    pub draws: Buffer,
    pub instances: Output,
    pub segments: Output,
    pub sparks: Output,
}

/// A vertex buffer, and the descriptors for writing it.
pub(super) struct Output {
    pub buffer: Buffer,
    bindings: Bindings,
}

/// One frame's publishing. [`Self::record_beams`] comes first, because it resets all the draws.
pub struct InstancePasses<'a> {
    instance_writer: &'a InstanceWriter,
    simulation: &'a Simulation,
    frame: &'a FrameInstances,
    offsets: [u32; 3],
    params: FrameParams,
}

/// The instant that a frame shows, and how.
pub struct ShownTime {
    /// The offset of the frame's [`super::View`] in the uniform buffer.
    pub view: u32,
    /// How far it is behind the end of the last step, in steps.
    pub lag: f64,
    /// Beams shorter than this on screen are left to the splat pass.
    pub splat_pixels: f32,
}

impl InstanceWriter {
    pub fn uniform_bytes(scene: &Scene) -> usize {
        Uniforms::room_for::<Appearance>(scene.emitters.len())
            + Uniforms::room_for::<EffectAppearance>(scene.emitters.len())
    }

    pub fn new(pipelines: &Pipelines, uniforms: &Uniforms, scene: &Scene, simulation: &Simulation) -> Result<Self> {
        let (gpu, pools) = (&pipelines.gpu, &simulation.pools);
        let frames = per_frame(|slot| {
            let draws = Buffer::storage(gpu, &format!("draws {slot}"), size_of::<Draws>(), Usage::INDIRECT_BUFFER)?;
            let output = |name: &str, source: &Buffer, count: u32, stride: usize| -> Result<Output> {
                let name = format!("{name} {slot}");
                let buffer = Buffer::storage(gpu, &name, count as usize * stride, Usage::VERTEX_BUFFER)?;
                let storage = [source, &simulation.counters, &buffer, &draws].map(Binding::Storage);
                let bindings = Bindings::new(gpu, &name, &[&[Binding::Uniform(uniforms); 3][..], &storage].concat())?;
                Ok(Output { buffer, bindings })
            };
            Ok(FrameInstances {
                instances: output("instances", &simulation.beams, scene.capacity(), size_of::<Instance>())?,
                segments: output("trail segments", &simulation.effects, pools.most_segments(), size_of::<Segment>())?,
                sparks: output("sparks", &simulation.effects, pools.most_sparks(), size_of::<Instance>())?,
                draws,
            })
        })?;
        let layout = [&[Binding::UNIFORM; 3][..], &[Binding::STORAGE; 4]].concat();
        let pass = |shader: &'static str| pipelines.compute(shader, &layout, &[]);
        Ok(Self {
            frames,
            plan_draws: pass("plan_draws.comp")?,
            write_instances: pass("write_instances.comp")?,
            write_trails: pass("write_trails.comp")?,
            write_sparks: pass("write_sparks.comp")?,
        })
    }

    /// Call after the frame's steps have been recorded.
    pub fn begin<'a>(
        &'a self,
        uniforms: &mut Uniforms,
        scene: &Scene,
        simulation: &'a Simulation,
        slot: usize,
        instant: ShownTime,
    ) -> InstancePasses<'a> {
        InstancePasses {
            instance_writer: self,
            simulation,
            frame: &self.frames[slot],
            offsets: [
                instant.view,
                uniforms.push(tables::appearances(scene)),
                uniforms.push(tables::effect_appearances(scene)),
            ],
            params: FrameParams {
                dt: scene.dt() as f32,
                steps_done: simulation.next_step() as u32,
                lag: instant.lag as f32,
                emitters: scene.emitters.len() as u32,
                splat_pixels: instant.splat_pixels,
                impacts: simulation.pools.impacts,
                impact_threads: simulation.pools.instances_per_impact,
            },
        }
    }
}

impl InstancePasses<'_> {
    pub fn record_beams(&self, commands: Commands) {
        self.bind(commands, &self.instance_writer.plan_draws, &self.frame.instances);
        commands.dispatch(1);
        // The passes that follow count into the draws that were just reset.
        commands.barrier(COMPUTE, COMPUTE);
        self.bind(commands, &self.instance_writer.write_instances, &self.frame.instances);
        commands.dispatch_indirect(&self.simulation.counters, offset_of!(Counters, beam_groups));
    }

    pub fn record_trails(&self, commands: Commands) {
        // Each pass counts into its own part of one buffer, which validation cannot tell apart.
        commands.barrier(COMPUTE, COMPUTE);
        self.bind(commands, &self.instance_writer.write_trails, &self.frame.segments);
        commands.dispatch(self.simulation.pools.trail_count());
    }

    pub fn record_sparks(&self, commands: Commands) {
        commands.barrier(COMPUTE, COMPUTE);
        self.bind(commands, &self.instance_writer.write_sparks, &self.frame.sparks);
        commands.dispatch(self.simulation.pools.most_sparks().div_ceil(GROUP_SIZE));
    }

    fn bind(&self, commands: Commands, pipeline: &Pipeline, output: &Output) {
        commands.bind(pipeline, &output.bindings, &self.offsets, &self.params);
    }
}
