//! One puzzle from a string.

use std::str::FromStr;

use super::chunk::Chunk;
use super::chunker::{Chunker, Input};
use super::error::{ParseError, ParseErrorKind, ReadError};
use super::hints::Hints;
use super::records::Records;
use crate::grid::{Grid, Sudoku};

/// Reads a text that holds exactly one puzzle. The outer error refuses the text as a whole.
pub fn parse_one(text: &str, hints: Hints) -> Result<Result<Grid, ParseError>, ReadError> {
    let mut chunker = Chunker::new(Input::new("the text", text.as_bytes()), hints);
    let (mut chunk, mut records, mut grids) = (Chunk::default(), Records::default(), Vec::new());
    while chunker.next(16, &mut chunk)? {
        chunk.parse(&mut records);
        for (_, content) in records.iter_grids() {
            match content {
                Ok(grid) => grids.push(grid),
                Err(fault) => return Ok(Err(fault.to_error())),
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
        parse_one(text, Hints::default()).map_err(refused)?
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
