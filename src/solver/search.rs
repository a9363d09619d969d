//! What the built-in strategies implement, and the bookkeeping that their searches share.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Instant;

use super::cancel::Cancel;
use super::goal::{End, Goal, Tally, Visit};
use super::outcome::{NO_CONFLICT_COUNT, Outcome, Timing, Values};
use super::shaped::{Cells, Results, Shaped};
use crate::grid::{CELLS, Grid, Shape, Sudoku};

/// A way to solve puzzles, with the scratch memory that it reuses.
pub(super) trait BatchStrategy: Send + Sync {
    /// Searches each puzzle until `goal` is met, and overwrites the outcome at the same index.
    /// `visit` sees every solution; it is only given with a single puzzle.
    fn solve(
        &mut self,
        puzzles: &[Sudoku],
        goal: &Goal,
        outcomes: &mut [Outcome],
        visit: Visit<'_>,
    );

    /// Searches puzzles of a shape and a kind that this strategy takes, as [`BatchStrategy::solve`] does.
    fn solve_shaped(
        &mut self,
        puzzles: Shaped<'_>,
        goal: &Goal,
        results: Results<'_>,
        visit: &mut Visit<'_>,
    );

    /// Searches the puzzles of a feed, if this strategy takes pencilmarks. It asks for no more once it is cancelled.
    fn solve_feed(&mut self, feed: &mut dyn Feed, goal: &Goal) {
        feed_as_grids(self, feed, goal);
    }
}

/// Puzzles that come one by one, as the candidates of their cells, and take their outcomes in any order.
pub(super) trait Feed {
    /// Writes the next puzzle, or breaks if there is none.
    fn next(&mut self, masks: &mut [u16; CELLS]) -> ControlFlow<()>;

    /// `index` counts the puzzles from 0.
    fn finish(&mut self, index: usize, outcome: &Outcome);

    /// Whether [`Feed::take_solution`] is to get every solution. Only the engine of `auto` and `lanes`
    /// can do that.
    fn wants_solutions(&self) -> bool {
        false
    }

    /// It breaks to end the search of that puzzle.
    fn take_solution(&mut self, _index: usize, _solution: &Sudoku) -> ControlFlow<()> {
        Continue(())
    }
}

/// Runs one search, whose solutions have `cells` values, on a clock of its own.
pub(crate) fn run_search(
    goal: &Goal,
    strategy: &'static str,
    cells: usize,
    visit: &mut Visit<'_>,
    explore: impl FnOnce(&mut Search<'_, '_>) -> ControlFlow<End>,
) -> Outcome<Values> {
    let mut clock = Instant::now();
    let mut outcome = Outcome::PENDING.map(|_| vec![0; cells]);
    let mut search = Search::new(goal, clock, &mut outcome.first, visit);
    let flow = match goal.check_cancel() {
        Continue(()) => explore(&mut search),
        cancelled => cancelled,
    };
    conclude(strategy, search.tally, search.conflicts, flow, &mut clock, &mut outcome);
    outcome
}

/// Solves what `feed` gives as one pencilmark grid after another.
pub(super) fn feed_as_grids(
    strategy: &mut (impl BatchStrategy + ?Sized),
    feed: &mut dyn Feed,
    goal: &Goal,
) {
    let mut masks = [0; CELLS];
    for index in 0.. {
        if goal.check_cancel().is_break() || feed.next(&mut masks).is_break() {
            return;
        }
        let puzzle =
            Shaped { shape: Shape::classic(), cells: Cells::Candidates(&masks.map(u64::from)) };
        let (mut outcome, mut solution) = ([Outcome::default()], Sudoku::EMPTY);
        strategy.solve_shaped(puzzle, goal, Results::new(&mut outcome, &mut solution.0), &mut None);
        feed.finish(index, &outcome[0].map(|()| solution));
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

impl<T: OneAtATime> BatchStrategy for T {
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
            let flow = match goal.check_cancel() {
                Continue(()) if !puzzle.has_conflict() => self.explore(puzzle, &mut search),
                flow => flow,
            };
            conclude(T::NAME, search.tally, search.conflicts, flow, &mut clock, outcome);
        }
    }

    fn solve_shaped(
        &mut self,
        puzzles: Shaped<'_>,
        goal: &Goal,
        mut results: Results<'_>,
        visit: &mut Visit<'_>,
    ) {
        for index in 0..results.outcomes.len() {
            let explore = |search: &mut Search<'_, '_>| match puzzles.has_clash(index) {
                true => Continue(()),
                false => self.explore_grid(&puzzles.grid(index), search),
            };
            results.set(index, &run_search(goal, T::NAME, puzzles.shape.cells(), visit, explore));
        }
    }
}

