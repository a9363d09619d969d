//! The types of puzzle, as one trait for code that handles all of them.

use super::goal::{Goal, Visit};
use super::outcome::{Outcome, Values};
use super::registry::UnsupportedShape;
use super::runner::Solver;
use crate::grid::{Conflict, Grid, Sudoku};

pub(crate) trait Puzzle: Sized + Send + Sync {
    /// The values of a solution, row by row.
    type Solution: AsRef<[u8]> + Send;
    /// The strategy and the scratch memory that its search needs.
    type Solver: Send;

    fn clues(&self) -> usize;

    fn conflict(&self) -> Option<Conflict>;

    /// Whether `solver` can take this puzzle.
    fn suits(&self, solver: &Self::Solver) -> Result<(), UnsupportedShape>;

    /// Replaces `outcomes` by those of `puzzles`, which must suit `solver`. `visit` is only given with
    /// a single puzzle.
    fn solve(
        puzzles: &[Self],
        solver: &mut Self::Solver,
        goal: &Goal,
        visit: Visit<'_>,
        outcomes: &mut Vec<Outcome<Self::Solution>>,
    );
}

impl Puzzle for Sudoku {
    type Solution = Self;
    type Solver = Solver;

    fn clues(&self) -> usize {
        Self::clues(self)
    }

    fn conflict(&self) -> Option<Conflict> {
        Self::conflict(self)
    }

    fn suits(&self, _: &Solver) -> Result<(), UnsupportedShape> {
        Ok(())
    }

    fn solve(
        puzzles: &[Self],
        solver: &mut Solver,
        goal: &Goal,
        visit: Visit<'_>,
        outcomes: &mut Vec<Outcome>,
    ) {
        outcomes.resize(puzzles.len(), Outcome::PENDING);
        solver.run(puzzles, goal, visit, outcomes);
    }
}

impl Puzzle for Grid {
    type Solution = Values;
    type Solver = Solver;

    fn clues(&self) -> usize {
        Self::clues(self)
    }

    fn conflict(&self) -> Option<Conflict> {
        Self::conflict(self)
    }

    fn suits(&self, solver: &Solver) -> Result<(), UnsupportedShape> {
        solver.check(self)
    }

    fn solve(
        grids: &[Self],
        solver: &mut Solver,
        goal: &Goal,
        visit: Visit<'_>,
        outcomes: &mut Vec<Outcome<Values>>,
    ) {
        *outcomes = solver.run_grids(grids, goal, visit);
    }
}
