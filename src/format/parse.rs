//! One puzzle from a string.

use std::str::FromStr;

use super::{Chunk, Chunker, Hints, Input, ParseError, Records};
use crate::grid::{Grid, Sudoku};

/// Reads one puzzle in any form that the command reads, with square boxes.
impl FromStr for Grid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut chunker = Chunker::new(Input::new("the text", text.as_bytes()), Hints::default());
        let (mut chunk, mut records, mut grids) =
            (Chunk::default(), Records::default(), Vec::new());
        while chunker.next(16, &mut chunk).map_err(|error| ParseError(error.to_string()))? {
            records.parse(&chunk);
            for (_, content) in records.iter_grids() {
                grids.push(content.map_err(|fault| ParseError(fault.cause.to_string()))?);
            }
        }
        let count = grids.len();
        grids
            .pop()
            .filter(|_| count == 1)
            .ok_or_else(|| ParseError(format!("expected one puzzle, found {count}")))
    }
}

impl FromStr for Sudoku {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if let Some(puzzle) = Self::from_symbols(text.trim().as_bytes()) {
            return Ok(puzzle);
        }
        let grid: Grid = text.parse()?;
        grid.to_sudoku().ok_or_else(|| {
            ParseError(format!(
                "this {} puzzle is not classic clues; parse it as a Grid",
                grid.shape()
            ))
        })
    }
}
