//! The classic 9x9 grid.

use std::fmt;

pub(crate) const CELLS: usize = 81;

/// The candidate mask of a blank cell. Bit `d - 1` stands for the digit `d`.
pub(crate) const ALL_DIGITS: u16 = 0x1ff;

/// The three units of a cell: its row (0 to 8), its column (9 to 17) and its box (18 to 26).
#[inline]
pub(crate) fn units_of(cell: usize) -> [usize; 3] {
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
/// It parses from one line of 81 cells or from nine rows, with `.` or `0` for a blank, and
/// prints as one line.
///
/// ```
/// let puzzle: ninefold::Sudoku =
///     "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79".parse()?;
/// assert_eq!(puzzle.clues(), 30);
/// assert_eq!(puzzle.digits()[..3], [5, 3, 0]);
/// # Ok::<(), ninefold::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sudoku(pub(crate) [u8; CELLS]);

impl Sudoku {
    /// The grid without clues.
    pub const EMPTY: Self = Self([0; CELLS]);

    /// Builds a grid from its cells, row by row, with 0 for a blank.
    ///
    /// # Errors
    /// If a value is above 9.
    pub fn from_digits(digits: [u8; 81]) -> Result<Self, InvalidDigit> {
        match digits.iter().position(|&value| value > 9) {
            None => Ok(Self(digits)),
            Some(cell) => Err(InvalidDigit { cell, value: digits[cell] }),
        }
    }

    /// The cells, row by row, with 0 for a blank.
    pub fn digits(&self) -> &[u8; 81] {
        &self.0
    }

    /// The number of filled cells.
    pub fn clues(&self) -> usize {
        self.0.iter().map(|&value| u8::from(value != 0)).sum::<u8>().into()
    }

    /// The first two clues that break a rule, if there are any.
    pub fn conflict(&self) -> Option<Conflict> {
        if !self.has_conflict() {
            return None;
        }
        let mut pairs = (0..CELLS).flat_map(|second| (0..second).map(move |first| [first, second]));
        pairs.find_map(|cells| {
            let [digit, other] = cells.map(|cell| self.0[cell]);
            if digit == 0 || digit != other {
                return None;
            }
            let [ours, theirs] = cells.map(units_of);
            let unit = ours.into_iter().find(|unit| theirs.contains(unit))?;
            Some(Conflict { cells, digit, unit })
        })
    }

    /// Whether this grid is full, obeys the rules and keeps every clue of `puzzle`.
    pub fn solves(&self, puzzle: &Sudoku) -> bool {
        let keeps = |(&ours, &clue): (&u8, &u8)| ours != 0 && (clue == 0 || clue == ours);
        self.0.iter().zip(&puzzle.0).all(keeps) && !self.has_conflict()
    }

    pub(crate) fn has_conflict(&self) -> bool {
        // A unit's digits add up to their union only if none repeats, and never to less.
        const MASKS: [u32; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];
        let (mut sum, mut unions, mut columns) = (0, 0, [0; 9]);
        for band in self.0.as_chunks::<27>().0 {
            let mut in_band = [0; 9];
            for row in band.as_chunks::<9>().0 {
                let mut in_row = 0;
                for (&value, in_band) in row.iter().zip(&mut in_band) {
                    let digit = MASKS[usize::from(value % 16)];
                    (sum, in_row, *in_band) = (sum + digit, in_row | digit, *in_band | digit);
                }
                unions += in_row;
            }
            unions += in_band.as_chunks().0.iter().map(|[a, b, c]| a | b | c).sum::<u32>();
            columns.iter_mut().zip(in_band).for_each(|(column, digits)| *column |= digits);
        }
        unions + columns.iter().sum::<u32>() != 3 * sum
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

/// A cell value above 9.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} holds {value}, but a cell is 1 to 9, or 0 for a blank", CellName(*.cell))]
pub struct InvalidDigit {
    cell: usize,
    value: u8,
}

/// Two equal clues in one row, column or box. It prints as `r1c1 and r1c2 both hold 7 in row 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    cells: [usize; 2],
    digit: u8,
    unit: usize,
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = self.cells.map(CellName);
        let (kind, number) = (["row", "column", "box"][self.unit / 9], self.unit % 9 + 1);
        write!(f, "{first} and {second} both hold {} in {kind} {number}", self.digit)
    }
}

struct CellName(usize);

impl fmt::Display for CellName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.0 / 9 + 1, self.0 % 9 + 1)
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
        assert!(error.to_string().starts_with("r2c2 holds 10"));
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
