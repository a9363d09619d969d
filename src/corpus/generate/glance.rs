//! Whether the clues force a blank cell at a glance, as a naked or a hidden single. Most removals need no more proof.

use crate::grid::{ALL_DIGITS, Shape, units_of};

/// The clues of one puzzle, by unit.
pub(super) enum Glance {
    Classic(Classic),
    /// For each unit of another shape, the values that its clues hold.
    Other(Vec<u64>),
}

impl Glance {
    pub fn of_full_grid(shape: &Shape) -> Self {
        if shape.is_classic() {
            Self::Classic(Classic {
                held: [ALL_DIGITS; 27],
                blanks: [0; 27],
                holders: [(1 << 27) - 1; 9],
            })
        } else {
            Self::Other(vec![shape.all_values(); shape.units().len()])
        }
    }

    /// Removes the clue `value` from `cell`, or puts it back.
    #[inline]
    pub fn toggle(&mut self, shape: &Shape, cell: usize, value: u8) {
        match self {
            Self::Classic(classic) => classic.toggle(cell, usize::from(value - 1)),
            Self::Other(held) => {
                shape.units_of(cell).for_each(|unit| held[unit] ^= 1 << (value - 1))
            }
        }
    }

    /// `cell` is blank among the clues in `values`, and has `value` in the solution.
    #[inline]
    pub fn is_single(&self, shape: &Shape, values: &[u8], cell: usize, value: u8) -> bool {
        let held = match self {
            Self::Classic(classic) => return classic.is_single(cell, usize::from(value - 1)),
            Self::Other(held) => held,
        };
        let own = 1 << (value - 1);
        let barred = |cell| shape.units_of(cell).fold(0, |barred, unit| barred | held[unit]);
        let is_no_rival =
            |other: usize| values[other] != 0 || other == cell || barred(other) & own != 0;
        barred(cell) | own == shape.all_values()
            || shape.units_of(cell).any(|unit| shape.unit(unit).all(is_no_rival))
    }
}

/// The same test for classic grids, without a loop. Units are numbered as in [`units_of`].
pub(super) struct Classic {
    /// For each unit, the digits of its clues, and the places of its blanks.
    held: [u16; 27],
    blanks: [u16; 27],
    /// For each digit, the units that have it as a clue.
    holders: [u32; 9],
}

/// Of nine places in three rows of three, the first of each row.
const FIRST_OF_EACH_THREE: u32 = 0b001_001_001;

/// For three bits, each of them three times.
const TRIPLED: [u32; 8] = [0, 0o7, 0o70, 0o77, 0o700, 0o707, 0o770, 0o777];

impl Classic {
    #[inline]
    fn toggle(&mut self, cell: usize, digit: usize) {
        for (unit, place) in units_of(cell).into_iter().zip(places_of(cell)) {
            self.held[unit] ^= 1 << digit;
            self.blanks[unit] ^= 1 << place;
            self.holders[digit] ^= 1 << unit;
        }
    }

    #[inline]
    fn is_single(&self, cell: usize, digit: usize) -> bool {
        let (units, places) = (units_of(cell), places_of(cell));
        let (top, left) = (cell / 27 * 3, cell % 9 / 3 * 3);
        let holders = self.holders[digit];
        let (rows, columns, boxes) = (holders, holders >> 9, holders >> 18);
        // For the cell's row, column and box, the places that see a clue of the digit.
        let seen = [
            columns | TRIPLED[(boxes >> top) as usize % 8],
            rows | ((boxes >> (left / 3) & FIRST_OF_EACH_THREE) * 0b111),
            TRIPLED[(rows >> top) as usize % 8] | ((columns >> left) % 8 * FIRST_OF_EACH_THREE),
        ];
        let (mut barred, mut is_hidden_single) = (1 << digit, false);
        for nth in 0..3 {
            barred |= self.held[units[nth]];
            is_hidden_single |= u32::from(self.blanks[units[nth]]) & !seen[nth] == 1 << places[nth];
        }
        is_hidden_single | (barred == ALL_DIGITS)
    }
}

/// The places of `cell` in its row, its column and its box.
#[inline]
fn places_of(cell: usize) -> [usize; 3] {
    let [row, column, _] = units_of(cell);
    [column - 9, row, row % 3 * 3 + column % 3]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Random;
    use crate::{Generator, Solver};

    #[test]
    fn the_classic_glance_sees_what_the_general_one_does() {
        let (shape, mut singles) = (Shape::classic(), 0);
        for (seed, puzzle) in (0..).zip(Generator::new(1).generate(0..30).unwrap()) {
            let mut values = Solver::default().solve(&puzzle).solution().unwrap().0;
            let mut both =
                [Glance::of_full_grid(shape), Glance::Other(vec![ALL_DIGITS.into(); 27])];
            for cell in Random::new(seed, 0).permutation::<81>() {
                let value = std::mem::take(&mut values[cell]);
                let [classic, general] = both.each_mut().map(|glance| {
                    glance.toggle(shape, cell, value);
                    glance.is_single(shape, &values, cell, value)
                });
                assert_eq!(classic, general, "{values:?} at {cell}");
                singles += usize::from(classic);
            }
        }
        assert!((1000..2000).contains(&singles), "{singles}");
    }
}
