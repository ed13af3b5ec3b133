//! Copies what a frame shows out of the simulation, into buffers that only that frame uses.
//!
//! This is what lets the next frame's steps run while this one is drawn. Ping-pong state would not:
//! a frame's second step would overwrite the copy that is still being drawn.

mod contents;
mod layout;
mod pipelines;

use std::mem::offset_of;

use ash::vk::BufferUsageFlags as Usage;
use bytemuck::Zeroable;
use glam::DVec3;

use super::Config;
use super::list::List;
use super::shared::instances::{Bindings, LAYOUT, Offsets};
use super::shared::{
    Counters, Draws, FLASH_PARTS, FrameParams, GROUP_SIZE, Instance, Lights, MAX_WEAPONS, Merit, PUFF_PARTS, Segment,
    SegmentCoat, TRAIL_SPANS, ViewParams, WeaponAppearance,
};
use super::simulation::State;
use super::smoke::Air;
use super::weapon_table::Entry;
use crate::gpu::sync::COMPUTE;
use crate::gpu::{Buffer, Commands, DescriptorSet, Pipeline, Pipelines, Timestamps, Uniforms};
use crate::{MemoryLocation, Result};
pub use contents::FrameContents;
pub use layout::{Instances, READ_STAGES};
use pipelines::InstancePipelines;

pub struct InstanceWriter {
    pub frames: Vec<FrameInstances>,
    /// What one pass leaves for the next.
    _scratch: [Buffer; 2],
    uniforms: Uniforms,
    pipelines: InstancePipelines,
}

/// All that the graphics queue reads of one frame.
pub struct FrameInstances {
    pub draws: Buffer,
    pub instances: Buffer,
    pub segments: Buffer,
    pub sparks: Buffer,
    pub lights: Buffer,
    pub coats: Buffer,
    pub segment_coats: Buffer,
    /// The CPU writes this one.
    pub looks: Buffer,
    set: DescriptorSet,
}

/// The time that a frame shows, and where its origin then is.
pub struct ShownTime {
    pub steps_done: u64,
    /// How far it is behind the end of the last step, in steps.
    pub lag: f32,
    pub origin: DVec3,
}

impl InstanceWriter {
    pub fn new(pipelines: &Pipelines, config: &Config, state: &State) -> Result<Self> {
        let device = &pipelines.device;
        let uniform_bytes = Uniforms::room_for::<ViewParams>(1) + Uniforms::room_for::<FrameParams>(1);
        let uniforms = Uniforms::new(device, uniform_bytes, config.frames_in_flight as usize)?;
        let spans = (config.trail_entries() * TRAIL_SPANS) as usize;
        let span_needs = Buffer::storage(device, "span needs", spans * size_of::<[f32; 2]>(), Usage::empty())?;
        let groups = config.capacity.div_ceil(GROUP_SIZE) as usize;
        let best_merits = Buffer::storage(device, "best merits", groups * size_of::<Merit>(), Usage::empty())?;
        let frames = config.per_frame(|slot| {
            let buffer = |name: &str, count: u32, stride: usize, usage: Usage| {
                Buffer::storage(device, &format!("{name} {slot}"), count as usize * stride, usage | Usage::TRANSFER_SRC)
            };
            let vertices = |name: &str, count: u32, stride: usize| buffer(name, count, stride, Usage::VERTEX_BUFFER);
            let draws = buffer("draws", 1, size_of::<Draws>(), Usage::INDIRECT_BUFFER)?;
            let instances = vertices("instances", config.capacity, size_of::<Instance>())?;
            let segment_count = config.trail_segments() + config.impact_entries() * PUFF_PARTS;
            let segments = vertices("trail segments", segment_count, size_of::<Segment>())?;
            let spark_count = config.impact_entries() * (List::COUNT + FLASH_PARTS + config.sparks);
            let sparks = vertices("sinking beams and sparks", spark_count, size_of::<Instance>())?;
            let coats = buffer("coats", config.capacity + spark_count, size_of::<u32>(), Usage::empty())?;
            let segment_coats = buffer("segments' coats", segment_count, size_of::<SegmentCoat>(), Usage::empty())?;
            let lights = buffer("lights", 1, size_of::<Lights>(), Usage::UNIFORM_BUFFER)?;
            let (name, bytes) = (format!("looks {slot}"), MAX_WEAPONS as usize * size_of::<WeaponAppearance>());
            let looks = Buffer::new(device, &name, bytes, Usage::STORAGE_BUFFER, MemoryLocation::Upload)?;

            let set = DescriptorSet::new(device, &format!("instance writer {slot}"), LAYOUT)?;
            let bindings = Bindings {
                view: uniforms.binding(),
                frame: uniforms.binding(),
                looks: &looks,
                counters: &state.counters,
                motions: &state.motions,
                links: &state.links,
                records: &state.records,
                extras: &state.extras,
                impacts: &state.impacts,
                trails: &state.trails,
                draws: &draws,
                instances: &instances,
                segments: &segments,
                sparks: &sparks,
                coats: &coats,
                segment_coats: &segment_coats,
                lights: &lights,
                span_needs: &span_needs,
                best_merits: &best_merits,
            };
            set.write(bindings.list());
            Ok(FrameInstances { draws, instances, segments, sparks, lights, coats, segment_coats, looks, set })
        })?;
        Ok(Self {
            frames,
            _scratch: [span_needs, best_merits],
            uniforms,
            pipelines: InstancePipelines::new(pipelines)?,
        })
    }

