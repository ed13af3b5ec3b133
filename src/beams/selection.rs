//! How a host chooses among the beams that it has fired, and what it can do to them.

use glam::Vec3;

use super::shared::{BeamName, CommandParams};
use super::{TargetId, WeaponId};
use crate::settings::settings;

settings! {
    /// Chooses the beams that meet every condition that is set. With none set, that is all of them.
    ///
    /// A beam that a volley has yet to fire can be chosen too. It counts as being at the muzzle.
    pub struct Selection {
        /// What fired them.
        weapon: Option<WeaponId> = None,
        /// The [`tag`](crate::Volley#structfield.tag) of their volley.
        tag: Option<u32> = None,
        /// One beam, by the id that [`Beams::fire`](crate::Beams::fire) gave it. It needs a `weapon`.
        id: Option<u64> = None,
        /// Their own target, which may have been removed.
        target: Option<TargetId> = None,
        /// A centre and a radius, within which their positions lie.
        sphere: Option<([f32; 3], f32)> = None,
    }
}

/// What [`Beams::command`](crate::Beams::command) does to the beams that it chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// Ends them where they are, and leaves their trails to fade. Those that a volley has yet to fire never appear.
    Remove {
        /// Whether each is reported as an [`Event`](crate::Event), even if its weapon does not ask for that.
        event: bool,
        /// Whether each shows its weapon's [`Impact`](crate::Impact).
        impact: bool,
    },
    /// Gives them another target, or none. [`Intercept`](crate::Law::Intercept) then takes the time that the way needs.
    Retarget(Option<TargetId>),
    /// Lists those that are in flight in [`Report::chosen`](crate::Report::chosen).
    ReadBack,
}

impl Selection {
    /// With this `action` of `command.comp`.
    pub(super) fn params(&self, action: u32, new_target: u32) -> CommandParams {
        let (weapon, target) = (self.weapon.map(|it| it.index), self.target.map(|it| it.row));
        let fields = [weapon, self.id.map(|id| id as u32), self.tag, target];
        let wanted: BeamName = bytemuck::cast(fields.map(Option::unwrap_or_default));
        let mask: BeamName = bytemuck::cast(fields.map(|field| field.map_or(0, |_| u32::MAX)));
        let (centre, radius) = self.sphere.unwrap_or(([0.0; 3], -1.0));
        CommandParams { wanted, mask, centre, radius, action, new_target }
    }

    /// Whether it can choose beams of a volley that is waiting. The `id` and the `target` may still tell those apart.
    pub(super) fn covers(&self, weapon: u32, tag: u32, muzzle: [f32; 3]) -> bool {
        self.weapon.is_none_or(|it| it.index == weapon)
            && self.tag.is_none_or(|it| it == tag)
            && self.sphere.is_none_or(|(centre, radius)| Vec3::from(centre).distance(muzzle.into()) <= radius)
    }
}
