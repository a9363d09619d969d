//! From raw samples to times, ratios and ranks.

pub use super::ranking::Standing;
use super::ranking::standings;
use super::run::*;
use super::stats;

/// The conclusions from one run.
pub struct Summary {
    /// One for each mode and thread count.
    pub contests: Vec<Contest>,
    /// What makes them doubtful, in words.
    pub warnings: Vec<String>,
}

/// The contestants in one mode, on one number of threads.
pub struct Contest {
    pub(crate) mode: Task,
    pub(crate) threads: usize,
    /// Over all corpora, best first.
    pub(crate) overall: Vec<Standing>,
    /// For each corpus, best first.
    pub(crate) by_corpus: Vec<Vec<Standing>>,
}

/// The time of one puzzle alone, in nanoseconds. A quantile is `None` if it lies among the puzzles that were
/// not finished.
#[derive(Clone, Copy, Default)]
pub(crate) struct Latency {
    pub(crate) median: Option<f64>,
    pub(crate) p90: Option<f64>,
    pub(crate) p99: Option<f64>,
    pub(crate) worst: Option<f64>,
}

/// One of the [`Counts`].
pub(crate) type Count = fn(&Counts) -> Option<u64>;

impl Series {
    pub(crate) fn is_clocked(&self) -> bool {
        self.results.iter().any(|result| result.time_ns.is_some())
    }

    /// Those of the puzzles that were finished.
    pub(crate) fn sorted_times(&self) -> Vec<f64> {
        stats::sorted(self.results.iter().filter_map(|result| result.time_ns).map(|ns| ns as f64))
    }

    pub(crate) fn latency(&self) -> Latency {
        let mut times = self.sorted_times();
        times.resize(self.results.len(), f64::INFINITY);
        let at = |share| stats::quantile(&times, share).filter(|ns| ns.is_finite());
        Latency { median: at(0.5), p90: at(0.9), p99: at(0.99), worst: at(1.0) }
    }

    /// The indices and the times of so many puzzles, slowest first. One that timed out has no time, and
    /// is slower than any other.
    pub(crate) fn slowest(&self, count: usize) -> Vec<(usize, Option<u64>)> {
        let results = self.results.iter().enumerate();
        let known = results.filter(|(_, it)| it.time_ns.is_some() || it.claim == Claim::Timeout);
        let mut times: Vec<_> = known.map(|(index, it)| (index, it.time_ns)).collect();
        times.sort_by_key(|&(_, ns)| std::cmp::Reverse(ns.unwrap_or(u64::MAX)));
        times.truncate(count);
        times
    }

    /// The mean of a count, if the contestant finished every puzzle, and gave it for any. A library may
    /// leave a count of 0 unwritten.
    pub(crate) fn mean(&self, count: Count) -> Option<f64> {
        let is_whole = self.results.iter().all(|result| result.claim.is_finished());
        let given = self.results.iter().filter_map(|result| Some(count(&result.counts)? as f64));
        given
            .reduce(|a, b| a + b)
            .filter(|_| is_whole)
            .map(|total| total / self.results.len() as f64)
    }
}

impl Run {
    /// The failure that leaves `entry` without a result in `phase`.
    pub(crate) fn failure_of(
        &self,
        entry: Entry,
        phase: Phase,
        threads: usize,
    ) -> Option<&Failure> {
        self.samples
            .iter()
            .find(|sample| sample.entry == entry && sample.bars(phase, threads))?
            .failure
            .as_ref()
    }

    /// The first corpus on which a contestant gave a wrong answer. A probe only counts in its own mode.
    pub(crate) fn wrong_on(&self, contestant: usize) -> Option<usize> {
        let mut own = self.failures().filter(|(sample, _)| sample.entry.contestant == contestant);
        let wrong = own.find(|(sample, failure)| {
            failure.fault == Fault::Wrong && sample.phase != Phase::Probe
        });
        wrong.map(|(sample, _)| sample.entry.corpus)
    }

    pub(crate) fn has_failed_probe(&self, entry: Entry) -> bool {
        self.failures().any(|(sample, _)| (sample.entry, sample.phase) == (entry, Phase::Probe))
    }

    pub(crate) fn are_same_program(&self, first: usize, second: usize) -> bool {
        self.meta.contestants[first].is_same_program_as(&self.meta.contestants[second])
    }

