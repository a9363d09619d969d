//! Clues that are seen to be needed without a search.
//!
//! Two rows of a band can exchange their digits in some columns, if they have the same set of digits
//! there. The result is another full grid. So a clue that is alone among those cells is needed.
//!
//! ```text
//!  1 . . | 2 . . | 3 . .         2 . . | 3 . . | 1 . .
//!  2 . . | 3 . . | 1 . .   <->   1 . . | 2 . . | 3 . .
//! ```
//!
//! The same holds for two columns of a stack. This settles two in five clues of a minimal puzzle.

use super::cells::CellSet;
use crate::grid::Sudoku;

/// The clues of `puzzle` that alone keep two lines of `solution` from exchanging digits.
pub(super) fn clues_that_stop_a_swap(puzzle: &Sudoku, solution: &Sudoku) -> CellSet {
    let rows = Lines::<9, 1>::new(puzzle, solution);
    let columns = Lines::<1, 9>::new(puzzle, solution);
    let mut needed = CellSet::NONE;
    for cell in CellSet::of_clues(puzzle) {
        let (row, column) = (cell / 9, cell % 9);
        if rows.is_alone_in_a_swap(row, column) || columns.is_alone_in_a_swap(column, row) {
            needed.insert(cell);
        }
    }
    needed
}

/// The rows or the columns, by the steps from a cell to the next line and to the next place in its own.
struct Lines<'a, const TO_NEXT_LINE: usize, const TO_NEXT_PLACE: usize> {
    solution: &'a Sudoku,
    /// For each line, where it has each digit.
    places: [[u8; 16]; 9],
    /// For each line, the set of the places that have a clue.
    clues: [u16; 9],
}

impl<'a, const TO_NEXT_LINE: usize, const TO_NEXT_PLACE: usize>
    Lines<'a, TO_NEXT_LINE, TO_NEXT_PLACE>
{
    fn new(puzzle: &Sudoku, solution: &'a Sudoku) -> Self {
        let mut lines = Self { solution, places: [[0; 16]; 9], clues: [0; 9] };
        for line in 0..9 {
            for place in 0..9 {
                lines.places[line][Self::digit(solution, line, place)] = place as u8;
                lines.clues[line] |= u16::from(Self::digit(puzzle, line, place) != 0) << place;
            }
        }
        lines
    }

    #[inline(always)]
    fn digit(grid: &Sudoku, line: usize, place: usize) -> usize {
        usize::from(grid.0[line * TO_NEXT_LINE + place * TO_NEXT_PLACE] % 16)
    }

    #[inline(always)]
    fn is_alone_in_a_swap(&self, line: usize, start: usize) -> bool {
        (1..3).any(|step| {
            let other = line / 3 * 3 + (line + step) % 3;
            let other_clues = self.clues[line] & !(1 << start) | self.clues[other];
            // The digit that comes from the other line must leave this one at its own place.
            let mut place = start;
            while other_clues >> place & 1 == 0 {
                place = self.places[line][Self::digit(self.solution, other, place)].into();
                if place == start {
                    return true;
                }
            }
            false
        })
    }
}
