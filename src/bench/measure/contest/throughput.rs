//! The phase in which each corpus is timed as a batch.

use std::time::Duration;

use super::{Contest, Slot};
use crate::bench::measure::contestant::Pass;
use crate::bench::run::{Entry, Phase, Sample, Settings};

/// A corpus that takes less is run several times for one sample.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(25);

impl Contest<'_> {
    pub fn throughput(&mut self, corpus: usize, round: u32) {
        let Settings { modes, threads, .. } = self.run.meta.settings.clone();
        for mode in modes {
            for &threads in &threads {
                for entry in
                    self.line_up(corpus, mode, |sample| sample.bars(Phase::Throughput, threads))
                {
                    self.time_batch(Slot { entry, phase: Phase::Throughput, threads, round });
                }
            }
        }
    }

    fn time_batch(&mut self, slot: Slot) {
        let Slot { entry, threads, .. } = slot;
        let pass = self.pass(entry.corpus, entry.mode);
        if self.contestants[entry.contestant].runner.has_startup()
            && let Some(trivial) = &self.trivial[entry.corpus]
        {
            let grids = &trivial.select(vec![0; threads]);
            let slot = Slot { phase: Phase::Startup, ..slot };
            if self
                .sample(slot, |runner| Some(runner.batch(Pass { grids, ..pass }, threads, 1)))
                .is_none()
            {
                return;
            }
        }
        let repeats = self.repeats(entry, threads);
        match self.sample(slot, |runner| Some(runner.batch(pass, threads, repeats))) {
            Some(replies) => self.judge_last(replies.iter().enumerate()),
            None => self.blame_last(pass),
        }
    }

    /// How many passes fill [`SHORTEST_SAMPLE`], going by the last sample.
    fn repeats(&self, entry: Entry, threads: usize) -> u32 {
        let is_alike = |sample: &&Sample| {
            sample.entry == entry
                && (sample.phase == Phase::Check
                    || (sample.phase, sample.threads) == (Phase::Throughput, threads))
        };
        self.run.samples.iter().rfind(is_alike).map_or(1, |last| {
            let puzzles = self.run.puzzles[entry.corpus].len();
            let pass_ns = last.time_ns as f64 / last.puzzles as f64 * puzzles as f64;
            let shortest =
                SHORTEST_SAMPLE.as_nanos().min(u128::from(self.run.meta.settings.timeout_ns) / 10);
            (shortest as f64 / pass_ns).ceil().clamp(1.0, 1e5) as u32
        })
    }
}
