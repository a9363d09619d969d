//! pass@k: the chance that at least one of k samples for a puzzle is correct.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::Score;

/// How many samples each puzzle has, and how many of them are correct.
///
/// ```
/// let mut passes = ninefold::Passes::default();
/// passes.add(4, 1);
/// passes.add(4, 0);
/// assert_eq!((passes.at(1), passes.at(2), passes.at(4), passes.at(5)), (Some(0.125), Some(0.25), Some(0.5), None));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Passes {
    /// The number of puzzles with so many samples, and so many correct ones.
    puzzles: BTreeMap<(u64, u64), u64>,
}

impl Passes {
    /// Counts a puzzle with so many `samples`, of which so many are `correct`.
    pub fn add(&mut self, samples: u64, correct: u64) {
        *self.puzzles.entry((samples, correct.min(samples))).or_default() += 1;
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for (&counts, puzzles) in &other.puzzles {
            *self.puzzles.entry(counts).or_default() += puzzles;
        }
    }

    /// The puzzles that have been counted.
    pub fn puzzles(&self) -> u64 {
        self.puzzles.values().sum()
    }

    /// The fewest and the most samples that a puzzle has, if there is a puzzle.
    pub fn samples(&self) -> Option<RangeInclusive<u64>> {
        Some(self.puzzles.first_key_value()?.0.0..=self.puzzles.last_key_value()?.0.0)
    }

    /// pass@k, as the mean over the puzzles. `None` unless every puzzle has at least `k` samples.
    ///
    /// A puzzle with c correct samples among n counts as 1 - C(n - c, k) / C(n, k). That is the unbiased estimator of
    /// Chen and others, "Evaluating Large Language Models Trained on Code", 2021.
    pub fn at(&self, k: u64) -> Option<f64> {
        let of_puzzles = |(&(samples, correct), &puzzles): (&(u64, u64), &u64)| {
            let next_is_wrong = |drawn: u64| {
                (samples - correct).saturating_sub(drawn) as f64 / (samples - drawn) as f64
            };
            (1.0 - (0..k).map(next_is_wrong).product::<f64>()) * puzzles as f64
        };
        let has_enough = k <= *self.samples()?.start();
        has_enough.then(|| self.puzzles.iter().map(of_puzzles).sum::<f64>() / self.puzzles() as f64)
    }

    /// A 95% interval for pass@1. The samples of one puzzle tend to fail together, so it is Wilson's interval for the number
    /// of puzzles, and not for that of the samples. If anything, it is too wide.
    pub fn interval(&self) -> Option<RangeInclusive<f64>> {
        Some(Score::interval_around(self.at(1)?, self.puzzles()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_share_of_all_choices_of_k_samples_that_have_a_correct_one() {
        for samples in 1..=10_u32 {
            for (correct, k) in (0..=samples).flat_map(|c| (1..=samples).map(move |k| (c, k))) {
                let choices: Vec<u32> =
                    (0..1 << samples).filter(|it: &u32| it.count_ones() == k).collect();
                let passing = choices.iter().filter(|&choice| choice % (1 << correct) != 0).count();
                let mut passes = Passes::default();
                passes.add(samples.into(), correct.into());
                let expected = passing as f64 / choices.len() as f64;
                assert!(
                    (passes.at(k.into()).unwrap() - expected).abs() < 1e-12,
                    "{samples} {correct} {k}"
                );
            }
        }
    }
}
