//! Estimates that a few disturbed rounds do not move.
//!
//! Times are compared as logarithms, so that a ratio and its inverse get the same interval. Means
//! are trimmed by a fifth at each end, and their errors come from the winsorised variance (Tukey
//! and McLaughlin for one sample, Yuen for two).

use distrs::StudentsT;

/// A ratio, with its 95% confidence interval. One round gives no interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub(crate) value: f64,
    pub(crate) interval: Option<(f64, f64)>,
}

impl Ratio {
    /// From the ratio in each round.
    pub(crate) fn paired(ratios: impl Iterator<Item = f64>) -> Option<Self> {
        let logs = Trimmed::of_logs(ratios)?;
        Some(Self::around(logs.mean, logs.variance, logs.freedom))
    }

    /// From two sets of times whose rounds have nothing to do with each other.
    pub(crate) fn unpaired(
        over: impl Iterator<Item = f64>,
        under: impl Iterator<Item = f64>,
    ) -> Option<Self> {
        let (a, b) = (Trimmed::of_logs(over)?, Trimmed::of_logs(under)?);
        let variance = a.variance + b.variance;
        // Welch's degrees of freedom. Without any spread they are 0/0, and `max` takes the bound.
        let welch =
            variance.powi(2) / (a.variance.powi(2) / a.freedom + b.variance.powi(2) / b.freedom);
        let fewest = a.freedom.min(b.freedom);
        Some(Self::around(
            a.mean - b.mean,
            variance,
            if fewest < 1.0 { 0.0 } else { welch.max(fewest) },
        ))
    }

    fn around(log: f64, variance: f64, freedom: f64) -> Self {
        let margin = (freedom >= 1.0).then(|| StudentsT::ppf(0.975, freedom) * variance.sqrt());
        Self {
            value: log.exp(),
            interval: margin.map(|margin| ((log - margin).exp(), (log + margin).exp())),
        }
    }

    /// The ratio of two exact counts.
    pub(crate) fn exact(value: f64) -> Self {
        Self { value, interval: None }
    }

    /// Replaces the distance from the value to each end of the interval. Distances are logarithms.
    pub(crate) fn with_margins(
        self,
        below: impl Fn(f64) -> f64,
        above: impl Fn(f64) -> f64,
    ) -> Self {
        let interval = self.interval.map(|(low, high)| {
            let margins = (below((self.value / low).ln()), above((high / self.value).ln()));
            (self.value / margins.0.exp(), self.value * margins.1.exp())
        });
        Self { interval, ..self }
    }

    /// Adds an independent error, whose own 95% margin is this logarithm.
    pub(crate) fn with_error(self, margin: f64) -> Self {
        self.with_margins(|own| own.hypot(margin), |own| own.hypot(margin))
    }

    /// Whether even the low end of the interval is more than `share` above 1.
    pub(crate) fn is_clearly_above(&self, share: f64) -> bool {
        self.interval.is_some_and(|(low, _)| low > 1.0 + share)
    }

    /// Whether the interval leaves out 1.
    pub fn is_clear(&self) -> bool {
        self.interval.is_some_and(|(low, high)| low > 1.0 || high < 1.0)
    }
}

/// How much wider the intervals of so many `comparisons` must be, for all of them together to hold 95
/// times in 100 (Bonferroni). Each compares two runs of so many `rounds`.
pub(crate) fn widening_for(comparisons: usize, rounds: usize) -> f64 {
    let kept = rounds - 2 * (rounds / 5);
    let freedom = (2 * kept.saturating_sub(1)).max(1) as f64;
    let quantile = |tail: f64| StudentsT::ppf(1.0 - tail, freedom);
    quantile(0.025 / comparisons.max(1) as f64) / quantile(0.025)
}

struct Trimmed {
    mean: f64,
    /// Of the mean.
    variance: f64,
    freedom: f64,
}

impl Trimmed {
    fn of_logs(values: impl Iterator<Item = f64>) -> Option<Self> {
        let logs = sorted(values.map(f64::ln));
        let cut = logs.len() / 5;
        let kept = &logs[cut..logs.len() - cut];
        let (low, high, count) = (*kept.first()?, *kept.last()?, kept.len() as f64);
        let winsorised = || logs.iter().map(|log| log.max(low).min(high));
        let centre = winsorised().sum::<f64>() / logs.len() as f64;
        let squares: f64 = winsorised().map(|log| (log - centre).powi(2)).sum();
        let variance = squares / (count * (count - 1.0).max(1.0));
        Some(Self { mean: kept.iter().sum::<f64>() / count, variance, freedom: count - 1.0 })
    }
}

