//! Many drafts at once, with their uniqueness tests as one batch.

use std::ops::Range;

use super::GenerateError;
use super::draft::Draft;
use super::pattern::Walk;
use super::plan::Plan;
use crate::grid::{Grid, Sudoku, Symbols};
use crate::solver::{Options, Outcome, Solver, Status};

/// On large grids, proofs soon get out of reach as clues go. A puzzle is given up once its long
/// proofs have taken so many nodes in all.
const MOST_NODES: u64 = 100_000;
const LONG_PROOF: u64 = 2000;

pub(super) struct Workshop<'a> {
    plan: &'a Plan,
    solver: Solver,
    tests: Vec<Sudoku>,
    outcomes: Vec<Outcome>,
}

impl<'a> Workshop<'a> {
    /// `solver` is for classic grids.
    pub fn new(plan: &'a Plan, solver: &Solver) -> Self {
        let solver = if plan.shape.is_classic() {
            solver.clone()
        } else {
            Solver::for_constants(&Options::new().max_nodes(MOST_NODES))
        };
        Self { plan, solver: plan.cancellable(solver), tests: Vec::new(), outcomes: Vec::new() }
    }

    /// Appends the values of the puzzles with these numbers, up to the first that fails.
    pub fn make(
        &mut self,
        mut numbers: Range<u64>,
        out: &mut Vec<u8>,
    ) -> Result<(), GenerateError> {
        if let Some(pattern) = &self.plan.pattern {
            numbers.try_for_each(|number| {
                let walk = Walk::new(self.plan, pattern, number, &mut self.solver);
                walk.run().map(|puzzle| out.extend(puzzle.0))
            })
        } else if self.plan.shape.is_classic() {
            self.make_together(numbers, out)
        } else {
            numbers.try_for_each(|number| self.make_alone(number, out))
        }
    }

    fn make_together(
        &mut self,
        numbers: Range<u64>,
        out: &mut Vec<u8>,
    ) -> Result<(), GenerateError> {
        let mut drafts =
            numbers.map(|number| Draft::new(self.plan, number)).collect::<Result<Vec<_>, _>>()?;
        let (mut open, mut result): (Vec<usize>, _) = ((0..drafts.len()).collect(), Ok(()));
        while !open.is_empty() {
            self.tests.clear();
            open.retain(|&index| match drafts.get_mut(index).map(Draft::needs_verdict) {
                Some(Ok(true)) => {
                    self.tests.extend(drafts[index].values[..].try_into().map(Sudoku));
                    true
                }
                Some(Err(error)) => {
                    result = Err(error);
                    drafts.truncate(index);
                    false
                }
                _ => false,
            });
            self.solver.solve_into(&self.tests, &mut self.outcomes);
            if self.outcomes.iter().any(Outcome::is_cancelled) {
                return Err(GenerateError::cancelled());
            }
            for (&index, outcome) in open.iter().zip(&self.outcomes) {
                drafts[index].take_verdict(outcome.status() == Status::Unique);
            }
        }
        drafts.iter().for_each(|draft| out.extend(&draft.values));
        result
    }

    fn make_alone(&mut self, number: u64, out: &mut Vec<u8>) -> Result<(), GenerateError> {
        let (shape, mut draft) = (&self.plan.shape, Draft::new(self.plan, number)?);
        let (symbols, mut nodes) = (Symbols::usual(shape.size()), 0);
        while draft.needs_verdict()? {
            let outcome =
                self.solver.solve_grid(&Grid::from_fitting(shape, &symbols, &draft.values));
            let outcome = outcome.map_err(GenerateError::impossible)?;
            if outcome.is_cancelled() {
                return Err(GenerateError::cancelled());
            }
            nodes += if outcome.guesses() > LONG_PROOF { outcome.nodes() } else { 0 };
            if nodes >= MOST_NODES || outcome.status() == Status::LimitReached {
                return Err(GenerateError::gave_up(format!(
                    "proving that a {shape} puzzle has one solution takes too long at {} clues; ask for more clues",
                    draft.clues()
                )));
            }
            draft.take_verdict(outcome.status() == Status::Unique);
        }
        out.extend(&draft.values);
        Ok(())
    }
}