    /// The mean for a puzzle, if they were counted.
    pub(crate) fn instructions(&self, entry: Entry) -> Option<f64> {
        let sample = self.timed(entry, 1, Phase::Instructions).next()?;
        Some(sample.instructions? as f64 / sample.puzzles as f64)
    }

    /// How far the quartiles of an entry's rounds typically lie apart, if that is enough to call the run noisy.
    pub(crate) fn noise(&self) -> Option<f64> {
        let spreads = self.timed_cells().filter_map(|(entry, threads)| {
            stats::spread(self.throughput(entry, threads).map(|(_, ns)| ns))
        });
        stats::median(spreads).filter(|&spread| spread > NOISY)
    }

    /// Each entry that has answered, with each thread count.
    fn timed_cells(&self) -> impl Iterator<Item = (Entry, usize)> {
        let threads = &self.meta.settings.threads;
        self.series
            .iter()
            .flat_map(move |series| threads.iter().map(|&threads| (series.entry, threads)))
    }

    /// The series of the contestants that were never wrong.
    pub(crate) fn sound_series(&self) -> impl Iterator<Item = &Series> {
        self.series.iter().filter(|series| self.wrong_on(series.entry.contestant).is_none())
    }

    pub(crate) fn startup_ns(&self, entry: Entry, threads: usize) -> Option<f64> {
        stats::median(
            self.timed(entry, threads, Phase::Startup).map(|sample| sample.time_ns as f64),
        )
    }

    /// Whether start-up is so much of an engine's time, in any round, that taking it off would leave only noise.
    fn is_mostly_startup(&self, entry: Entry, threads: usize) -> bool {
        let quickest =
            self.timed(entry, threads, Phase::Throughput).map(|sample| sample.time_ns).min();
        let both = quickest.zip(self.startup_ns(entry, threads));
        both.is_some_and(|(whole, startup)| startup > whole as f64 * 2.0 / 3.0)
    }

    /// Whether start-up stays in the time of `entry`. If it must for one engine, it does for all its rivals.
    pub(crate) fn keeps_startup(&self, entry: Entry, threads: usize) -> bool {
        let mut rivals =
            (0..self.meta.contestants.len()).map(|contestant| Entry { contestant, ..entry });
        rivals.any(|rival| self.is_mostly_startup(rival, threads))
    }

    /// Each throughput sample with its nanoseconds per puzzle, start-up taken off where that can be done.
    pub fn throughput(&self, entry: Entry, threads: usize) -> impl Iterator<Item = (&Sample, f64)> {
        self.throughput_with(entry, threads, self.keeps_startup(entry, threads))
    }

    /// The same for a caller that may need start-up left in for reasons of its own.
    pub(crate) fn throughput_with(
        &self,
        entry: Entry,
        threads: usize,
        keeps_startup: bool,
    ) -> impl Iterator<Item = (&Sample, f64)> {
        let startup = self.startup_ns(entry, threads).filter(|_| !keeps_startup).unwrap_or(0.0);
        let is_sound = self.failure_of(entry, Phase::Throughput, threads).is_none();
        let samples = self.timed(entry, threads, Phase::Throughput).filter(move |_| is_sound);
        samples
            .map(move |sample| (sample, (sample.time_ns as f64 - startup) / sample.puzzles as f64))
    }

    /// The contestants that took part in `mode`.
    pub(crate) fn entrants(&self, mode: Task) -> impl Iterator<Item = usize> {
        let took_part = move |&contestant: &usize| {
            self.samples
                .iter()
                .any(|sample| (sample.entry.contestant, sample.entry.mode) == (contestant, mode))
        };
        (0..self.meta.contestants.len()).filter(took_part)
    }
}

