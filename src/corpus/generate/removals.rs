//! Testing whether drafts can spare the clues that they have on trial.
//!
//! A classic draft is simply solved, because the engine is quickest on plain clues. In any other, the known solution
//! need not be found again. The puzzle is proper unless some solution differs from it in one of the removed cells.
//! So each of those gets a search in which it is the first to differ.

use std::time::Duration;

use super::GenerateError;
use super::draft::{Draft, Verdict};
use super::plan::Plan;
use crate::grid::{Sudoku, mask_of_value};
use crate::solver::{
    Cells, Goal, Helpers, LONG_TRIAL, Learner, Outcome, Results, Shaped, Solver, Status,
    engine_takes,
};

/// It keeps its memory from one batch to the next.
#[derive(Default)]
pub(super) struct RemovalTests {
    sudokus: Vec<Sudoku>,
    classic_outcomes: Vec<Outcome>,
    /// The candidates of each cell of each search.
    masks: Vec<u64>,
    outcomes: Vec<Outcome<()>>,
    solutions: Vec<u8>,
    learner: Learner,
}

impl RemovalTests {
    /// Makes the next tests independent of those so far.
    pub fn forget(&mut self) {
        self.learner.forget();
    }

    /// Gives the drafts with these `indices` their verdicts. It fails only if it is cancelled.
    pub fn run(
        &mut self,
        plan: &Plan,
        solver: &mut Solver,
        drafts: &mut [Draft<'_>],
        indices: &[usize],
    ) -> Result<(), GenerateError> {
        if plan.shape.is_classic() {
            self.sudokus.clear();
            self.sudokus.extend(
                indices.iter().flat_map(|&index| drafts[index].values[..].try_into().map(Sudoku)),
            );
            solver.solve_into(&self.sudokus, &mut self.classic_outcomes);
            for (&index, outcome) in indices.iter().zip(&self.classic_outcomes) {
                drafts[index].spent += outcome.time();
                drafts[index].take_verdict(if outcome.status() == Status::Unique {
                    Verdict::Spared
                } else {
                    Verdict::Needed
                });
            }
        } else {
            self.search_for_others(plan, solver, drafts, indices);
        }
        solver.goal.check_cancel().continue_value().ok_or_else(GenerateError::cancelled)
    }

    fn search_for_others(
        &mut self,
        plan: &Plan,
        solver: &mut Solver,
        drafts: &mut [Draft<'_>],
        indices: &[usize],
    ) {
        let (shape, cells) = (&plan.shape, plan.shape.cells());
        self.masks.clear();
        indices
            .iter()
            .for_each(|&index| push_searches(&drafts[index], shape.all_values(), &mut self.masks));
        self.outcomes.clear();
        self.outcomes.resize(self.masks.len() / cells, Outcome::default());
        // It does not matter which solution is found, so the lanes may share a search.
        let goal = Goal { solutions: 1, helpers: Helpers::AllLanes, ..solver.goal.clone() };
        if engine_takes(shape) {
            self.solutions.resize(self.masks.len(), 0);
            let trial = Goal { max_nodes: LONG_TRIAL, is_trial: true, ..goal.clone() };
            let results = Results::new(&mut self.outcomes, &mut self.solutions);
            solver.run_sound(
                Shaped { shape, cells: Cells::Candidates(&self.masks) },
                &trial,
                results,
            );
        }

        let mut first = 0;
        for &index in indices {
            let draft = &mut drafts[index];
            let searches = first..first + draft.on_trial().len();
            first = searches.end;
            let trials = &self.outcomes[searches.clone()];
            draft.spent += trials.iter().map(Outcome::time).sum::<Duration>();
            let mut verdict = if trials.iter().any(|trial| trial.solution_count() > 0) {
                Verdict::Needed
            } else {
                Verdict::Spared
            };
            for search in searches.filter(|&search| !self.outcomes[search].is_exhaustive()) {
                if verdict != Verdict::Spared {
                    break;
                }
                // The drafts of a batch take turns, so what one has taught is of no use to the next.
                if engine_takes(shape) {
                    self.learner.forget();
                }
                let masks = &self.masks[search * cells..][..cells];
                let outcome = self.learner.solve_next(
                    shape,
                    masks,
                    &draft.solution,
                    &draft.within_budget(&goal),
                );
                draft.spend_on(&outcome);
                verdict = match outcome.status() {
                    Status::LimitReached => Verdict::OutOfReach,
                    Status::NoSolution => Verdict::Spared,
                    _ => Verdict::Needed,
                };
            }
            draft.take_verdict(verdict);
        }
    }
}

/// Appends the candidates of a search for each cell that `draft` has on trial.
fn push_searches(draft: &Draft<'_>, all_values: u64, masks: &mut Vec<u64>) {
    let (removed, own) = (draft.on_trial(), |cell: usize| mask_of_value(draft.solution[cell]));
    for (place, &first_to_differ) in removed.iter().enumerate() {
        let start = masks.len();
        masks.extend(
            draft
                .values
                .iter()
                .map(|&value| if value == 0 { all_values } else { 1 << (value - 1) }),
        );
        removed[..place].iter().for_each(|&cell| masks[start + cell] = own(cell));
        masks[start + first_to_differ] = all_values ^ own(first_to_differ);
    }
}