/// One reading of the clock ends this search and starts the next.
fn conclude<S>(
    strategy: &'static str,
    tally: Tally,
    conflicts: u32,
    flow: ControlFlow<End>,
    clock: &mut Instant,
    outcome: &mut Outcome<S>,
) {
    let started = std::mem::replace(clock, Instant::now());
    outcome.conclude(strategy, tally, flow.break_value().unwrap_or(End::Exhausted));
    outcome.time_ns = (*clock - started).as_nanos() as u64;
    outcome.timing = Timing::Exact;
    outcome.conflicts = conflicts;
}

/// What is left of a search's budget.
#[derive(Clone, Default)]
pub(super) struct Allowance {
    pub nodes: u64,
    pub deadline: Option<Instant>,
    pub cancel: Option<Cancel>,
}

/// The search of one puzzle by a [`Strategy`](super::Strategy): its counts, its mode and its budget.
pub struct Search<'a, 'v> {
    goal: &'a Goal,
    tally: Tally,
    conflicts: u32,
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
        Self { goal, tally: Tally::ROOT, conflicts: NO_CONFLICT_COUNT, started, first, visit }
    }

    /// For a strategy whose search runs out of sight, and reports to [`Search::spend`].
    pub(super) fn allowance(&self) -> Allowance {
        let timeout = self.goal.timeout.and_then(|timeout| self.started.checked_add(timeout));
        Allowance {
            nodes: self.goal.max_nodes - self.tally.nodes,
            deadline: timeout.into_iter().chain(self.goal.deadline).min(),
            cancel: self.goal.cancel.clone(),
        }
    }

    /// Counts so many guesses, each with a node of its own, and reads the clock.
    pub(crate) fn spend(&mut self, guesses: u64) -> ControlFlow<End> {
        let allowed = guesses.min(self.goal.max_nodes - self.tally.nodes);
        self.tally.nodes += allowed;
        self.tally.guesses += allowed;
        if allowed < guesses { Break(End::OutOfNodes) } else { self.check_clock() }
    }

    /// Takes the count so far of a strategy that learns from conflicts.
    pub(super) fn set_conflicts(&mut self, count: u64) {
        self.conflicts = count.min(u64::from(NO_CONFLICT_COUNT - 1)) as u32;
    }

    fn check_clock(&self) -> ControlFlow<End> {
        if !self.goal.watches_clock() {
            return Continue(());
        }
        let now = Instant::now();
        self.goal.check_time(now - self.started, now)
    }

    /// Enters a child node. It is a guess if it has a sibling that has not been tried yet.
    #[inline]
    pub(crate) fn descend(&mut self, is_guess: bool) -> ControlFlow<End> {
        self.tally.enter_node(self.goal)?;
        self.tally.guesses += u64::from(is_guess);
        self.goal.check_cancel()?;
        if self.tally.nodes.is_multiple_of(Self::NODES_PER_CLOCK_READING) {
            self.check_clock()
        } else {
            Continue(())
        }
    }

    /// Reports a solution, which `solution` writes out if it is needed.
    #[inline]
    pub(crate) fn found(&mut self, solution: impl FnOnce(&mut [u8])) -> ControlFlow<End> {
        self.tally.record(self.goal, self.first, self.visit, &mut self.started, solution)
    }
}

impl std::fmt::Debug for Search<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Search").field("tally", &self.tally).finish_non_exhaustive()
    }
}
