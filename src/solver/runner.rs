//! The [`Solver`]: one strategy and one goal, and the calls that run them.

use std::ops::ControlFlow;
use std::sync::Arc;

use rayon::prelude::*;

use super::auto::AUTO;
use super::custom::{Custom, Factory, Strategy};
use super::goal::{Goal, Helpers, Visit};
use super::options::{Mode, Options, OptionsError};
use super::outcome::{Outcome, Status};
use super::registry::{self, Registered, Traits, UnsupportedShape};
use super::search::{BatchStrategy, Feed};
use super::shaped::{Results, Shaped};
use super::simd::{Available, SimdLevel};
use crate::grid::{ALL_DIGITS, CELLS, GridError, Shape, Sudoku};

/// One strategy with its scratch memory. Make it once and reuse it: it then allocates nothing
/// per puzzle.
///
/// ```
/// use ninefold::{Mode, Options, Solver, Status, Sudoku};
///
/// let mut solver = Solver::new(&Options::new().strategy("dlx").mode(Mode::CountUpTo(100)))?;
/// let outcome = solver.solve(&Sudoku::EMPTY);
/// assert_eq!((outcome.status(), outcome.solution_count()), (Status::Multiple, 100));
/// # Ok::<(), ninefold::OptionsError>(())
/// ```
pub struct Solver {
    traits: Traits,
    factory: Factory,
    simd: Available,
    pub(crate) goal: Goal,
    strategy: Box<dyn BatchStrategy>,
}

/// Lanes idle at the end of each piece of a batch, and the outcomes of a piece should stay in the cache.
pub(super) const LARGEST_PIECE: usize = 4096;

impl Solver {
    /// Makes the solver that `options` describe.
    ///
    /// # Errors
    /// If the strategy is unknown, the CPU lacks the SIMD level, or a count is limited to 0.
    pub fn new(options: &Options) -> Result<Self, OptionsError> {
        let registered = registry::find(&options.strategy)?;
        Ok(Self::built_in(registered, Available::new(options.simd)?, options.goal()?))
    }

    /// Makes a solver that runs a strategy of your own, in the mode and with the budget of `options`.
    ///
    /// # Errors
    /// If its name is not a plain word, or a count is limited to 0.
    pub fn with_strategy<S: Strategy>(
        strategy: S,
        options: &Options,
    ) -> Result<Self, OptionsError> {
        let is_plain = S::NAME.starts_with(char::is_alphanumeric)
            && S::NAME.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        if !is_plain {
            return Err(OptionsError::StrategyName(S::NAME));
        }
        Ok(Self::assemble(
            Custom::<S>::TRAITS,
            Custom::factory(strategy),
            Available::best(),
            options.goal()?,
        ))
    }

    /// One with the strategy and the budget of `options`, whatever their mode.
    pub(crate) fn proving_uniqueness(options: &Options) -> Result<Self, OptionsError> {
        Self::new(&options.clone().mode(Mode::Unique))
    }

    /// For options that are written in the source, and so cannot be wrong.
    pub(crate) fn for_constants(options: &Options) -> Self {
        Self::new(options).expect("the options are sound")
    }

    pub(super) fn built_in(registered: &'static Registered, simd: Available, goal: Goal) -> Self {
        Self::assemble(registered.traits(), Arc::new(move || (registered.build)(simd)), simd, goal)
    }

    fn assemble(traits: Traits, factory: Factory, simd: Available, goal: Goal) -> Self {
        Self { strategy: factory(), traits, factory, simd, goal }
    }

