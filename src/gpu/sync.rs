//! Names for the two sides of a barrier: a stage, an access and, for images, a layout.

use ash::vk::{AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};

#[derive(Clone, Copy)]
pub struct Use {
    pub stage: Stage,
    pub access: Access,
    pub layout: Layout,
}

impl Use {
    const fn new(stage: Stage, access: Access, layout: Layout) -> Self {
        Self { stage, access, layout }
    }

    /// Both uses, in the first one's layout.
    pub const fn and(self, other: Self) -> Self {
        let stage = Stage::from_raw(self.stage.as_raw() | other.stage.as_raw());
        Self::new(stage, Access::from_raw(self.access.as_raw() | other.access.as_raw()), self.layout)
    }

    /// As a barrier's source: wait for this use, but let the image's contents go.
    pub const fn discarded(self) -> Self {
        Self { layout: Layout::UNDEFINED, ..self }
    }
}

const fn read_write(stage: Stage, read: Access, write: Access, layout: Layout) -> Use {
    Use::new(stage, read, layout).and(Use::new(stage, write, layout))
}

pub const NOTHING: Use = Use::new(Stage::NONE, Access::NONE, Layout::UNDEFINED);
pub const HOST_READ: Use = Use::new(Stage::HOST, Access::HOST_READ, Layout::UNDEFINED);
pub const INDIRECT: Use = Use::new(Stage::DRAW_INDIRECT, Access::INDIRECT_COMMAND_READ, Layout::UNDEFINED);
pub const VERTICES: Use = Use::new(Stage::VERTEX_ATTRIBUTE_INPUT, Access::VERTEX_ATTRIBUTE_READ, Layout::UNDEFINED);

pub const COMPUTE: Use = read_write(Stage::COMPUTE_SHADER, Access::SHADER_READ, Access::SHADER_WRITE, Layout::GENERAL)
    .and(Use::new(Stage::COMPUTE_SHADER, Access::UNIFORM_READ, Layout::GENERAL));
pub const COMPUTE_READ: Use = Use::new(Stage::COMPUTE_SHADER, Access::SHADER_READ, Layout::SHADER_READ_ONLY_OPTIMAL);
pub const FRAGMENT_READ: Use = Use::new(Stage::FRAGMENT_SHADER, Access::SHADER_READ, Layout::SHADER_READ_ONLY_OPTIMAL);

pub const TRANSFER_READ: Use = Use::new(Stage::ALL_TRANSFER, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL);
pub const TRANSFER_WRITE: Use = Use::new(Stage::ALL_TRANSFER, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL);

pub const COLOR: Use = read_write(
    Stage::COLOR_ATTACHMENT_OUTPUT,
    Access::COLOR_ATTACHMENT_READ,
    Access::COLOR_ATTACHMENT_WRITE,
    Layout::COLOR_ATTACHMENT_OPTIMAL,
);
pub const DEPTH: Use = read_write(
    Stage::from_raw(Stage::EARLY_FRAGMENT_TESTS.as_raw() | Stage::LATE_FRAGMENT_TESTS.as_raw()),
    Access::DEPTH_STENCIL_ATTACHMENT_READ,
    Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
    Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
);

/// The semaphore that the submit signals does the waiting; this only chains the layout change to it.
pub const PRESENT: Use = Use::new(Stage::ALL_COMMANDS, Access::NONE, Layout::PRESENT_SRC_KHR);
