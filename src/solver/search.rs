//! The [`Strategy`] trait, and the bookkeeping that every search shares.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use super::{Outcome, Timing};
use crate::grid::Sudoku;

/// A way to solve puzzles, with the scratch memory that it reuses.
pub(super) trait Strategy: Send + Sync {
    /// Searches each puzzle until `goal` is met, and overwrites the outcome at the same index.
    /// `visit` sees every solution; it is only given with a single puzzle.
    fn solve(
        &mut self,
        puzzles: &[Sudoku],
        goal: &Goal,
        outcomes: &mut [Outcome],
        visit: Visit<'_>,
    );
}

pub(super) type Visit<'a> = Option<&'a mut dyn FnMut(&Sudoku) -> ControlFlow<()>>;

/// When a search stops: at enough solutions, or at the end of its budget.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub solutions: u64,
    pub max_nodes: u64,
    pub timeout: Option<Duration>,
    /// Unlike the timeout, it is the same moment for all puzzles.
    pub deadline: Option<Instant>,
    /// The caller has just this one puzzle, and waits for it.
    pub is_alone: bool,
    /// A long count may take the other threads of the current rayon pool.
    pub may_use_pool: bool,
}

impl Goal {
    pub const UNIQUE: Self = Self {
        solutions: 2,
        max_nodes: u64::MAX,
        timeout: None,
        deadline: None,
        is_alone: false,
        may_use_pool: false,
    };

    pub fn has_node_budget(&self) -> bool {
        self.max_nodes != u64::MAX
    }

    pub fn watches_clock(&self) -> bool {
        self.timeout.is_some() || self.deadline.is_some()
    }

    /// Whether a search that began at `started` is out of time.
    pub fn is_overdue(&self, started: Instant, now: Instant) -> bool {
        self.timeout.is_some_and(|timeout| now - started >= timeout)
            || self.deadline.is_some_and(|deadline| now >= deadline)
    }
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Exhausted,
    Enough,
    OutOfNodes,
    OutOfTime,
}

/// The counters of one search.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub solutions: u64,
    pub nodes: u64,
    pub guesses: u64,
}

impl Tally {
    /// A search that has entered its root.
    pub const ROOT: Self = Self { solutions: 0, nodes: 1, guesses: 0 };

    /// Counts a node below the root, if the budget allows one more.
    #[inline]
    pub fn enter_node(&mut self, goal: &Goal) -> ControlFlow<End> {
        if self.nodes >= goal.max_nodes {
            return Break(End::OutOfNodes);
        }
        self.nodes += 1;
        Continue(())
    }

    /// Counts a solution. `solution` is only called if someone will look at the grid.
    #[inline(always)]
    pub fn record(
        &mut self,
        goal: &Goal,
        first: &mut Sudoku,
        visit: &mut Visit<'_>,
        solution: impl FnOnce(&mut Sudoku),
    ) -> ControlFlow<End> {
        self.solutions += 1;
        let mut later = Sudoku::EMPTY;
        if self.solutions == 1 || visit.is_some() {
            let grid = if self.solutions == 1 { first } else { &mut later };
            solution(grid);
            if visit.as_mut().is_some_and(|visit| visit(grid).is_break()) {
                return Break(End::Enough);
            }
        }
        if self.solutions >= goal.solutions { Break(End::Enough) } else { Continue(()) }
    }
}

/// A strategy that takes one puzzle at a time. It gets clocks and budgets from [`Search`].
pub(super) trait OneAtATime: Send + Sync {
    const NAME: &'static str;

    /// Explores the whole tree of a puzzle whose clues do not clash, unless `search` breaks.
    fn explore(&mut self, puzzle: &Sudoku, search: &mut Search<'_, '_>) -> ControlFlow<End>;
}

impl<T: OneAtATime> Strategy for T {
    fn solve(
        &mut self,
        puzzles: &[Sudoku],
        goal: &Goal,
        outcomes: &mut [Outcome],
        mut visit: Visit<'_>,
    ) {
        let mut started = Instant::now();
        for (puzzle, outcome) in puzzles.iter().zip(outcomes) {
            let first = &mut outcome.first;
            let mut search = Search { goal, tally: Tally::ROOT, started, first, visit: &mut visit };
            let flow = if puzzle.has_conflict() {
                Continue(())
            } else {
                self.explore(puzzle, &mut search)
            };
            let (tally, ended) = (search.tally, Instant::now());
            outcome.conclude(T::NAME, tally, flow.break_value().unwrap_or(End::Exhausted));
            (outcome.time_ns, outcome.timing) =
                ((ended - started).as_nanos() as u64, Timing::Exact);
            started = ended;
        }
    }
}

/// The search of one puzzle by a [`OneAtATime`] strategy.
pub(super) struct Search<'a, 'v> {
    goal: &'a Goal,
    tally: Tally,
    started: Instant,
    first: &'a mut Sudoku,
    visit: &'a mut Visit<'v>,
}

impl Search<'_, '_> {
    /// Reading the clock costs about as much as a node.
    const NODES_PER_CLOCK_READING: u64 = 64;

    /// Enters a child node. It is a guess if it has a sibling that has not been tried yet.
    #[inline]
    pub fn descend(&mut self, is_guess: bool) -> ControlFlow<End> {
        self.tally.enter_node(self.goal)?;
        self.tally.guesses += u64::from(is_guess);
        let is_due = self.tally.nodes.is_multiple_of(Self::NODES_PER_CLOCK_READING);
        if is_due && self.goal.watches_clock() && self.goal.is_overdue(self.started, Instant::now())
        {
            return Break(End::OutOfTime);
        }
        Continue(())
    }

    /// Reports a solution, which `solution` writes out if it is needed.
    #[inline]
    pub fn found(&mut self, solution: impl FnOnce(&mut Sudoku)) -> ControlFlow<End> {
        self.tally.record(self.goal, self.first, self.visit, solution)
    }
}
