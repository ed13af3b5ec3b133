//! What has become of each weapon's beams. The GPU's counters wrap at 32 bits; these do not.

use super::shared::Tally;

/// What has become of a weapon's beams. `fired` is always the sum of the next five.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// All whose time has come. Those that were removed before that are not counted at all.
    pub fired: u64,
    /// Beams still in flight.
    pub alive: u64,
    /// Beams that reached their target, or collided.
    pub hit: u64,
    /// Beams that reached the end of their lifetime.
    pub expired: u64,
    /// Beams that a [`Command`](crate::Command) or [`Beams::clear`](crate::Beams::clear) took out of the air.
    pub removed: u64,
    /// Beams that were never born, for lack of [`Config::capacity`](crate::Config#structfield.capacity).
    pub dropped: u64,
    /// Beams that got no trail or lost theirs, for lack of [`Config::trails`](crate::Config#structfield.trails).
    /// Only the weapons that want the most lose any, and those evenly across their targets.
    pub trails_lost: u64,
    /// Likewise, hits that got no impact or lost theirs, for lack of [`Config::impacts`](crate::Config#structfield.impacts).
    pub impacts_lost: u64,
}

impl Counts {
    /// Catches up with counters that have gone less than once round since the last call.
    pub(super) fn update(&mut self, fired: u64, tally: Tally) {
        let widen = |before: u64, now: u32| before + u64::from(now.wrapping_sub(before as u32));
        let alive = tally.born.wrapping_sub(tally.hit).wrapping_sub(tally.expired).wrapping_sub(tally.removed).into();
        let (hit, expired) = (widen(self.hit, tally.hit), widen(self.expired, tally.expired));
        let removed = widen(self.removed, tally.removed);
        let dropped = fired.saturating_sub(alive + hit + expired + removed);
        let trails_lost = widen(self.trails_lost, tally.trails_lost);
        let impacts_lost = widen(self.impacts_lost, tally.impacts_lost);
        *self = Self { fired, alive, hit, expired, removed, dropped, trails_lost, impacts_lost };
    }

    /// The counters that these were read from.
    pub(super) fn tally(&self) -> Tally {
        let born = self.alive + self.hit + self.expired + self.removed;
        bytemuck::cast(
            [born, self.hit, self.expired, self.removed, self.trails_lost, self.impacts_lost].map(|it| it as u32),
        )
    }
}

/// The whole id of one of the 2³² beams before `next_id`, from the 32 bits of it that the GPU keeps.
pub(super) fn whole_id(next_id: u64, id: u32) -> u64 {
    let last = next_id.saturating_sub(1);
    last.saturating_sub((last as u32).wrapping_sub(id).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_ids_outlast_a_wrap() {
        let wrap = 1 << 32;
        let mut counts = Counts { hit: wrap - 10, ..Counts::default() };
        counts.update(wrap + 23, Tally { born: 20, hit: 5, expired: 8, removed: 1, trails_lost: 2, impacts_lost: 4 });
        assert_eq!(
            counts,
            Counts {
                fired: wrap + 23,
                alive: 6,
                removed: 1,
                hit: wrap + 5,
                expired: 8,
                dropped: 3,
                trails_lost: 2,
                impacts_lost: 4
            }
        );
        assert_eq!([whole_id(wrap + 23, u32::MAX), whole_id(wrap + 23, 19)], [wrap - 1, wrap + 19]);
    }
}
