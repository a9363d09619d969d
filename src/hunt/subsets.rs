//! Naked and hidden subsets, and fish, of every size at once.
//!
//! A unit matches its nine cells with the nine digits, and a digit matches the rows with the columns.
//! Subsets and fish remove exactly the candidates that are in no such matching. The solution is one
//! matching. Another candidate is in some other if a ring of exchanges leads back to its cell.

use std::array::from_fn;

use super::board::{Board, cell_of};
use super::cells::mask_of;
use crate::grid::{Sudoku, values_in};

impl Board {
    /// Applies subsets, fish and singles until none is left.
    pub fn apply_subsets(&mut self, solution: &Sudoku) {
        while !self.is_solved() {
            let before = self.masks;
            (0..27).for_each(|unit| self.narrow_unit(unit, solution));
            self.narrow_digits(solution);
            if self.masks == before {
                break;
            }
            let _ = self.place_singles();
        }
    }

    fn narrow_unit(&mut self, unit: usize, solution: &Sudoku) {
        let cells: [usize; 9] = from_fn(|nth| cell_of(unit, nth));
        let own = cells.map(|cell| mask_of(solution.0[cell]));
        for (cell, mask) in cells.into_iter().zip(matchable(cells.map(|it| self.masks[it]), own)) {
            self.masks[cell] = mask;
        }
    }

    fn narrow_digits(&mut self, solution: &Sudoku) {
        // By digit and row, a set of columns.
        let (mut places, mut own) = ([[0; 9]; 9], [[0; 9]; 9]);
        for (cell, &mask) in self.masks.iter().enumerate() {
            let (row, column) = (cell / 9, cell % 9);
            (0..9).for_each(|bit| places[bit][row] |= (mask >> bit & 1) << column);
            own[usize::from(solution.0[cell] - 1)][row] = 1 << column;
        }
        for (bit, (places, own)) in places.into_iter().zip(own).enumerate() {
            for (row, kept) in matchable(places, own).into_iter().enumerate() {
                for column in values_in((places[row] & !kept).into()) {
                    self.masks[row * 9 + column] &= !(1 << bit);
                }
            }
        }
    }
}

/// Each of nine takers has a set of `options`, and no two may take the same. `own` is one way to choose.
/// The result has the options that are part of any way.
fn matchable(options: [u16; 9], own: [u16; 9]) -> [u16; 9] {
    // What a taker can pass on to: its options, those of their owners, and so on.
    let mut reach = options;
    for between in 0..9 {
        let further = reach[between];
        reach = reach.map(|set| if set & own[between] != 0 { set | further } else { set });
    }
    from_fn(|taker| {
        let leads_back = |other: usize| if reach[other] & own[taker] != 0 { own[other] } else { 0 };
        options[taker] & (0..9).fold(0, |set, other| set | leads_back(other))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Random;

    /// Whether the takers can each have an option that is not in `taken`.
    fn can_choose(options: &[u16], taken: u16) -> bool {
        options.split_first().is_none_or(|(first, rest)| {
            values_in((first & !taken).into()).any(|bit| can_choose(rest, taken | 1 << bit))
        })
    }

    #[test]
    fn the_matchable_options_are_those_that_a_search_can_complete() {
        let mut removed = 0;
        for seed in 0..300 {
            let random = &mut Random::new(seed, 0);
            let own = random.permutation::<9>().map(|bit| 1 << bit);
            let options = own.map(|own| own | (random.below(512) & random.below(512)) as u16);
            for (taker, kept) in matchable(options, own).into_iter().enumerate() {
                for bit in 0..9 {
                    let mut chosen = options;
                    chosen[taker] &= 1 << bit;
                    assert_eq!(kept >> bit & 1 == 1, can_choose(&chosen, 0), "{options:?}");
                }
                removed += (options[taker] & !kept).count_ones();
            }
        }
        assert!(removed > 300);
    }
}
