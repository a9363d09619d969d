//! What an audit reports.

use std::fmt;
use std::sync::Arc;

use crate::format::Record;

/// What is wrong with a record. It prints as in the findings' CSV.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// It cannot be read.
    Invalid,
    /// The puzzle has no solution.
    NoSolution,
    /// The puzzle has more than one.
    Multiple,
    /// The solution beside it cannot be read, or breaks the rules or the clues.
    WrongSolution,
    /// An earlier record has the same puzzle.
    Duplicate,
    /// An earlier record has an isomorph of it.
    Isomorph,
    /// The set that it is checked against has it, or an isomorph.
    Leak,
    /// The budget ran out before the verdict.
    LimitReached,
    /// A puzzle of the set that it is checked against has other clues, but the same solution or an
    /// isomorph of it. [`Audit::apart`](crate::Audit::apart) says how far that holds for small grids.
    SameSolution,
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Invalid => "invalid",
            Self::NoSolution => "none",
            Self::Multiple => "multiple",
            Self::WrongSolution => "wrong_solution",
            Self::Duplicate => "duplicate",
            Self::Isomorph => "isomorph",
            Self::Leak => "leak",
            Self::LimitReached => "limit",
            Self::SameSolution => "same_solution",
        })
    }
}

/// One fault of one record. It prints as `file:line: detail`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    file: Arc<str>,
    line: u64,
    number: u64,
    kind: FindingKind,
    detail: String,
    puzzle: String,
}

/// A finding without its place.
pub(super) type Fault = (FindingKind, String);

impl Finding {
    /// `number` is that of `record` in its set.
    pub(super) fn new(record: Record<'_>, number: u64, (kind, detail): Fault) -> Self {
        let puzzle = match record.content() {
            Ok(_) => record.puzzle().map(|puzzle| puzzle.to_string()).unwrap_or_default(),
            Err(fault) => fault.excerpt.replace(char::is_control, "\u{fffd}"),
        };
        Self { file: record.file().into(), line: record.line(), number, kind, detail, puzzle }
    }

    /// The name of the record's input.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line on which the record starts, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The number of records that come before it in its set.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// What is wrong.
    pub fn kind(&self) -> FindingKind {
        self.kind
    }

    /// What is wrong, in words such as `an isomorph of train:1`.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// The puzzle on one line. For an invalid record, the start of its faulty line.
    pub fn puzzle(&self) -> &str {
        &self.puzzle
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.detail)
    }
}
