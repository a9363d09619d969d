//! Sets of cells and of candidates.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Sub};

use crate::grid::{ALL_DIGITS, CELLS, Sudoku, units_of};

/// A set of digits for each cell. Bit `d - 1` stands for the digit `d`.
pub(super) type Masks = [u16; CELLS];

/// The set of one digit, or the empty set for a blank.
#[inline(always)]
pub(super) fn mask_of(value: u8) -> u16 {
    const MASKS: [u16; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];
    MASKS[usize::from(value % 16)]
}

/// The lowest digit of a set that has one.
#[inline(always)]
pub(super) fn lowest_digit(mask: u16) -> u8 {
    mask.trailing_zeros() as u8 + 1
}

/// Its own digit for each clue, and for each blank the digits that no clue of its units has.
pub(super) fn candidates_of(puzzle: &Sudoku) -> Masks {
    let mut used = [0; 27];
    for (cell, &value) in puzzle.0.iter().enumerate() {
        units_of(cell).into_iter().for_each(|unit| used[unit] |= mask_of(value));
    }
    from_fn(|cell| match puzzle.0[cell] {
        0 => units_of(cell).into_iter().fold(ALL_DIGITS, |free, unit| free & !used[unit]),
        clue => mask_of(clue),
    })
}

/// Its own digit for each clue, and all digits for each blank.
#[inline]
pub(super) fn masks_of(puzzle: &Sudoku) -> Masks {
    const MASKS: [u16; 16] = [ALL_DIGITS, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];
    from_fn(|cell| MASKS[usize::from(puzzle.0[cell] % 16)])
}

/// Some of the 81 cells. As an iterator, it gives them in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellSet(u128);

impl CellSet {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << CELLS) - 1);

    #[inline]
    pub fn of(cell: usize) -> Self {
        Self(1 << cell)
    }

    pub fn of_clues(puzzle: &Sudoku) -> Self {
        let bits_of = |values: &[u8]| {
            values.iter().rev().fold(0, |bits, &value| bits << 1 | u64::from(value != 0))
        };
        Self(u128::from(bits_of(&puzzle.0[..64])) | u128::from(bits_of(&puzzle.0[64..])) << 64)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn contains(self, cell: usize) -> bool {
        self.0 >> cell & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, cell: usize) {
        self.0 |= 1 << cell;
    }

    /// `grid` with blanks in all other cells.
    pub fn part_of(self, grid: &Sudoku) -> Sudoku {
        let mut part = Sudoku::EMPTY;
        self.for_each(|cell| part.0[cell] = grid.0[cell]);
        part
    }
}

impl Iterator for CellSet {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let cell = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(cell)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count_ones() as usize;
        (count, Some(count))
    }
}

impl BitAnd for CellSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for CellSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for CellSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
