//! The phase in which each puzzle is clocked alone.
//!
//! A pass starts with cold caches and fresh memory. So it begins with some puzzles whose times are not
//! kept, and each pass has an order of its own.

use super::{Contest, Slot};
use crate::bench::measure::contestant::Pass;
use crate::bench::run::{Entry, Fault, Phase, Sample};

/// The warm-up takes about this long, or else has this many puzzles.
const WARM_UP_NS: u64 = 2_000_000;
const MOST_WARM_UPS: usize = 256;

impl Contest<'_> {
    pub(crate) fn latency(&mut self, corpus: usize, round: u32) {
        // One that did not finish the check is still clocked on the puzzles that it did finish.
        let bars = |sample: &Sample| {
            matches!(sample.phase, Phase::Probe | Phase::Latency)
                || sample.failure.as_ref().is_some_and(|it| it.fault == Fault::Wrong)
        };
        for mode in self.run.meta.settings.modes.clone() {
            for entry in self.line_up(corpus, mode, bars) {
                self.clock_each(entry, round);
            }
        }
    }

    fn clock_each(&mut self, entry: Entry, round: u32) {
        let results = self.results_of(entry);
        let all = results.len();
        let mut order: Vec<usize> =
            (0..all).filter(|&it| results[it].claim.is_finished()).collect();
        if order.is_empty() {
            return;
        }
        self.random.shuffle(&mut order);
        // Those that come last have been forgotten by then.
        let warm_up = &order[order.len() - self.warm_ups(entry).min(order.len())..];
        let whole = self.pass(entry.corpus, entry.mode);
        let grids = &whole.grids.select(warm_up.iter().chain(&order).copied());
        // What an unfinished check got through may have taken all of its time.
        let timeout = whole.timeout.saturating_mul(if order.len() < all { 3 } else { 1 });

        let slot = Slot { entry, phase: Phase::Latency, threads: 1, round };
        let pass = Pass { grids, timeout, ..whole };
        let earlier_samples = self.run.samples.len();
        let Some(replies) = self.sample(slot, |runner| runner.one_by_one(pass)) else {
            if self.run.samples.len() > earlier_samples {
                self.blame_last(Pass { grids: &whole.grids.select(order), ..whole });
            }
            return;
        };
        let kept = order.iter().copied().zip(&replies[warm_up.len()..]);
        self.judge_last(kept.clone());
        let results = self.results_of(entry);
        for (index, reply) in kept {
            results[index].time_ns = results[index].time_ns.into_iter().chain(reply.time_ns).min();
        }
    }

    fn warm_ups(&self, entry: Entry) -> usize {
        /// For a contestant whose check gave no time.
        const FEW: usize = 4;

        let check = self.run.timed(entry, 1, Phase::Check).next();
        let count =
            check.map_or(FEW, |check| (WARM_UP_NS * check.puzzles / check.time_ns) as usize);
        count.clamp(1, MOST_WARM_UPS)
    }
}
