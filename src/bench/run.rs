//! The raw data of one benchmark run. Corpora and contestants are named by their index in [`Meta`].

use serde::{Deserialize, Serialize};

pub use super::meta::*;

/// A yardstick within this factor of the fastest shows a calm machine.
pub const CALM: f64 = 1.2;

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub meta: Meta,
    /// For each corpus, what was measured.
    pub puzzles: Vec<Vec<Puzzle>>,
    pub series: Vec<Series>,
    pub samples: Vec<Sample>,
}

/// A puzzle as the contestants saw it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Puzzle {
    /// On one line, with `.` for a blank.
    pub text: String,
    /// The line of the corpus that it, or an isomorph of it, stands on.
    pub line: u64,
    pub clues: usize,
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

#[derive(Clone, Debug, PartialEq)]
pub struct PuzzleResult {
    pub claim: Claim,
    /// `None` if there is no answer, or it could not be checked.
    pub is_correct: Option<bool>,
    pub counts: Counts,
    /// The latency: the least time of the passes in which the puzzle was solved alone.
    pub time_ns: Option<u64>,
    /// Why it is wrong, or has no answer.
    pub detail: Option<Box<str>>,
    /// Only for a wrong answer.
    pub answers: Option<Box<Answers>>,
}

/// A wrong answer beside the right one. Each is a grid, a count, or a verdict in the words of `solve`.
#[derive(Clone, Debug, PartialEq)]
pub struct Answers {
    pub given: String,
    pub right: String,
}

impl PuzzleResult {
    /// What went wrong with this very puzzle.
    pub fn fault(&self) -> Option<Fault> {
        match self.claim {
            _ if self.is_correct == Some(false) => Some(Fault::Wrong),
            Claim::Timeout => Some(Fault::Timeout),
            Claim::Crashed => Some(Fault::Crashed),
            _ => None,
        }
    }
}

/// Those that a contestant gives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    /// Only in the mode `count`.
    pub solutions: Option<u64>,
    pub nodes: Option<u64>,
    pub guesses: Option<u64>,
    pub conflicts: Option<u64>,
}

/// A contestant's verdict, in the words of `solve --csv`, or why there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Claim {
    Unique,
    Multiple,
    None,
    Solved,
    Unreadable,
    Timeout,
    Crashed,
    /// The pass ran out of time before this puzzle.
    Skipped,
}

impl Claim {
    pub fn is_finished(self) -> bool {
        !matches!(self, Self::Timeout | Self::Crashed | Self::Skipped)
    }

    pub fn is_verdict(self) -> bool {
        self.is_finished() && self != Self::Unreadable
    }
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
    /// In the phase of that name: those of the `puzzles`, without those of starting up.
    pub instructions: Option<u64>,
    pub failure: Option<Failure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// Some puzzles with several solutions and some with none, which show that a contestant does its task.
    Probe,
    /// The warm-up, whose answers are compared among the contestants.
    Check,
    /// From starting an engine to its answer to one trivial puzzle.
    Startup,
    Throughput,
    Latency,
    /// A batch whose instructions are counted. Its time means nothing.
    Instructions,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub fault: Fault,
    pub detail: String,
    /// The first puzzle that is to blame, if one is known.
    pub culprit: Option<Box<Culprit>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Culprit {
    /// As [`Puzzle::text`].
    pub puzzle: String,
    pub answers: Option<Answers>,
}

impl Failure {
    pub fn and(self, remark: &str) -> Self {
        Self { detail: format!("{}; {remark}", self.detail), ..self }
    }

    pub fn on(self, puzzle: String, answers: Option<Answers>) -> Self {
        Self { culprit: Some(Culprit { puzzle, answers }.into()), ..self }
    }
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

    /// What a contestant did, as in `dlx timed out`.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Wrong => "was wrong",
            Self::Crashed => "crashed",
            Self::Timeout => "timed out",
        }
    }

    pub fn because(self, detail: impl Into<String>) -> Failure {
        Failure { fault: self, detail: detail.into(), culprit: None }
    }
}

impl Run {
    pub fn corpus_name(&self, corpus: usize) -> &str {
        &self.meta.corpora[corpus].name
    }

    pub fn contestant_name(&self, contestant: usize) -> &str {
        &self.meta.contestants[contestant].name
    }

    /// Such as `an isomorph of line 12`.
    pub fn source_of(&self, corpus: usize, index: usize) -> String {
        let form = if self.meta.settings.isomorphs { "an isomorph of " } else { "" };
        format!("{form}line {}", self.puzzles[corpus][index].line)
    }

    /// The source of the puzzle with this `text`. One that is not of the corpus was made up to test a contestant.
    pub fn source_of_text(&self, corpus: usize, text: &str) -> String {
        let index = self.puzzles[corpus].iter().position(|puzzle| puzzle.text == text);
        index.map_or("a probe in the shape".into(), |index| self.source_of(corpus, index))
    }

    /// Those that have a sample, in order.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries: Vec<Entry> = self.samples.iter().map(|sample| sample.entry).collect();
        entries.sort_unstable();
        entries.dedup();
        entries
    }

    pub fn took_part(&self, entry: Entry) -> bool {
        self.samples.iter().any(|sample| sample.entry == entry)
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

    /// Each sample that failed, with its failure.
    pub fn failures(&self) -> impl Iterator<Item = (&Sample, &Failure)> {
        self.samples.iter().filter_map(|sample| Some((sample, sample.failure.as_ref()?)))
    }

    pub fn has_failure(&self) -> bool {
        self.failures().next().is_some()
    }
}

impl Sample {
    /// Whether this sample, if it failed, rules out those of its entry in `phase` on `threads`. A timeout
    /// after the check only ends the measurement in which it happened. So does a failure under a counter
    /// of instructions, which may be the counter's fault.
    pub fn bars(&self, phase: Phase, threads: usize) -> bool {
        let Some(failure) = &self.failure else { return false };
        match (self.phase, failure.fault) {
            (Phase::Instructions, _) => phase == Phase::Instructions,
            (Phase::Probe | Phase::Check, _) | (_, Fault::Wrong | Fault::Crashed) => true,
            (Phase::Startup, Fault::Timeout) => {
                (phase, threads) == (Phase::Throughput, self.threads)
            }
            (own_phase, Fault::Timeout) => (phase, threads) == (own_phase, self.threads),
        }
    }
}
