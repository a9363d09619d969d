//! A puzzle whose clues are in given cells.
//!
//! It starts from those cells of a random grid, which usually leave thousands of solutions. Each step
//! tries some changes of one digit, and takes the one that leaves the fewest solutions but not none.
//! A step may also leave a few times as many as before, which gets the walk out of a hollow.

use std::time::Instant;

use super::GenerateError;
use super::difficulty::Judge;
use super::fill::full_grids;
use super::plan::Plan;
use crate::corpus::Pattern;
use crate::grid::{Random, Sudoku};
use crate::solver::{Outcome, Solver};

/// The changes that a step tries.
const CHANGES: usize = 32;

/// A step may multiply the solutions by up to this. It draws its own factor.
const MOST_GROWTH: usize = 3;

/// No count goes further. All puzzles with as many solutions are equally good.
const MOST_COUNTED: u64 = 20_000;

/// A walk that is still going after so many steps starts again on a new grid.
const STEPS_PER_GRID: usize = 2000;

/// The effort is measured in solutions that were counted, and starting a search costs as much as these.
const EFFORT_PER_SEARCH: u64 = 10;

/// What one puzzle may take. It is some tens of seconds' work.
const MOST_EFFORT: u64 = 200_000_000;

pub(super) struct Walk<'a> {
    plan: &'a Plan,
    cells: Vec<usize>,
    solver: &'a mut Solver,
    random: Random,
    effort: u64,
    started: Instant,
    outcomes: Vec<Outcome>,
}

impl<'a> Walk<'a> {
    pub fn new(plan: &'a Plan, pattern: &Pattern, number: u64, solver: &'a mut Solver) -> Self {
        let (cells, random) = (pattern.cells().collect(), Random::new(plan.seed, number));
        Self {
            plan,
            cells,
            solver,
            random,
            effort: 0,
            started: Instant::now(),
            outcomes: Vec::new(),
        }
    }

    pub fn run(mut self, judge: &mut Judge<'_>) -> Result<Sudoku, GenerateError> {
        loop {
            let grid = full_grids(self.plan, self.solver, std::slice::from_mut(&mut self.random))?
                .concat();
            let mut puzzle = Sudoku::EMPTY;
            self.cells.iter().for_each(|&cell| puzzle.0[cell] = grid[cell]);
            self.count(&[puzzle], MOST_COUNTED)?;
            let mut solutions = self.outcomes[0].solution_count();
            for _ in 0..STEPS_PER_GRID {
                if solutions == 1 {
                    break;
                }
                self.step(&mut puzzle, &mut solutions)?;
            }
            if solutions == 1 && self.has_wanted_difficulty(&puzzle, judge)? {
                return Ok(puzzle);
            }
        }
    }

    fn step(&mut self, puzzle: &mut Sudoku, solutions: &mut u64) -> Result<(), GenerateError> {
        let changes: Vec<Sudoku> = (0..CHANGES).filter_map(|_| self.change(puzzle)).collect();
        let limit =
            (*solutions * (1 + self.random.below(MOST_GROWTH)) as u64 + 2).min(MOST_COUNTED);
        self.count(&changes, limit)?;
        let counts = self.outcomes.iter().map(Outcome::solution_count);
        let best = changes.iter().zip(counts).filter(|&(_, count)| count > 0).min_by_key(|it| it.1);
        if let Some((changed, count)) = best.filter(|&(_, it)| it < limit || it == *solutions) {
            *puzzle = *changed;
            *solutions = count;
        }
        Ok(())
    }

    /// `puzzle` with another digit in one cell, unless the one that is drawn has no other that fits.
    fn change(&mut self, puzzle: &Sudoku) -> Option<Sudoku> {
        let (cell, shape) = (self.cells[self.random.below(self.cells.len())], &self.plan.shape);
        let peers = shape.units_of(cell).flat_map(|unit| shape.unit(unit));
        let used = peers.fold(0u16, |used, peer| used | 1 << puzzle.0[peer]);
        let mut free = (1..=9).filter(|digit| used >> digit & 1 == 0);
        let mut changed = *puzzle;
        changed.0[cell] = free.nth(self.random.below(free.clone().count()))?;
        Some(changed)
    }

    /// Counts the solutions of `puzzles` up to `limit`, into `outcomes`.
    fn count(&mut self, puzzles: &[Sudoku], limit: u64) -> Result<(), GenerateError> {
        if self.effort > MOST_EFFORT
            || self.plan.timeout.is_some_and(|timeout| self.started.elapsed() >= timeout)
        {
            return Err(self.plan.gave_up());
        }
        self.solver.goal.solutions = limit;
        self.solver.solve_into(puzzles, &mut self.outcomes);
        if self.outcomes.iter().any(Outcome::is_cancelled) {
            return Err(GenerateError::cancelled());
        }
        let counted: u64 = self.outcomes.iter().map(Outcome::solution_count).sum();
        self.effort += counted + CHANGES as u64 * EFFORT_PER_SEARCH;
        Ok(())
    }

    fn has_wanted_difficulty(
        &mut self,
        puzzle: &Sudoku,
        judge: &mut Judge<'_>,
    ) -> Result<bool, GenerateError> {
        if self.plan.difficulty.is_any() {
            return Ok(true);
        }
        self.count(&[*puzzle], 2)?;
        let solution = self.outcomes[0].solution().unwrap_or(&Sudoku::EMPTY);
        self.plan.is_accepted(judge, (&puzzle.0, &solution.0), self.started.elapsed())
    }
}
