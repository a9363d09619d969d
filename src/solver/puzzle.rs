//! The two types of puzzle, as one trait for code that handles both.

use super::outcome::Values;
use super::search::{Goal, Visit};
use super::{Outcome, Solver, Status, UnsupportedShape};
use crate::grid::{Conflict, Grid, Sudoku};

pub(crate) trait Puzzle: Sized + Send + Sync {
    /// The values of a solution, row by row.
    type Solution: AsRef<[u8]> + Send;

    fn clues(&self) -> usize;

    fn conflict(&self) -> Option<Conflict>;

    /// Whether `solver` can take this puzzle.
    fn suits(&self, solver: &Solver) -> Result<(), UnsupportedShape>;

    /// Replaces `outcomes` by those of `puzzles`, which must suit `solver`.
    fn solve(
        puzzles: &[Self],
        solver: &mut Solver,
        reach: Reach<'_>,
        outcomes: &mut Vec<Outcome<Self::Solution>>,
    );
}

/// How a call differs from the solver's plain batch.
pub(crate) enum Reach<'a> {
    Batch,
    /// No search goes beyond its second solution. It tells, at the speed of a batch, which puzzles
    /// have solutions to list.
    Screen,
    /// A long count may take the other threads of the current rayon pool.
    Pool,
    /// One puzzle, whose solutions the visitor sees.
    Alone(Visit<'a>),
}

impl<'a> Reach<'a> {
    /// What `solver` searches for in this call.
    pub fn apply(self, solver: &Solver) -> (Goal, Visit<'a>) {
        let goal = solver.goal;
        match self {
            Self::Batch => (goal, None),
            Self::Screen => (Goal { solutions: goal.solutions.min(2), ..goal }, None),
            Self::Pool => (Goal { may_use_pool: true, ..goal }, None),
            Self::Alone(visit) => (Goal { is_alone: true, ..goal }, visit),
        }
    }
}

impl Solver {
    pub(super) fn run(&mut self, puzzles: &[Sudoku], reach: Reach<'_>, outcomes: &mut [Outcome]) {
        let (goal, visit) = reach.apply(self);
        self.strategy.solve(puzzles, &goal, outcomes, visit);
        name_conflicts(puzzles, outcomes, Sudoku::has_conflict);
    }
}

/// Every strategy meets a clash at the root, so only those failures are looked into.
fn name_conflicts<P, S>(
    puzzles: &[P],
    outcomes: &mut [Outcome<S>],
    has_conflict: impl Fn(&P) -> bool,
) {
    for (outcome, puzzle) in outcomes.iter_mut().zip(puzzles) {
        if outcome.tally.solutions == 0 && outcome.tally.nodes == 1 && has_conflict(puzzle) {
            outcome.status = Status::Conflict;
        }
    }
}

impl Puzzle for Sudoku {
    type Solution = Self;

    fn clues(&self) -> usize {
        Self::clues(self)
    }

    fn conflict(&self) -> Option<Conflict> {
        Self::conflict(self)
    }

    fn suits(&self, _: &Solver) -> Result<(), UnsupportedShape> {
        Ok(())
    }

    fn solve(puzzles: &[Self], solver: &mut Solver, reach: Reach<'_>, outcomes: &mut Vec<Outcome>) {
        outcomes.resize(puzzles.len(), Outcome::PENDING);
        solver.run(puzzles, reach, outcomes);
    }
}

impl Puzzle for Grid {
    type Solution = Values;

    fn clues(&self) -> usize {
        Self::clues(self)
    }

    fn conflict(&self) -> Option<Conflict> {
        Self::conflict(self)
    }

    fn suits(&self, solver: &Solver) -> Result<(), UnsupportedShape> {
        solver.registered.check(self)
    }

    fn solve(
        grids: &[Self],
        solver: &mut Solver,
        reach: Reach<'_>,
        outcomes: &mut Vec<Outcome<Values>>,
    ) {
        let (goal, mut visit) = reach.apply(solver);
        *outcomes = solver.strategy.solve_grids(grids, &goal, &mut visit);
        name_conflicts(grids, outcomes, |grid| grid.conflict().is_some());
    }
}
