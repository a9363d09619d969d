//! The order of the contestants, and which of them are tied.

use std::collections::BTreeMap;

use super::run::*;
use super::stats::{self, Ratio};

/// A contestant's throughput, beside that of the others.
pub struct Standing {
    pub(crate) contestant: usize,
    /// Those with no clear difference share a rank. A contestant has none if it was wrong anywhere, has
    /// crashed, has failed a probe, or does not take all the corpora.
    pub(crate) rank: Option<usize>,
    /// Over several corpora, it is their geometric mean.
    pub(crate) ns_per_puzzle: Option<f64>,
    /// Its time over that of the fastest.
    pub(crate) ratio: Option<Ratio>,
    /// The first contestant of its rank, if that is another.
    pub(crate) tied_with: Option<usize>,
    /// Why it has no rank or no time, and on which corpus that came about.
    pub(crate) failure: Option<(Fault, usize)>,
    /// Whether that failure was in a probe.
    pub(crate) has_failed_probe: bool,
    /// The first corpus whose kind of puzzle it does not take.
    pub(crate) absent_from: Option<usize>,
    rounds: Rounds,
}

/// Nanoseconds per puzzle, by round. It is empty unless every puzzle of every corpus was finished.
#[derive(Clone, Default)]
pub(super) struct Rounds(BTreeMap<u32, f64>);

impl Rounds {
    /// The geometric mean over `entries`.
    pub(crate) fn of(run: &Run, entries: &[Entry], threads: usize) -> Self {
        let mut rounds = BTreeMap::new();
        for (sample, ns) in entries.iter().flat_map(|&entry| run.throughput(entry, threads)) {
            *rounds.entry(sample.round).or_insert(1.0) *= ns.powf(1.0 / entries.len() as f64);
        }
        Self(rounds)
    }

    pub(crate) fn typical(&self) -> Option<f64> {
        stats::typical(self.0.values().copied())
    }

    pub(crate) fn over(&self, other: &Self) -> Option<Ratio> {
        Ratio::paired(self.0.iter().filter_map(|(round, ns)| Some(ns / other.0.get(round)?)))
    }
}

impl Standing {
    fn unranked(run: &Run, entries: &[Entry], threads: usize) -> Self {
        let contestant = entries[0].contestant;
        let failed = |&entry: &Entry| {
            Some((run.failure_of(entry, Phase::Throughput, threads)?.fault, entry.corpus))
        };
        let is_timeout = |&(fault, _): &(Fault, usize)| fault == Fault::Timeout;
        let own = entries.iter().filter_map(failed).min_by_key(is_timeout);
        let wrong_elsewhere = run.wrong_on(contestant).map(|corpus| (Fault::Wrong, corpus));
        let failure = own.filter(|&(fault, _)| fault == Fault::Wrong).or(wrong_elsewhere).or(own);
        let absent_from =
            entries.iter().find(|&&entry| !run.took_part(entry)).map(|entry| entry.corpus);
        let is_whole = failure.is_none() && absent_from.is_none();
        let rounds = if is_whole { Rounds::of(run, entries, threads) } else { Rounds::default() };
        let ns_per_puzzle = rounds.typical();
        Self {
            contestant,
            rank: None,
            ns_per_puzzle,
            ratio: None,
            tied_with: None,
            failure,
            has_failed_probe: wrong_elsewhere.is_none()
                && entries.iter().any(|&entry| run.has_failed_probe(entry)),
            absent_from,
            rounds,
        }
    }

    fn is_wrong(&self) -> bool {
        matches!(self.failure, Some((Fault::Wrong, _)))
    }

    /// Whether all that is known against it is that it is slow.
    fn has_only_timed_out(&self) -> bool {
        matches!(self.failure, Some((Fault::Timeout, _)))
            && !self.has_failed_probe
            && self.absent_from.is_none()
    }
}

/// Best first. A contestant that timed out is ranked below all that finished, if any did.
pub(super) fn standings(run: &Run, corpora: &[usize], mode: Task, threads: usize) -> Vec<Standing> {
    let unranked = |contestant| {
        let entries: Vec<Entry> =
            corpora.iter().map(|&corpus| Entry { corpus, mode, contestant }).collect();
        Standing::unranked(run, &entries, threads)
    };
    let mut standings: Vec<Standing> = run.entrants(mode).map(unranked).collect();
    standings.sort_by_key(|it| {
        (it.ns_per_puzzle.map_or(u64::MAX, f64::to_bits), !it.has_only_timed_out(), it.is_wrong())
    });
    let timed = standings.iter().take_while(|it| it.ns_per_puzzle.is_some()).count();
    let (finished, others) = standings.split_at_mut(timed);
    order_by_ratio(finished);
    give_ranks(run, finished);
    for standing in others.iter_mut().filter(|it| timed > 0 && it.has_only_timed_out()) {
        standing.rank = Some(timed + 1);
    }
    standings
}

/// Paired ratios may disagree with the typical times. The ratios are what the tables show, so they decide.
fn order_by_ratio(standings: &mut [Standing]) {
    let value = |standing: &Standing| standing.ratio.map_or(1.0, |ratio| ratio.value);
    // Three close contestants can each beat the next, so the tries are limited.
    for tries_left in (0..standings.len()).rev() {
        let first = standings[0].rounds.clone();
        standings.iter_mut().for_each(|it| it.ratio = it.rounds.over(&first));
        standings[1..].sort_by(|a, b| value(a).total_cmp(&value(b)));
        if tries_left == 0 || value(&standings[1]) >= 1.0 {
            return;
        }
        standings.swap(0, 1);
    }
}

/// A contestant joins a rank only if it has no clear difference from any that has it. One round cannot
/// show that.
fn give_ranks(run: &Run, standings: &mut [Standing]) {
    let mut leader = 0;
    for place in 0..standings.len() {
        let own = &standings[place];
        let is_level = |above: &Standing| {
            let ratio = own.rounds.over(&above.rounds).filter(|ratio| ratio.interval.is_some());
            ratio.is_some_and(|ratio| {
                !ratio.is_clear() || run.are_same_program(own.contestant, above.contestant)
            })
        };
        if !standings[leader..place].iter().all(is_level) {
            leader = place;
        }
        standings[place].rank = Some(leader + 1);
        standings[place].tied_with = (leader < place).then_some(standings[leader].contestant);
    }
}
