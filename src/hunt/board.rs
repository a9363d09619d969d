//! A grid's candidates, and what naked and hidden singles make of them.

use std::array::from_fn;
use std::ops::ControlFlow::{self, Break, Continue};

use super::cells::{CellSet, Masks, candidates_of, lowest_digit, mask_of};
use crate::grid::{ALL_DIGITS, Sudoku, units_of};

/// A cell has no candidate left, or a unit has no place for a digit.
pub(super) struct Contradiction;

/// Between calls, no single is left to place.
#[derive(Clone)]
pub(super) struct Board {
    pub masks: Masks,
    /// The cells with more than one candidate.
    pub open: CellSet,
}

impl Board {
    /// `puzzle` has a solution.
    pub fn new(puzzle: &Sudoku) -> Self {
        let open = CellSet::ALL - CellSet::of_clues(puzzle);
        let mut board = Self { masks: candidates_of(puzzle), open };
        let flow = board.place_singles();
        debug_assert!(flow.is_continue());
        board
    }

    pub fn is_solved(&self) -> bool {
        self.open.is_empty()
    }

    /// The digits that are placed.
    pub fn to_sudoku(&self) -> Sudoku {
        Sudoku(from_fn(|cell| match self.open.contains(cell) {
            true => 0,
            false => lowest_digit(self.masks[cell]),
        }))
    }

    /// How many candidates there are beside the solution's.
    pub fn false_candidates(&self) -> u32 {
        self.open.map(|cell| self.masks[cell].count_ones() - 1).sum()
    }

    pub fn assume(&mut self, cell: usize, digit: u8) -> ControlFlow<Contradiction> {
        self.masks[cell] = mask_of(digit);
        self.place_singles()
    }

    /// Call it after taking candidates away.
    pub fn place_singles(&mut self) -> ControlFlow<Contradiction> {
        loop {
            while self.place_naked_singles()? {}
            if self.is_solved() || !self.narrow_to_hidden_singles()? {
                return Continue(());
            }
        }
    }

    /// Tells whether there were any.
    fn place_naked_singles(&mut self) -> ControlFlow<Contradiction, bool> {
        let (before, mut placed) = (self.open, [0; 27]);
        for cell in before {
            let units = units_of(cell);
            let mask = self.masks[cell] & !(placed[units[0]] | placed[units[1]] | placed[units[2]]);
            if mask == 0 {
                return Break(Contradiction);
            }
            if mask.is_power_of_two() {
                self.masks[cell] = mask;
                self.open = self.open - CellSet::of(cell);
                units.into_iter().for_each(|unit| placed[unit] |= mask);
            }
        }
        if self.open == before {
            return Continue(false);
        }
        for cell in self.open {
            let units = units_of(cell);
            self.masks[cell] &= !(placed[units[0]] | placed[units[1]] | placed[units[2]]);
        }
        Continue(true)
    }

    /// Likewise.
    fn narrow_to_hidden_singles(&mut self) -> ControlFlow<Contradiction, bool> {
        let mut alone = [0; 27];
        for (unit, alone) in alone.iter_mut().enumerate() {
            let (mut once, mut twice) = (0, 0);
            for nth in 0..9 {
                let mask = self.masks[cell_of(unit, nth)];
                twice |= once & mask;
                once |= mask;
            }
            if once != ALL_DIGITS {
                return Break(Contradiction);
            }
            *alone = once & !twice;
        }
        let mut has_any = false;
        for cell in self.open {
            let units = units_of(cell);
            let hidden = self.masks[cell] & (alone[units[0]] | alone[units[1]] | alone[units[2]]);
            if hidden != 0 {
                if !hidden.is_power_of_two() {
                    return Break(Contradiction);
                }
                self.masks[cell] = hidden;
                has_any = true;
            }
        }
        Continue(has_any)
    }
}

/// The inverse of [`units_of`].
#[inline(always)]
pub(super) fn cell_of(unit: usize, nth: usize) -> usize {
    match unit {
        0..9 => unit * 9 + nth,
        9..18 => nth * 9 + unit - 9,
        _ => (unit - 18) / 3 * 27 + unit % 3 * 3 + nth / 3 * 9 + nth % 3,
    }
}
