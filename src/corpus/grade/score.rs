//! The totals of many grades.

use std::ops::RangeInclusive;

use super::{Grade, GradeResult};

/// The totals of many grades. Invalid puzzles are counted, and have no part in any share.
///
/// ```
/// use ninefold::{Generator, Grade, Score, Solver};
///
/// let puzzles = Generator::new(1).generate(0..100)?;
/// let solve = |puzzle| *Solver::default().solve(&puzzle).solution().unwrap();
/// let pairs = puzzles.iter().enumerate().map(|(i, &it)| (it, if i < 80 { solve(it) } else { it }));
/// let score: Score = Grade::of_pairs(pairs).into_iter().collect();
/// assert_eq!(score.accuracy(), Some(0.8));
/// assert_eq!(format!("{:.3?}", score.interval().unwrap()), "0.711..=0.867");
/// # Ok::<(), ninefold::GenerateError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    by_result: [u64; 4],
    blanks: u64,
    blanks_right: u64,
}

impl Score {
    /// Counts one more.
    #[inline]
    pub fn add(&mut self, grade: &Grade) {
        self.by_result[grade.result as usize] += 1;
        if let Some((blanks, right)) = grade.blanks.zip(grade.blanks_right) {
            self.blanks += blanks as u64;
            self.blanks_right += right as u64;
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.by_result.iter_mut().zip(other.by_result).for_each(|(sum, count)| *sum += count);
        self.blanks += other.blanks;
        self.blanks_right += other.blanks_right;
    }

    /// The grades with this result.
    pub fn count(&self, result: GradeResult) -> u64 {
        self.by_result[result as usize]
    }

    /// The grades that are not invalid.
    pub fn graded(&self) -> u64 {
        self.by_result.iter().sum::<u64>() - self.count(GradeResult::Invalid)
    }

    /// The share of those that is correct, if there are any.
    pub fn accuracy(&self) -> Option<f64> {
        share(self.count(GradeResult::Correct), self.graded())
    }

    /// Wilson's 95% interval for the accuracy. Unlike the normal one, it holds near 0 and 1.
    pub fn interval(&self) -> Option<RangeInclusive<f64>> {
        Self::interval_for(self.count(GradeResult::Correct), self.graded())
    }

    /// The share of blank cells that is right.
    pub fn blank_accuracy(&self) -> Option<f64> {
        share(self.blanks_right, self.blanks)
    }

    /// Wilson's 95% interval for a share of `part` in `whole`, unless that is 0.
    pub fn interval_for(part: u64, whole: u64) -> Option<RangeInclusive<f64>> {
        Some(Self::interval_around(share(part, whole)?.min(1.0), whole))
    }

    /// Wilson's 95% interval for a `share` of so many `trials`.
    pub(super) fn interval_around(share: f64, trials: u64) -> RangeInclusive<f64> {
        /// 95% of a normal distribution lies within so many standard deviations.
        const Z: f64 = 1.959_963_984_540_054;

        let weight = Z * Z / trials as f64;
        let middle = (share + weight / 2.0) / (1.0 + weight);
        let reach =
            (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt() / (1.0 + weight);
        (middle - reach).clamp(0.0, share)..=(middle + reach).clamp(share, 1.0)
    }
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl FromIterator<Grade> for Score {
    fn from_iter<I: IntoIterator<Item = Grade>>(grades: I) -> Self {
        let mut score = Self::default();
        grades.into_iter().for_each(|grade| score.add(&grade));
        score
    }
}
