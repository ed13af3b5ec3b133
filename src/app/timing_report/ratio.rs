//! How much longer B takes than A, from pairs of turns that were timed one right after the other.

use serde::Serialize;

/// The normal distribution's quantile for an interval that misses once in a thousand.
const Z: f64 = 3.29;
/// A busy machine only ever adds time, so each side is judged by the quickest of a few turns in a row.
/// It takes fewer than `BLOCK` if that would leave under `FEWEST_BLOCKS`.
const BLOCK: usize = 3;
const FEWEST_BLOCKS: usize = 20;
/// This share of the blocks is set aside at each end, as those in which one side was held up all the same.
const TRIMMED: f64 = 0.2;
/// Where their memory happens to lie sets two equal runs about this far apart in one round, however long that is.
const BIAS: f64 = 0.03;
/// A change of under this is none to speak of.
const NEGLIGIBLE: f64 = 0.05;

/// B over A.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Ratio {
    pub ratio: f64,
    pub low: f64,
    pub high: f64,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Same,
    Faster,
    Slower,
    Unsure,
}

impl Ratio {
    /// A trimmed mean of the logarithms of the blocks' ratios, with the interval of Tukey and McLaughlin (1963).
    pub fn of(pairs: impl Iterator<Item = (f64, f64)>, rounds: u32) -> Option<Self> {
        let pairs = Vec::from_iter(pairs.filter(|&(a, b)| a > 0.0 && b > 0.0));
        let blocks = pairs.chunks((pairs.len() / FEWEST_BLOCKS).clamp(1, BLOCK));
        let quickest = blocks.filter_map(|block| block.iter().copied().reduce(|x, y| (x.0.min(y.0), x.1.min(y.1))));
        let mut logs = Vec::from_iter(quickest.map(|(a, b)| (b / a).ln()));
        logs.sort_by(f64::total_cmp);
        let cut = (TRIMMED * logs.len() as f64) as usize;
        let kept = &logs[cut..logs.len() - cut];
        let (least, most, count) = (*kept.first()?, *kept.last()?, kept.len() as f64);
        let centre = kept.iter().sum::<f64>() / count;

        // For the spread, those that were set aside count as the nearest that was kept.
        let clamped = logs.iter().map(|log| log.clamp(least, most));
        let mean = clamped.clone().sum::<f64>() / logs.len() as f64;
        let error = (clamped.map(|log| (log - mean).powi(2)).sum::<f64>() / (count * (count - 1.0))).sqrt();
        // A lone pair gives NaN, which `min` passes over.
        let reach = (student_quantile(count - 1.0) * error + BIAS / f64::from(rounds).sqrt()).min(1000_f64.ln());
        Some(Self::between(centre.exp(), (centre - reach).exp(), (centre + reach).exp()))
    }

    fn between(ratio: f64, low: f64, high: f64) -> Self {
        let verdict = match (low, high) {
            _ if low >= 1.0 - NEGLIGIBLE && high <= 1.0 + NEGLIGIBLE => Verdict::Same,
            _ if high < 1.0 => Verdict::Faster,
            _ if low > 1.0 => Verdict::Slower,
            _ => Verdict::Unsure,
        };
        Self { ratio, low, high, verdict }
    }
}

/// What takes the place of `Z` when the spread is itself estimated from few samples, by a bound of Wallace's (1959).
fn student_quantile(degrees_of_freedom: f64) -> f64 {
    (degrees_of_freedom * (Z * Z / (degrees_of_freedom - 0.5)).exp_m1()).sqrt()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::Rng;
    use proptest::test_runner::{RngAlgorithm, TestRng};

    use super::*;

    /// The verdicts of 500 runs, on a machine whose speed drifts threefold, and on which one turn in ten is held up.
    fn verdicts(change: f64, pairs: usize) -> Vec<Verdict> {
        let mut dice = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
        let mut random = move || f64::from(dice.next_u32()) / f64::from(u32::MAX);
        let mut pair = |nth: usize| {
            let load = 2.0 + (nth as f64 / 9.0).sin();
            let mut turn = || load * (0.9 + 0.2 * random()) * if random() < 0.1 { 1.0 + 4.0 * random() } else { 1.0 };
            (turn(), change * turn())
        };
        (0..500).map(|_| Ratio::of((0..pairs).map(&mut pair), 1 + pairs as u32 / 120).unwrap().verdict).collect()
    }

    fn share(verdicts: &[Verdict], wanted: &[Verdict]) -> f64 {
        verdicts.iter().filter(|it| wanted.contains(it)).count() as f64 / verdicts.len() as f64
    }

    #[test]
    fn a_tenth_is_found_through_drift_and_stalls() {
        assert!(share(&verdicts(1.1, 120), &[Verdict::Slower]) > 0.9);
        assert!(share(&verdicts(0.9, 120), &[Verdict::Faster]) > 0.9);
        assert!(share(&verdicts(1.0, 1000), &[Verdict::Same]) > 0.9);
    }

    #[test]
    fn no_change_is_seldom_blamed_however_few_the_pairs() {
        for pairs in [1, 2, 3, 5, 10, 30, 50, 120] {
            assert!(share(&verdicts(1.0, pairs), &[Verdict::Faster, Verdict::Slower]) < 0.01, "{pairs}");
        }
        assert!(Ratio::of([(0.0, 1.0)].into_iter(), 1).is_none());
    }

    #[test]
    fn the_verdict_follows_from_the_interval() {
        let verdicts = [(0.96, 1.04), (1.01, 1.04), (1.01, 1.06), (0.9, 0.99), (0.99, 1.06)];
        let verdicts = verdicts.map(|(low, high)| Ratio::between(1.0, low, high).verdict);
        assert_eq!(verdicts, [Verdict::Same, Verdict::Same, Verdict::Slower, Verdict::Faster, Verdict::Unsure]);
    }

    #[test]
    fn the_quantile_is_never_under_the_tables_and_soon_near_them() {
        for (degrees_of_freedom, tabled, slack) in [(2.0, 31.6, 2.0), (5.0, 6.869, 1.05), (30.0, 3.646, 1.01)] {
            assert!((0.999..slack).contains(&(student_quantile(degrees_of_freedom) / tabled)), "{degrees_of_freedom}");
        }
    }
}
