//! What a game calls to keep control of the beams that it has fired.

use super::shared::{NO_TARGET, READ_BACK, REMOVE, REMOVES, RETARGET, WITH_EVENTS, WITH_IMPACTS};
use super::simulation::{Operation, ReadBack, Removal};
use super::{Beams, Command, Selection};
use crate::Result;
use crate::error::{SIGNED, UNSIGNED, check, require};

impl Beams {
    /// Does something to the chosen beams, as they are after the steps so far. It takes one pass over all the beams on the GPU.
    pub fn command(&mut self, chosen: &Selection, command: Command) -> Result<()> {
        let chosen = self.resolve(chosen)?;
        match command {
            Command::Remove { event, impact } => chosen.iter().for_each(|chosen| self.remove(chosen, event, impact)),
            Command::Retarget(target) => {
                target.map(|id| self.targets.get(id)).transpose()?;
                let Some(chosen) = chosen else { return Ok(()) };
                let row = target.map_or(NO_TARGET, |id| id.row);
                self.volleys.retarget(&chosen, row, self.config.dt());
                self.weapons.expect_new_targets();
                self.operations.push(Operation::Retarget(chosen.params(RETARGET, row)));
            }
            Command::ReadBack => {
                // No weapon has this index, so the list comes back empty.
                let nothing = Selection::default().weapon(Some(super::WeaponId { owner: 0, index: u32::MAX }));
                self.operations.push(self.read_back(&chosen.unwrap_or(nothing), false));
            }
        }
        Ok(())
    }

    /// Removes every beam, waiting volley, trail and impact, as for a new level. The weapons and the targets stay, and
    /// ids and time run on. Hits from before it that have not been reported yet still arrive.
    pub fn clear(&mut self) {
        self.remove(&Selection::default(), false, false);
        self.operations.push(Operation::Clear);
    }

    /// Checks a selection. Returns `None` for one that can choose nothing, but that the GPU could take for another: it
    /// keeps only 32 bits of an id, and the row of a target that is long gone may have a new occupant.
    fn resolve(&self, chosen: &Selection) -> Result<Option<Selection>> {
        let weapon = chosen.weapon.map(|id| self.weapons.index_of(id)).transpose()?;
        require(
            chosen.id.is_none() || weapon.is_some(),
            "id",
            "given with a `weapon`, since each counts its own beams",
        )?;
        let (centre, radius) = chosen.sphere.unwrap_or_default();
        check("sphere's centre", &centre, SIGNED).and(check("sphere's radius", &[radius], UNSIGNED))?;

        let is_fired = chosen.id.zip(weapon).is_none_or(|(id, index)| id < self.weapons.entries[index].fired);
        let has_row = chosen.target.map_or(Ok(true), |id| self.targets.has_row(id))?;
        Ok((is_fired && has_row).then_some(*chosen))
    }

    fn remove(&mut self, chosen: &Selection, event: bool, impact: bool) {
        self.volleys.cancel(chosen, self.config.dt());
        let impact = impact && self.config.impacts > 0;
        self.weapons.expect_removal(event);
        self.operations.push(Operation::Remove(Removal {
            command: chosen.params(REMOVE, NO_TARGET),
            bits: REMOVES | if event { WITH_EVENTS } else { 0 } | if impact { WITH_IMPACTS } else { 0 },
            last_step: self.next_step.wrapping_sub(1),
            weapons: self.weapons.take_rows(&self.config),
        }));
    }

    pub(super) fn read_back(&self, chosen: &Selection, is_request: bool) -> Operation {
        let is_chosen = |index: usize| chosen.weapon.is_none_or(|weapon| weapon.index as usize == index);
        let each = self.each_unaccounted().enumerate().filter(|&(index, _)| is_chosen(index));
        let most =
            each.map(|(_, (_, beams))| beams).sum::<u64>().min(chosen.id.map_or(self.config.capacity, |_| 1).into());
        let (command, generations) = (chosen.params(READ_BACK, NO_TARGET), self.targets.generations());
        Operation::ReadBack(ReadBack { command, most: most as u32, generations, is_request })
    }
}
