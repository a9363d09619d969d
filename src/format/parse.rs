//! One puzzle from a string.

use std::str::FromStr;

use super::batch::{ALL, Batch};
use super::error::{ParseError, ParseErrorKind};
use super::failure::{StreamError, StreamErrorKind};
use super::hints::Hints;
use super::input::Input;
use crate::grid::{Grid, Sudoku};

impl Grid {
    /// Reads a text that holds exactly one puzzle, as a file with these `hints` would be read.
    ///
    /// # Errors
    /// If the text as a whole is refused, as one with two readings is. A text that can be read, and is not
    /// one sound puzzle, gives the inner error.
    pub fn read(text: &str, hints: &Hints) -> Result<Result<Self, ParseError>, StreamError> {
        read_one(text, hints)
    }
}

fn read_one(text: &str, hints: &Hints) -> Result<Result<Grid, ParseError>, StreamError> {
    let mut source =
        Input::of_stream("the text", text.as_bytes(), false).open(0, hints, &Default::default())?;
    let (mut batch, mut grids) = (Batch::default(), Vec::new());
    while source.next(16, &mut batch)? {
        batch.decode(&ALL)?;
        for record in batch.iter() {
            match record.puzzle() {
                Ok(puzzle) => grids.push(puzzle.to_grid()),
                Err(fault) => return Ok(Err(fault)),
            }
        }
    }
    let count = grids.len();
    let kind = if count == 0 { ParseErrorKind::NoPuzzle } else { ParseErrorKind::Ambiguous };
    let miscounted = || ParseError::new(kind, format!("expected one puzzle, found {count}"));
    Ok(grids.pop().filter(|_| count == 1).ok_or_else(miscounted))
}

/// Reads one puzzle in any form that the command reads, with square boxes.
impl FromStr for Grid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        read_one(text, &Hints::default()).map_err(refused)?
    }
}

fn refused(error: StreamError) -> ParseError {
    let is_ambiguous = error.kind() == StreamErrorKind::Ambiguous;
    let kind = if is_ambiguous { ParseErrorKind::Ambiguous } else { ParseErrorKind::NoPuzzle };
    let line = error.line();
    let mut error = ParseError::new(kind, error);
    error.line = line;
    error
}

impl Sudoku {
    /// The grid of exactly 81 digits and dots, with `.` or else `0` for its blanks. It is many times as fast
    /// as `parse`, which takes any form.
    #[inline]
    pub fn from_line(line: &[u8]) -> Option<Self> {
        Self::from_symbols(line)
    }
}

impl FromStr for Sudoku {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        // The type says that the symbols are 1 to 9, so a zero among dots is a blank.
        if let Some(puzzle) = Self::from_symbols(text.trim().replace('0', ".").as_bytes()) {
            return Ok(puzzle);
        }
        let grid: Grid = text.parse()?;
        grid.to_sudoku().ok_or_else(|| {
            ParseError::new(
                ParseErrorKind::Shape,
                format!("this {} puzzle is not classic clues; parse it as a Grid", grid.shape()),
            )
        })
    }
}