    /// The name of its strategy.
    pub fn strategy(&self) -> &'static str {
        self.traits.name
    }

    /// The SIMD level in use, or `None` for a strategy without vector code.
    pub fn simd(&self) -> Option<SimdLevel> {
        self.traits.vectorised.then_some(self.simd.level())
    }

    /// Changes how far each search goes, and keeps the scratch memory.
    ///
    /// # Errors
    /// If a count is limited to 0.
    pub fn set_mode(&mut self, mode: Mode) -> Result<(), OptionsError> {
        self.goal.solutions = mode.solutions()?;
        Ok(())
    }

    /// Solves one puzzle. For many, [`Solver::solve_batch`] is several times faster.
    pub fn solve(&mut self, puzzle: &Sudoku) -> Outcome {
        self.solve_alone(puzzle, None)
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

    /// [`Solver::solve_batch`] into a buffer that you can reuse. It replaces what `outcomes` holds.
    pub fn solve_into(&mut self, puzzles: &[Sudoku], outcomes: &mut Vec<Outcome>) {
        outcomes.resize(puzzles.len(), Outcome::PENDING);
        self.run(puzzles, &self.goal.clone(), None, outcomes);
    }

    /// Solves `puzzles` on the current rayon pool, and replaces the contents of `outcomes`.
    pub fn solve_parallel_into(&self, puzzles: &[Sudoku], outcomes: &mut Vec<Outcome>) {
        // Several pieces a thread even out the load.
        let piece =
            puzzles.len().div_ceil(rayon::current_num_threads() * 4).clamp(1, LARGEST_PIECE);
        let goal = self.goal.with_helpers(Helpers::Pool);
        outcomes.resize(puzzles.len(), Outcome::PENDING);
        outcomes.par_chunks_mut(piece).zip(puzzles.par_chunks(piece)).for_each_init(
            || self.clone(),
            |solver, (outcomes, puzzles)| solver.run(puzzles, &goal, None, outcomes),
        );
    }

    /// Solves rows of 81 digits where they lie, with 0 for a blank, into buffers of yours. A puzzle
    /// without a solution to give gets a row of zeros.
    ///
    /// ```
    /// use ninefold::{Generator, Outcome, Solver, Status};
    ///
    /// let puzzles: Vec<[u8; 81]> = Generator::new(1).generate(0..3)?.iter().map(|it| *it.digits()).collect();
    /// let (mut solutions, mut outcomes) = ([[0; 81]; 3], [Outcome::default(); 3]);
    /// Solver::default().solve_digits(&puzzles, &mut solutions, &mut outcomes)?;
    /// assert!(outcomes[2].status() == Status::Unique && !solutions[2].contains(&0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a digit is above 9, or the three lengths differ. Then nothing is written.
    pub fn solve_digits(
        &mut self,
        puzzles: &[[u8; 81]],
        solutions: &mut [[u8; 81]],
        outcomes: &mut [Outcome<()>],
    ) -> Result<(), GridError> {
        for (what, found) in [("solutions", solutions.len()), ("outcomes", outcomes.len())] {
            if found != puzzles.len() {
                return Err(GridError::Count { what, expected: puzzles.len(), found });
            }
        }
        let (mut places, mut solved) = (solutions.iter_mut().zip(outcomes), Vec::new());
        for piece in Sudoku::from_rows(puzzles)?.chunks(LARGEST_PIECE) {
            self.solve_into(piece, &mut solved);
            for (solved, (solution, outcome)) in solved.iter().zip(&mut places) {
                *solution = solved.solution().unwrap_or(&Sudoku::EMPTY).0;
                *outcome = solved.view(|_| ());
            }
        }
        Ok(())
    }

    /// Solves puzzles that are given as the candidates of their cells. Bit `d - 1` of a mask stands for
    /// the digit `d`, and higher bits are ignored.
    ///
    /// The engine takes the next puzzle whenever a lane is free, and allocates nothing for it. So
    /// `finish` gets the outcomes out of order, each with the number of its puzzle from 0. The engine
    /// does not time them. A clash of clues is [`Status::NoSolution`] here.
    ///
    /// ```
    /// use ninefold::{Generator, Solver, Status};
    ///
    /// // A minimal puzzle has another solution as soon as any one clue is ruled out.
    /// let puzzle = Generator::new(1).generate(0..1)?[0];
    /// let masks = puzzle.digits().map(|digit| if digit == 0 { 0x1ff } else { 1 << (digit - 1) });
    /// let without = |cell: usize| std::array::from_fn(|at| if at == cell { !masks[at] } else { masks[at] });
    /// let clues = (0..81).filter(|&cell| masks[cell] != 0x1ff);
    ///
    /// let mut needed = 0;
    /// Solver::default().solve_candidates(clues.map(without), |_, outcome| {
    ///     needed += usize::from(outcome.status() != Status::NoSolution);
    /// })?;
    /// assert_eq!(needed, puzzle.clues());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the strategy takes no pencilmarks.
    pub fn solve_candidates(
        &mut self,
        puzzles: impl IntoIterator<Item = [u16; 81]>,
        finish: impl FnMut(usize, &Outcome),
    ) -> Result<(), UnsupportedShape> {
        self.check(Shape::classic(), true)?;
        self.strategy
            .solve_feed(&mut IteratorFeed { puzzles: puzzles.into_iter(), finish }, &self.goal);
        Ok(())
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

    fn solve_alone(&mut self, puzzle: &Sudoku, visit: Visit<'_>) -> Outcome {
        let mut outcome = [Outcome::PENDING];
        let goal = self.goal.with_helpers(Helpers::AllLanes);
        self.run(std::slice::from_ref(puzzle), &goal, visit, &mut outcome);
        outcome[0]
    }

    pub(super) fn run(
        &mut self,
        puzzles: &[Sudoku],
        goal: &Goal,
        visit: Visit<'_>,
        outcomes: &mut [Outcome],
    ) {
        self.strategy.solve(puzzles, goal, outcomes, visit);
        name_conflicts(outcomes, |index| puzzles[index].has_conflict());
    }

    /// For puzzles that the strategy is known to take. `visit` is only given with a single one.
    pub(crate) fn run_shaped(
        &mut self,
        puzzles: Shaped<'_>,
        goal: &Goal,
        mut results: Results<'_>,
        mut visit: Visit<'_>,
    ) {
        self.strategy.solve_shaped(puzzles, goal, results.all(), &mut visit);
        name_conflicts(results.outcomes, |index| puzzles.has_clash(index));
    }

    /// [`Solver::run_shaped`] for puzzles whose clues are known not to clash.
    pub(crate) fn run_sound(&mut self, puzzles: Shaped<'_>, goal: &Goal, results: Results<'_>) {
        self.strategy.solve_shaped(puzzles, goal, results, &mut None);
    }

    pub(crate) fn check(
        &self,
        shape: &Shape,
        has_pencilmarks: bool,
    ) -> Result<(), UnsupportedShape> {
        self.traits.check(shape, has_pencilmarks)
    }
}

/// Every strategy meets a clash at the root, so only those failures are looked into.
fn name_conflicts<S>(outcomes: &mut [Outcome<S>], has_conflict: impl Fn(usize) -> bool) {
    for (index, outcome) in outcomes.iter_mut().enumerate() {
        let failed_at_root =
            outcome.tally.solutions == 0 && outcome.tally.nodes == 1 && !outcome.is_cancelled();
        if failed_at_root && has_conflict(index) {
            outcome.status = Status::Conflict;
        }
    }
}

struct IteratorFeed<I, F> {
    puzzles: I,
    finish: F,
}

impl<I: Iterator<Item = [u16; CELLS]>, F: FnMut(usize, &Outcome)> Feed for IteratorFeed<I, F> {
    fn next(&mut self, masks: &mut [u16; CELLS]) -> ControlFlow<()> {
        let Some(next) = self.puzzles.next() else { return ControlFlow::Break(()) };
        *masks = next;
        masks.iter_mut().for_each(|mask| *mask &= ALL_DIGITS);
        ControlFlow::Continue(())
    }

    fn finish(&mut self, index: usize, outcome: &Outcome) {
        (self.finish)(index, outcome);
    }
}

/// The fastest strategy, proving uniqueness, without a budget.
impl Default for Solver {
    fn default() -> Self {
        Self::built_in(&AUTO, Available::best(), Goal::UNIQUE)
    }
}

/// A solver with the same options and scratch memory of its own.
impl Clone for Solver {
    fn clone(&self) -> Self {
        Self::assemble(self.traits, self.factory.clone(), self.simd, self.goal.clone())
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver")
            .field("strategy", &self.traits.name)
            .field("simd", &self.simd())
            .finish_non_exhaustive()
    }
}
