//! The solving strategies, and the [`Solver`] that runs any of them.

mod auto;
mod backtrack;
mod bitboard;
mod blame;
mod dlx;
mod exact_cover;
mod lanes;
mod options;
mod outcome;
mod puzzle;
mod registry;
mod sat;
mod search;
mod simd;
#[cfg(test)]
mod tests;
pub(crate) mod trace;

use std::ops::ControlFlow;

use rayon::prelude::*;

pub use options::{Mode, Options, OptionsError};
pub use outcome::{Outcome, Status, Timing};
pub(crate) use puzzle::{Puzzle, Reach};
use registry::Registered;
#[cfg(any(test, feature = "cli"))]
pub(crate) use registry::{AUTO, STRATEGIES};
pub use registry::{UnsupportedShape, strategies};
#[cfg(feature = "cli")]
pub(crate) use sat::write_dimacs;
pub(crate) use search::{End, Search};
use search::{Goal, Strategy};
pub use simd::SimdLevel;

use crate::grid::{Grid, Sudoku};

/// One strategy with its scratch memory. Make it once and reuse it: it then allocates nothing
/// per puzzle.
///
/// ```
/// use ninefold::{Mode, Options, Solver, Status, Sudoku};
///
/// let mut solver = Solver::new(&Options::new().strategy("dlx").mode(Mode::CountUpTo(100)))?;
/// let outcome = solver.solve(&Sudoku::EMPTY);
/// assert_eq!((outcome.status(), outcome.solutions()), (Status::Multiple, 100));
/// # Ok::<(), ninefold::OptionsError>(())
/// ```
pub struct Solver {
    registered: &'static Registered,
    simd: simd::Available,
    goal: Goal,
    strategy: Box<dyn Strategy>,
}

impl Solver {
    /// Makes the solver that `options` describe.
    ///
    /// # Errors
    /// If the strategy is unknown, the CPU lacks the SIMD level, or a count is limited to 0.
    pub fn new(options: &Options) -> Result<Self, OptionsError> {
        let registered = registry::find(&options.strategy)?;
        Ok(Self::assemble(registered, simd::Available::new(options.simd)?, options.goal()?))
    }

    /// For options that are written in the source, and so cannot be wrong.
    pub(crate) fn for_constants(options: &Options) -> Self {
        Self::new(options).expect("the options are sound")
    }

    fn assemble(registered: &'static Registered, simd: simd::Available, goal: Goal) -> Self {
        Self { registered, simd, goal, strategy: (registered.build)(simd) }
    }

    /// The SIMD level in use, or `None` for a strategy without vector code.
    pub fn simd(&self) -> Option<SimdLevel> {
        self.registered.vectorised.then_some(self.simd.level())
    }

    /// Solves one puzzle. For many, [`Solver::solve_batch`] is several times faster.
    pub fn solve(&mut self, puzzle: &Sudoku) -> Outcome {
        self.solve_alone(puzzle, None)
    }

    /// Solves a grid of any shape, with clues or pencilmarks.
    ///
    /// # Errors
    /// If the strategy cannot take this kind of grid. `auto` takes all.
    pub fn solve_grid(&mut self, puzzle: &Grid) -> Result<Outcome<Grid>, UnsupportedShape> {
        puzzle.suits(self)?;
        let mut outcomes = Vec::new();
        Grid::solve(std::slice::from_ref(puzzle), self, Reach::Alone(None), &mut outcomes);
        Ok(outcomes
            .swap_remove(0)
            .map(|values| Grid::from_fitting(puzzle.shape(), puzzle.symbols(), &values)))
    }

    /// Solves `puzzles` on this thread, and returns their outcomes in order.
    pub fn solve_batch(&mut self, puzzles: &[Sudoku]) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        self.solve_into(puzzles, &mut outcomes);
        outcomes
    }

    /// Solves `puzzles` on the threads of the current rayon pool, and returns their outcomes in
    /// order. A long count is shared among the threads, even that of a single puzzle.
    pub fn solve_parallel(&self, puzzles: &[Sudoku]) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        self.solve_parallel_into(puzzles, &mut outcomes);
        outcomes
    }

    /// [`Solver::solve_parallel`] into a buffer that is reused.
    pub(crate) fn solve_parallel_into(&self, puzzles: &[Sudoku], outcomes: &mut Vec<Outcome>) {
        // Several pieces a thread even out the load; large pieces keep the lanes full.
        let piece = puzzles.len().div_ceil(rayon::current_num_threads() * 4).clamp(1, 4096);
        outcomes.resize(puzzles.len(), Outcome::PENDING);
        outcomes.par_chunks_mut(piece).zip(puzzles.par_chunks(piece)).for_each_init(
            || self.clone(),
            |solver, (outcomes, puzzles)| solver.run(puzzles, Reach::Pool, outcomes),
        );
    }

    /// Ends every search that is still running at `deadline`, as if it had timed out.
    #[cfg(feature = "cli")]
    pub(crate) fn stop_at(&mut self, deadline: std::time::Instant) {
        self.goal.deadline = Some(deadline);
    }

    /// Calls `visit` with each solution, until it breaks or the [`Mode`] is satisfied.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use ninefold::{Mode, Options, Solver, Sudoku};
    ///
    /// let mut grids = Vec::new();
    /// Solver::new(&Options::new().mode(Mode::CountUpTo(3)))?.for_each_solution(&Sudoku::EMPTY, |grid| {
    ///     grids.push(*grid);
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(grids.len(), 3);
    /// # Ok::<(), ninefold::OptionsError>(())
    /// ```
    pub fn for_each_solution(
        &mut self,
        puzzle: &Sudoku,
        mut visit: impl FnMut(&Sudoku) -> ControlFlow<()>,
    ) -> Outcome {
        self.solve_alone(
            puzzle,
            Some(&mut |values| visit(&Sudoku(std::array::from_fn(|cell| values[cell])))),
        )
    }

    fn solve_alone(&mut self, puzzle: &Sudoku, visit: search::Visit<'_>) -> Outcome {
        let mut outcome = [Outcome::PENDING];
        self.run(std::slice::from_ref(puzzle), Reach::Alone(visit), &mut outcome);
        outcome[0]
    }

    /// [`Solver::solve_batch`] into a buffer that is reused.
    pub(crate) fn solve_into(&mut self, puzzles: &[Sudoku], outcomes: &mut Vec<Outcome>) {
        Sudoku::solve(puzzles, self, Reach::Batch, outcomes);
    }

    pub(crate) fn is_counting(&self) -> bool {
        self.goal.solutions > 2
    }
}

/// The fastest strategy, proving uniqueness, without a budget.
impl Default for Solver {
    fn default() -> Self {
        Self::assemble(&registry::AUTO, simd::Available::best(), Goal::UNIQUE)
    }
}

/// A solver with the same options and scratch memory of its own.
impl Clone for Solver {
    fn clone(&self) -> Self {
        Self::assemble(self.registered, self.simd, self.goal)
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver")
            .field("strategy", &self.registered.name)
            .field("simd", &self.simd())
            .finish_non_exhaustive()
    }
}
