//! From raw samples to times, ratios and ranks.

use std::collections::BTreeMap;

use super::run::*;
use super::stats::{self, Ratio};

pub struct Summary {
    /// One for each mode and thread count.
    pub contests: Vec<Contest>,
    pub warnings: Vec<String>,
}

pub struct Contest {
    pub mode: Task,
    pub threads: usize,
    /// Over all corpora, best first.
    pub overall: Vec<Standing>,
    /// For each corpus, best first.
    pub by_corpus: Vec<Vec<Standing>>,
}

/// A contestant's throughput, beside that of the others.
pub struct Standing {
    pub contestant: usize,
    /// Those with no clear difference share a rank. A contestant that was wrong anywhere has none.
    pub rank: Option<usize>,
    /// Over several corpora, it is their geometric mean.
    pub ns_per_puzzle: Option<f64>,
    /// Its time over that of the fastest.
    pub ratio: Option<Ratio>,
    /// The contestant just above, if it is not clearly faster.
    pub tied_with: Option<usize>,
    /// Why it has no rank or no time, and on which corpus that came about.
    pub failure: Option<(Fault, usize)>,
}

/// Nanoseconds per puzzle, by round.
type Rounds = BTreeMap<u32, f64>;

/// The time of one puzzle alone, in nanoseconds.
#[derive(Clone, Copy)]
pub struct Latency {
    pub median: f64,
    pub p90: f64,
    pub p99: f64,
    pub worst: f64,
}

impl Series {
    pub fn sorted_times(&self) -> Vec<f64> {
        stats::sorted(self.results.iter().filter_map(|result| result.time_ns).map(|ns| ns as f64))
    }

    pub fn latency(&self) -> Option<Latency> {
        let times = self.sorted_times();
        let at = |share| stats::quantile(&times, share);
        Some(Latency { median: at(0.5)?, p90: at(0.9)?, p99: at(0.99)?, worst: at(1.0)? })
    }

    /// The mean of a count, if the contestant gave it for every puzzle.
    pub fn mean(&self, count: fn(&PuzzleResult) -> Option<u64>) -> Option<f64> {
        let total: Option<f64> =
            self.results.iter().map(|result| Some(count(result)? as f64)).sum();
        total.map(|total| total / self.results.len() as f64)
    }
}

impl Run {
    /// The failure that leaves `entry` without a result in `phase`.
    pub fn failure_of(&self, entry: Entry, phase: Phase, threads: usize) -> Option<&Failure> {
        self.samples
            .iter()
            .find(|sample| sample.entry == entry && sample.bars(phase, threads))?
            .failure
            .as_ref()
    }

    /// The first corpus on which a contestant gave a wrong answer.
    pub fn wrong_on(&self, contestant: usize) -> Option<usize> {
        let is_wrong = |sample: &&Sample| {
            sample.failure.as_ref().is_some_and(|failure| failure.fault == Fault::Wrong)
        };
        self.samples
            .iter()
            .filter(is_wrong)
            .map(|sample| sample.entry)
            .find(|entry| entry.contestant == contestant)
            .map(|entry| entry.corpus)
    }

    /// The series of the contestants that were never wrong.
    pub fn sound_series(&self) -> impl Iterator<Item = &Series> {
        self.series.iter().filter(|series| self.wrong_on(series.entry.contestant).is_none())
    }

    pub fn startup_ns(&self, entry: Entry, threads: usize) -> Option<f64> {
        stats::median(
            self.timed(entry, threads, Phase::Startup).map(|sample| sample.time_ns as f64),
        )
    }

    /// Whether start-up is so much of an engine's time that taking it off would leave only noise.
    fn is_mostly_startup(&self, entry: Entry, threads: usize) -> bool {
        let whole = stats::median(
            self.timed(entry, threads, Phase::Throughput).map(|sample| sample.time_ns as f64),
        );
        whole
            .zip(self.startup_ns(entry, threads))
            .is_some_and(|(whole, startup)| startup > whole * 2.0 / 3.0)
    }

    /// Each throughput sample with its nanoseconds per puzzle, start-up taken off.
    pub fn throughput(&self, entry: Entry, threads: usize) -> impl Iterator<Item = (&Sample, f64)> {
        let startup = self
            .startup_ns(entry, threads)
            .filter(|_| !self.is_mostly_startup(entry, threads))
            .unwrap_or(0.0);
        let is_sound = self.failure_of(entry, Phase::Throughput, threads).is_none();
        let samples = self.timed(entry, threads, Phase::Throughput).filter(move |_| is_sound);
        samples.map(move |sample| {
            (sample, (sample.time_ns as f64 - startup).max(1.0) / sample.puzzles as f64)
        })
    }

