//! The raw data of one benchmark run. Corpora and contestants are named by their index in [`Meta`].

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::grid::Sudoku;

/// A yardstick within this factor of the fastest shows a calm machine.
pub const CALM: f64 = 1.2;

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub meta: Meta,
    /// For each corpus, what was measured.
    pub puzzles: Vec<Puzzles>,
    pub series: Vec<Series>,
    pub samples: Vec<Sample>,
}

/// `meta.json`: what ran, where, and with which settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Meta {
    pub format_version: u32,
    pub version: String,
    pub started: String,
    #[serde(flatten)]
    pub machine: Machine,
    #[serde(flatten)]
    pub settings: Settings,
    pub corpora: Vec<CorpusInfo>,
    pub contestants: Vec<ContestantInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub cores: usize,
    pub os: String,
    pub simd: String,
    pub compiler: String,
    pub debug_build: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub seed: u64,
    pub isomorphs: bool,
    pub rounds: u32,
    pub latency_passes: u32,
    pub modes: Vec<Task>,
    pub threads: Vec<usize>,
    pub timeout_ns: u64,
}

impl Default for Settings {
    fn default() -> Self {
        let mut threads = vec![1, std::thread::available_parallelism().map_or(1, usize::from)];
        threads.dedup();
        Self {
            seed: 1,
            isomorphs: true,
            rounds: 15,
            latency_passes: 2,
            modes: vec![Task::Unique, Task::First],
            threads,
            timeout_ns: 30_000_000_000,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CorpusInfo {
    pub name: String,
    /// Of its puzzles written one to a line, so that the form of the file does not matter.
    pub sha256: String,
    pub puzzles: usize,
    pub measured: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContestantInfo {
    pub name: String,
    pub kind: Kind,
    /// The strategy, the command, or the library and its symbol.
    pub source: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Strategy,
    Engine,
    Library,
}

/// The modes that are measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Solve, and prove that there is no other solution
    Unique,
    /// Stop at any solution
    First,
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unique => "unique",
            Self::First => "first",
        })
    }
}

/// The puzzles as the contestants saw them, and the lines that they came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Puzzles {
    pub grids: Vec<Sudoku>,
    pub lines: Vec<u64>,
}

/// One contestant on one corpus in one mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub corpus: usize,
    pub mode: Task,
    pub contestant: usize,
}

/// What a contestant said about each puzzle of a corpus.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub entry: Entry,
    pub results: Vec<PuzzleResult>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PuzzleResult {
    pub claim: Claim,
    pub is_correct: bool,
    pub nodes: Option<u64>,
    pub guesses: Option<u64>,
    /// The latency: the least time of the passes in which the puzzle was solved alone.
    pub time_ns: Option<u64>,
}

/// A contestant's verdict, in the words of `solve --csv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Claim {
    Unique,
    Multiple,
    None,
    Solved,
    Unreadable,
}

/// One measurement, or the failure that took its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub entry: Entry,
    pub phase: Phase,
    pub threads: usize,
    pub round: u32,
    /// How many puzzles were solved in `time_ns`. A short corpus is run several times.
    pub puzzles: u64,
    pub time_ns: u64,
    /// How long a fixed piece of work took around this sample. It tells how busy the machine was.
    pub yardstick_ns: u64,
    pub failure: Option<Failure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// The warm-up, whose answers are compared among the contestants.
    Check,
    /// From starting an engine to its answer to one trivial puzzle.
    Startup,
    Throughput,
    Latency,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub fault: Fault,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Wrong,
    Crashed,
    Timeout,
}

impl Fault {
    pub const ALL: [Self; 3] = [Self::Wrong, Self::Crashed, Self::Timeout];

    pub fn name(self) -> &'static str {
        match self {
            Self::Wrong => "wrong",
            Self::Crashed => "crashed",
            Self::Timeout => "timeout",
        }
    }

    pub fn because(self, detail: impl Into<String>) -> Failure {
        Failure { fault: self, detail: detail.into() }
    }
}

impl Run {
    pub fn corpus_name(&self, corpus: usize) -> &str {
        &self.meta.corpora[corpus].name
    }

    pub fn contestant_name(&self, contestant: usize) -> &str {
        &self.meta.contestants[contestant].name
    }

    pub fn series_of(&self, entry: Entry) -> Option<&Series> {
        self.series.iter().find(|series| series.entry == entry)
    }

    /// The samples of one phase that did not fail.
    pub fn timed(
        &self,
        entry: Entry,
        threads: usize,
        phase: Phase,
    ) -> impl Iterator<Item = &Sample> {
        let wanted = move |sample: &&Sample| {
            (sample.entry, sample.threads, sample.phase) == (entry, threads, phase)
        };
        self.samples.iter().filter(wanted).filter(|sample| sample.failure.is_none())
    }

    pub fn has_failure(&self) -> bool {
        self.samples.iter().any(|sample| sample.failure.is_some())
    }
}

impl Sample {
    /// Whether this sample, if it failed, rules out those of its entry in `phase` on `threads`. A
    /// crash or a timeout after the check only ends the measurement in which it happened.
    pub fn bars(&self, phase: Phase, threads: usize) -> bool {
        let own_phase = if self.phase == Phase::Startup { Phase::Throughput } else { self.phase };
        self.failure.as_ref().is_some_and(|failure| {
            failure.fault == Fault::Wrong
                || self.phase == Phase::Check
                || (own_phase, self.threads) == (phase, threads)
        })
    }
}
