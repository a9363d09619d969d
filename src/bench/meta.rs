//! What a run is about, apart from its measurements.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// `meta.json`: what ran, where, and with which settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Meta {
    pub format_version: u32,
    pub version: String,
    pub started: String,
    #[serde(flatten)]
    pub origin: Origin,
    #[serde(flatten)]
    pub machine: Machine,
    #[serde(flatten)]
    pub settings: Settings,
    pub corpora: Vec<CorpusInfo>,
    pub contestants: Vec<ContestantInfo>,
}

/// How a run was started.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    #[serde(default)]
    pub command_line: Vec<String>,
    /// The user's name for the run.
    pub label: Option<String>,
    /// That of the git repository in which it ran.
    pub commit: Option<String>,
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
    pub puzzle_timeout_ns: Option<u64>,
    /// The solutions at which the mode `count` stops.
    pub count_limit: Option<u64>,
    /// The contestant that the others are compared with.
    pub baseline: Option<String>,
}

/// A time limit as [`Settings`] holds it. One that is too long for that becomes the longest.
pub fn nanoseconds(limit: Duration) -> u64 {
    limit.as_nanos().try_into().unwrap_or(u64::MAX)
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
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CorpusInfo {
    pub name: String,
    /// Such as `16x16` or `9x9 pencilmark`.
    #[serde(default = "classic_kind")]
    pub kind: String,
    /// Of its puzzles written one to a line, so that the form of the file does not matter.
    pub sha256: String,
    pub puzzles: usize,
    pub measured: usize,
}

/// The only one in version 1 of the format.
fn classic_kind() -> String {
    "9x9".into()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContestantInfo {
    pub name: String,
    pub kind: Kind,
    /// The strategy, the command, or the library and its symbol.
    pub source: String,
    /// Whether it gives no solutions.
    #[serde(default)]
    pub counts_only: bool,
    /// The library, or the program and the other files that the command names.
    #[serde(default)]
    pub files: Vec<String>,
    /// Of those files, end to end.
    pub sha256: Option<String>,
}

impl ContestantInfo {
    pub fn new(name: &str, kind: Kind, source: &str) -> Self {
        Self {
            name: name.into(),
            kind,
            source: source.into(),
            counts_only: false,
            files: Vec::new(),
            sha256: None,
        }
    }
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
    Unique,
    First,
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
