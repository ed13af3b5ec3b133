//! The commands that draw one frame, as one eye sees it. Each is "bind, then draw", and every draw is indirect.

use std::mem::offset_of;
use std::ops::RangeInclusive;

use super::pipelines::DrawPipelines;
use crate::beams::instances::{FrameContents, FrameInstances};
use crate::beams::list::List;
use crate::beams::shared::draw::Offsets;
use crate::beams::shared::{AXIS, Draws, EDGES_ALONG_S, EDGES_ALONG_T, Part, WHOLE_QUAD};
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
        match layer {
            Layer::Beams => self.each_quad(None, WHOLE_QUAD..=WHOLE_QUAD),
            Layer::Trails => self.draw_trails(),
            Layer::Impacts => self.draw_impacts(),
            Layer::Outlines => self.each_quad(Some(&self.pipelines.study_lines), EDGES_ALONG_S..=EDGES_ALONG_T),
            Layer::Basis => self.each_quad(Some(&self.pipelines.study_lines), EDGES_ALONG_S..=AXIS),
            Layer::Overdraw => self.each_quad(Some(&self.pipelines.overdraw), WHOLE_QUAD..=WHOLE_QUAD),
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
