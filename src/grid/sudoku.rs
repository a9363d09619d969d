//! The classic 9x9 grid.

use std::fmt;

use fearless_simd::{Level, dispatch};

use super::clashes::has_clash;
use super::solves::solves;
use super::{Conflict, GridError, Shape, Symbols};

/// The cells of a classic grid.
pub const CELLS: usize = 81;

/// The candidate mask of a blank cell. Bit `d - 1` stands for the digit `d`.
pub(crate) const ALL_DIGITS: u16 = 0x1ff;

/// McGuire, Tugemann and Civario have shown that no classic puzzle with one solution has fewer.
pub(crate) const FEWEST_CLUES: usize = 17;

/// The three units of a cell: its row (0 to 8), its column (9 to 17) and its box (18 to 26).
#[inline]
pub fn units_of(cell: usize) -> [usize; 3] {
    const UNITS: [[u8; 3]; CELLS] = {
        let mut table = [[0; 3]; CELLS];
        let mut cell = 0;
        while cell < CELLS {
            let (row, column) = (cell as u8 / 9, cell as u8 % 9);
            table[cell] = [row, 9 + column, 18 + row / 3 * 3 + column / 3];
            cell += 1;
        }
        table
    };
    let [row, column, square] = UNITS[cell];
    [row.into(), column.into(), square.into()]
}

/// A classic 9x9 puzzle or solution: 81 bytes and no allocation.
///
/// It parses from one puzzle in any form that the command reads, such as a line of 81 cells with
/// `.` or `0` for a blank, and prints as one line.
///
/// ```
/// let puzzle: ninefold::Sudoku =
///     "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79".parse()?;
/// assert_eq!(puzzle.clues(), 30);
/// assert_eq!(puzzle.digits()[..3], [5, 3, 0]);
/// # Ok::<(), ninefold::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Sudoku(pub(crate) [u8; CELLS]);

impl Sudoku {
    /// The grid without clues.
    pub const EMPTY: Self = Self([0; CELLS]);

    /// Builds a grid from its cells, row by row, with 0 for a blank.
    ///
    /// # Errors
    /// If a value is above 9.
    pub fn from_digits(digits: [u8; 81]) -> Result<Self, GridError> {
        match digits.iter().position(|&value| value > 9) {
            None => Ok(Self(digits)),
            Some(cell) => Err(GridError::Value {
                pos: Shape::classic().pos(cell),
                value: digits[cell],
                size: 9,
            }),
        }
    }

    /// The same for many rows of digits, without a copy.
    ///
    /// # Errors
    /// If a value is above 9.
    #[expect(unsafe_code, reason = "no safe cast can keep out the values above 9")]
    pub fn from_rows(rows: &[[u8; 81]]) -> Result<&[Self], GridError> {
        // A maximum has no early exit, so it compiles to vector code.
        let is_faulty =
            |row: &[u8; 81]| row.iter().fold(0, |highest, &value| value.max(highest)) > 9;
        if let Some(index) = rows.iter().position(is_faulty)
            && let Err(cause) = Self::from_digits(rows[index])
        {
            return Err(GridError::InBatch { index, cause: Box::new(cause) });
        }
        // SAFETY: a `Sudoku` is a transparent wrapper of such a row.
        Ok(unsafe { std::slice::from_raw_parts(rows.as_ptr().cast(), rows.len()) })
    }

    /// The cells, row by row, with 0 for a blank.
    pub fn digits(&self) -> &[u8; 81] {
        &self.0
    }

    /// The number of filled cells.
    pub fn clues(&self) -> usize {
        self.0.iter().map(|&value| u8::from(value != 0)).sum::<u8>().into()
    }

    /// Two clues that break a rule, if there are any.
    pub fn conflict(&self) -> Option<Conflict> {
        self.has_conflict()
            .then(|| Conflict::find(Shape::classic(), Symbols::digits(), |cell| self.0[cell]))?
    }

    /// Whether this grid is full, obeys the rules and keeps every clue of `puzzle`.
    pub fn solves(&self, puzzle: &Sudoku) -> bool {
        dispatch!(Level::new(), simd => solves(simd, &self.0, &puzzle.0))
    }

    pub(crate) fn has_conflict(&self) -> bool {
        dispatch!(Level::new(), simd => has_clash(simd, &self.0))
    }

    /// The one-line form, with `.` for a blank.
    #[inline]
    pub(crate) fn to_line(self) -> [u8; CELLS] {
        let mut line = self.0;
        for value in &mut line {
            *value = if *value == 0 { b'.' } else { b'0' + *value };
        }
        line
    }
}

impl fmt::Display for Sudoku {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.to_line()))
    }
}

impl fmt::Debug for Sudoku {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sudoku({self})")
    }
}

/// The cells, as [`Sudoku::digits`] gives them.
impl AsRef<[u8]> for Sudoku {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(cells: [usize; 2]) -> Sudoku {
        Sudoku(std::array::from_fn(|cell| if cells.contains(&cell) { 7 } else { 0 }))
    }

    #[test]
    fn a_conflict_names_its_cells_and_unit() {
        let named = |cells| with(cells).conflict().map(|conflict| conflict.to_string());
        assert_eq!(named([0, 8]).unwrap(), "r1c1 and r1c9 both hold 7 in row 1");
        assert_eq!(named([4, 76]).unwrap(), "r1c5 and r9c5 both hold 7 in column 5");
        assert_eq!(named([60, 80]).unwrap(), "r7c7 and r9c9 both hold 7 in box 9");
        assert_eq!(named([0, 12]), None);
    }

    #[test]
    fn every_cell_clashes_with_twenty_peers() {
        for cell in 0..CELLS {
            let peers = (0..CELLS).filter(|&other| with([cell, other]).has_conflict());
            assert_eq!(peers.count(), 20);
        }
    }

    #[test]
    fn a_value_above_nine_is_refused() {
        let mut digits = [0; CELLS];
        digits[10] = 10;
        let error = Sudoku::from_digits(digits).unwrap_err();
        assert!(error.to_string().starts_with("r2c2 cannot hold 10"));
    }

    #[test]
    fn a_solution_is_full_legal_and_keeps_the_clues() {
        let full = Sudoku(std::array::from_fn(|i| ((i / 9 * 3 + i / 27 + i) % 9 + 1) as u8));
        let changed = |value| {
            let mut grid = full;
            grid.0[0] = value;
            grid
        };
        assert!(full.solves(&changed(0)));
        assert!(!full.solves(&changed(2)));
        assert!(!changed(0).solves(&Sudoku::EMPTY));
        assert!(!changed(2).solves(&Sudoku::EMPTY));
    }
}