    /// Writes the frame's tables, and returns the passes that read them.
    pub fn begin<'a>(
        &'a mut self,
        slot: usize,
        config: &Config,
        weapons: &[Entry],
        contents: &'a FrameContents,
        time: ShownTime,
    ) -> InstancePasses<'a> {
        let air = Air { origin: time.origin, seconds: (time.steps_done as f64 - f64::from(time.lag)) * config.dt() };
        for (index, entry) in weapons.iter().enumerate() {
            self.frames[slot]
                .looks
                .write(index * size_of::<WeaponAppearance>(), &[entry.weapon.look(entry.has_extras, config, air)]);
        }
        let params = FrameParams {
            dt: config.dt() as f32,
            steps_done: time.steps_done as u32,
            lag: time.lag,
            weapons: weapons.len() as u32,
            impacts: config.impact_entries(),
            impact_threads: contents.impact_parts,
            spare_segments: config.trail_segments() - config.trail_entries() * TRAIL_SPANS,
            trail_segments: config.trail_segments(),
            capacity: config.capacity,
            lists: List::COUNT,
            has_coats: contents.has_coats.into(),
            tiles_beams: contents.set_aside.beams.into(),
            tiles_trails: contents.set_aside.trails.into(),
            view_count: contents.cameras.len() as u32,
            views: std::array::from_fn(|index| {
                contents.cameras.get(index).map_or(ViewParams::zeroed(), |it| it.params)
            }),
        };
        self.uniforms.begin(slot);
        let offsets = Offsets { view: self.uniforms.push([params.views[0]]), frame: self.uniforms.push([params]) };
        let (impacts, trails) = (config.impact_entries(), config.trail_entries());
        InstancePasses { pipelines: &self.pipelines, set: &self.frames[slot].set, offsets, contents, impacts, trails }
    }
}

pub struct InstancePasses<'a> {
    pipelines: &'a InstancePipelines,
    set: &'a DescriptorSet,
    offsets: Offsets,
    contents: &'a FrameContents,
    /// The sizes of the two pools.
    impacts: u32,
    trails: u32,
}

impl InstancePasses<'_> {
    pub fn record(self, commands: Commands, timestamps: &Timestamps, state: &State) {
        let Self { pipelines, contents, impacts, trails, .. } = self;
        // Each pass counts into the draws, which the first resets. So each waits for the one before.
        let begin = |pipeline: &Pipeline| {
            commands.barrier(COMPUTE, COMPUTE);
            commands.bind(pipeline, self.set, &self.offsets, &());
        };
        let run = |pipeline: &Pipeline, threads: u32| {
            begin(pipeline);
            commands.dispatch(threads.div_ceil(GROUP_SIZE));
        };
        timestamps.pass(commands, "write instances", || {
            run(&pipelines.plan_draws, GROUP_SIZE);
            begin(if contents.is_plain { &pipelines.write_plain } else { &pipelines.write_instances });
            commands.dispatch_indirect(&state.counters, offset_of!(Counters, drawn_groups));
            if contents.has_tips {
                run(&pipelines.write_sinking, impacts);
            }
        });
        if contents.has_trails() {
            timestamps.pass(commands, "write trails", || {
                run(&pipelines.measure_trails, trails * TRAIL_SPANS);
                run(&pipelines.write_trails, trails * TRAIL_SPANS);
            });
        }
        if contents.impact_parts > 0 {
            timestamps.pass(commands, "write sparks", || {
                run(&pipelines.write_sparks, impacts * contents.impact_parts);
                if contents.has_puffs {
                    run(&pipelines.write_puffs, impacts * PUFF_PARTS);
                }
            });
        }
        if contents.has_lights {
            timestamps.pass(commands, "find lights", || {
                run(&pipelines.find_lights, GROUP_SIZE);
                run(&pipelines.choose_lights, 1);
            });
        }
    }
}
