//! When small beams and thin trails are drawn by the tiles, instead of as quads.

use ash::vk;

use super::shared::{EDITED, TILE};

/// The tiles cost a few dispatches, and then a write, a read and a blend for each pixel of each tile that has a
/// beam. These are about as many quads as a GPU draws in those times.
pub const CROWD: u32 = 4096;
const CROWD_FOR_EACH_TILE: u32 = 16;

/// Which way small beams and thin trails are drawn. Larger ones are always quads, and so are all of them in a frame in which
/// a view has a `frozen_view` or a `technique`.
///
/// A beam is small if its length is under a twentieth of its depth, and it fits in 31 pixels in each view that sees it.
/// So is a segment of a trail that fits in 31 pixels. A trail that is under about 12 pixels wide is cut into such segments.
/// [`Smoke`](crate::Smoke) is small only where it is under 3.7 pixels wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SmallBeams {
    /// By quads, until a [crowd](Self::crowd) of beams is alive. For trails a sixteenth of that is enough, if `Config::trails` has room for so many.
    Auto,
    /// By quads.
    Quads,
    /// By the tiles: compute shaders sort them into squares of the screen, and add them up there.
    Compute,
}

impl SmallBeams {
    /// The shaders that the tiles take the place of.
    pub const QUAD_SHADERS: &[&str] = &[
        "classic.vert",
        "exact.vert",
        "exact.frag",
        "sprite.vert",
        "sprite.frag",
        "coated.vert",
        "coated.frag",
        "trail.vert",
        "trail.frag",
        "smoke.vert",
        "smoke.frag",
    ];

    /// How many live beams make [`Self::Auto`] choose the tiles, in a view of this size.
    pub fn crowd(extent: vk::Extent2D) -> u32 {
        let tiles = extent.width.div_ceil(TILE).saturating_mul(extent.height.div_ceil(TILE));
        CROWD_FOR_EACH_TILE.saturating_mul(tiles).saturating_add(CROWD)
    }
}

/// One of the shaders that draw quads, if it was compiled from other GLSL than its copy in `spirv/`.
pub fn edited_quad_shader() -> Option<&'static str> {
    SmallBeams::QUAD_SHADERS.iter().copied().find(|name| EDITED.contains(name))
}
