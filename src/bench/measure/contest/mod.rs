//! A run under way, and what its phases share.

mod blame;
mod check;
mod instructions;
mod latency;
mod probe;
mod throughput;

use std::collections::HashMap;
use std::time::Duration;

use super::contestant::{Contestant, Pass, Reply, Runner, Timed};
use super::corpus::Corpus;
use super::grids::Grids;
use super::judge::{Mistake, Verdicts};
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
    pub(crate) fn new(meta: Meta, corpora: &'a [Corpus], contestants: Vec<Contestant>) -> Self {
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

    pub(crate) fn run(&self) -> &Run {
        &self.run
    }

    /// Notes that the throughput has now been measured so many times.
    pub(crate) fn set_rounds(&mut self, rounds: u32) {
        self.run.meta.settings.rounds = rounds;
    }

    pub(crate) fn into_run(mut self) -> Run {
        self.run.series.sort_by_key(|series| series.entry);
        self.run
    }

    fn pass(&self, corpus: usize, mode: Task) -> Pass<'a> {
        let settings = &self.run.meta.settings;
        let pass =
            Pass::new(&self.corpora[corpus].grids, mode, Duration::from_nanos(settings.timeout_ns));
        Pass {
            limit: settings.count_limit.filter(|_| mode == Task::Count).unwrap_or(pass.limit),
            ..pass
        }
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
            Phase::Probe | Phase::Check | Phase::Instructions => self.yardstick.read(threads),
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
            instructions: None,
            failure: result.as_ref().err().cloned(),
        });
        result.ok().map(|timed| timed.replies)
    }

    /// Checks every reply of a sample, and marks the sample and the puzzles that are wrong. Each reply
    /// comes with the index of its puzzle.
    fn judge<'r>(&mut self, sample: usize, replies: impl Iterator<Item = (usize, &'r Reply)>) {
        let entry = self.run.samples[sample].entry;
        let verdicts = &self.verdicts[&(entry.corpus, entry.mode == Task::Count)];
        let mistakes = verdicts.mistakes(self.pass(entry.corpus, entry.mode), replies);
        let Some(first) = mistakes.first() else { return };
        let puzzles = &self.run.puzzles[entry.corpus];
        let (wrong, all, source) =
            (mistakes.len(), puzzles.len(), self.run.source_of(entry.corpus, first.index));
        let failure = Fault::Wrong
            .because(format!("{wrong} of {all} answers are wrong; for {source}, {}", first.why));
        self.run.samples[sample].failure =
            Some(failure.on(puzzles[first.index].text.clone(), first.answers.clone()));
        let results = self.results_of(entry);
        for Mistake { index, reply, why, answers } in mistakes {
            let result = &mut results[index];
            result.is_correct = Some(false);
            result.claim = reply.claim;
            result.counts.solutions = reply.counts.solutions;
            result.detail = Some(why.into());
            result.answers = answers.map(Box::new);
        }
    }

    /// Calls [`Contest::judge`] for the last sample.
    fn judge_last<'r>(&mut self, replies: impl Iterator<Item = (usize, &'r Reply)>) {
        self.judge(self.run.samples.len() - 1, replies);
    }

    fn results_of(&mut self, entry: Entry) -> &mut [PuzzleResult] {
        let series = self.run.series.iter_mut().find(|series| series.entry == entry);
        series.map_or(&mut [], |series| &mut series.results)
    }
}
