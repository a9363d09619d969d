//! A run under way, and what its three phases share.

mod check;
mod latency;
mod throughput;

use std::collections::HashMap;
use std::time::Duration;

use super::contestant::{Contestant, Pass, Reply, Runner, Timed};
use super::corpus::Corpus;
use super::grids::Grids;
use super::judge::Verdicts;
use super::machine::Yardstick;
use crate::bench::run::*;
use crate::grid::Random;

pub(super) struct Contest<'a> {
    run: Run,
    corpora: &'a [Corpus],
    /// For each corpus, a puzzle that takes no work.
    trivial: Vec<Option<Grids>>,
    contestants: Vec<Contestant>,
    /// By corpus, and by whether they are for the mode `count`.
    verdicts: HashMap<(usize, bool), Verdicts>,
    random: Random,
    yardstick: Yardstick,
}

/// Where a sample belongs.
#[derive(Clone, Copy)]
struct Slot {
    entry: Entry,
    phase: Phase,
    threads: usize,
    round: u32,
}

impl<'a> Contest<'a> {
    pub fn new(meta: Meta, corpora: &'a [Corpus], contestants: Vec<Contestant>) -> Self {
        Self {
            corpora,
            trivial: corpora.iter().map(Corpus::trivial_puzzle).collect(),
            contestants,
            verdicts: HashMap::new(),
            random: Random::new(meta.settings.seed, 1),
            yardstick: Yardstick::new(meta.machine.cores),
            run: Run {
                meta,
                puzzles: corpora.iter().map(Corpus::puzzles).collect(),
                series: Vec::new(),
                samples: Vec::new(),
            },
        }
    }

    pub fn into_run(mut self) -> Run {
        self.run.series.sort_by_key(|series| series.entry);
        self.run
    }

    fn pass(&self, corpus: usize, mode: Task) -> Pass<'a> {
        let settings = &self.run.meta.settings;
        let limit = match mode {
            Task::First => 1,
            Task::Unique => 2,
            Task::Count => settings.count_limit.unwrap_or(u64::MAX),
        };
        let timeout = Duration::from_nanos(settings.timeout_ns);
        Pass { grids: &self.corpora[corpus].grids, mode, limit, timeout }
    }

    /// In random order, the contestants that take the corpus and have no failed sample that `bars` them.
    fn line_up(&mut self, corpus: usize, mode: Task, bars: impl Fn(&Sample) -> bool) -> Vec<Entry> {
        let takes_part = |entry: &Entry| {
            let contestant = &self.contestants[entry.contestant];
            let mut failures =
                self.run.samples.iter().filter(|it| it.entry == *entry && it.failure.is_some());
            contestant.runs_in(mode)
                && contestant.takes(&self.corpora[corpus])
                && !failures.any(&bars)
        };
        let all = (0..self.contestants.len()).map(|contestant| Entry { corpus, mode, contestant });
        let mut entries: Vec<Entry> = all.filter(takes_part).collect();
        self.random.shuffle(&mut entries);
        entries
    }

    /// Records one pass, and returns its replies unless it failed.
    fn sample(
        &mut self,
        slot: Slot,
        run: impl FnOnce(&mut dyn Runner) -> Option<Result<Timed, Failure>>,
    ) -> Option<Vec<Reply>> {
        let Slot { entry, phase, threads, round } = slot;
        let before = match phase {
            Phase::Check => self.yardstick.read(threads),
            _ => self.yardstick.await_calm(threads),
        };
        let result = run(&mut *self.contestants[entry.contestant].runner)?;
        let timed = result.as_ref().ok();
        self.run.samples.push(Sample {
            entry,
            phase,
            threads,
            round,
            puzzles: timed.map_or(0, |timed| timed.replies.len() as u64 * u64::from(timed.repeats)),
            time_ns: timed.map_or(0, |timed| (timed.elapsed.as_nanos() as u64).max(1)),
            yardstick_ns: before.midpoint(self.yardstick.read(threads)),
            failure: result.as_ref().err().cloned(),
        });
        result.ok().map(|timed| timed.replies)
    }

    /// Checks every reply of a sample, and marks the sample and the puzzles that are wrong. Each reply
    /// comes with the index of its puzzle.
    fn judge<'r>(&mut self, sample: usize, replies: impl Iterator<Item = (usize, &'r Reply)>) {
        let entry = self.run.samples[sample].entry;
        let verdicts = &self.verdicts[&(entry.corpus, entry.mode == Task::Count)];
        let fault =
            |(index, reply)| Some((index, reply, verdicts.fault(index, entry.mode, reply)?));
        let faults: Vec<(usize, &Reply, String)> = replies.filter_map(fault).collect();
        let Some((first, _, why)) = faults.first() else { return };
        let (wrong, all) = (faults.len(), self.run.puzzles[entry.corpus].len());
        let puzzle = self.run.name_puzzle(entry.corpus, *first);
        let detail = format!("{wrong} of {all} answers are wrong; for {puzzle}, {why}");
        self.run.samples[sample].failure = Some(Fault::Wrong.because(detail));
        let results = self.results_of(entry);
        for (index, reply, why) in faults {
            let result = &mut results[index];
            result.is_correct = Some(false);
            result.claim = reply.claim;
            result.counts.solutions = reply.counts.solutions;
            result.detail = Some(why.into());
        }
    }

    /// The same for the last sample.
    fn judge_last<'r>(&mut self, replies: impl Iterator<Item = (usize, &'r Reply)>) {
        self.judge(self.run.samples.len() - 1, replies);
    }

    fn results_of(&mut self, entry: Entry) -> &mut [PuzzleResult] {
        let series = self.run.series.iter_mut().find(|series| series.entry == entry);
        series.map_or(&mut [], |series| &mut series.results)
    }
}