    /// The contestants that took part in `mode`.
    pub fn entrants(&self, mode: Task) -> impl Iterator<Item = usize> {
        let took_part = move |&contestant: &usize| {
            self.samples
                .iter()
                .any(|sample| (sample.entry.contestant, sample.entry.mode) == (contestant, mode))
        };
        (0..self.meta.contestants.len()).filter(took_part)
    }
}

impl Summary {
    pub fn of(run: &Run) -> Self {
        let Settings { modes, threads, .. } = &run.meta.settings;
        let corpora: Vec<usize> = (0..run.meta.corpora.len()).collect();
        let contest = |(mode, threads)| Contest {
            mode,
            threads,
            overall: standings(run, &corpora, mode, threads),
            by_corpus: corpora
                .chunks(1)
                .map(|corpus| standings(run, corpus, mode, threads))
                .collect(),
        };
        let settings =
            modes.iter().flat_map(|&mode| threads.iter().map(move |&threads| (mode, threads)));
        let contests =
            settings.map(contest).filter(|contest| !contest.overall.is_empty()).collect();
        Self { contests, warnings: warnings(run) }
    }
}

fn standings(run: &Run, corpora: &[usize], mode: Task, threads: usize) -> Vec<Standing> {
    let unranked = |contestant| {
        let entries = || corpora.iter().map(move |&corpus| Entry { corpus, mode, contestant });
        let failed =
            |entry| Some((run.failure_of(entry, Phase::Throughput, threads)?.fault, entry.corpus));
        let failure = {
            let own = entries().find_map(failed);
            let wrong_elsewhere = run.wrong_on(contestant).map(|corpus| (Fault::Wrong, corpus));
            own.filter(|&(fault, _)| fault == Fault::Wrong).or(wrong_elsewhere).or(own)
        };
        let mut rounds = Rounds::new();
        for (sample, ns) in
            entries().flat_map(|entry| run.throughput(entry, threads)).filter(|_| failure.is_none())
        {
            *rounds.entry(sample.round).or_insert(1.0) *= ns.powf(1.0 / corpora.len() as f64);
        }
        let ns_per_puzzle = stats::typical(rounds.values().copied());
        (
            Standing {
                contestant,
                rank: None,
                ns_per_puzzle,
                ratio: None,
                tied_with: None,
                failure,
            },
            rounds,
        )
    };
    let (mut standings, rounds): (Vec<Standing>, Vec<Rounds>) = {
        let mut all: Vec<_> = run.entrants(mode).map(unranked).collect();
        // A contestant that did not finish stays in the ranking, below all that did.
        let key = |standing: &Standing| {
            (standing.is_wrong(), standing.ns_per_puzzle.map_or(u64::MAX, f64::to_bits))
        };
        all.sort_by_key(|(standing, _)| key(standing));
        all.into_iter().unzip()
    };
    let ratio = |over: usize, under: usize| {
        Ratio::paired(
            rounds[over].iter().filter_map(|(round, ns)| Some(ns / rounds[under].get(round)?)),
        )
    };
    for place in 0..standings.len() {
        let above = place.checked_sub(1).filter(|&above| {
            ratio(place, above).map_or(rounds[above].is_empty(), |ratio| !ratio.is_clear())
        });
        let (rank, tied_with) = above.map_or((Some(place + 1), None), |above| {
            (standings[above].rank, Some(standings[above].contestant))
        });
        let standing = &mut standings[place];
        if !standing.is_wrong() {
            (standing.rank, standing.ratio) = (rank, ratio(place, 0));
            standing.tied_with = tied_with.filter(|_| standing.ratio.is_some());
        }
    }
    standings
}

impl Standing {
    pub fn is_wrong(&self) -> bool {
        matches!(self.failure, Some((Fault::Wrong, _)))
    }
}

/// Above this spread between the quartiles of its rounds, a run is called noisy.
const NOISY: f64 = 0.10;