impl Summary {
    /// Works out the rates and the ranks of `run`.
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

/// Above this spread between the quartiles of its rounds, a run is called noisy.
pub(super) const NOISY: f64 = 0.10;

pub(super) fn noise_warning(run: &Run) -> Option<String> {
    let percent = run.noise()? * 100.0;
    Some(format!(
        "the machine was noisy: rounds typically differ by {percent:.0}%; stop other work, or raise --rounds"
    ))
}

pub(super) fn warnings(run: &Run) -> Vec<String> {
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
    warnings.extend(noise_warning(run));
    for (contestant, info) in run.meta.contestants.iter().enumerate() {
        if run.timed_cells().any(|(entry, threads)| {
            entry.contestant == contestant && run.is_mostly_startup(entry, threads)
        }) {
            warnings.push(format!("{} spent most of a pass starting up, so the engines' times include their start-up; raise --puzzles", info.name));
        }
        let own = run
            .series
            .iter()
            .filter(|series| series.entry.contestant == contestant)
            .flat_map(|it| &it.results);
        if let unchecked @ 1.. =
            own.filter(|it| it.claim.is_finished() && it.is_correct.is_none()).count()
        {
            warnings.push(format!(
                "{unchecked} of the answers of {} could not be checked in time; raise --timeout",
                info.name
            ));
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
    fn ties_do_not_chain() {
        let erratic = [60.0, 300.0, 80.0, 250.0, 100.0, 200.0, 150.0];
        let summary = Summary::of(&run_of(&[&JITTER, &erratic, &JITTER.map(|ns| ns * 1.5)]));
        assert_eq!(ranks(&summary.contests[0].overall), [(0, Some(1)), (1, Some(1)), (2, Some(3))]);
    }

    #[test]
    fn the_ranking_is_in_the_order_of_its_ratios() {
        for seed in 0..200 {
            let mut random = crate::grid::Random::new(seed, 0);
            let times = [(); 4].map(|()| [(); 5].map(|()| 100.0 + random.below(100) as f64));
            let summary = Summary::of(&run_of(&times.each_ref().map(|it| &it[..])));
            let overall = &summary.contests[0].overall;
            assert!(overall[1..].is_sorted_by_key(|it| it.ratio.unwrap().value), "{seed}");
            assert!(
                overall.iter().all(|it| it.rank != Some(1) || !it.ratio.unwrap().is_clear()),
                "{seed}"
            );
        }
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
    fn a_crash_has_no_rank_and_neither_has_a_timeout_alone() {
        for (fault, rivals) in [(Fault::Crashed, 0), (Fault::Crashed, 1), (Fault::Timeout, 0)] {
            let mut run = run_of(&vec![&JITTER[..]; 1 + rivals]);
            run.samples[3].failure = Some(fault.because("planted"));
            assert_eq!(ranks(&Summary::of(&run).contests[0].overall)[rivals], (0, None));
        }
    }

    #[test]
    fn one_round_ties_nobody_and_the_same_program_ties_with_itself() {
        let standings = Summary::of(&run_of(&[&[100.0], &[9000.0]])).contests.remove(0).overall;
        assert_eq!(
            (ranks(&standings), standings[1].tied_with),
            (vec![(0, Some(1)), (1, Some(2))], None)
        );

        let mut run = run_of(&[&JITTER, &JITTER.map(|ns| ns * 1.1)]);
        run.meta.contestants.iter_mut().for_each(|it| it.sha256 = Some("00".into()));
        assert_eq!(ranks(&Summary::of(&run).contests[0].overall), [(0, Some(1)), (1, Some(1))]);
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
    fn start_up_stays_in_for_all_engines_if_it_must_in_one_round_of_one() {
        let mut run = run_of(&[&[400.0, 400.0, 400.0, 400.0, 200.0], &[500.0; 5]]);
        for check in [0, 6] {
            run.samples.push(Sample {
                phase: Phase::Startup,
                time_ns: 200_000,
                ..run.samples[check].clone()
            });
        }
        let times = Summary::of(&run).contests[0]
            .overall
            .iter()
            .map(|it| it.ns_per_puzzle.unwrap().round())
            .collect::<Vec<_>>();
        assert_eq!(times, [400.0, 500.0]);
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
        let mut series = run_of(&[&JITTER]).series.remove(0);
        let Latency { median, p90, p99, worst } = series.latency();
        assert_eq!([median, p90, p99, worst], [500.0, 900.0, 990.0, 1000.0].map(Some));
        // Five that were not finished count as the slowest.
        series.results[..5].iter_mut().for_each(|result| result.time_ns = None);
        let Latency { median, p90, p99, worst } = series.latency();
        assert_eq!([median, p90, p99, worst], [Some(550.0), Some(950.0), None, None]);
        series.results[2].claim = Claim::Timeout;
        assert_eq!(series.slowest(2), [(2, None), (99, Some(1000))]);
    }
}
