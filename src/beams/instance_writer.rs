//! Copies what a frame shows out of the simulation, into buffers that only that frame uses.
//!
//! This is what lets the next frame's steps run while this one is drawn. Ping-pong state would not:
//! a frame's second step would overwrite the copy that is still being drawn.

use std::collections::hash_map::{Entry as Built, HashMap};
use std::mem::offset_of;
use std::sync::Arc;

use ash::vk::BufferUsageFlags as Usage;

use super::curve::Curves;
use super::shared::{
    AppearanceParams, Counters, CurveParams, Draws, EffectParams, FLASH_PARTS, FrameParams, GROUP_SIZE, Instance,
    LIGHT_GROUPS, Lights, MAX_VIEWS, MAX_WEAPONS, Segment, ViewParams,
};
use super::simulation::State;
use super::view::Camera;
use super::weapon_table::Entry;
use super::{Anchor, Config, Technique, Weapon};
use crate::gpu::sync::COMPUTE;
use crate::gpu::{Binding, Bindings, Buffer, Commands, Device, Pipeline, Pipelines, Timestamps, Uniforms};
use crate::{MemoryLocation, Result};

pub struct InstanceWriter {
    pub frames: Vec<FrameInstances>,
    uniforms: Uniforms,
    /// By shader, and by whether it must handle more than one view of beams whose look never changes.
    /// Each is built when a frame first needs it.
    built: HashMap<(&'static str, bool), Arc<Pipeline>>,
}

/// All that the graphics queue reads of one frame.
pub struct FrameInstances {
    pub draws: Buffer,
    pub instances: Buffer,
    pub segments: Buffer,
    pub sparks: Buffer,
    pub lights: Buffer,
    /// The CPU writes this one, and only the compute queue reads it.
    curves: Buffer,
    bindings: Bindings,
}

/// What a frame's buffers hold, as far as the CPU knows.
pub struct FrameContents {
    pub cameras: Vec<Camera>,
    pub techniques: Vec<Technique>,
    /// Beams shorter than this on screen are set aside as small; 0 for none.
    pub small_pixels: f32,
    /// Whether any weapon leaves trails, and any of those has a core.
    pub has_trails: bool,
    pub has_trail_cores: bool,
    /// Whether any is anchored at its tip, has a curve over its life, or lights solids.
    pub has_tips: bool,
    has_curves: bool,
    has_lights: bool,
    /// The most instances that one impact becomes; 0 if no weapon has impacts.
    pub impact_parts: u32,
}

/// The time that a frame shows.
pub struct ShownTime {
    pub steps_done: u64,
    /// How far it is behind the end of the last step, in steps.
    pub lag: f32,
}

impl FrameContents {
    pub fn new(weapons: &[Entry], cameras: Vec<Camera>, small_pixels: f32) -> Self {
        let is_used = |technique: &Technique| weapons.iter().any(|it| it.weapon.appearance.technique == *technique);
        let any = |holds: fn(&Weapon) -> bool| weapons.iter().any(|entry| holds(&entry.weapon));
        Self {
            cameras,
            techniques: Technique::ALL.iter().copied().filter(is_used).collect(),
            small_pixels,
            has_trails: any(|it| it.trail.is_some()),
            has_trail_cores: any(|it| it.trail.is_some_and(|trail| trail.core > 0.0)),
            has_tips: any(|it| it.appearance.anchor == Anchor::Tip),
            has_curves: any(|it| it.appearance.color_over_life.is_some() || it.appearance.width_over_life.is_some()),
            has_lights: any(|it| it.appearance.light > 0.0 || it.impact.is_some_and(|impact| impact.light > 0.0)),
            impact_parts: weapons
                .iter()
                .filter_map(|it| Some(it.weapon.impact?.sparks + FLASH_PARTS))
                .max()
                .unwrap_or(0),
        }
    }
}

impl InstanceWriter {
    pub fn new(device: &Arc<Device>, config: &Config, state: &State) -> Result<Self> {
        let uniform_bytes = Uniforms::room_for::<ViewParams>(MAX_VIEWS as usize)
            + Uniforms::room_for::<AppearanceParams>(MAX_WEAPONS as usize)
            + Uniforms::room_for::<EffectParams>(MAX_WEAPONS as usize);
        let uniforms = Uniforms::new(device, uniform_bytes, config.frames_in_flight as usize)?;
        let frames = config.per_frame(|slot| {
            let buffer = |name: &str, count: u32, stride: usize, usage: Usage| {
                Buffer::storage(device, &format!("{name} {slot}"), count as usize * stride, usage | Usage::TRANSFER_SRC)
            };
            let vertices = |name: &str, count: u32, stride: usize| buffer(name, count, stride, Usage::VERTEX_BUFFER);
            let draws = buffer("draws", 1, size_of::<Draws>(), Usage::INDIRECT_BUFFER)?;
            let instances = vertices("instances", config.capacity, size_of::<Instance>())?;
            let segments =
                vertices("trail segments", config.trail_entries() * config.trail_segments(), size_of::<Segment>())?;
            let parts = Technique::ALL.len() as u32 + FLASH_PARTS + config.sparks;
            let sparks = vertices("remnants and sparks", config.impacts * parts, size_of::<Instance>())?;
            let lights = buffer("lights", 1, size_of::<Lights>(), Usage::UNIFORM_BUFFER)?;
            let (name, bytes) = (format!("curves {slot}"), MAX_WEAPONS as usize * size_of::<[CurveParams; 2]>());
            let curves = Buffer::new(device, &name, bytes, Usage::STORAGE_BUFFER, MemoryLocation::Upload)?;

            let State { counters, motions, routes, effects, names, .. } = state;
            let storage =
                [counters, motions, routes, effects, &draws, &instances, &segments, &sparks, &lights, names, &curves];
            let bindings = [&[Binding::Dynamic(&uniforms); 3][..], &storage.map(Binding::Storage)].concat();
            let bindings = Bindings::new(device, &format!("instance writer {slot}"), &bindings)?;
            Ok(FrameInstances { draws, instances, segments, sparks, lights, curves, bindings })
        })?;
        Ok(Self { frames, uniforms, built: HashMap::new() })
    }

