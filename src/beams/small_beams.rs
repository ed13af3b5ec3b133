//! When small beams are drawn by the tiles, instead of as quads.

use ash::vk;

use super::shared::TILE;

/// The tiles cost a few dispatches, and then a write, a read and a blend for each pixel of each tile that has a
/// beam. These are about as many quads as a GPU draws in those times.
const CROWD: u32 = 4096;
const CROWD_FOR_EACH_TILE: u32 = 16;

/// Which way small beams are drawn. Larger ones are always quads, and so are all of them where the view does
/// not allow the other way.
///
/// A beam is small if its length is under a twentieth of its depth, and on screen it fits in 31 pixels
/// and covers under 256. One that is brighter than 1,000, colour and core together, stays a quad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SmallBeams {
    /// By quads, until a [crowd](Self::crowd) of beams is alive.
    Auto,
    /// By quads.
    Quads,
    /// By the tiles: compute shaders sort them into squares of the screen, and add them up there. That takes 12 more bytes a beam.
    Compute,
}

impl SmallBeams {
    /// How many live beams make [`Self::Auto`] choose the tiles, in a view of this size.
    pub fn crowd(extent: vk::Extent2D) -> u32 {
        let tiles = extent.width.div_ceil(TILE).saturating_mul(extent.height.div_ceil(TILE));
        CROWD_FOR_EACH_TILE.saturating_mul(tiles).saturating_add(CROWD)
    }

    /// Whether that can happen in any view.
    pub(super) fn may_use_tiles(self, capacity: u32) -> bool {
        self.uses_tiles(capacity, &vk::Viewport::default().width(1.0).height(1.0))
    }

    pub(super) fn uses_tiles(self, alive: u32, viewport: &vk::Viewport) -> bool {
        let extent = vk::Extent2D { width: viewport.width as u32, height: viewport.height as u32 };
        self == Self::Compute || self == Self::Auto && alive >= Self::crowd(extent)
    }
}
