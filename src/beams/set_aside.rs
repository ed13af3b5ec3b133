//! What a frame leaves to the tiles.

use super::small_beams::CROWD;
use super::{Config, SmallBeams};

/// A trail has about this many segments, each of which is a quad.
const BEAMS_FOR_EACH_TRAIL: u32 = 16;

/// Whether a frame sets aside its small beams for the tiles, and the small segments of its trails.
#[derive(Clone, Copy, Default)]
pub struct SetAside {
    pub beams: bool,
    pub trails: bool,
}

impl SetAside {
    /// For a frame with at most this many beams `alive`, of which some are `with_trails`.
    pub fn new(config: &Config, crowd: u32, alive: u32, with_trails: u32) -> Self {
        let is_tiled = |count: u32| match config.small_beams {
            SmallBeams::Auto => count >= crowd,
            way => way == SmallBeams::Compute,
        };
        Self { beams: is_tiled(alive), trails: is_tiled(with_trails.min(config.trails) * BEAMS_FOR_EACH_TRAIL) }
    }

    /// What any frame can.
    pub fn ever(config: &Config) -> Self {
        Self::new(config, CROWD, config.capacity, config.capacity)
    }
}
