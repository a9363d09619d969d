//! What a run is about, apart from its measurements.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// `meta.json`: what ran, where, and with which settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Meta {
    pub(crate) format_version: u32,
    pub(crate) version: String,
    pub(crate) started: String,
    #[serde(flatten)]
    pub(crate) origin: Origin,
    #[serde(flatten)]
    pub(crate) machine: Machine,
    /// How it was measured.
    #[serde(flatten)]
    pub settings: Settings,
    pub(crate) corpora: Vec<CorpusInfo>,
    /// The solvers. An entry names one by its index.
    pub contestants: Vec<ContestantInfo>,
}

/// How a run was started.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The words of the command that made the run.
    #[serde(default)]
    pub command_line: Vec<String>,
    /// The user's name for the run.
    pub label: Option<String>,
    /// That of the git repository in which it ran.
    pub commit: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Machine {
    pub(crate) cpu: String,
    pub(crate) cores: usize,
    pub(crate) os: String,
    pub(crate) simd: String,
    pub(crate) compiler: String,
    pub(crate) debug_build: bool,
}

/// How a run is measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// It chooses the puzzles, their isomorphs and the order of the samples.
    pub seed: u64,
    /// Whether each puzzle is replaced by a random isomorph.
    pub isomorphs: bool,
    /// How often each entry's throughput is measured.
    pub rounds: u32,
    /// How often each puzzle is timed alone.
    pub latency_passes: u32,
    /// The questions that are asked about each puzzle.
    pub modes: Vec<Task>,
    /// The numbers of threads on which throughput is measured.
    pub threads: Vec<usize>,
    /// The time that one pass over a corpus may take.
    pub timeout_ns: u64,
    /// The time that one puzzle may take.
    pub puzzle_timeout_ns: Option<u64>,
    /// The solutions at which the mode `count` stops.
    pub count_limit: Option<u64>,
    /// The contestant that the others are compared with.
    pub baseline: Option<String>,
    /// What counts the contestants' instructions, if anything does.
    pub instruction_counter: Option<Counter>,
}

/// The counts of one cannot be compared with those of the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Counter {
    /// The CPU's own counters, which `perf stat` reads.
    Perf,
    /// Valgrind's emulation.
    Callgrind,
}

impl fmt::Display for Counter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Perf => "perf",
            Self::Callgrind => "callgrind",
        })
    }
}

/// A time limit as [`Settings`] holds it. One that is too long for that becomes the longest.
pub fn nanoseconds(limit: Duration) -> u64 {
    limit.as_nanos().try_into().unwrap_or(u64::MAX)
}

impl Settings {
    /// The time for one puzzle, when a pass goes through its corpus in pieces.
    pub(crate) fn puzzle_budget(&self) -> Duration {
        /// Without a budget of its own, a puzzle gets this share of the pass's timeout.
        const BUDGETS_PER_TIMEOUT: u64 = 10;

        Duration::from_nanos(
            self.puzzle_timeout_ns.unwrap_or(self.timeout_ns / BUDGETS_PER_TIMEOUT),
        )
    }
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
            puzzle_timeout_ns: None,
            count_limit: None,
            baseline: None,
            instruction_counter: None,
        }
    }
}

/// What a stored run says about a corpus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CorpusInfo {
    /// What the reports call it.
    pub name: String,
    /// Such as `16x16` or `9x9 pencilmark`.
    #[serde(default = "classic_kind")]
    pub kind: String,
    /// Of its puzzles written one to a line, so that the form of the file does not matter.
    pub(crate) sha256: String,
    pub(crate) puzzles: usize,
    pub(crate) measured: usize,
    /// The flags that give its rules and its symbols. Classic puzzles need none.
    #[serde(default)]
    pub(crate) flags: Vec<String>,
    /// Of the puzzles that were measured.
    pub(crate) solutions: Option<SolutionTally>,
}

impl CorpusInfo {
    /// Whether the same text would be the same puzzle in both. Only the flags tell two jigsaws apart,
    /// and a run of format 2 has none.
    pub(crate) fn has_rules_of(&self, other: &Self) -> bool {
        let lacks_flags = self.flags.is_empty() || other.flags.is_empty();
        self.kind == other.kind && (lacks_flags || self.flags == other.flags)
    }
}

/// How many puzzles have each number of solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SolutionTally {
    pub(crate) unique: usize,
    pub(crate) multiple: usize,
    pub(crate) none: usize,
    /// The time ran out before their verdicts.
    pub(crate) unsettled: usize,
}

/// The only one in version 1 of the format.
fn classic_kind() -> String {
    "9x9".into()
}

/// What a stored run says about a contestant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContestantInfo {
    /// What the reports call it.
    pub name: String,
    /// How it was run.
    pub kind: Kind,
    /// The strategy, the command, or the library and its symbol.
    pub(crate) source: String,
    /// Whether it gives no solutions.
    #[serde(default)]
    pub(crate) counts_only: bool,
    /// The library, or the program and the other files that the command names. A strategy has only the
    /// hash, which is that of the program that measured it.
    #[serde(default)]
    pub files: Vec<String>,
    /// Of those files, end to end.
    pub(crate) sha256: Option<String>,
    /// The flags of `bench` that enter it.
    #[serde(default)]
    pub(crate) flags: Vec<String>,
    /// Whether the user has spared it the probes.
    #[serde(default)]
    pub(crate) is_unprobed: bool,
}

impl ContestantInfo {
    pub(crate) fn new(name: &str, kind: Kind, source: &str) -> Self {
        Self {
            name: name.into(),
            kind,
            source: source.into(),
            counts_only: false,
            files: Vec::new(),
            sha256: None,
            flags: Vec::new(),
            is_unprobed: false,
        }
    }

    /// Whether both are made of the same bytes, under whatever names, and are started in the same way.
    pub(crate) fn is_same_program_as(&self, other: &Self) -> bool {
        self.sha256.is_some()
            && (self.kind, &self.sha256) == (other.kind, &other.sha256)
            && self.arguments().eq(other.arguments())
    }

    /// The words of its source that name none of its files.
    fn arguments(&self) -> impl Iterator<Item = &str> {
        let names_file = |word: &str| self.files.iter().any(|file| Path::new(file).ends_with(word));
        let words = self.source.split([' ', ':']).map(|word| word.trim_matches(['"', '\'']));
        words.filter(move |word| !word.is_empty() && !names_file(word.trim_start_matches("./")))
    }
}

/// The ways in which a contestant is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A strategy of this crate, or one that is built on it.
    Strategy,
    /// An outside program.
    Engine,
    /// A function of a shared library.
    Library,
}

/// The modes that are measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// The solution, and the proof that there is no other.
    Unique,
    /// Any solution.
    First,
    /// The number of solutions.
    Count,
}

impl Task {
    /// What a contestant has to do.
    pub const fn summary(self) -> &'static str {
        match self {
            Self::Unique => "Solve, and prove that there is no other solution",
            Self::First => "Stop at any solution",
            Self::Count => "Count the solutions",
        }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unique => "unique",
            Self::First => "first",
            Self::Count => "count",
        })
    }
}
