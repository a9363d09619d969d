//! The order of the passes. Each corpus goes through three phases:
//!
//! 1. **Check.** Everyone answers once. That warms them up, and settles the verdicts.
//! 2. **Latency.** A few passes in which each puzzle is clocked alone.
//! 3. **Throughput.** The rounds. Within a round, the contestants of one mode and thread count run
//!    back to back in random order, so that they meet the same machine and can be paired.
//!
//! Each round visits every corpus, which spreads a contestant's samples over the whole run.

use std::time::{Duration, SystemTime};

use super::contestant::{Contestant, Pass, Reply, Timed};
use super::corpus::Corpus;
use super::judge::Verdicts;
use super::machine::{self, Yardstick};
use crate::bench::run::*;
use crate::bench::store::FORMAT_VERSION;
use crate::grid::{Random, Sudoku};
use crate::solver::SimdLevel;

pub struct Plan {
    pub settings: Settings,
    pub simd: Option<SimdLevel>,
    pub corpora: Vec<Corpus>,
    pub contestants: Vec<Contestant>,
}

/// A corpus that takes less is run several times for one sample.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(25);

/// Runs `plan`. `report` hears the name of each step as it begins, its number, and their total.
pub fn measure(plan: Plan, mut report: impl FnMut(&str, u64, u64)) -> Run {
    let Plan { settings, simd, corpora, contestants } = plan;
    let meta = Meta {
        format_version: FORMAT_VERSION,
        version: env!("CARGO_PKG_VERSION").into(),
        started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        machine: machine::describe(simd),
        settings: settings.clone(),
        corpora: corpora.iter().map(|corpus| corpus.info.clone()).collect(),
        contestants: contestants.iter().map(|contestant| contestant.info.clone()).collect(),
    };
    let puzzles: Vec<Puzzles> = corpora.into_iter().map(|corpus| corpus.puzzles).collect();
    let mut contest = Contest {
        settings: &settings,
        puzzles: &puzzles,
        contestants,
        verdicts: Vec::new(),
        series: Vec::new(),
        samples: Vec::new(),
        random: Random::new(settings.seed, 1),
        yardstick: Yardstick::new(meta.machine.cores),
    };

    let steps = puzzles.len() as u64
        * (1 + u64::from(settings.latency_passes) + u64::from(settings.rounds));
    let mut step = 0..;
    let phases = [
        (Phase::Check, "checking", 1),
        (Phase::Latency, "latency", settings.latency_passes),
        (Phase::Throughput, "throughput", settings.rounds),
    ];
    for (phase, name, rounds) in phases {
        for (round, corpus) in
            (1..=rounds).flat_map(|round| (0..puzzles.len()).map(move |corpus| (round, corpus)))
        {
            report(&format!("{name} {round}/{rounds}"), step.next().unwrap_or(steps), steps);
            match phase {
                Phase::Check => contest.check(corpus),
                Phase::Latency => contest.latency(corpus, round),
                _ => contest.throughput(corpus, round),
            }
        }
    }
    let Contest { mut series, samples, .. } = contest;
    series.sort_by_key(|series| series.entry);
    Run { meta, puzzles, series, samples }
}

