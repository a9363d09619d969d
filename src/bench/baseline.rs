//! Each contestant beside one that the user names, round by round.

use super::ranking::Rounds;
use super::run::{Entry, Run};
use super::stats::Ratio;

pub struct Comparison {
    pub entry: Entry,
    pub threads: usize,
    /// Nanoseconds per puzzle of the baseline, and of the contestant.
    pub times: [Option<f64>; 2],
    /// The contestant's time over the baseline's, if both finished.
    pub ratio: Option<Ratio>,
}

impl Comparison {
    /// For each contestant, one for everything that `baseline` did in the modes that they share. If they share
    /// none, that is all of its modes.
    pub fn all(run: &Run, baseline: usize) -> Vec<Self> {
        let of_baseline = |entry: Entry| Entry { contestant: baseline, ..entry };
        let mut done = run.entries();
        done.retain(|entry| entry.contestant == baseline);
        let mut shared = Vec::new();
        for contestant in (0..run.meta.contestants.len()).filter(|&it| it != baseline) {
            let is_shared = |entry: &&Entry| run.entrants(entry.mode).any(|it| it == contestant);
            let shares_none = !done.iter().any(|entry| is_shared(&entry));
            let own = done.iter().filter(|entry| shares_none || is_shared(entry));
            shared.extend(own.map(|&entry| Entry { contestant, ..entry }));
        }

        let compare = |entry: Entry, threads: usize| {
            let [base, own] = [of_baseline(entry), entry].map(|it| Rounds::of(run, &[it], threads));
            Self { entry, threads, times: [base.typical(), own.typical()], ratio: own.over(&base) }
        };
        let threads = &run.meta.settings.threads;
        shared
            .into_iter()
            .flat_map(|entry| threads.iter().map(move |&it| compare(entry, it)))
            .collect()
    }

    /// Whether it is slower than `threshold` allows even at the low end of its interval, or cannot be compared.
    pub fn is_regression(&self, threshold: f64) -> bool {
        self.ratio.is_none_or(|ratio| ratio.is_clearly_above(threshold))
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::run_of;
    use super::super::run::Fault;
    use super::*;

    #[test]
    fn a_small_slowdown_shows_through_a_drifting_machine_and_a_crash_never_passes() {
        let drift = [100.0, 180.0, 120.0, 250.0, 140.0, 300.0, 110.0];
        let mut run =
            run_of(&[&drift.map(|ns| ns * 0.5), &drift, &drift.map(|ns| ns * 1.08), &drift]);
        run.samples.last_mut().unwrap().failure = Some(Fault::Crashed.because("planted"));
        let verdicts = |threshold| {
            Comparison::all(&run, 1)
                .iter()
                .map(|it| it.is_regression(threshold))
                .collect::<Vec<_>>()
        };
        assert_eq!(verdicts(0.05), [false, true, true]);
        assert_eq!(verdicts(0.10), [false, false, true]);
    }
}
