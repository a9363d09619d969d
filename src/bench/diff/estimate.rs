//! The one estimate of a contestant's time that `diff` and a history show and compare.
//!
//! Two runs cannot be paired round by round, and the machine may have been busier in one. That never moves
//! an estimate, so a change is always the ratio of the two times beside it. It only widens the interval.

use std::collections::HashSet;

use crate::bench::run::*;
use crate::bench::stats::{self, Ratio};
use crate::bench::summary::NOISY;

/// Disturbed rounds are left out only if so many others remain.
const FEWEST_CALM_ROUNDS: usize = 5;

/// The engines whose start-up stays in their time. If it must in one of the runs that are compared, it does
/// in all.
pub struct StartupRule {
    /// The names of a corpus and of an engine.
    kept: HashSet<(String, String)>,
}

impl StartupRule {
    pub(crate) fn among<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Self {
        let mut kept = HashSet::new();
        for run in runs {
            for entry in run.entries() {
                let keeps = |&threads: &usize| {
                    run.startup_ns(entry, threads).is_some() && run.keeps_startup(entry, threads)
                };
                if run.meta.settings.threads.iter().any(keeps) {
                    kept.insert(names_of(run, entry));
                }
            }
        }
        Self { kept }
    }

    pub(crate) fn keeps(&self, run: &Run, entry: Entry) -> bool {
        self.kept.contains(&names_of(run, entry))
    }
}

fn names_of(run: &Run, entry: Entry) -> (String, String) {
    (run.corpus_name(entry.corpus).into(), run.contestant_name(entry.contestant).into())
}

/// What is known of one entry's throughput in one run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    /// Nanoseconds per puzzle, with their interval.
    Time(Ratio),
    /// It has no time, for this reason.
    Failed(Fault),
    /// The run does not have it.
    Missing,
}

/// Makes the estimates of one run.
pub struct Estimator<'a> {
    run: &'a Run,
    /// The slowest yardstick of a calm round.
    calm_ns: f64,
    is_noisy: bool,
}

pub(crate) struct Estimate {
    pub(crate) side: Side,
    times: Vec<f64>,
    yardstick_ns: Option<f64>,
    /// On a noisy machine, whole runs differ about as much as rounds do, and more rounds do not help. This
    /// is the margin for that, as a logarithm.
    noise: f64,
}

impl<'a> Estimator<'a> {
    pub(crate) fn new(run: &'a Run) -> Self {
        let yardsticks = run.samples.iter().map(|sample| sample.yardstick_ns);
        let calm_ns = yardsticks.min().unwrap_or(0) as f64 * CALM;
        Self { run, calm_ns, is_noisy: run.noise().is_some() }
    }

    pub(crate) fn estimate(&self, entry: Entry, threads: usize, keeps_startup: bool) -> Estimate {
        let samples = self.run.throughput_with(entry, threads, keeps_startup);
        let mut rounds: Vec<(f64, f64)> =
            samples.map(|(sample, ns)| (sample.yardstick_ns as f64, ns)).collect();
        let is_calm = |&(yardstick, _): &(f64, f64)| yardstick <= self.calm_ns;
        if rounds.iter().copied().filter(is_calm).count() >= FEWEST_CALM_ROUNDS {
            rounds.retain(is_calm);
        }
        let (yardsticks, times): (Vec<f64>, Vec<f64>) = rounds.into_iter().unzip();
        let spread = stats::spread(times.iter().copied()).filter(|&it| self.is_noisy || it > NOISY);
        let noise = spread.map_or(0.0, f64::ln_1p);
        let side = match self.run.failure_of(entry, Phase::Throughput, threads) {
            _ if self.run.wrong_on(entry.contestant).is_some() => Side::Failed(Fault::Wrong),
            Some(failure) => Side::Failed(failure.fault),
            None => Ratio::paired(times.iter().copied())
                .map_or(Side::Missing, |it| Side::Time(it.with_error(noise))),
        };
        Estimate { side, times, yardstick_ns: stats::typical(yardsticks.into_iter()), noise }
    }
}

impl Estimate {
    /// How much slower the machine itself was than for `old`.
    pub(crate) fn drift_from(&self, old: &Self) -> f64 {
        self.yardstick_ns.zip(old.yardstick_ns).map_or(1.0, |(new, old)| new / old)
    }

    /// This time over `old`. If the machine was slower by `drift`, the contestant may be that much faster
    /// than it seems, and the other way round.
    pub(crate) fn over(&self, old: &Self, drift: f64) -> Option<Ratio> {
        let (Side::Time(_), Side::Time(_)) = (self.side, old.side) else { return None };
        let ratio = Ratio::unpaired(self.times.iter().copied(), old.times.iter().copied())?;
        let ratio = ratio.with_error(self.noise.hypot(old.noise));
        Some(
            ratio.with_margins(
                |below| below + drift.ln().max(0.0),
                |above| above - drift.ln().min(0.0),
            ),
        )
    }
}
