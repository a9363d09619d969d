//! The [`Strategy`] trait, and the bookkeeping that every search shares.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use super::outcome::Values;
use super::{Outcome, Timing};
use crate::grid::{Grid, Sudoku};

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

    /// The same for grids that this strategy takes.
    fn solve_grids(
        &mut self,
        grids: &[Grid],
        goal: &Goal,
        visit: &mut Visit<'_>,
    ) -> Vec<Outcome<Values>>;
}

/// It gets the values of each solution.
pub(crate) type Visit<'a> = Option<&'a mut dyn FnMut(&[u8]) -> ControlFlow<()>>;

/// When a search stops: at enough solutions, or at the end of its budget.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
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

    /// Runs one search, whose solutions have `cells` values, on a clock of its own.
    pub fn pursue(
        &self,
        strategy: &'static str,
        cells: usize,
        visit: &mut Visit<'_>,
        explore: impl FnOnce(&mut Search<'_, '_>) -> ControlFlow<End>,
    ) -> Outcome<Values> {
        let (mut clock, mut outcome) = (Instant::now(), Outcome::PENDING.map(|_| vec![0; cells]));
        let mut search = Search::new(self, clock, &mut outcome.first, visit);
        let flow = explore(&mut search);
        conclude(strategy, search.tally, flow, &mut clock, &mut outcome);
        outcome
    }

    pub fn has_node_budget(&self) -> bool {
        self.max_nodes != u64::MAX
    }

    pub fn watches_clock(&self) -> bool {
        self.timeout.is_some() || self.deadline.is_some()
    }

    /// Moves `clock` on by the time that `visit` takes, which may wait for a slow reader.
    #[inline(never)]
    fn off_the_clock<T>(&self, clock: &mut Instant, visit: impl FnOnce() -> T) -> T {
        let began = self.timeout.map(|_| Instant::now());
        let result = visit();
        *clock += began.map_or(Duration::ZERO, |began| began.elapsed());
        result
    }

    /// Whether a search that has been charged the time `spent` is out of time.
    pub fn is_overdue(&self, spent: Duration, now: Instant) -> bool {
        self.timeout.is_some_and(|timeout| spent >= timeout)
            || self.deadline.is_some_and(|deadline| now >= deadline)
    }
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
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

    /// Counts a solution. `solution` is only called if someone will look at the grid. `clock`
    /// is the moment from which the search is charged.
    #[inline(always)]
    pub fn record(
        &mut self,
        goal: &Goal,
        first: &mut [u8],
        visit: &mut Visit<'_>,
        clock: &mut Instant,
        solution: impl FnOnce(&mut [u8]),
    ) -> ControlFlow<End> {
        self.solutions += 1;
        // With a visitor, a later solution takes the place of the first, which no one reads once
        // there are two.
        if self.solutions == 1 || visit.is_some() {
            solution(first);
            if visit
                .as_mut()
                .is_some_and(|visit| goal.off_the_clock(clock, || visit(first)).is_break())
            {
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
    fn explore_grid(&mut self, puzzle: &Grid, search: &mut Search<'_, '_>) -> ControlFlow<End>;

    /// The same for classic clues, for a strategy that has a quicker way.
    fn explore(&mut self, puzzle: &Sudoku, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        self.explore_grid(&Grid::from(*puzzle), search)
    }
}

impl<T: OneAtATime> Strategy for T {
    fn solve(
        &mut self,
        puzzles: &[Sudoku],
        goal: &Goal,
        outcomes: &mut [Outcome],
        mut visit: Visit<'_>,
    ) {
        let mut clock = Instant::now();
        for (puzzle, outcome) in puzzles.iter().zip(outcomes) {
            let mut search = Search::new(goal, clock, &mut outcome.first.0, &mut visit);
            let flow = if puzzle.has_conflict() {
                Continue(())
            } else {
                self.explore(puzzle, &mut search)
            };
            conclude(T::NAME, search.tally, flow, &mut clock, outcome);
        }
    }

    fn solve_grids(
        &mut self,
        grids: &[Grid],
        goal: &Goal,
        visit: &mut Visit<'_>,
    ) -> Vec<Outcome<Values>> {
        let solve = |grid: &Grid| {
            goal.pursue(T::NAME, grid.shape().cells(), visit, |search| {
                if grid.conflict().is_some() {
                    Continue(())
                } else {
                    self.explore_grid(grid, search)
                }
            })
        };
        grids.iter().map(solve).collect()
    }
}

/// One reading of the clock ends this search and starts the next.
fn conclude<S>(
    strategy: &'static str,
    tally: Tally,
    flow: ControlFlow<End>,
    clock: &mut Instant,
    outcome: &mut Outcome<S>,
) {
    let started = std::mem::replace(clock, Instant::now());
    outcome.conclude(strategy, tally, flow.break_value().unwrap_or(End::Exhausted));
    (outcome.time_ns, outcome.timing) = ((*clock - started).as_nanos() as u64, Timing::Exact);
}

/// What is left of a search's budget.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub nodes: u64,
    pub deadline: Option<Instant>,
}

/// The search of one puzzle by a [`OneAtATime`] strategy.
pub(crate) struct Search<'a, 'v> {
    goal: &'a Goal,
    tally: Tally,
    started: Instant,
    first: &'a mut [u8],
    visit: &'a mut Visit<'v>,
}

impl<'a, 'v> Search<'a, 'v> {
    /// Reading the clock costs about as much as a node.
    const NODES_PER_CLOCK_READING: u64 = 64;

    fn new(
        goal: &'a Goal,
        started: Instant,
        first: &'a mut [u8],
        visit: &'a mut Visit<'v>,
    ) -> Self {
        Self { goal, tally: Tally::ROOT, started, first, visit }
    }

    /// For a strategy whose search runs out of sight, and reports to [`Search::spend`].
    pub(super) fn allowance(&self) -> Allowance {
        let timeout = self.goal.timeout.and_then(|timeout| self.started.checked_add(timeout));
        Allowance {
            nodes: self.goal.max_nodes - self.tally.nodes,
            deadline: timeout.into_iter().chain(self.goal.deadline).min(),
        }
    }

    /// Counts so many guesses, each with a node of its own, and reads the clock.
    pub fn spend(&mut self, guesses: u64) -> ControlFlow<End> {
        let allowed = guesses.min(self.goal.max_nodes - self.tally.nodes);
        self.tally.nodes += allowed;
        self.tally.guesses += allowed;
        if allowed < guesses { Break(End::OutOfNodes) } else { self.check_clock() }
    }

    fn check_clock(&self) -> ControlFlow<End> {
        if self.goal.watches_clock() && self.goal.is_overdue(self.started.elapsed(), Instant::now())
        {
            Break(End::OutOfTime)
        } else {
            Continue(())
        }
    }

    /// Enters a child node. It is a guess if it has a sibling that has not been tried yet.
    #[inline]
    pub fn descend(&mut self, is_guess: bool) -> ControlFlow<End> {
        self.tally.enter_node(self.goal)?;
        self.tally.guesses += u64::from(is_guess);
        if self.tally.nodes.is_multiple_of(Self::NODES_PER_CLOCK_READING) {
            self.check_clock()
        } else {
            Continue(())
        }
    }

    /// Reports a solution, which `solution` writes out if it is needed.
    #[inline]
    pub fn found(&mut self, solution: impl FnOnce(&mut [u8])) -> ControlFlow<End> {
        self.tally.record(self.goal, self.first, self.visit, &mut self.started, solution)
    }
}