pub(crate) fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The least value that `share` of the `sorted` values do not exceed.
pub(crate) fn quantile(sorted: &[f64], share: f64) -> Option<f64> {
    sorted.get(((sorted.len() as f64 * share).ceil() as usize).saturating_sub(1)).copied()
}

pub(crate) fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values = sorted(values);
    Some((quantile(&values, 0.5)? + values[values.len() / 2]) / 2.0)
}

/// The trimmed geometric mean. It is the centre that [`Ratio`] compares.
pub(crate) fn typical(values: impl Iterator<Item = f64>) -> Option<f64> {
    Trimmed::of_logs(values).map(|logs| logs.mean.exp())
}

/// How far the upper quartile lies above the lower, as a share of it.
pub(crate) fn spread(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values = sorted(values);
    Some(quantile(&values, 0.75)? / quantile(&values, 0.25)? - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Random;

    fn assert_near(value: f64, expected: f64, tolerance: f64) {
        assert!((value - expected).abs() < tolerance, "{value} is not {expected}");
    }

    #[test]
    fn quantiles_are_values_of_the_sample() {
        let values = sorted((1..=200).rev().map(f64::from));
        assert_eq!(
            [0.0, 0.5, 0.9, 0.99, 1.0].map(|share| quantile(&values, share).unwrap()),
            [1.0, 100.0, 180.0, 198.0, 200.0]
        );
        assert_eq!(median(values.into_iter()), Some(100.5));
        assert_eq!(median([3.0, 1.0, 2.0].into_iter()), Some(2.0));
        assert_eq!(median([].into_iter()), None);
    }

    #[test]
    fn a_paired_interval_matches_a_worked_example() {
        // The logs trim to 1, 2, 3 and winsorise to 1, 1, 2, 3, 3: a variance of 4 / (3 * 2).
        let ratio = Ratio::paired([-50.0, 1.0, 2.0, 3.0, 90.0].into_iter().map(f64::exp)).unwrap();
        let (low, high) = ratio.interval.unwrap();
        assert_near(ratio.value.ln(), 2.0, 1e-9);
        assert_near(low.ln(), 2.0 - 3.5134, 1e-3);
        assert_near(high.ln(), 2.0 + 3.5134, 1e-3);
        assert!(!ratio.is_clear());
    }

    #[test]
    fn one_round_is_never_clear_and_steady_rounds_are() {
        assert_eq!(Ratio::paired([1.0].into_iter()), Some(Ratio { value: 1.0, interval: None }));
        assert!(!Ratio::unpaired([9.0].into_iter(), [1.0, 1.0].into_iter()).unwrap().is_clear());
        assert!(
            Ratio::unpaired([9.0, 9.0].into_iter(), [1.0, 1.0].into_iter()).unwrap().is_clear()
        );
        assert_eq!(Ratio::paired([].into_iter()), None);
    }

    #[test]
    fn intervals_hold_the_true_ratio_about_95_times_in_100() {
        let mut random = Random::new(1, 0);
        // Small jitter, and one round in ten slowed by half.
        let mut noisy = |time: f64| {
            time * (1.0 + random.below(1000) as f64 / 2e4)
                * if random.below(10) == 0 { 1.5 } else { 1.0 }
        };
        let mut held = [0, 0];
        for _ in 0..1000 {
            let (slow, fast): (Vec<f64>, Vec<f64>) =
                (0..15).map(|_| (noisy(3.0), noisy(1.0))).unzip();
            let paired = Ratio::paired(slow.iter().zip(&fast).map(|(slow, fast)| slow / fast));
            for (held, ratio) in
                held.iter_mut().zip([paired, Ratio::unpaired(slow.into_iter(), fast.into_iter())])
            {
                let (low, high) = ratio.unwrap().interval.unwrap();
                *held += u32::from(low < 3.0 && 3.0 < high);
            }
        }
        assert!(held.iter().all(|held| (925..=985).contains(held)), "{held:?}");
    }
}
