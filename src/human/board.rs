//! A puzzle in the solving, with its pencilmarks.

use std::sync::Arc;

use super::cover::{Cover, Mark};
use super::step::Step;
use crate::grid::{Grid, mask_of_value, values_in};

#[derive(Clone)]
pub(crate) struct Board {
    pub cover: Arc<Cover>,
    /// For each constraint, the digits of its cell or the indices in its unit that can still meet it.
    /// One that is met has none.
    pub(super) options: Vec<u64>,
    /// With 0 for a blank.
    pub values: Vec<u8>,
    blanks: usize,
}

impl Board {
    /// The clues must not clash.
    pub fn of_values(cover: &Arc<Cover>, values: &[u8]) -> Self {
        let all = cover.shape.all_values();
        Self::new(cover, values.to_vec(), |_| all)
    }

    /// The same for a grid that may have pencilmarks.
    pub fn of_grid(cover: &Arc<Cover>, grid: &Grid) -> Self {
        let values = (0..cover.cells).map(|cell| grid.value(cell)).collect();
        Self::new(cover, values, |cell| grid.masks()[cell])
    }

    fn new(cover: &Arc<Cover>, values: Vec<u8>, allowed: impl Fn(usize) -> u64) -> Self {
        let options = vec![0; cover.constraint(cover.units, 0)];
        let mut board = Self { cover: cover.clone(), options, values, blanks: 0 };
        let held: Vec<u64> = (0..cover.units).map(|unit| board.held_in(unit)).collect();
        for (cell, homes) in cover.homes.iter().enumerate() {
            if board.values[cell] != 0 {
                continue;
            }
            let beside = cover
                .shape
                .loose_peers(cell)
                .fold(0, |held, peer| held | mask_of_value(board.values[peer]));
            let digits =
                homes.iter().fold(allowed(cell) & !beside, |left, home| left & !held[home.unit]);
            board.blanks += 1;
            board.options[cell] = digits;
            for digit in values_in(digits) {
                for home in homes {
                    board.options[cover.constraint(home.unit, digit)] |= 1 << home.index;
                }
            }
        }
        board
    }

    /// The digits that are placed in `unit`.
    fn held_in(&self, unit: usize) -> u64 {
        let digit = |&cell: &usize| mask_of_value(self.values[cell]);
        self.cover.cells_of(unit).iter().map(digit).fold(0, |held, digit| held | digit)
    }

    pub fn is_full(&self) -> bool {
        self.blanks == 0
    }

    /// For each digit, its places in `unit`.
    #[inline]
    pub(super) fn places_in(&self, unit: usize) -> &[u64] {
        &self.options[self.cover.constraint(unit, 0)..][..self.cover.size]
    }

    /// Every open mark, cell by cell.
    pub fn marks(&self) -> impl Iterator<Item = Mark> {
        let of_cell = |(cell, &digits)| values_in(digits).map(move |digit| Mark { cell, digit });
        self.options[..self.cover.cells].iter().enumerate().flat_map(of_cell)
    }

    /// Whether `mark` is open.
    pub(super) fn has(&self, mark: Mark) -> bool {
        self.options[mark.cell] >> mark.digit & 1 == 1
    }

    /// The marks that can still meet `constraint`.
    pub(super) fn members(&self, constraint: usize) -> impl Iterator<Item = Mark> {
        let in_unit = self.cover.unit_and_digit(constraint);
        values_in(self.options[constraint]).map(move |option| match in_unit {
            Some((unit, digit)) => Mark { cell: self.cover.cells_of(unit)[option], digit },
            None => Mark { cell: constraint, digit: option },
        })
    }

    /// A constraint that is not met, and no longer can be.
    pub fn starved(&self) -> Option<usize> {
        let of_cell = |&cell: &usize| self.values[cell] == 0 && self.options[cell] == 0;
        let of_unit = |unit: usize| {
            let mut missing = values_in(self.cover.shape.all_values() & !self.held_in(unit));
            let digit = missing.find(|&digit| self.places_in(unit)[digit] == 0)?;
            Some(self.cover.constraint(unit, digit))
        };
        (0..self.cover.cells).find(of_cell).or_else(|| (0..self.cover.units).find_map(of_unit))
    }

    pub fn remove(&mut self, mark: Mark) {
        remove(&self.cover, &mut self.options, mark);
    }

    /// Fills a cell, and removes the digit from its peers.
    pub fn place(&mut self, Mark { cell, digit }: Mark) {
        let (cover, options) = (&*self.cover, &mut self.options[..]);
        self.values[cell] = digit as u8 + 1;
        self.blanks -= 1;
        values_in(options[cell]).for_each(|digit| remove(cover, options, Mark { cell, digit }));
        for home in &cover.homes[cell] {
            for index in values_in(options[cover.constraint(home.unit, digit)]) {
                remove(cover, options, Mark { cell: cover.cells_of(home.unit)[index], digit });
            }
        }
        cover.shape.loose_peers(cell).for_each(|cell| remove(cover, options, Mark { cell, digit }));
    }

    pub fn apply(&mut self, step: &Step) {
        for &candidate in &step.remove {
            self.remove(self.cover.mark(candidate));
        }
        if let Some(candidate) = step.place {
            self.place(self.cover.mark(candidate));
        }
    }

    /// Places naked and hidden singles until none is left.
    pub fn place_singles(&mut self) {
        let mut before = 0;
        while self.blanks != before {
            before = self.blanks;
            for constraint in 0..self.options.len() {
                if has_one(self.options[constraint]) {
                    let single = self.members(constraint).next();
                    single.into_iter().for_each(|mark| self.place(mark));
                }
            }
        }
    }
}

/// It takes one branch, where a test for each of zero and two would take two.
#[inline]
pub(super) fn has_one(set: u64) -> bool {
    let below = set.wrapping_sub(1);
    set ^ below > below
}

#[inline]
pub(super) fn has_two(set: u64) -> bool {
    has_one(set & set.wrapping_sub(1))
}

#[inline]
fn remove(cover: &Cover, options: &mut [u64], Mark { cell, digit }: Mark) {
    options[cell] &= !(1 << digit);
    for home in &cover.homes[cell] {
        options[cover.constraint(home.unit, digit)] &= !(1 << home.index);
    }
}
