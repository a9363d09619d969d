//! A benchmark from code.

use std::fmt;
use std::io;
use std::path::Path;
use std::time::Duration;

use super::measure::{Contestant, Corpus, Plan, measure};
use super::report::{self, View, tables};
use super::run::{Entry, Origin, Phase, Run, Settings, Task, nanoseconds};
use super::store;
use super::summary::Summary;
use crate::grid::Sudoku;
use crate::solver::Solver;

/// Compares solvers as `ninefold bench` does: on random isomorphs, in rounds of random order, with
/// every answer checked. It needs the feature `bench`.
///
/// ```
/// use ninefold::{Bench, Generator, Options, Solver};
///
/// let report = Bench::new()
///     .corpus("minimal", &Generator::new(1).generate(0..100)?)
///     .solver(Solver::new(&Options::new().strategy("lanes"))?)
///     .solver(Solver::new(&Options::new().strategy("dlx"))?)
///     .rounds(2)
///     .threads([1])
///     .run()?;
/// assert!(!report.has_failure() && report.to_string().contains("dlx"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Bench {
    settings: Settings,
    corpora: Vec<(String, Vec<Sudoku>)>,
    solvers: Vec<Solver>,
}

/// Why a [`Bench`] cannot run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BenchError(String);

impl Bench {
    /// The command's defaults: 15 rounds in the modes `unique` and `first`, on one thread and on all cores.
    pub fn new() -> Self {
        Self { settings: Settings::default(), corpora: Vec::new(), solvers: Vec::new() }
    }

    /// Adds a set of puzzles.
    pub fn corpus(mut self, name: &str, puzzles: &[Sudoku]) -> Self {
        self.corpora.push((name.into(), puzzles.into()));
        self
    }

    /// Adds a contestant, under its strategy's name. Its own mode and budget are not used.
    pub fn solver(mut self, solver: Solver) -> Self {
        self.solvers.push(solver);
        self
    }

    /// Sets how many times each throughput is measured.
    pub fn rounds(mut self, rounds: u32) -> Self {
        self.settings.rounds = rounds;
        self
    }

    /// Sets the thread counts to measure.
    pub fn threads(mut self, counts: impl IntoIterator<Item = usize>) -> Self {
        self.settings.threads = counts.into_iter().collect();
        self.settings.threads.sort_unstable();
        self.settings.threads.dedup();
        self
    }

    /// Sets the seed of the isomorphs and of the contestants' order.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Gives up on a contestant whose pass over one corpus takes longer than this, and not 30 seconds.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.settings.timeout_ns = nanoseconds(timeout);
        self
    }

    /// Gives up on a puzzle that takes longer than this. A contestant that does so is ranked last, and the
    /// stored run has its answers to the other puzzles.
    pub fn puzzle_timeout(mut self, timeout: Duration) -> Self {
        self.settings.puzzle_timeout_ns = Some(nanoseconds(timeout));
        self
    }

    /// Measures. A contestant that is wrong, panics or times out is a row of the report, not an error.
    ///
    /// # Errors
    /// If there is no solver, puzzle, round or thread, or two solvers or corpora have one name.
    pub fn run(self) -> Result<BenchReport, BenchError> {
        self.check()?;
        let Self { settings, corpora, solvers } = self;
        let draw = |(name, puzzles)| {
            let mut corpus = Corpus::of(name, puzzles);
            corpus.draw(None, settings.isomorphs, settings.seed);
            corpus
        };
        let corpora = corpora.into_iter().map(draw).collect();
        let simd = solvers.iter().find_map(Solver::simd);
        let contestants = solvers.iter().map(Contestant::of_solver).collect();
        let run = measure(
            Plan {
                origin: Origin::default(),
                settings,
                simd,
                corpora,
                contestants,
                overtime: None,
            },
            |_, _, _| {},
        );
        Ok(BenchReport { summary: Summary::of(&run), run })
    }

    fn check(&self) -> Result<(), BenchError> {
        let has_puzzles =
            !self.corpora.is_empty() && self.corpora.iter().all(|(_, it)| !it.is_empty());
        let has_threads = self.settings.threads.first().is_some_and(|&fewest| fewest > 0);
        let needs = [
            (!self.solvers.is_empty(), "a solver"),
            (has_puzzles, "a corpus, and puzzles in each"),
            (self.settings.rounds > 0, "a round"),
            (has_threads, "thread counts of at least 1"),
        ];
        if let Some((_, what)) = needs.iter().find(|(is_met, _)| !is_met) {
            return Err(BenchError(format!("a benchmark needs {what}")));
        }
        // The CSV files put an apostrophe before some names, which must not make two alike.
        let corpora: Vec<&str> =
            self.corpora.iter().map(|(name, _)| name.trim_start_matches('\'')).collect();
        for (what, mut names) in
            [("corpora", corpora), ("solvers", self.solvers.iter().map(Solver::strategy).collect())]
        {
            names.sort_unstable();
            if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(BenchError(format!("two {what} are named {:?}", pair[0])));
            }
        }
        Ok(())
    }
}

