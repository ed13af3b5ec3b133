//! The commands that draw one frame, as one view sees it.

use std::mem::offset_of;
use std::ops::RangeInclusive;

use ash::vk;

use super::super::instance_writer::{FrameContents, FrameInstances};
use super::super::instances::{quad_draw, small_draw};
use super::super::shared::{self, DrawCommand, Draws, Part, SmallDraw};
use super::pipelines::DrawPipelines;
use crate::gpu::sync::{COMPUTE, FRAGMENT_READ, TRANSFER_WRITE};
use crate::gpu::{Bindings, Buffer, Commands, Pipeline, Timestamps};
use crate::{Layer, Technique};

pub struct FrameDraws<'a> {
    pub commands: Commands<'a>,
    pub pipelines: &'a DrawPipelines,
    pub frame: &'a FrameInstances,
    pub contents: &'a FrameContents,
    /// If this frame's small beams are splatted: the buffer, and how many of its bytes they use.
    pub splats: Option<(&'a Buffer, usize)>,
    pub bindings: &'a Bindings,
    pub timestamps: &'a Timestamps,
    pub time_draws: bool,
    pub offsets: [u32; 2],
    pub viewport: vk::Viewport,
}

impl FrameDraws<'_> {
    /// Adds the small beams into the splat buffer. This alone is recorded outside a render pass.
    pub fn splat(&self) {
        let (commands, Some(pipelines), Some((splats, bytes))) = (self.commands, &self.pipelines.splats, self.splats)
        else {
            return;
        };
        self.timestamps.pass(commands, "splat small beams", || {
            // There is one splat buffer, and the last frame may still be reading it.
            commands.barrier(FRAGMENT_READ.and(COMPUTE), TRANSFER_WRITE);
            commands.zero(splats, 0..bytes);
            commands.barrier(TRANSFER_WRITE, COMPUTE.and(FRAGMENT_READ));
            for (technique, part) in self.parts(shared::WHOLE_QUAD) {
                commands.bind(&pipelines.splat[technique as usize], self.bindings, &self.offsets, &part);
                commands.dispatch_indirect(&self.frame.draws, small_draw(technique) + offset_of!(SmallDraw, groups));
                commands.barrier(COMPUTE, COMPUTE.and(FRAGMENT_READ));
            }
        });
    }

    pub fn draw(&self, layer: Layer) {
        let (pipelines, frame) = (self.pipelines, self.frame);
        let pass = |name: &'static str, draw: &dyn Fn()| match self.time_draws {
            true => self.timestamps.pass(self.commands, name, draw),
            false => self.commands.labelled(name, draw),
        };
        self.commands.set_viewport(self.viewport);
        match layer {
            Layer::Beams => pass("draw beams", &|| self.draw_beams()),
            Layer::Trails if self.contents.has_trails => {
                pass("draw trails", &|| {
                    let trails = &pipelines.trails[usize::from(self.contents.has_trail_cores)];
                    self.draw_effect(trails, &frame.segments, offset_of!(Draws, trails))
                });
            }
            Layer::Impacts if self.contents.impact_parts > 0 => {
                let exact = &pipelines.quads[Technique::Exact as usize];
                pass("draw sparks", &|| self.draw_effect(exact, &frame.sparks, offset_of!(Draws, sparks)));
            }
            Layer::Trails | Layer::Impacts => {}
            Layer::Outlines => pass("study lines", &|| {
                self.draw_study(&pipelines.lines, shared::EDGES_ALONG_S..=shared::EDGES_ALONG_T)
            }),
            Layer::Basis => {
                pass("study lines", &|| self.draw_study(&pipelines.lines, shared::EDGES_ALONG_S..=shared::AXIS))
            }
            Layer::Overdraw => {
                pass("draw beams", &|| self.draw_study(&pipelines.overdraw, shared::WHOLE_QUAD..=shared::WHOLE_QUAD))
            }
        }
    }

    fn draw_beams(&self) {
        let commands = self.commands;
        for (technique, part) in self.parts(shared::WHOLE_QUAD) {
            let pipeline = &self.pipelines.quads[technique as usize];
            commands.labelled(technique.name(), || {
                self.draw_part(pipeline, technique, part, self.splats.is_none());
            });
        }
        if let Some(pipelines) = self.pipelines.splats.as_ref().filter(|_| self.splats.is_some()) {
            commands.labelled("add splats", || {
                commands.bind(&pipelines.add, self.bindings, &self.offsets, &());
                commands.draw(3, 1);
            });
        }
    }

    fn draw_effect(&self, pipeline: &Pipeline, instances: &Buffer, command: usize) {
        self.commands.bind(pipeline, self.bindings, &self.offsets, &());
        self.commands.draw_indirect(instances, &self.frame.draws, command);
    }

    fn draw_study(&self, pipeline: &Pipeline, lines: RangeInclusive<u32>) {
        for (technique, part) in lines.flat_map(|lines| self.parts(lines)) {
            self.draw_part(pipeline, technique, part, true);
        }
    }

    /// Each quad of each technique that is in use.
    fn parts(&self, lines: u32) -> impl Iterator<Item = (Technique, Part)> {
        self.contents.techniques.iter().flat_map(move |&technique| {
            (0..technique.quads()).map(move |quad| (technique, Part { technique: technique as u32, quad, lines }))
        })
    }

    fn draw_part(&self, pipeline: &Pipeline, technique: Technique, part: Part, small_too: bool) {
        self.commands.bind(pipeline, self.bindings, &self.offsets, &part);
        self.commands.draw_indirect(&self.frame.instances, &self.frame.draws, quad_draw(technique));
        if small_too && self.contents.small_pixels > 0.0 {
            self.commands.draw_indirect(&self.frame.instances, &self.frame.draws, small_draw(technique));
        }
        if self.contents.has_tips {
            let remnants = offset_of!(Draws, remnants) + technique as usize * size_of::<DrawCommand>();
            self.commands.draw_indirect(&self.frame.sparks, &self.frame.draws, remnants);
        }
    }
}
