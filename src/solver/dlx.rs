//! Sudoku as exact cover.
//!
//! There are 324 constraints: each cell holds a digit, and each row, column and box holds each
//! digit. A candidate (a digit in a cell) meets four of them. The clues settle some constraints
//! and rule out some candidates, and the matrix holds the rest.

use std::ops::ControlFlow;

use super::Registered;
use super::blame::Blame;
use super::exact_cover::{Matrix, Observer};
use super::search::{End, OneAtATime, Search};
use crate::grid::{ALL_DIGITS, CELLS, Sudoku, units_of};

pub(super) const STRATEGY: Registered = Registered {
    name: "dlx",
    summary: "Algorithm X with dancing links alone",
    vectorised: false,
    build: |_| Box::new(Dlx::default()),
};

#[derive(Default)]
pub(super) struct Dlx {
    matrix: Matrix,
    /// `dlx` itself has none: it is the textbook algorithm.
    blame: Option<Blame>,
}

impl Dlx {
    /// A search that learns from its dead ends, and so does not stall on sparse grids.
    pub fn with_blame() -> Self {
        Self { matrix: Matrix::default(), blame: Some(Blame::default()) }
    }

    /// Builds the matrix of the constraints and candidates that `grid` leaves open.
    fn load(&mut self, grid: &Sudoku) {
        let used = used_digits(grid);
        let mut columns = 0;
        let mut number_if = |is_open: bool| {
            columns += u32::from(is_open);
            columns.wrapping_sub(1)
        };
        let cell_column = grid.0.map(|value| number_if(value == 0));
        let unit_column: [[u32; 9]; 27] =
            used.map(|used| std::array::from_fn(|digit| number_if(used >> digit & 1 == 0)));

        self.matrix.reset(columns);
        for cell in (0..CELLS).filter(|&cell| grid.0[cell] == 0) {
            let [row, column, square] = units_of(cell);
            let mut candidates = ALL_DIGITS & !(used[row] | used[column] | used[square]);
            while candidates != 0 {
                let digit = candidates.trailing_zeros() as usize;
                candidates &= candidates - 1;
                let in_unit = |unit: usize| unit_column[unit][digit];
                let constraints =
                    [cell_column[cell], in_unit(row), in_unit(column), in_unit(square)];
                self.matrix.add_row((cell * 9 + digit) as u32, &constraints);
            }
        }
    }
}

/// The digits that each unit of `grid` holds.
pub(super) fn used_digits(grid: &Sudoku) -> [u16; 27] {
    let mut used = [0; 27];
    for (cell, &value) in grid.0.iter().enumerate() {
        for unit in units_of(cell) {
            used[unit] |= 1 << value >> 1;
        }
    }
    used
}

impl OneAtATime for Dlx {
    const NAME: &'static str = STRATEGY.name;

    fn explore(&mut self, puzzle: &Sudoku, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        self.load(puzzle);
        self.blame.iter_mut().for_each(Blame::forgive);
        self.matrix.search(&mut Completion { puzzle, search, blame: &mut self.blame })
    }
}

/// Turns exact covers back into grids.
struct Completion<'a, 's, 'v> {
    puzzle: &'a Sudoku,
    search: &'a mut Search<'s, 'v>,
    blame: &'a mut Option<Blame>,
}

impl Observer for Completion<'_, '_, '_> {
    type Stop = End;

    fn descend(&mut self, is_guess: bool) -> ControlFlow<End> {
        self.search.descend(is_guess)
    }

    fn dead_end(&mut self, column: usize, columns: usize) {
        self.blame.iter_mut().for_each(|blame| blame.note(column, columns));
    }

    fn weights(&self) -> Option<&[f32]> {
        self.blame.as_ref()?.scores()
    }

    fn solution(&mut self, rows: &[u32]) -> ControlFlow<End> {
        self.blame.iter_mut().for_each(Blame::forgive);
        self.search.found(|solution| {
            *solution = *self.puzzle;
            for &candidate in rows {
                solution.0[candidate as usize / 9] = (candidate % 9) as u8 + 1;
            }
        })
    }
}
