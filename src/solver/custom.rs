//! Strategies from outside this crate.

use std::ops::ControlFlow::{self, Continue};
use std::sync::Arc;

use super::goal::End;
use super::registry::Traits;
use super::search::{BatchStrategy, OneAtATime, Search};
use crate::grid::{Grid, Sudoku};

/// A solving algorithm of your own, for classic 9x9 clues.
///
/// You write the search, and tell [`Search`] of each node and each solution. It counts them, and says
/// when the mode or the budget has been met. [`Solver::with_strategy`](super::Solver::with_strategy)
/// then runs it like a built-in one, with a clone for each thread. `examples/strategy.rs` has a whole
/// one.
pub trait Strategy: Clone + Send + Sync + 'static {
    /// Its name in the CSV and in reports: letters and digits, and after the first also `-` and `_`.
    const NAME: &'static str;

    /// Reports every solution of `puzzle` once, and passes on any break from `search` with `?`. No
    /// two clues of the puzzle clash. The solutions are taken on trust, except in a benchmark.
    fn search(&mut self, puzzle: &Sudoku, search: &mut Search<'_, '_>) -> ControlFlow<Stop>;
}

/// The sign that a search has to end. Only [`Search`] makes one.
#[derive(Debug)]
pub struct Stop(End);

impl Search<'_, '_> {
    /// Counts a node below the root. It is a guess if it has a sibling that has not been tried yet.
    #[inline]
    pub fn enter(&mut self, is_guess: bool) -> ControlFlow<Stop> {
        self.descend(is_guess).map_break(Stop)
    }

    /// Counts a solution.
    #[inline]
    pub fn report(&mut self, solution: &Sudoku) -> ControlFlow<Stop> {
        self.found(|values| values.copy_from_slice(&solution.0)).map_break(Stop)
    }
}

/// Makes another instance of a strategy, for another thread.
pub(super) type Factory = Arc<dyn Fn() -> Box<dyn BatchStrategy> + Send + Sync>;

pub(super) struct Custom<S>(S);

impl<S: Strategy> Custom<S> {
    pub const TRAITS: Traits = Traits {
        name: S::NAME,
        vectorised: false,
        takes: |shape, has_pencilmarks| shape.is_classic() && !has_pencilmarks,
    };

    pub fn factory(strategy: S) -> Factory {
        Arc::new(move || Box::new(Self(strategy.clone())))
    }
}

impl<S: Strategy> OneAtATime for Custom<S> {
    const NAME: &'static str = S::NAME;

    fn explore(&mut self, puzzle: &Sudoku, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        self.0.search(puzzle, search).map_break(|stop| stop.0)
    }

    fn explore_grid(&mut self, puzzle: &Grid, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        puzzle.to_sudoku().map_or(Continue(()), |clues| self.explore(&clues, search))
    }
}
