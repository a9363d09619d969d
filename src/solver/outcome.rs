//! What a search found, and what it cost.

use std::fmt;
use std::time::Duration;

use super::goal::{End, Tally};
use crate::grid::Sudoku;

/// The verdict on a puzzle. It prints as in the CSV's `status` column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// Exactly one solution.
    Unique,
    /// Two solutions or more.
    Multiple,
    /// No solution, though no two clues clash.
    NoSolution,
    /// No solution, because two clues clash. [`Sudoku::conflict`] names them.
    Conflict,
    /// A solution was found, and the search stopped without looking for another.
    Solved,
    /// The time or node budget ran out, or the search was cancelled.
    LimitReached,
}

impl Status {
    /// Every status, in the order of the discriminants.
    pub(crate) const ALL: [Self; 6] = [
        Self::Unique,
        Self::Multiple,
        Self::NoSolution,
        Self::Conflict,
        Self::Solved,
        Self::LimitReached,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Unique => "unique",
            Self::Multiple => "multiple",
            Self::NoSolution => "none",
            Self::Conflict => "conflict",
            Self::Solved => "solved",
            Self::LimitReached => "limit",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How [`Outcome::time`] was measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Timing {
    /// The puzzle was clocked alone.
    Exact,
    /// The puzzle ran beside others. The batch's time is divided among them by the rounds that
    /// each occupied a lane, so the shares add up to the measured time.
    Shared,
    /// The puzzle was not clocked, and its time is zero.
    Unmeasured,
}

impl Timing {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Shared => "shared",
            Self::Unmeasured => "unmeasured",
        }
    }
}

/// The values of a grid's cells, row by row.
pub(crate) type Values = Vec<u8>;

/// For a search that does not learn from conflicts.
pub(super) const NO_CONFLICT_COUNT: u32 = u32::MAX;

/// The result of one search. `S` is the type of its solution.
#[derive(Clone, Copy, Debug)]
pub struct Outcome<S = Sudoku> {
    pub(super) strategy: &'static str,
    pub(super) tally: Tally,
    pub(super) time_ns: u64,
    /// Those of a strategy that learns. [`NO_CONFLICT_COUNT`] takes less room than an `Option`.
    pub(super) conflicts: u32,
    pub(super) timing: Timing,
    pub(super) status: Status,
    pub(super) end: End,
    /// The first solution found. It means nothing while there is none.
    pub(super) first: S,
}

impl Outcome {
    /// What fills a buffer until a strategy writes to it.
    pub(super) const PENDING: Self = Self {
        strategy: "",
        tally: Tally::ROOT,
        time_ns: 0,
        conflicts: NO_CONFLICT_COUNT,
        timing: Timing::Exact,
        status: Status::LimitReached,
        end: End::OutOfNodes,
        first: Sudoku::EMPTY,
    };
}

/// What fills a buffer for [`Solver::solve_digits`](super::Solver::solve_digits): a search that has not run.
impl Default for Outcome<()> {
    fn default() -> Self {
        Outcome::PENDING.map(drop)
    }
}

impl<S> Outcome<S> {
    /// The same outcome, with its solution in another form.
    #[inline]
    pub(crate) fn map<T>(self, convert: impl FnOnce(S) -> T) -> Outcome<T> {
        let Self { strategy, tally, time_ns, conflicts, timing, status, end, first } = self;
        Outcome { strategy, tally, time_ns, conflicts, timing, status, end, first: convert(first) }
    }

    /// The same outcome, with its solution in a form that borrows.
    #[inline]
    pub(crate) fn view<'a, T>(&'a self, convert: impl FnOnce(&'a S) -> T) -> Outcome<T> {
        let Self { strategy, tally, time_ns, conflicts, timing, status, end, ref first } = *self;
        Outcome { strategy, tally, time_ns, conflicts, timing, status, end, first: convert(first) }
    }

    /// Records how the search ended, and draws the verdict from it.
    #[inline]
    pub(super) fn conclude(&mut self, strategy: &'static str, tally: Tally, end: End) {
        self.strategy = strategy;
        self.tally = tally;
        self.conflicts = NO_CONFLICT_COUNT;
        self.end = end;
        self.status = match (end, tally.solutions) {
            (End::OutOfNodes | End::OutOfTime | End::Cancelled, _) => Status::LimitReached,
            (_, 0) => Status::NoSolution,
            (End::Exhausted, 1) => Status::Unique,
            (End::Enough, 1) => Status::Solved,
            _ => Status::Multiple,
        };
    }

    /// The verdict.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The solution, if the status is [`Status::Unique`] or [`Status::Solved`]. To get a solution
    /// of an ambiguous puzzle, use [`Mode::First`](super::Mode::First).
    pub fn solution(&self) -> Option<&S> {
        matches!(self.status, Status::Unique | Status::Solved).then_some(&self.first)
    }

    /// How many solutions the search found. There may be more unless [`Outcome::is_exhaustive`].
    pub fn solution_count(&self) -> u64 {
        self.tally.solutions
    }

    /// Whether a [`Cancel`](super::Cancel) ended the search, or kept it from starting.
    pub fn is_cancelled(&self) -> bool {
        self.end == End::Cancelled
    }

    /// Whether the search saw every solution.
    pub fn is_exhaustive(&self) -> bool {
        self.end == End::Exhausted || self.status == Status::Conflict
    }

    /// The strategy that ran. It is never `auto`.
    pub fn strategy(&self) -> &'static str {
        self.strategy
    }

    /// Search nodes entered, the root included.
    pub fn nodes(&self) -> u64 {
        self.tally.nodes
    }

    /// Branching decisions: choices made while an alternative remained.
    pub fn guesses(&self) -> u64 {
        self.tally.guesses
    }

    /// The time spent on this puzzle.
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.time_ns)
    }

    /// How [`Outcome::time`] was measured.
    pub fn timing(&self) -> Timing {
        self.timing
    }

    pub(crate) fn time_ns(&self) -> u64 {
        self.time_ns
    }

    #[cfg(feature = "bench")]
    pub(crate) fn conflicts(&self) -> Option<u64> {
        (self.conflicts != NO_CONFLICT_COUNT).then_some(self.conflicts.into())
    }

    pub(crate) fn timed_out(&self) -> bool {
        self.end == End::OutOfTime
    }
}
