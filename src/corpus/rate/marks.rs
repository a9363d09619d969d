//! A solver's pencilmarks, as a set of cells for each digit. Digits count from 0 here.

use super::Deduction;
use crate::grid::{CELLS, Sudoku};

/// A set of cells.
pub(crate) type Cells = u128;

/// A set of candidates: the cells of each digit.
pub(crate) type Candidates = [Cells; 9];

/// The rows, the columns and the boxes.
pub(super) const UNITS: [Cells; 27] = {
    let (mut units, mut cell) = ([0; 27], 0);
    while cell < CELLS {
        units[cell / 9] |= 1 << cell;
        units[9 + cell % 9] |= 1 << cell;
        units[18 + cell / 27 * 3 + cell % 9 / 3] |= 1 << cell;
        cell += 1;
    }
    units
};

pub(super) static PEERS: [Cells; CELLS] = {
    let (mut peers, mut cell) = ([0; CELLS], 0);
    while cell < CELLS {
        let units =
            UNITS[cell / 9] | UNITS[9 + cell % 9] | UNITS[18 + cell / 27 * 3 + cell % 9 / 3];
        peers[cell] = units ^ 1 << cell;
        cell += 1;
    }
    peers
};

/// The members of a set, from the lowest.
#[inline]
pub fn each(set: impl Into<u128>) -> impl Iterator<Item = usize> + Clone {
    let mut set = set.into();
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(member)
    })
}

/// The members of a set of candidates, as a cell and a digit.
pub fn each_candidate(set: Candidates) -> impl Iterator<Item = (usize, usize)> {
    (0..9).flat_map(move |digit| each(set[digit]).map(move |cell| (cell, digit)))
}

pub(super) fn is_single(set: Cells) -> bool {
    set != 0 && set & (set - 1) == 0
}

#[derive(Clone)]
pub(super) struct Marks {
    /// The candidates of the open cells.
    pub open: Candidates,
    pub placed: Candidates,
}

impl Marks {
    /// The clues must not clash.
    pub fn new(puzzle: &Sudoku) -> Self {
        let mut marks = Self { open: [(1 << CELLS) - 1; 9], placed: [0; 9] };
        for (cell, &value) in puzzle.0.iter().enumerate().filter(|&(_, &value)| value != 0) {
            marks.place(cell, usize::from(value) - 1);
        }
        marks
    }

    pub fn place(&mut self, cell: usize, digit: usize) {
        self.open.iter_mut().for_each(|cells| *cells &= !(1 << cell));
        self.open[digit] &= !PEERS[cell];
        self.placed[digit] |= 1 << cell;
    }

    pub fn apply(&mut self, deduction: &Deduction) {
        if let Some((cell, digit)) = deduction.placement() {
            self.place(cell, digit);
        }
        self.open.iter_mut().zip(deduction.removed).for_each(|(cells, gone)| *cells &= !gone);
    }

    pub fn blanks(&self) -> Cells {
        self.placed.iter().fold((1 << CELLS) - 1, |blanks, cells| blanks & !cells)
    }

    pub fn digits(&self, cell: usize) -> u16 {
        self.open.iter().rev().fold(0, |digits, cells| digits << 1 | (cells >> cell) as u16 & 1)
    }

    /// [`Marks::digits`] for every cell.
    pub fn by_cell(&self) -> [u16; CELLS] {
        let mut all = [0; CELLS];
        for (digit, &cells) in self.open.iter().enumerate() {
            each(cells).for_each(|cell| all[cell] |= 1 << digit);
        }
        all
    }

    /// The cells with at least one candidate, with at least two, three and four.
    pub fn by_count(&self) -> [Cells; 4] {
        self.open.iter().fold([0; 4], |[one, two, three, four], cells| {
            [one | cells, two | (one & cells), three | (two & cells), four | (three & cells)]
        })
    }

    /// The candidates that `digits` have among `cells`.
    pub fn among(&self, cells: Cells, digits: u16) -> Candidates {
        std::array::from_fn(
            |digit| if digits >> digit & 1 == 1 { self.open[digit] & cells } else { 0 },
        )
    }
}
