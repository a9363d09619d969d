//! What a ratio of two times allows one to say, and what a gate makes of it.

use std::fmt;

use super::stats::Ratio;

/// One contestant's time against another's, or against its own in an earlier run.
#[derive(Clone, Copy, Debug, Default)]
pub struct TimeChange {
    /// The new time over the old. `None` if they cannot be compared.
    pub ratio: Option<Ratio>,
    /// If so, only the machine can have made a difference, or something that the program loads.
    pub(crate) is_same_program: bool,
}

/// What can be said about a change in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It takes longer, beyond the noise.
    Slower,
    /// It takes less time, beyond the noise.
    Faster,
    /// The noise is larger than the change.
    Unclear,
    /// One round gives no interval.
    Unknown,
    /// Both times are of the same program, so any change is noise.
    SameProgram,
    /// The two were not measured alike.
    NotComparable,
}

impl Verdict {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Slower => "slower",
            Self::Faster => "faster",
            Self::Unclear => "no clear difference",
            Self::Unknown => "one round cannot tell",
            Self::SameProgram => "the same program",
            Self::NotComparable => "not comparable",
        }
    }
}

/// What a gate says about one comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Pass,
    /// The interval holds values on both sides of the threshold.
    Undecided,
    Regression,
}

impl Decision {
    pub(crate) fn regression_if(is_one: bool) -> Self {
        if is_one { Self::Regression } else { Self::Pass }
    }
}

impl TimeChange {
    /// What the change and its noise allow to say.
    pub fn verdict(self) -> Verdict {
        match self.ratio {
            None => Verdict::NotComparable,
            Some(_) if self.is_same_program => Verdict::SameProgram,
            Some(Ratio { interval: None, .. }) => Verdict::Unknown,
            Some(ratio) if !ratio.is_clear() => Verdict::Unclear,
            Some(ratio) if ratio.value > 1.0 => Verdict::Slower,
            Some(_) => Verdict::Faster,
        }
    }

    /// `threshold` is the slowdown that is allowed, as a share.
    pub(crate) fn decide(self, threshold: f64) -> Decision {
        let Some(ratio) = self.ratio else { return Decision::Regression };
        let is_surely_within = ratio.interval.is_some_and(|(_, high)| high <= 1.0 + threshold);
        match (ratio.is_clearly_above(threshold), self.is_same_program) {
            (true, false) => Decision::Regression,
            // A script may start another program, which its hash does not cover.
            (true, true) => Decision::Undecided,
            (false, false) if !is_surely_within => Decision::Undecided,
            (false, _) => Decision::Pass,
        }
    }
}

/// The decisions of a gate. It prints as the closing line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Those that are surely within the threshold.
    pub passed: usize,
    /// Those whose noise allows both.
    pub undecided: usize,
    /// Those that are surely above it.
    pub regressions: usize,
}

impl FromIterator<Decision> for Tally {
    fn from_iter<I: IntoIterator<Item = Decision>>(decisions: I) -> Self {
        let mut tally = Self::default();
        for decision in decisions {
            match decision {
                Decision::Pass => tally.passed += 1,
                Decision::Undecided => tally.undecided += 1,
                Decision::Regression => tally.regressions += 1,
            }
        }
        tally
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { passed, undecided, regressions } = *self;
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        let all = passed + undecided + regressions;
        let comparisons = format!("{all} comparison{}", plural(all));
        match (regressions, undecided) {
            (0, 1..) => write!(
                f,
                "UNDECIDED: {undecided} of {comparisons} may or may not be within the threshold"
            ),
            (_, 0) => write!(f, "{regressions} regression{} in {comparisons}", plural(regressions)),
            _ => write!(
                f,
                "{regressions} regression{} and {undecided} undecided in {comparisons}",
                plural(regressions)
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(low: f64, high: f64, is_same_program: bool) -> TimeChange {
        let ratio = Ratio { value: (low * high).sqrt(), interval: Some((low, high)) };
        TimeChange { ratio: Some(ratio), is_same_program }
    }

    #[test]
    fn an_interval_across_the_threshold_is_undecided() {
        let decisions = [(0.9, 1.04), (0.9, 1.27), (1.06, 1.27)]
            .map(|(low, high)| change(low, high, false).decide(0.05));
        assert_eq!(decisions, [Decision::Pass, Decision::Undecided, Decision::Regression]);
        assert!(
            Tally::from_iter(decisions[..2].to_vec()).to_string().starts_with("UNDECIDED: 1 of 2")
        );
        assert_eq!(
            Tally::from_iter(decisions).to_string(),
            "1 regression and 1 undecided in 3 comparisons"
        );
    }

    #[test]
    fn the_same_program_is_never_faster_or_slower() {
        for (low, high) in [(0.5, 0.6), (0.9, 1.27), (1.5, 1.6)] {
            assert_eq!(change(low, high, true).verdict(), Verdict::SameProgram);
            assert_ne!(change(low, high, true).decide(0.05), Decision::Regression);
        }
    }
}
