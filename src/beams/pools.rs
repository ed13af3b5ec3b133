//! How much room a scene's trails and impacts get. Each has a cap, apart from the beams' capacity.

use std::ops::Range;

use super::shared::{MAX_IMPACTS, TRAIL_POINTS};
use crate::scene::{Emitter, Scene};

/// Where more beams than this would have a trail at once, only every n-th leaves one.
const MAX_TRAILS: u64 = 8192;

/// Extra entries, for beams fired by hand.
const HAND_ROOM: u64 = 128;

/// A ball and a streak.
const FLASH_PARTS: u32 = 2;

pub struct Pools {
    /// Each emitter's ring of trails.
    pub trails: Vec<Range<u32>>,
    pub trail_stride: u32,
    pub impacts: u32,
    /// The most instances that one impact becomes; 0 in a scene without impacts.
    pub instances_per_impact: u32,
}

impl Pools {
    pub fn new(scene: &Scene) -> Self {
        // An entry is free again when its beam has died and its effect has faded.
        let need = |emitter: &Emitter, lingers: Option<f64>| {
            lingers.map_or(0, |seconds| {
                emitter.most_births_within(emitter.lifetime.max + seconds + 2.0 * scene.dt()).max(1)
            })
        };
        let needs: Vec<u64> = scene.emitters.iter().map(|it| need(it, it.trail.map(|trail| trail.duration))).collect();
        let rings = needs.iter().filter(|&&need| need > 0).count() as u64;
        let stride = needs.iter().sum::<u64>().div_ceil(MAX_TRAILS - rings).clamp(1, u32::MAX.into());
        let sizes = needs.iter().map(|need| need.div_ceil(stride).min(MAX_TRAILS));
        let spare = (MAX_TRAILS.saturating_sub(sizes.clone().sum()) / rings.max(1)).min(HAND_ROOM);

        let mut end = 0;
        let trails = sizes.map(|size| {
            let start = end;
            end = (start + if size > 0 { size + spare } else { 0 }).min(MAX_TRAILS);
            start as u32..end as u32
        });
        let impacts: u64 = scene.emitters.iter().map(|it| need(it, it.impact.map(|impact| impact.duration))).sum();
        Self {
            trails: trails.collect(),
            trail_stride: stride as u32,
            impacts: (impacts + HAND_ROOM).min(MAX_IMPACTS.into()) as u32,
            instances_per_impact: scene
                .emitters
                .iter()
                .filter_map(|it| Some(it.impact?.sparks + FLASH_PARTS))
                .max()
                .unwrap_or(0),
        }
    }

    pub fn trail_count(&self) -> u32 {
        self.trails.last().map_or(0, |ring| ring.end)
    }

    pub fn most_segments(&self) -> u32 {
        self.trail_count() * (TRAIL_POINTS - 1)
    }

    pub fn most_sparks(&self) -> u32 {
        self.impacts * self.instances_per_impact
    }
}
