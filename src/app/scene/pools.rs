//! How much room a scene's beams, trails and impacts get. The last two get at most what the library allows.

use homing_beams::Anchor;

use super::{Emitter, Scene};

const MAX_TRAILS: u64 = 32_768;
const MAX_IMPACTS: u64 = 1024;

/// Extra entries, for beams fired by hand.
const SPARE_EFFECTS: u64 = 128;

pub struct Pools {
    pub beams: u32,
    pub trails: u32,
    pub impacts: u32,
    /// The most that one impact has.
    pub sparks: u32,
}

impl Pools {
    pub fn new(scene: &Scene) -> Self {
        Self { beams: scene.capacity(), ..Self::for_effects(scene, SPARE_EFFECTS) }
    }

    /// Whether another scene fits, if need be in the room that was left for beams fired by hand.
    pub fn has_room_for(&self, scene: &Scene) -> bool {
        let needs = Self::for_effects(scene, 1);
        let holds_beams = scene.capacity.is_some() || scene.most_alive() <= self.beams.into();
        holds_beams && needs.trails <= self.trails && needs.impacts <= self.impacts && needs.sparks <= self.sparks
    }

    fn for_effects(scene: &Scene, spare: u64) -> Self {
        // An entry is free again, at the latest, when its beam has expired and its effect has faded.
        let room = |lingers: fn(&Emitter) -> Option<f64>, most: u64| {
            let need = |it: &Emitter| Some(it.most_births_within(it.lifetime.max + lingers(it)? + 4.0 * scene.dt()));
            let needs = scene.emitters.iter().filter_map(need).reduce(u64::saturating_add);
            needs.map_or(0, |needs| needs.saturating_add(spare).min(most) as u32)
        };
        Self {
            beams: 0,
            trails: room(|it| Some(it.trail.as_ref()?.duration), MAX_TRAILS),
            impacts: room(impact_lingers, MAX_IMPACTS),
            sparks: scene.emitters.iter().filter_map(|it| Some(it.impact?.sparks)).max().unwrap_or(0),
        }
    }
}

/// A beam that is anchored at its tip keeps an impact while it runs in, which is for its lifetime at most.
fn impact_lingers(emitter: &Emitter) -> Option<f64> {
    let runs_in = (emitter.anchor == Anchor::Tip).then_some(emitter.lifetime.max);
    let shows = emitter.impact.map(|it| it.duration.max(it.puff.map_or(0.0, |puff| puff.duration)));
    shows.into_iter().chain(runs_in).reduce(f64::max)
}