impl Default for Bench {
    fn default() -> Self {
        Self::new()
    }
}

/// What a [`Bench`] has measured. It prints as the command's tables and warnings.
pub struct BenchReport {
    run: Run,
    summary: Summary,
}

impl BenchReport {
    /// Whether a contestant was wrong, panicked or timed out.
    pub fn has_failure(&self) -> bool {
        self.run.has_failure()
    }

    /// The median over the rounds, in the mode `unique`. `None` if it was not measured, or failed.
    pub fn puzzles_per_second(&self, solver: &str, corpus: &str, threads: usize) -> Option<f64> {
        let contestant = self.run.meta.contestants.iter().position(|it| it.name == solver)?;
        let corpus = self.run.meta.corpora.iter().position(|it| it.name == corpus)?;
        let entry = Entry { corpus, mode: Task::Unique, contestant };
        if self.run.failure_of(entry, Phase::Throughput, threads).is_some() {
            return None;
        }
        let samples = self.run.timed(entry, threads, Phase::Throughput);
        let mut rates: Vec<f64> =
            samples.map(|it| it.puzzles as f64 * 1e9 / it.time_ns as f64).collect();
        rates.sort_by(f64::total_cmp);
        Some(rates.get(rates.len() / 2)?.midpoint(rates[(rates.len() - 1) / 2]))
    }

    /// Stores the run in `folder`, with its `report.html`. `ninefold report` and `ninefold diff` read it.
    ///
    /// # Errors
    /// If the folder holds a run already, or cannot be written.
    pub fn save(&self, folder: impl AsRef<Path>) -> io::Result<()> {
        let (folder, run) = (folder.as_ref(), &self.run);
        if folder.join(store::META).exists() {
            let message = format!("{} holds a run already", folder.display());
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, message));
        }
        std::fs::create_dir_all(folder)?;
        let write = |name: &str, fill: &dyn Fn(&mut Vec<u8>) -> io::Result<()>| {
            let mut bytes = Vec::new();
            fill(&mut bytes).and_then(|()| std::fs::write(folder.join(name), bytes))
        };
        write(store::PUZZLES, &|out| store::write_puzzles(run, out))?;
        write(store::SAMPLES, &|out| store::write_samples(run, out))?;
        for (name, bytes) in report::files(run, &self.summary, View::default(), folder)? {
            std::fs::write(folder.join(name), bytes)?;
        }
        // It comes last, so that a folder that has it is whole.
        write(store::META, &|out| store::write_meta(run, out))
    }
}

impl fmt::Display for BenchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for table in tables::of_run(&self.run, &self.summary, View::default()) {
            f.write_str(&table.to_text(false))?;
        }
        self.summary.warnings.iter().try_for_each(|warning| writeln!(f, "warning: {warning}"))
    }
}

impl fmt::Debug for BenchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BenchReport").field("meta", &self.run.meta).finish_non_exhaustive()
    }
}