    /// Writes the frame's tables, and returns the passes that read them.
    pub fn begin<'a>(
        &'a mut self,
        pipelines: &Pipelines,
        slot: usize,
        config: &Config,
        weapons: &[Entry],
        contents: &FrameContents,
        time: ShownTime,
    ) -> Result<InstancePasses<'a>> {
        let layout = [&[Binding::DYNAMIC; 3][..], &[Binding::STORAGE; 11]].concat();
        let mut pass = |shader: &'static str, is_general: bool| -> Result<Arc<Pipeline>> {
            Ok(match self.built.entry((shader, is_general)) {
                Built::Occupied(built) => built.get().clone(),
                Built::Vacant(place) => {
                    place.insert(pipelines.compute(shader, &layout, &[is_general.into(); 2])?).clone()
                }
            })
        };
        let is_general = contents.cameras.len() > 1 || contents.has_tips || contents.has_curves;
        let (plan_draws, write_instances) = (pass("plan_draws.comp", true)?, pass("write_instances.comp", is_general)?);
        let mut pass_if = |is_needed: bool, shader| is_needed.then(|| pass(shader, true)).transpose();
        let write_remnants = pass_if(contents.has_tips, "write_remnants.comp")?;
        let write_trails = pass_if(contents.has_trails, "write_trails.comp")?;
        let write_sparks = pass_if(contents.impact_parts > 0, "write_sparks.comp")?;
        let find_lights = pass_if(contents.has_lights, "find_lights.comp")?;

        for (index, entry) in weapons.iter().enumerate() {
            let curves = entry.weapon.curves().map(Curves::params);
            self.frames[slot].curves.write(index * size_of_val(&curves), &curves);
        }
        self.uniforms.begin(slot);
        let offsets = [
            self.uniforms.push(contents.cameras.iter().map(|camera| camera.params)),
            self.uniforms.push(weapons.iter().map(Entry::appearance)),
            self.uniforms.push(weapons.iter().map(|entry| entry.effects(config))),
        ];
        let params = FrameParams {
            dt: config.dt() as f32,
            steps_done: time.steps_done as u32,
            lag: time.lag,
            weapons: weapons.len() as u32,
            views: contents.cameras.len() as u32,
            small_pixels: contents.small_pixels,
            impacts: config.impacts,
            impact_threads: contents.impact_parts,
            trail_segments: config.trail_segments(),
            techniques: Technique::ALL.len() as u32,
            has_scores: 0,
        };
        Ok(InstancePasses {
            bindings: &self.frames[slot].bindings,
            offsets,
            params,
            trails: config.trail_entries(),
            plan_draws,
            write_instances,
            write_remnants,
            write_trails,
            write_sparks,
            find_lights,
        })
    }
}

pub struct InstancePasses<'a> {
    bindings: &'a Bindings,
    offsets: [u32; 3],
    params: FrameParams,
    trails: u32,
    plan_draws: Arc<Pipeline>,
    write_instances: Arc<Pipeline>,
    /// Each of these is absent if no weapon needs it.
    write_remnants: Option<Arc<Pipeline>>,
    write_trails: Option<Arc<Pipeline>>,
    write_sparks: Option<Arc<Pipeline>>,
    find_lights: Option<Arc<Pipeline>>,
}

impl InstancePasses<'_> {
    pub fn record(self, commands: Commands, timestamps: &Timestamps, state: &State) {
        let params = self.params;
        // Each pass counts into the draws, which the first resets. So each waits for the one before.
        let begin = |pipeline: &Pipeline, params: FrameParams| {
            commands.barrier(COMPUTE, COMPUTE);
            commands.bind(pipeline, self.bindings, &self.offsets, &params);
        };
        timestamps.pass(commands, "write instances", || {
            begin(&self.plan_draws, params);
            commands.dispatch(1);
            begin(&self.write_instances, params);
            commands.dispatch_indirect(&state.counters, offset_of!(Counters, drawn_groups));
            if let Some(pipeline) = &self.write_remnants {
                begin(pipeline, params);
                commands.dispatch(params.impacts.div_ceil(GROUP_SIZE));
            }
        });
        if let Some(pipeline) = &self.write_trails {
            timestamps.pass(commands, "write trails", || {
                begin(pipeline, params);
                commands.dispatch(self.trails);
            });
        }
        if let Some(pipeline) = &self.write_sparks {
            timestamps.pass(commands, "write sparks", || {
                begin(pipeline, params);
                commands.dispatch((params.impacts * params.impact_threads).div_ceil(GROUP_SIZE));
            });
        }
        if let Some(pipeline) = &self.find_lights {
            timestamps.pass(commands, "find lights", || {
                for has_scores in [0, 1] {
                    begin(pipeline, FrameParams { has_scores, ..params });
                    commands.dispatch(LIGHT_GROUPS);
                }
            });
        }
    }
}
