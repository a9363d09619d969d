//! Plain fewest-candidates search: the baseline, and the oracle of the tests.

use std::ops::ControlFlow::{self, Continue};

use super::Registered;
use super::goal::End;
use super::search::{OneAtATime, Search};
use crate::grid::{Grid, mask_of_value};

pub(super) const STRATEGY: Registered = Registered {
    name: "backtrack",
    summary: "Plain fewest-candidates search: the baseline",
    vectorised: false,
    takes: |_, _| true,
    build: |_| Box::new(Backtrack),
};

struct Backtrack;

impl OneAtATime for Backtrack {
    const NAME: &'static str = STRATEGY.name;

    fn explore_grid(&mut self, puzzle: &Grid, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        let cells = puzzle.shape().cells();
        let mut position = Position {
            puzzle,
            values: vec![0; cells],
            used: vec![0; puzzle.shape().units().len()],
        };
        for cell in (0..cells).filter(|&cell| puzzle.value(cell) != 0) {
            position.toggle(cell, puzzle.value(cell));
        }
        position.explore(search)
    }
}

struct Position<'a> {
    puzzle: &'a Grid,
    values: Vec<u8>,
    /// The values placed in each unit.
    used: Vec<u64>,
}

impl Position<'_> {
    /// Places `value` in a blank cell, or takes it out again.
    fn toggle(&mut self, cell: usize, value: u8) {
        self.values[cell] ^= value;
        for unit in self.puzzle.shape().units_of(cell) {
            self.used[unit] ^= 1 << (value - 1);
        }
    }

    fn candidates(&self, cell: usize) -> u64 {
        let shape = self.puzzle.shape();
        let in_units = shape.units_of(cell).map(|unit| self.used[unit]);
        let beside = shape.loose_peers(cell).map(|peer| mask_of_value(self.values[peer]));
        in_units.chain(beside).fold(self.puzzle.masks()[cell], |values, taken| values & !taken)
    }

    fn explore(&mut self, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        let blanks = (0..self.values.len()).filter(|&cell| self.values[cell] == 0);
        let Some(cell) = blanks.min_by_key(|&cell| self.candidates(cell).count_ones()) else {
            return search.found(|solution| solution.copy_from_slice(&self.values));
        };
        let mut untried = self.candidates(cell);
        while untried != 0 {
            let value = untried.trailing_zeros() as u8 + 1;
            untried &= untried - 1;
            search.descend(untried != 0)?;
            self.toggle(cell, value);
            self.explore(search)?;
            self.toggle(cell, value);
        }
        Continue(())
    }
}