fn warnings(run: &Run) -> Vec<String> {
    let (mut warnings, Meta { machine, settings, .. }) = (Vec::new(), &run.meta);
    if machine.debug_build {
        warnings.push("this is a debug build, so our strategies are several times too slow; build with --release".into());
    }
    if settings.rounds < 5 {
        warnings
            .push("so few rounds give wide intervals, or none; raise --rounds to 5 or more".into());
    }
    if settings.threads.iter().any(|&threads| threads > machine.cores) {
        warnings.push(format!(
            "some runs had more threads than the machine's {} cores; lower --threads",
            machine.cores
        ));
    }
    let cells: Vec<(Entry, usize)> = run
        .series
        .iter()
        .flat_map(|series| settings.threads.iter().map(|&threads| (series.entry, threads)))
        .collect();
    let spreads = cells.iter().filter_map(|&(entry, threads)| {
        stats::spread(run.throughput(entry, threads).map(|(_, ns)| ns))
    });
    if let Some(spread) = stats::median(spreads).filter(|&spread| spread > NOISY) {
        warnings.push(format!("the machine was noisy: rounds typically differ by {:.0}%; stop other work, or raise --rounds", spread * 100.0));
    }
    for (contestant, info) in run.meta.contestants.iter().enumerate() {
        if cells.iter().any(|&(entry, threads)| {
            entry.contestant == contestant && run.is_mostly_startup(entry, threads)
        }) {
            warnings.push(format!("{} spent most of a pass starting up, so that time includes its start-up; raise --puzzles", info.name));
        }
    }
    warnings
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{JITTER, run_of};
    use super::*;

    fn ranks(standings: &[Standing]) -> Vec<(usize, Option<usize>)> {
        standings.iter().map(|standing| (standing.contestant, standing.rank)).collect()
    }

    #[test]
    fn pairing_sees_a_steady_lead_through_a_drifting_machine() {
        let drift = [100.0, 180.0, 120.0, 250.0, 140.0, 300.0, 110.0];
        let summary = Summary::of(&run_of(&[&drift.map(|ns| ns * 1.05), &drift]));
        let standings = &summary.contests[0].overall;
        assert_eq!(ranks(standings), [(1, Some(1)), (0, Some(2))]);
        assert!((standings[1].ratio.unwrap().value - 1.05).abs() < 1e-6);
        assert!(summary.warnings[0].starts_with("the machine was noisy"), "{:?}", summary.warnings);
    }

    #[test]
    fn contestants_without_a_clear_difference_share_a_rank() {
        let mut reversed = JITTER.map(|ns| ns + 0.1);
        reversed.reverse();
        let summary = Summary::of(&run_of(&[&JITTER, &reversed, &JITTER.map(|ns| ns * 2.0)]));
        let standings = &summary.contests[0].overall;
        assert_eq!(ranks(standings), [(0, Some(1)), (1, Some(1)), (2, Some(3))]);
        assert_eq!((standings[1].tied_with, standings[2].tied_with), (Some(0), None));
        assert_eq!(summary.warnings, [""; 0]);
    }

    #[test]
    fn the_wrong_are_unranked_and_the_unfinished_come_last() {
        let mut run = run_of(&[&JITTER, &JITTER, &JITTER.map(|ns| ns * 9.0)]);
        for (contestant, fault) in [(0, Fault::Wrong), (1, Fault::Timeout)] {
            run.samples
                .iter_mut()
                .rfind(|sample| sample.entry.contestant == contestant)
                .unwrap()
                .failure = Some(fault.because("planted"));
        }
        let standings = &Summary::of(&run).contests[0].overall;
        assert_eq!(ranks(standings), [(2, Some(1)), (1, Some(2)), (0, None)]);
        assert_eq!((standings[1].ns_per_puzzle, standings[2].ns_per_puzzle), (None, None));
    }

    #[test]
    fn start_up_is_taken_off_unless_it_is_most_of_the_time() {
        for (startup_ns, expected, is_warned) in [(25_000, 75.0, false), (90_000, 100.0, true)] {
            let mut run = run_of(&[&[100.0; 5]]);
            run.samples.push(Sample {
                phase: Phase::Startup,
                puzzles: 1,
                time_ns: startup_ns,
                ..run.samples[0].clone()
            });
            let summary = Summary::of(&run);
            assert!(
                (summary.contests[0].overall[0].ns_per_puzzle.unwrap() - expected).abs() < 1e-6
            );
            assert_eq!(
                summary.warnings.iter().any(|warning| warning.contains("starting up")),
                is_warned
            );
        }
    }

    #[test]
    fn a_debug_build_and_too_few_rounds_are_warned_of() {
        let mut run = run_of(&[&[100.0; 2]]);
        run.meta.machine.debug_build = true;
        let warnings = Summary::of(&run).warnings;
        assert!(
            warnings[0].contains("--release") && warnings[1].contains("--rounds"),
            "{warnings:?}"
        );
    }

    #[test]
    fn latency_is_read_from_the_puzzles() {
        let Latency { median, p90, p99, worst } = run_of(&[&JITTER]).series[0].latency().unwrap();
        assert_eq!([median, p90, p99, worst], [500.0, 900.0, 990.0, 1000.0]);
    }
}
