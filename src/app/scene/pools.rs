//! How much room a scene's trails and impacts get. Each has a cap, apart from the beams' capacity.

use super::{Emitter, Scene};

const MAX_IMPACTS: u64 = 1024;

/// Where more beams than this would have a trail at once, only every n-th leaves one.
const MAX_TRAILS: u64 = 8192;

/// Extra entries, for beams fired by hand.
const HAND_ROOM: u64 = 128;

pub struct Pools {
    /// How many each emitter gets.
    pub trails: Vec<u32>,
    /// Only every n-th beam leaves a trail.
    pub trail_stride: u32,
    pub impacts: u32,
    /// The most that one impact has.
    pub sparks: u32,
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

        let mut left = MAX_TRAILS;
        let trails = sizes.map(|size| {
            let taken = if size > 0 { left.min(size + spare) } else { 0 };
            left -= taken;
            taken as u32
        });
        let impacts: u64 = scene.emitters.iter().map(|it| need(it, it.impact.map(|impact| impact.duration))).sum();
        Self {
            trails: trails.collect(),
            trail_stride: stride as u32,
            impacts: if impacts > 0 { (impacts + HAND_ROOM).min(MAX_IMPACTS) as u32 } else { 0 },
            sparks: scene.emitters.iter().filter_map(|it| Some(it.impact?.sparks)).max().unwrap_or(0),
        }
    }
}
