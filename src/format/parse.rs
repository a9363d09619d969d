//! One puzzle from a string.

use std::str::FromStr;

use super::chunk::Chunk;
use super::chunker::{Chunker, Input};
use super::error::{ParseError, ParseErrorKind, ReadError};
use super::hints::Hints;
use super::records::{Fault, Records};
use crate::grid::{Grid, Sudoku};

/// Reads one puzzle in any form that the command reads, with square boxes.
impl FromStr for Grid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut chunker = Chunker::new(Input::new("the text", text.as_bytes()), Hints::default());
        let (mut chunk, mut records, mut grids) =
            (Chunk::default(), Records::default(), Vec::new());
        while chunker.next(16, &mut chunk).map_err(refused)? {
            chunk.parse(&mut records);
            for (_, content) in records.iter_grids() {
                grids.push(content.map_err(Fault::to_error)?);
            }
        }
        let count = grids.len();
        let kind = if count == 0 { ParseErrorKind::NoPuzzle } else { ParseErrorKind::Ambiguous };
        grids
            .pop()
            .filter(|_| count == 1)
            .ok_or_else(|| ParseError::new(kind, format!("expected one puzzle, found {count}")))
    }
}

fn refused(error: ReadError) -> ParseError {
    let (kind, line) = match &error {
        ReadError::Refused { why, line, .. } if why.is_ambiguity() => {
            (ParseErrorKind::Ambiguous, *line)
        }
        ReadError::Refused { line, .. } => (ParseErrorKind::NoPuzzle, *line),
        _ => (ParseErrorKind::NoPuzzle, None),
    };
    let mut error = ParseError::new(kind, error);
    error.line = line;
    error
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
