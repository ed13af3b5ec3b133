//! The commands that draw one frame, as one eye sees it. Each is "bind, then draw", and every draw is indirect.

use std::mem::offset_of;
use std::ops::RangeInclusive;

use super::pipelines::DrawPipelines;
use crate::beams::instances::{FrameContents, FrameInstances, SMALL_SEGMENTS};
use crate::beams::list::List;
use crate::beams::shared::draw::Offsets;
use crate::beams::shared::{AXIS, DrawCommand, Draws, EDGES_ALONG_S, EDGES_ALONG_T, EXACT, Part, WHOLE_QUAD};
use crate::gpu::{Commands, DescriptorSet, Pipeline};
use crate::{Config, Layer, Technique};

pub struct FrameDraws<'a> {
    pub commands: Commands<'a>,
    pub config: &'a Config,
    pub pipelines: &'a DrawPipelines,
    pub set: &'a DescriptorSet,
    pub offsets: Offsets,
    pub frame: &'a FrameInstances,
    pub contents: &'a FrameContents,
    /// Whether this frame's small beams and thin trails go through the tiles.
    pub is_tiled: bool,
    /// The technique that draws every beam, in place of its weapon's.
    pub technique: Option<Technique>,
    /// Whether these draw what has an opacity, or what only glows.
    pub is_matter: bool,
}

impl FrameDraws<'_> {
    pub fn draw(&self, layer: Layer) {
        let Self { commands, pipelines, frame, contents, .. } = *self;
        let kind = usize::from(self.is_matter);
        let draw_segments = |command| {
            commands.bind(&pipelines.quads[kind].trails, self.set, &self.offsets, &());
            commands.draw_indirect(&frame.segments, &frame.draws, command);
        };
        match layer {
            Layer::Beams => self.each_quad(None, WHOLE_QUAD..=WHOLE_QUAD),
            Layer::Trails if contents.trails[kind] => {
                draw_segments(offset_of!(Draws, trails));
                if contents.set_aside.trails && !self.is_tiled {
                    draw_segments(SMALL_SEGMENTS);
                }
            }
            Layer::Trails => {}
            Layer::Impacts => {
                if contents.impacts[kind] {
                    let part = Part { technique: EXACT, quad: 0, lines: WHOLE_QUAD, first_coat: self.config.capacity };
                    let command = offset_of!(Draws, sparks) + kind * size_of::<DrawCommand>();
                    commands.bind(&pipelines.quads[kind].sparks, self.set, &self.offsets, &part);
                    commands.draw_indirect(&frame.sparks, &frame.draws, command);
                }
                if self.is_matter && contents.has_puffs {
                    draw_segments(offset_of!(Draws, puffs));
                }
            }
            Layer::Outlines => self.each_quad(Some(&pipelines.study_lines), EDGES_ALONG_S..=EDGES_ALONG_T),
            Layer::Basis => self.each_quad(Some(&pipelines.study_lines), EDGES_ALONG_S..=AXIS),
            Layer::Overdraw => self.each_quad(Some(&pipelines.overdraw), WHOLE_QUAD..=WHOLE_QUAD),
        }
    }

    /// Each list is drawn once for each quad of its technique, by that technique's pipeline or by a `study` view's.
    fn each_quad(&self, study: Option<&Pipeline>, lines: RangeInclusive<u32>) {
        for lines in lines {
            for &list in self.contents.lists.iter().filter(|list| study.is_some() || list.is_matter == self.is_matter) {
                let technique = self.technique.unwrap_or(list.technique);
                let pipeline = study.unwrap_or(self.pipelines.quads[usize::from(self.is_matter)].of(technique));
                for quad in 0..technique.quads() {
                    let part = Part { technique: technique as u32, quad, lines, first_coat: 0 };
                    self.commands.labelled(technique.name(), || self.draw_list(list, pipeline, part, study.is_some()));
                }
            }
        }
    }

    fn draw_list(&self, list: List, pipeline: &Pipeline, part: Part, is_study: bool) {
        let FrameInstances { instances, sparks, draws, .. } = self.frame;
        let draw = |buffer, array| self.commands.draw_indirect(buffer, draws, list.draw_offset(array));
        self.commands.bind(pipeline, self.set, &self.offsets, &part);
        draw(instances, offset_of!(Draws, quads));
        if self.contents.followed == Some(list) {
            self.commands.labelled("followed beam", || draw(instances, offset_of!(Draws, followed)));
        }
        if self.contents.set_aside.beams && (is_study || !self.is_tiled) {
            draw(instances, offset_of!(Draws, small));
        }
        if self.contents.has_tips {
            self.commands.bind(pipeline, self.set, &self.offsets, &Part { first_coat: self.config.capacity, ..part });
            draw(sparks, offset_of!(Draws, sinking));
        }
    }
}
