//! The size of the smallest backdoor: a set of cells whose digits let singles finish.

use super::trials::BoardTrials;
use crate::grid::Sudoku;
use crate::hunt::board::Board;
use crate::hunt::cells::mask_of;
use crate::hunt::choices::Choices;
use crate::trials::TRIALS;

impl BoardTrials {
    /// It tries every set of each size in turn, with a set in each trial.
    pub(in crate::hunt) fn backdoor(&mut self, puzzle: &Sudoku, solution: &Sudoku) -> u8 {
        let board = Board::new(puzzle);
        if board.is_solved() {
            return 0;
        }
        self.load(&board);
        let candidates = self.candidates.iter().enumerate();
        let of_solution =
            candidates.filter(|(_, it)| it.mask == mask_of(solution.0[usize::from(it.cell)]));
        let of_solution: Vec<usize> = of_solution.map(|(index, _)| index).collect();
        let size = (1..of_solution.len()).find(|&size| self.has_backdoor(&of_solution, size));
        size.unwrap_or(of_solution.len()) as u8
    }

    fn has_backdoor(&mut self, candidates: &[usize], size: usize) -> bool {
        let mut sets = Choices::new(size, candidates.len());
        loop {
            self.trials.clear_assumptions(self.candidates.len());
            let mut trial = 0;
            while let Some(set) = (trial < TRIALS).then(|| sets.next()).flatten() {
                set.iter().for_each(|&nth| self.trials.assume(trial, candidates[nth]));
                trial += 1;
            }
            let is_found = self.trials.settle().solved.iter().next().is_some();
            if is_found || trial < TRIALS {
                return is_found;
            }
        }
    }
}
