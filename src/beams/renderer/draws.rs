//! The commands that draw one frame, as one eye sees it. Each is "bind, then draw", and every draw is indirect.

use std::mem::offset_of;
use std::ops::RangeInclusive;

use super::pipelines::DrawPipelines;
use crate::beams::instances::{FrameContents, FrameInstances, SMALL_SEGMENTS, draw_offset};
use crate::beams::shared::draw::Offsets;
use crate::beams::shared::{AXIS, Draws, EDGES_ALONG_S, EDGES_ALONG_T, Part, WHOLE_QUAD};
use crate::gpu::{Commands, DescriptorSet, Pipeline};
use crate::{Layer, Technique};

pub struct FrameDraws<'a> {
    pub commands: Commands<'a>,
    pub pipelines: &'a DrawPipelines,
    pub set: &'a DescriptorSet,
    pub offsets: Offsets,
    pub frame: &'a FrameInstances,
    pub contents: &'a FrameContents,
    /// Whether this frame's small beams and thin trails go through the tiles.
    pub is_tiled: bool,
    /// The technique that draws every beam, in place of its weapon's.
    pub technique: Option<Technique>,
}

impl FrameDraws<'_> {
    pub fn draw(&self, layer: Layer) {
        let Self { commands, pipelines, frame, .. } = *self;
        match layer {
            Layer::Beams => self.each_quad(None, WHOLE_QUAD..=WHOLE_QUAD),
            Layer::Trails => {
                commands.bind(&pipelines.trails, self.set, &self.offsets, &());
                commands.draw_indirect(&frame.segments, &frame.draws, offset_of!(Draws, trails));
                if self.contents.set_aside.trails && !self.is_tiled {
                    commands.draw_indirect(&frame.segments, &frame.draws, SMALL_SEGMENTS);
                }
            }
            Layer::Impacts => {
                commands.bind(pipelines.of(Technique::Exact), self.set, &self.offsets, &());
                commands.draw_indirect(&frame.sparks, &frame.draws, offset_of!(Draws, sparks));
            }
            Layer::Outlines => self.each_quad(Some(&pipelines.study_lines), EDGES_ALONG_S..=EDGES_ALONG_T),
            Layer::Basis => self.each_quad(Some(&pipelines.study_lines), EDGES_ALONG_S..=AXIS),
            Layer::Overdraw => self.each_quad(Some(&pipelines.overdraw), WHOLE_QUAD..=WHOLE_QUAD),
        }
    }

    /// The instances are in a list for each weapon's technique. Each list is drawn once for each quad of its
    /// technique, by that technique's pipeline or by a `study` view's.
    fn each_quad(&self, study: Option<&Pipeline>, lines: RangeInclusive<u32>) {
        for lines in lines {
            for &list in &self.contents.techniques {
                let technique = self.technique.unwrap_or(list);
                for quad in 0..technique.quads() {
                    let part = Part { technique: technique as u32, quad, lines };
                    self.commands.bind(study.unwrap_or(self.pipelines.of(technique)), self.set, &self.offsets, &part);
                    self.commands.labelled(technique.name(), || self.draw_list(list, study.is_some()));
                }
            }
        }
    }

    fn draw_list(&self, list: Technique, is_study: bool) {
        let FrameInstances { instances, sparks, draws, .. } = self.frame;
        let draw = |buffer, kind| self.commands.draw_indirect(buffer, draws, draw_offset(kind, list));
        draw(instances, offset_of!(Draws, quads));
        if self.contents.followed == Some(list) {
            self.commands.labelled("followed beam", || draw(instances, offset_of!(Draws, followed)));
        }
        if self.contents.set_aside.beams && (is_study || !self.is_tiled) {
            draw(instances, offset_of!(Draws, small));
        }
        if self.contents.has_tips {
            draw(sparks, offset_of!(Draws, sinking));
        }
    }
}
