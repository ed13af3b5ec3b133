//! The draws of trails and impacts. Those that only glow and those of matter each have their own pipelines.

use std::mem::offset_of;

use super::draws::FrameDraws;
use crate::beams::shared::{DrawCommand, Draws, EXACT, Part, SMALL_TRAILS, WHOLE_QUAD};

impl FrameDraws<'_> {
    pub fn draw_trails(&self) {
        if self.contents.trails[usize::from(self.is_matter)] {
            self.draw_segments(offset_of!(Draws, trails));
            if self.contents.set_aside.trails && !self.is_tiled {
                self.draw_segments(offset_of!(Draws, small) + SMALL_TRAILS as usize * size_of::<DrawCommand>());
            }
        }
    }

    pub fn draw_impacts(&self) {
        let (Self { commands, frame, contents, .. }, kind) = (self, usize::from(self.is_matter));
        if contents.impacts[kind] {
            let part = Part { technique: EXACT, quad: 0, lines: WHOLE_QUAD, first_coat: self.config.capacity };
            let command = offset_of!(Draws, sparks) + kind * size_of::<DrawCommand>();
            commands.bind(&self.pipelines.quads[kind].sparks, self.set, &self.offsets, &part);
            commands.draw_indirect(&frame.sparks, &frame.draws, command);
        }
        if self.is_matter && contents.has_puffs {
            self.draw_segments(offset_of!(Draws, puffs));
        }
    }

    fn draw_segments(&self, command: usize) {
        self.commands.bind(&self.pipelines.quads[usize::from(self.is_matter)].trails, self.set, &self.offsets, &());
        self.commands.draw_indirect(&self.frame.segments, &self.frame.draws, command);
    }
}
