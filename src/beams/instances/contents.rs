//! What a frame's buffers hold, as far as the CPU knows. That decides which passes and draws are recorded.

use crate::beams::checked_view::CheckedView;
use crate::beams::list::List;
use crate::beams::set_aside::SetAside;
use crate::beams::shared::{FLASH_PARTS, MAX_LISTS};
use crate::beams::weapon_table::Entry;
use crate::{Anchor, Weapon, WeaponId};

pub struct FrameContents {
    pub cameras: Vec<CheckedView>,
    pub lists: Vec<List>,
    /// The list of the followed beam.
    pub followed: Option<List>,
    pub set_aside: SetAside,
    /// The most beams that each list has.
    pub most_beams: [u32; MAX_LISTS as usize],
    /// Whether any weapon has trails, or impacts, that only glow, and whether any has some of matter.
    pub trails: [bool; 2],
    pub impacts: [bool; 2],
    /// Whether any weapon has puffs, is anchored at its tip, lights solids, or has a trail with a core.
    pub has_puffs: bool,
    pub has_tips: bool,
    pub has_lights: bool,
    pub has_trail_cores: bool,
    /// Whether any weapon that has fired has anything of matter.
    pub has_matter: bool,
    /// Whether there is matter, or a weapon that names a texture.
    pub has_coats: bool,
    /// Whether there is one view, and no beam has a curve over its life, a tip, an inherited velocity, extras, a coat or a light.
    pub is_plain: bool,
    /// The most instances that one impact becomes; 0 if no weapon has impacts.
    pub impact_parts: u32,
}

impl FrameContents {
    pub fn new(
        weapons: &[Entry],
        cameras: Vec<CheckedView>,
        set_aside: SetAside,
        most_beams: [u32; MAX_LISTS as usize],
        followed: Option<WeaponId>,
    ) -> Self {
        let any = |holds: &dyn Fn(&Weapon) -> bool| weapons.iter().any(|entry| holds(&entry.weapon));
        let kinds = |opacity: fn(&Weapon) -> Option<f32>| {
            [false, true].map(|is_matter| any(&|it| opacity(it).is_some_and(|opacity| (opacity > 0.0) == is_matter)))
        };
        let has_tips = any(&|it| it.appearance.anchor == Anchor::Tip);
        let has_curves = any(&|it| it.appearance.color_over_life.is_some() || it.appearance.width_over_life.is_some());
        let is_changing = has_tips || has_curves || weapons.iter().any(|it| it.has_inherited || it.has_extras);
        let has_beam_lights = any(&|it| it.appearance.light > 0.0);
        let has_matter = weapons.iter().any(|it| it.fired > 0 && it.weapon.has_matter());
        let has_coats = has_matter || any(&|it| it.appearance.texture.is_some());
        Self {
            is_plain: cameras.len() == 1 && !is_changing && !has_beam_lights && !has_coats,
            cameras,
            lists: List::all().filter(|&list| any(&|it| List::of(&it.appearance) == list)).collect(),
            followed: followed.map(|it| List::of(&weapons[it.index as usize].weapon.appearance)),
            set_aside,
            most_beams,
            trails: kinds(|it| Some(it.trail?.opacity)),
            impacts: kinds(|it| Some(it.impact?.opacity)),
            has_puffs: any(&|it| it.puff().is_some()),
            has_tips,
            has_lights: has_beam_lights || any(&|it| it.impact.is_some_and(|impact| impact.light > 0.0)),
            has_trail_cores: any(&|it| it.trail.is_some_and(|trail| trail.core > 0.0)),
            has_matter,
            has_coats,
            impact_parts: weapons
                .iter()
                .filter_map(|it| Some(it.weapon.impact?.sparks + FLASH_PARTS))
                .max()
                .unwrap_or(0),
        }
    }

    pub fn has_trails(&self) -> bool {
        self.trails.contains(&true)
    }
}