struct Contest<'a> {
    settings: &'a Settings,
    puzzles: &'a [Puzzles],
    contestants: Vec<Contestant>,
    verdicts: Vec<Verdicts>,
    series: Vec<Series>,
    samples: Vec<Sample>,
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
    fn check(&mut self, corpus: usize) {
        let mut answers = Vec::new();
        for &mode in &self.settings.modes {
            for entry in self.line_up(corpus, mode, Phase::Check, 1) {
                let (slot, pass) = (
                    Slot { entry, phase: Phase::Check, threads: 1, round: 1 },
                    self.pass(corpus, mode),
                );
                if let Some(replies) =
                    self.sample(slot, |contestant| Some(contestant.runner.check(pass)))
                {
                    answers.push((self.samples.len() - 1, replies));
                }
            }
        }
        let pass = self.pass(corpus, Task::Unique);
        let all: Vec<&[Reply]> = answers.iter().map(|(_, replies)| &replies[..]).collect();
        self.verdicts.push(Verdicts::settle(pass.puzzles, &all, || pass.deadline()));

        for (sample, replies) in answers {
            let result = |reply: &Reply| PuzzleResult {
                claim: reply.claim,
                is_correct: true,
                nodes: reply.nodes,
                guesses: reply.guesses,
                time_ns: None,
            };
            self.series.push(Series {
                entry: self.samples[sample].entry,
                results: replies.iter().map(result).collect(),
            });
            self.judge(sample, &replies);
        }
    }

    fn latency(&mut self, corpus: usize, round: u32) {
        for &mode in &self.settings.modes {
            for entry in self.line_up(corpus, mode, Phase::Latency, 1) {
                let (slot, pass) = (
                    Slot { entry, phase: Phase::Latency, threads: 1, round },
                    self.pass(corpus, mode),
                );
                let Some(replies) =
                    self.sample(slot, |contestant| contestant.runner.one_by_one(pass))
                else {
                    continue;
                };
                self.judge(self.samples.len() - 1, &replies);
                for (result, reply) in self.results_of(entry).iter_mut().zip(replies) {
                    result.time_ns = result.time_ns.into_iter().chain(reply.time_ns).min();
                }
            }
        }
    }

    fn throughput(&mut self, corpus: usize, round: u32) {
        for &mode in &self.settings.modes {
            for &threads in &self.settings.threads {
                for entry in self.line_up(corpus, mode, Phase::Throughput, threads) {
                    let (slot, pass) = (
                        Slot { entry, phase: Phase::Throughput, threads, round },
                        self.pass(corpus, mode),
                    );
                    if self.contestants[entry.contestant].runner.has_startup() {
                        let trivial = vec![trivial_puzzle(); threads];
                        let startup = |contestant: &mut Contestant| {
                            Some(contestant.runner.batch(
                                Pass { puzzles: &trivial, ..pass },
                                threads,
                                1,
                            ))
                        };
                        if self.sample(Slot { phase: Phase::Startup, ..slot }, startup).is_none() {
                            continue;
                        }
                    }
                    let repeats = self.repeats(entry, threads);
                    if let Some(replies) = self.sample(slot, |contestant| {
                        Some(contestant.runner.batch(pass, threads, repeats))
                    }) {
                        self.judge(self.samples.len() - 1, &replies);
                    }
                }
            }
        }
    }

    fn pass(&self, corpus: usize, mode: Task) -> Pass<'a> {
        Pass {
            puzzles: &self.puzzles[corpus].grids,
            mode,
            timeout: Duration::from_nanos(self.settings.timeout_ns),
        }
    }

    /// The contestants that have not failed at this yet, in random order.
    fn line_up(&mut self, corpus: usize, mode: Task, phase: Phase, threads: usize) -> Vec<Entry> {
        let has_failed = |entry: &Entry| {
            let mut failures = self
                .samples
                .iter()
                .filter(|sample| sample.entry == *entry && sample.failure.is_some());
            failures.any(|sample| sample.bars(phase, threads))
        };
        let runners =
            (0..self.contestants.len()).filter(|&index| self.contestants[index].runs_in(mode));
        let mut entries: Vec<Entry> = runners
            .map(|contestant| Entry { corpus, mode, contestant })
            .filter(|entry| !has_failed(entry))
            .collect();
        self.random.shuffle(&mut entries);
        entries
    }

    /// How many passes fill [`SHORTEST_SAMPLE`], going by the last sample.
    fn repeats(&self, entry: Entry, threads: usize) -> u32 {
        let is_alike = |sample: &&Sample| {
            sample.entry == entry
                && (sample.phase == Phase::Check
                    || (sample.phase, sample.threads) == (Phase::Throughput, threads))
        };
        self.samples.iter().rfind(is_alike).map_or(1, |last| {
            let pass_ns = last.time_ns as f64 / last.puzzles as f64
                * self.puzzles[entry.corpus].grids.len() as f64;
            let shortest =
                SHORTEST_SAMPLE.as_nanos().min(u128::from(self.settings.timeout_ns) / 10);
            (shortest as f64 / pass_ns).ceil().clamp(1.0, 1e5) as u32
        })
    }

    /// Records one pass, and returns its replies unless it failed.
    fn sample(
        &mut self,
        slot: Slot,
        run: impl FnOnce(&mut Contestant) -> Option<Result<Timed, Failure>>,
    ) -> Option<Vec<Reply>> {
        let Slot { entry, phase, threads, round } = slot;
        let before = if phase == Phase::Check {
            self.yardstick.read(threads)
        } else {
            self.yardstick.await_calm(threads)
        };
        let result = run(&mut self.contestants[entry.contestant])?;
        let yardstick_ns = before.midpoint(self.yardstick.read(threads));
        let (puzzles, time_ns) = result.as_ref().map_or((0, 0), |timed| {
            (
                timed.replies.len() as u64 * u64::from(timed.repeats),
                (timed.elapsed.as_nanos() as u64).max(1),
            )
        });
        let failure = result.as_ref().err().cloned();
        self.samples.push(Sample {
            entry,
            phase,
            threads,
            round,
            puzzles,
            time_ns,
            yardstick_ns,
            failure,
        });
        result.ok().map(|timed| timed.replies)
    }

    /// Checks every reply of a sample, and marks the sample and the puzzles that are wrong.
    fn judge(&mut self, sample: usize, replies: &[Reply]) {
        let entry = self.samples[sample].entry;
        let (Puzzles { grids, lines }, verdicts) =
            (&self.puzzles[entry.corpus], &self.verdicts[entry.corpus]);
        let fault = |(index, reply)| {
            Some((index, verdicts.fault(index, &grids[index], entry.mode, reply)?))
        };
        let faults: Vec<(usize, &str)> = replies.iter().enumerate().filter_map(fault).collect();
        let Some(&(first, why)) = faults.first() else { return };
        let detail = format!(
            "{} of {} answers are wrong; for {} (from line {}), {why}",
            faults.len(),
            grids.len(),
            grids[first],
            lines[first]
        );
        self.samples[sample].failure = Some(Fault::Wrong.because(detail));
        let results = self.results_of(entry);
        for (index, _) in faults {
            (results[index].is_correct, results[index].claim) = (false, replies[index].claim);
        }
    }

    fn results_of(&mut self, entry: Entry) -> &mut [PuzzleResult] {
        self.series
            .iter_mut()
            .find(|series| series.entry == entry)
            .map_or(&mut [], |series| &mut series.results)
    }
}

/// A full grid with one blank.
fn trivial_puzzle() -> Sudoku {
    Sudoku(std::array::from_fn(|cell| {
        if cell == 0 { 0 } else { ((cell / 9 * 3 + cell / 27 + cell) % 9 + 1) as u8 }
    }))
}
