//! Many drafts at once, so that their questions to the solver come as batches.

use std::ops::Range;

use super::GenerateError;
use super::difficulty::Judge;
use super::draft::{Draft, Need};
use super::fill::full_grids;
use super::pattern::Walk;
use super::plan::Plan;
use super::removals::RemovalTests;
use crate::solver::{Solver, engine_takes};

pub(super) struct BatchGenerator<'a> {
    plan: &'a Plan,
    solver: Solver,
    tests: RemovalTests,
    judge: Judge<'a>,
}

impl<'a> BatchGenerator<'a> {
    pub fn new(plan: &'a Plan, solver: &Solver) -> Self {
        Self {
            plan,
            solver: plan.solver_like(solver),
            tests: RemovalTests::default(),
            judge: Judge::new(&plan.difficulty),
        }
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
                walk.run(&mut self.judge).map(|puzzle| out.extend(puzzle.0))
            })
        } else if engine_takes(&self.plan.shape) {
            self.make_together(numbers, out)
        } else {
            numbers.try_for_each(|number| self.make_together(number..number + 1, out))
        }
    }

    fn make_together(
        &mut self,
        numbers: Range<u64>,
        out: &mut Vec<u8>,
    ) -> Result<(), GenerateError> {
        let mut drafts: Vec<Draft<'_>> =
            numbers.map(|number| Draft::new(self.plan, number)).collect();
        let (mut open, mut result): (Vec<usize>, _) = ((0..drafts.len()).collect(), Ok(()));
        let (mut for_grids, mut for_verdicts) = (Vec::new(), Vec::new());
        self.tests.forget();
        while !open.is_empty() {
            for_grids.clear();
            for_verdicts.clear();
            open.retain(|&index| {
                match drafts.get_mut(index).map(|draft| draft.next_need(&mut self.judge)) {
                    Some(Ok(Need::Grid)) => for_grids.push(index),
                    Some(Ok(Need::Verdict)) => for_verdicts.push(index),
                    Some(Ok(Need::Nothing)) | None => return false,
                    Some(Err(error)) => {
                        result = Err(error);
                        drafts.truncate(index);
                        return false;
                    }
                }
                true
            });
            let mut randoms: Vec<_> =
                for_grids.iter().map(|&index| drafts[index].random.clone()).collect();
            let grids = full_grids(self.plan, &mut self.solver, &mut randoms)?;
            for ((&index, grid), random) in for_grids.iter().zip(grids).zip(randoms) {
                drafts[index].random = random;
                drafts[index].start_on(grid);
            }
            self.tests.run(self.plan, &mut self.solver, &mut drafts, &for_verdicts)?;
        }
        drafts.iter().for_each(|draft| out.extend(&draft.values));
        result
    }
}
