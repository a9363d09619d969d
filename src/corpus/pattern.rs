//! The cells that hold clues, without their digits.

use std::fmt;
use std::str::FromStr;

use super::Minlex;
use crate::format::{ParseError, ParseErrorKind};
use crate::grid::{CELLS, Sudoku};

/// The cells of a classic grid that hold clues.
///
/// It parses from 81 characters, of which any but `.` and `0` marks a clue, so a puzzle gives its own
/// pattern. White space is ignored. A text with mixed signs and no blank is refused. It prints with `x`
/// for a clue.
///
/// ```
/// use ninefold::Pattern;
///
/// let pattern: Pattern = format!("x.7{}", ".".repeat(78)).parse()?;
/// assert_eq!(pattern.canonical().to_string(), format!("{}xx", ".".repeat(79)));
/// # Ok::<(), ninefold::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern(
    /// 1 for a clue.
    Sudoku,
);

impl Pattern {
    /// The smallest pattern among its isomorphs, row by row, with blanks lowest.
    #[must_use]
    pub fn canonical(&self) -> Self {
        Self(Minlex::default().of_marks(&self.0))
    }

    /// The cells with a clue, in order.
    pub(crate) fn cells(&self) -> impl Iterator<Item = usize> {
        (0..CELLS).filter(|&cell| self.0.0[cell] != 0)
    }

    pub(super) fn marks(&self) -> &Sudoku {
        &self.0
    }
}

/// The pattern of its clues.
impl From<Sudoku> for Pattern {
    fn from(puzzle: Sudoku) -> Self {
        Self(Sudoku(puzzle.0.map(|value| value.min(1))))
    }
}

impl FromStr for Pattern {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let cells = text.chars().filter(|it| !it.is_whitespace());
        let marks: Vec<u8> = cells.clone().map(|it| u8::from(!matches!(it, '.' | '0'))).collect();
        let other_sign = cells.clone().find(|it| !it.is_ascii_digit());
        if !marks.contains(&0) && other_sign.is_some_and(|sign| cells.clone().any(|it| it != sign))
        {
            let why = "the pattern has no '.' or '0', so every cell would be a clue; write blanks as dots";
            return Err(ParseError::new(ParseErrorKind::Symbol, why.to_owned()));
        }
        marks.try_into().map(|marks| Self(Sudoku(marks))).map_err(|marks: Vec<u8>| {
            let found = marks.len();
            let why = format!("a pattern has 81 cells, with '.' or '0' for a blank, not {found}");
            ParseError::new(ParseErrorKind::Length, why)
        })
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.to_string().replace('1', "x"))
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pattern({self})")
    }
}
