//! Each contestant beside one that the user names, round by round.

use super::ranking::Rounds;
use super::run::{Entry, Run};
use super::verdict::{Decision, Tally, TimeChange};

pub(crate) struct Comparison {
    pub(crate) entry: Entry,
    pub(crate) threads: usize,
    /// Nanoseconds per puzzle of the baseline, and of the contestant.
    pub(crate) times: [Option<f64>; 2],
    /// From the baseline's time to the contestant's.
    pub(crate) change: TimeChange,
}

impl Comparison {
    /// For each contestant, one for everything that `baseline` did in the modes that they share. If they share
    /// none, that is all of its modes.
    pub(crate) fn all(run: &Run, baseline: usize) -> Vec<Self> {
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
            let is_same_program = run.are_same_program(entry.contestant, baseline);
            let change = TimeChange { ratio: own.over(&base), is_same_program };
            Self { entry, threads, times: [base.typical(), own.typical()], change }
        };
        let threads = &run.meta.settings.threads;
        shared
            .into_iter()
            .flat_map(|entry| threads.iter().map(move |&it| compare(entry, it)))
            .collect()
    }
}

/// A limit on how much slower than the baseline a contestant may be.
#[derive(Clone, Copy)]
pub struct PairedGate {
    /// The index of the contestant that the others are compared with.
    pub baseline: usize,
    /// As a share.
    pub threshold: f64,
}

impl PairedGate {
    /// Judges each other contestant of `run` in each of its contests.
    pub fn tally(self, run: &Run) -> Tally {
        Comparison::all(run, self.baseline)
            .iter()
            .map(|it| it.change.decide(self.threshold))
            .collect()
    }

    /// Whether the run has not failed so far, and more rounds could decide a comparison.
    pub(crate) fn needs_more_rounds(self, run: &Run) -> bool {
        let is_open = |it: &Comparison| {
            !it.change.is_same_program && it.change.decide(self.threshold) == Decision::Undecided
        };
        !run.has_failure()
            && self.tally(run).regressions == 0
            && Comparison::all(run, self.baseline).iter().any(is_open)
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
                .map(|it| it.change.decide(threshold) == Decision::Regression)
                .collect::<Vec<_>>()
        };
        assert_eq!(verdicts(0.05), [false, true, true]);
        assert_eq!(verdicts(0.10), [false, false, true]);
    }

    #[test]
    fn only_an_open_question_asks_for_more_rounds() {
        let gate = PairedGate { baseline: 0, threshold: 0.05 };
        let (steady, erratic) = ([100.0; 5], [90.0, 130.0, 100.0, 120.0, 110.0]);
        let mut run = run_of(&[&steady, &erratic]);
        assert!(gate.needs_more_rounds(&run) && gate.tally(&run).undecided == 1);
        assert!(!gate.needs_more_rounds(&run_of(&[&steady, &steady])));
        assert!(!gate.needs_more_rounds(&run_of(&[&steady, &erratic, &[200.0; 5]])));
        run.meta.contestants.iter_mut().for_each(|it| it.sha256 = Some("00".into()));
        assert!(!gate.needs_more_rounds(&run) && gate.tally(&run).passed == 1);
    }
}
