//! Trial-and-error depth.
//!
//! At depth 0, singles solve a puzzle. At depth n, a candidate is assumed, depth n - 1 is applied to
//! the copy, and the candidate is removed if that ends in a contradiction. What can be removed stays
//! so as others go, so the order of the trials does not change the end. A digit of the solution is
//! never refuted, so it is not tried.

use std::ops::ControlFlow::{self, Continue};

use super::trials::BoardTrials;
use crate::grid::{CELLS, Sudoku, values_in};
use crate::hunt::board::{Board, Contradiction};
use crate::hunt::cells::mask_of;
use crate::trials::TRIALS;

impl BoardTrials {
    /// It is 3 for any puzzle that depth 2 does not solve.
    pub(in crate::hunt) fn depth(&mut self, puzzle: &Sudoku, solution: &Sudoku) -> u8 {
        let mut board = Board::new(puzzle);
        if board.is_solved() {
            return 0;
        }
        let _ = self.apply_depth_1(&mut board, solution);
        if board.is_solved() {
            return 1;
        }
        if self.solves_at_depth_2(board, solution) { 2 } else { 3 }
    }

    /// Tries each candidate that is no digit of `spared` with singles, removes those that are refuted,
    /// and places the singles that this leaves. It tells whether any was refuted.
    pub(in crate::hunt) fn play_pass(
        &mut self,
        board: &mut Board,
        spared: &Sudoku,
    ) -> ControlFlow<Contradiction, bool> {
        self.load(board);
        let (mut tried, mut count) = ([0; 9 * CELLS], 0);
        for (index, candidate) in self.candidates.iter().enumerate() {
            tried[count] = index as u16;
            count += usize::from(candidate.mask != mask_of(spared.0[usize::from(candidate.cell)]));
        }
        let mut has_refuted = false;
        for group in tried[..count].chunks(TRIALS) {
            self.trials.clear_assumptions(self.candidates.len());
            group
                .iter()
                .enumerate()
                .for_each(|(trial, &index)| self.trials.assume(trial, index.into()));
            for trial in self.trials.settle().dead.iter() {
                let refuted = self.candidates[usize::from(group[trial])];
                board.masks[usize::from(refuted.cell)] &= !refuted.mask;
                has_refuted = true;
            }
        }
        if has_refuted {
            board.place_singles()?;
        }
        Continue(has_refuted)
    }

    fn apply_depth_1(&mut self, board: &mut Board, spared: &Sudoku) -> ControlFlow<Contradiction> {
        while !board.is_solved() && self.play_pass(board, spared)? {}
        Continue(())
    }

    /// Depth 1 is stuck on `board`.
    pub(in crate::hunt) fn solves_at_depth_2(
        &mut self,
        mut board: Board,
        solution: &Sudoku,
    ) -> bool {
        loop {
            // The digits that this round has tried, or knows that it cannot refute.
            let mut tried = solution.0.map(mask_of);
            let mut has_refuted = false;
            while let Some((cell, digit)) = most_telling(&board, &tried) {
                let mut copy = board.clone();
                let is_refuted = copy.assume(cell, digit).is_break()
                    || self.apply_depth_1(&mut copy, &Sudoku::EMPTY).is_break();
                if is_refuted {
                    board.masks[cell] &= !mask_of(digit);
                    let _ = board.place_singles();
                    let _ = self.apply_depth_1(&mut board, solution);
                    has_refuted = true;
                } else {
                    // Whatever follows from an assumption that stands would stand too.
                    (board.open - copy.open).for_each(|cell| tried[cell] |= copy.masks[cell]);
                }
            }
            if board.is_solved() || !has_refuted {
                return board.is_solved();
            }
        }
    }
}

/// An untried candidate in a cell with as few as possible. Refuting it is likely to place a digit.
fn most_telling(board: &Board, tried: &[u16; CELLS]) -> Option<(usize, u8)> {
    let untried = |cell: usize| board.masks[cell] & !tried[cell];
    let cells = board.open.filter(|&cell| untried(cell) != 0);
    let cell = cells.min_by_key(|&cell| board.masks[cell].count_ones())?;
    values_in(untried(cell).into()).next().map(|bit| (cell, bit as u8 + 1))
}
