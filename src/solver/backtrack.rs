//! Plain fewest-candidates search: the baseline, and the oracle of the tests.

use std::ops::ControlFlow::{self, Continue};

use super::Registered;
use super::search::{End, OneAtATime, Search};
use crate::grid::{ALL_DIGITS, CELLS, Sudoku, units_of};

pub(super) const STRATEGY: Registered = Registered {
    name: "backtrack",
    summary: "Plain fewest-candidates search: the baseline",
    vectorised: false,
    build: |_| Box::new(Backtrack),
};

struct Backtrack;

impl OneAtATime for Backtrack {
    const NAME: &'static str = STRATEGY.name;

    fn explore(&mut self, puzzle: &Sudoku, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        let mut position = Position { grid: Sudoku::EMPTY, used: [0; 27] };
        for (cell, &digit) in puzzle.0.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
            position = position.with(cell, digit);
        }
        position.explore(search)
    }
}

#[derive(Clone, Copy)]
struct Position {
    grid: Sudoku,
    /// The digits placed in each unit.
    used: [u16; 27],
}

impl Position {
    fn with(mut self, cell: usize, digit: u8) -> Self {
        self.grid.0[cell] = digit;
        for unit in units_of(cell) {
            self.used[unit] |= 1 << (digit - 1);
        }
        self
    }

    fn candidates(&self, cell: usize) -> u16 {
        units_of(cell).iter().fold(ALL_DIGITS, |digits, &unit| digits & !self.used[unit])
    }

    fn explore(&self, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        let blanks = (0..CELLS).filter(|&cell| self.grid.0[cell] == 0);
        let Some(cell) = blanks.min_by_key(|&cell| self.candidates(cell).count_ones()) else {
            return search.found(|solution| *solution = self.grid);
        };
        let mut untried = self.candidates(cell);
        while untried != 0 {
            let digit = untried.trailing_zeros() as u8 + 1;
            untried &= untried - 1;
            search.descend(untried != 0)?;
            self.with(cell, digit).explore(search)?;
        }
        Continue(())
    }
}
