//! Comparing the times of two runs.
//!
//! They cannot be paired round by round, and the machine may have been busier in one. So rounds that the
//! yardstick shows as disturbed are left out. And if the machine itself was 5% slower, the first 5% of a
//! slowdown is not counted.

use super::Side;
use crate::bench::run::*;
use crate::bench::stats::{self, Ratio};

/// The slowest yardstick of a calm round, if the two runs' yardsticks can be compared at all.
pub(super) fn calm_limit(old: &Run, new: &Run) -> Option<f64> {
    let key = |run: &Run| {
        (
            run.meta.machine.cpu.clone(),
            run.meta.machine.compiler.clone(),
            run.meta.machine.debug_build,
        )
    };
    let fastest = old.samples.iter().chain(&new.samples).map(|sample| sample.yardstick_ns).min()?;
    (key(old) == key(new)).then_some(fastest as f64 * CALM)
}

/// The rounds of one entry that count.
pub(super) struct Times {
    pub side: Side,
    times: Vec<f64>,
    /// `None` if the yardsticks cannot be compared.
    yardstick: Option<f64>,
}

impl Times {
    const FEWEST_CALM_ROUNDS: usize = 5;

    pub fn of(
        run: &Run,
        entry: Entry,
        threads: usize,
        calm_ns: Option<f64>,
        keeps_startup: bool,
    ) -> Self {
        let mut rounds: Vec<(f64, f64)> = run
            .throughput_with(entry, threads, keeps_startup)
            .map(|(sample, ns)| (sample.yardstick_ns as f64, ns))
            .collect();
        let is_calm = |&(yardstick, _): &(f64, f64)| calm_ns.is_none_or(|limit| yardstick <= limit);
        if rounds.iter().filter(|round| is_calm(round)).count() >= Self::FEWEST_CALM_ROUNDS {
            rounds.retain(is_calm);
        }
        let (yardsticks, times): (Vec<f64>, Vec<f64>) = rounds.into_iter().unzip();
        let side = match run.failure_of(entry, Phase::Throughput, threads) {
            _ if run.wrong_on(entry.contestant).is_some() => Side::Failed(Fault::Wrong),
            Some(failure) => Side::Failed(failure.fault),
            None => stats::typical(times.iter().copied()).map_or(Side::Missing, Side::Time),
        };
        Self { side, times, yardstick: calm_ns.and(stats::typical(yardsticks.into_iter())) }
    }

    /// How much slower the machine itself was than for `old`.
    pub fn drift_from(&self, old: &Self) -> f64 {
        self.yardstick.zip(old.yardstick).map_or(1.0, |(new, old)| new / old)
    }

    /// The ratio to `old`, moved toward 1 by as much of the drift as points the same way.
    pub fn over(&self, old: &Self) -> Option<Ratio> {
        let ratio = Ratio::unpaired(self.times.iter().copied(), old.times.iter().copied())?;
        let explained = self.drift_from(old).clamp(ratio.value.min(1.0), ratio.value.max(1.0));
        Some(Ratio {
            value: ratio.value / explained,
            interval: ratio.interval.map(|(low, high)| (low / explained, high / explained)),
        })
    }
}
