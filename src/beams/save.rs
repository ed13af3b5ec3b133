//! Saving all the beams, and going back to them.

use bytemuck::{Pod, Zeroable};

use super::saved_beams::SavedBeams;
use super::sections::{MOST_COUNTED, Reader, Writer, intact};
use super::simulation::{Operation, Restore};
use super::target_table::TARGET_ROWS;
use super::volley_queue::VolleyQueue;
use super::{Beams, Config, TargetId};
use crate::error::require;
use crate::{Error, Result};

/// What has to be the same in the [`Config`] for a save to go on as it would have.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
struct Setup {
    step_rate: f64,
    seed: u64,
    trails: u32,
    impacts: u32,
}

impl Setup {
    fn of(&Config { step_rate, seed, trails, impacts, .. }: &Config) -> Self {
        Self { step_rate, seed, trails, impacts }
    }
}

impl Beams {
    /// Saves the world as it is now, for [`Self::restore`]. The bytes come back in [`Report::saves`](crate::Report::saves), and
    /// the frame allocates memory for them. Save your own game's state at the time of this call too.
    ///
    /// They hold the beams, the waiting volleys, the trails, the impacts, the targets, the counts and the time. They also hold
    /// the hits and events that you have yet to be told of. They do not hold the weapons, which are yours to add.
    ///
    /// A [`TargetId`] means nothing to another run of your program. List in `handles` those that you want back.
    pub fn request_save(&mut self, handles: &[TargetId]) -> Result<()> {
        handles.iter().try_for_each(|&id| self.targets.has_row(id).map(drop))?;
        let mut writer = Writer::new();
        writer.put(&[Setup::of(&self.config)]);
        writer.put(&[self.next_step]);
        writer.put(&Vec::from_iter(handles.iter().map(|id| [id.row, id.generation])));
        self.weapons.save(&mut writer);
        self.targets.save(&mut writer);
        self.volleys.save(&mut writer);
        self.readback.begin_save(writer, &self.weapons.entries, self.origin);
        self.operations.push(Operation::Save);
        Ok(())
    }

    /// Goes back to a save, in place of all the beams and targets that there are. With the same calls, on the same GPU and driver,
    /// all then goes on exactly as it did. Returns the `handles` that [`Self::request_save`] was given.
    ///
    /// Add the same weapons first, in the same order, to a `Beams` with the same `step_rate`, `seed`, `trails` and `impacts`.
    /// It needs the same `capacity` too, if either would fill. In the `Beams` that made the save, the handles that you had then are good again. Drop any others.
    ///
    /// The steps and commands since the last [`Self::cmd_simulate`] are undone, and no hit or event from before this call is
    /// reported after it. Instead, the next frame to be recorded reports those that the save holds. A read-back that
    /// has been recorded still arrives, and shows the time that was undone.
    ///
    /// It refuses bytes that are damaged, or of another version. It also refuses to undo a [`Self::request_save`].
    pub fn restore(&mut self, saved: &[u8]) -> Result<Vec<TargetId>> {
        if self.operations.iter().any(|it| matches!(it, Operation::Save)) {
            return Err(Error::OutOfOrder("call `cmd_simulate` between a `request_save` and a `restore`"));
        }
        let mut reader = Reader::new(saved)?;
        let (theirs, ours) = (reader.take_one::<Setup>()?, Setup::of(&self.config));
        require(theirs == ours, "saved", &format!("made with this {ours:?}, and not with {theirs:?}"))?;
        let (next_step, handles): (u64, Vec<[u32; 2]>) = (reader.take_one()?, reader.take()?);
        intact(next_step < MOST_COUNTED && handles.iter().all(|&[row, _]| row < TARGET_ROWS))?;
        let (mut weapons, saved_weapons) = self.weapons.restored(&mut reader, next_step)?;
        let mut targets = self.targets.restored(&mut reader)?;
        let volleys = VolleyQueue::restored(&mut reader, saved_weapons)?;
        let SavedBeams { arrays, counts, unreported } = SavedBeams::read(&mut reader, &self.config, saved_weapons)?;

        // Nothing fails from here on.
        weapons.entries.iter_mut().zip(&counts).for_each(|(entry, counts)| entry.stepped = counts.fired);
        let restore = Restore { arrays, targets: targets.take_updates(), next_step, origin: self.origin };
        self.operations = vec![Operation::Restore(Box::new(restore))];
        self.readback.restore(&counts, unreported, self.origin);
        (self.weapons, self.targets, self.volleys, self.next_step) = (weapons, targets, volleys, next_step);
        Ok(handles
            .into_iter()
            .map(|[row, generation]| TargetId { owner: self.readback.owner, row, generation })
            .collect())
    }
}
