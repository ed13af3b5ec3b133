//! What has become of each emitter's beams. The GPU's counters wrap at 32 bits; these do not.

use serde::Serialize;

use super::shared::Tally;

/// `fired` is counted on the CPU and the rest on the GPU, and it is always their sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Counts {
    pub fired: u64,
    pub alive: u64,
    pub hit: u64,
    pub expired: u64,
    pub dropped: u64,
}

impl Counts {
    pub const NAMES: [&str; 5] = ["fired", "alive", "hit", "expired", "dropped"];

    pub fn values(&self) -> [u64; 5] {
        [self.fired, self.alive, self.hit, self.expired, self.dropped]
    }

    /// Catches up with counters that have gone less than once round since the last call.
    pub(super) fn update(&mut self, fired: u64, tally: Tally) {
        let widen = |before: u64, now: u32| before + u64::from(now.wrapping_sub(before as u32));
        *self = Self {
            fired,
            alive: tally.born.wrapping_sub(tally.hit).wrapping_sub(tally.expired).into(),
            hit: widen(self.hit, tally.hit),
            expired: widen(self.expired, tally.expired),
            dropped: widen(self.dropped, tally.dropped),
        };
    }

    /// The whole id of a recent beam, from the 32 bits of it that the GPU keeps.
    pub fn whole_id(&self, id: u32) -> u64 {
        self.fired - u64::from((self.fired as u32).wrapping_sub(id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_ids_outlast_a_wrap() {
        let wrap = 1 << 32;
        let mut counts = Counts { hit: wrap - 10, ..Counts::default() };
        counts.update(wrap + 20, Tally { born: 20, hit: 5, expired: 8, dropped: 0 });
        assert_eq!(counts.values(), [wrap + 20, 7, wrap + 5, 8, 0]);
        assert_eq!([counts.whole_id(u32::MAX), counts.whole_id(19)], [wrap - 1, wrap + 19]);
    }
}
