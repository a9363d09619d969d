//! The raw data of one benchmark run. Corpora and contestants are named by their index in [`Meta`].

use serde::{Deserialize, Serialize};

pub use super::meta::*;

/// A yardstick within this factor of the fastest shows a calm machine.
pub(crate) const CALM: f64 = 1.2;

/// All that was measured, without any conclusion.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// What was measured, where and how.
    pub meta: Meta,
    /// For each corpus, what was measured.
    pub(crate) puzzles: Vec<Vec<Puzzle>>,
    pub(crate) series: Vec<Series>,
    pub(crate) samples: Vec<Sample>,
}

/// A puzzle as the contestants saw it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Puzzle {
    /// On one line, with `.` for a blank.
    pub(crate) text: String,
    /// The line of the corpus that it, or an isomorph of it, stands on.
    pub(crate) line: u64,
    pub(crate) clues: usize,
}

/// One contestant on one corpus in one mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub(crate) corpus: usize,
    pub(crate) mode: Task,
    /// Its index among the run's contestants.
    pub contestant: usize,
}

/// What a contestant said about each puzzle of a corpus.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Series {
    pub(crate) entry: Entry,
    pub(crate) results: Vec<PuzzleResult>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PuzzleResult {
    pub(crate) claim: Claim,
    /// `None` if there is no answer, or it could not be checked.
    pub(crate) is_correct: Option<bool>,
    pub(crate) counts: Counts,
    /// The latency: the least time of the passes in which the puzzle was solved alone.
    pub(crate) time_ns: Option<u64>,
    /// Why it is wrong, or has no answer.
    pub(crate) detail: Option<Box<str>>,
    /// Only for a wrong answer.
    pub(crate) answers: Option<Box<Answers>>,
}

/// A wrong answer beside the right one. Each is a grid, a count, or a verdict in the words of `solve`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Answers {
    pub(crate) given: String,
    pub(crate) right: String,
}

impl PuzzleResult {
    /// What went wrong with this very puzzle.
    pub(crate) fn fault(&self) -> Option<Fault> {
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
pub(crate) struct Counts {
    /// Only in the mode `count`.
    pub(crate) solutions: Option<u64>,
    pub(crate) nodes: Option<u64>,
    pub(crate) guesses: Option<u64>,
    pub(crate) conflicts: Option<u64>,
}

/// A contestant's verdict, in the words of `solve --csv`, or why there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Claim {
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
    pub(crate) fn is_finished(self) -> bool {
        !matches!(self, Self::Timeout | Self::Crashed | Self::Skipped)
    }

    pub(crate) fn is_verdict(self) -> bool {
        self.is_finished() && self != Self::Unreadable
    }
}

/// One measurement, or the failure that took its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub(crate) entry: Entry,
    pub(crate) phase: Phase,
    pub(crate) threads: usize,
    pub(crate) round: u32,
    /// How many puzzles were solved in `time_ns`. A short corpus is run several times.
    pub(crate) puzzles: u64,
    pub(crate) time_ns: u64,
    /// How long a fixed piece of work took around this sample. It tells how busy the machine was.
    pub(crate) yardstick_ns: u64,
    /// In the phase of that name: those of the `puzzles`, without those of starting up.
    pub(crate) instructions: Option<u64>,
    pub(crate) failure: Option<Failure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Phase {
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

/// Why a contestant has no result.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub(crate) fault: Fault,
    pub(crate) detail: String,
    /// The first puzzle that is to blame, if one is known.
    pub culprit: Option<Box<Culprit>>,
}

/// The puzzle on which a contestant has failed.
#[derive(Clone, Debug, PartialEq)]
pub struct Culprit {
    /// As [`Puzzle::text`].
    pub(crate) puzzle: String,
    pub(crate) answers: Option<Answers>,
}

impl Failure {
    pub(crate) fn and(self, remark: &str) -> Self {
        Self { detail: format!("{}; {remark}", self.detail), ..self }
    }

    pub(crate) fn on(self, puzzle: String, answers: Option<Answers>) -> Self {
        Self { culprit: Some(Culprit { puzzle, answers }.into()), ..self }
    }
}

/// The ways in which a contestant fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// An answer was not right.
    Wrong,
    /// It ended, or wrote something that is no answer.
    Crashed,
    /// It took too long.
    Timeout,
}

impl Fault {
    pub(crate) const ALL: [Self; 3] = [Self::Wrong, Self::Crashed, Self::Timeout];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Wrong => "wrong",
            Self::Crashed => "crashed",
            Self::Timeout => "timeout",
        }
    }

    /// What a contestant did, as in `dlx timed out`.
    pub(crate) fn verb(self) -> &'static str {
        match self {
            Self::Wrong => "was wrong",
            Self::Crashed => "crashed",
            Self::Timeout => "timed out",
        }
    }

    pub(crate) fn because(self, detail: impl Into<String>) -> Failure {
        Failure { fault: self, detail: detail.into(), culprit: None }
    }
}

impl Run {
    pub(crate) fn corpus_name(&self, corpus: usize) -> &str {
        &self.meta.corpora[corpus].name
    }

    pub(crate) fn contestant_name(&self, contestant: usize) -> &str {
        &self.meta.contestants[contestant].name
    }

    /// Such as `an isomorph of line 12`.
    pub(crate) fn source_of(&self, corpus: usize, index: usize) -> String {
        let form = if self.meta.settings.isomorphs { "an isomorph of " } else { "" };
        format!("{form}line {}", self.puzzles[corpus][index].line)
    }

    /// The source of the puzzle with this `text`. One that is not of the corpus was made up to test a contestant.
    pub(crate) fn source_of_text(&self, corpus: usize, text: &str) -> String {
        let index = self.puzzles[corpus].iter().position(|puzzle| puzzle.text == text);
        index.map_or("a probe in the shape".into(), |index| self.source_of(corpus, index))
    }

    /// Those that have a sample, in order.
    pub(crate) fn entries(&self) -> Vec<Entry> {
        let mut entries: Vec<Entry> = self.samples.iter().map(|sample| sample.entry).collect();
        entries.sort_unstable();
        entries.dedup();
        entries
    }

    pub(crate) fn took_part(&self, entry: Entry) -> bool {
        self.samples.iter().any(|sample| sample.entry == entry)
    }

    pub(crate) fn series_of(&self, entry: Entry) -> Option<&Series> {
        self.series.iter().find(|series| series.entry == entry)
    }

    /// The samples of one phase that did not fail.
    pub(crate) fn timed(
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

    /// Whether any contestant was wrong, crashed or timed out.
    pub fn has_failure(&self) -> bool {
        self.failures().next().is_some()
    }
}

impl Sample {
    /// Whether this sample, if it failed, rules out those of its entry in `phase` on `threads`. A timeout
    /// after the check only ends the measurement in which it happened. So does a failure under a counter
    /// of instructions, which may be the counter's fault.
    pub(crate) fn bars(&self, phase: Phase, threads: usize) -> bool {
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
