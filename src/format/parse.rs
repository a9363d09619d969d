//! One puzzle from a string.

use std::str::FromStr;

use super::chunk::Chunk;
use super::chunker::{Chunker, Input};
use super::error::ParseError;
use super::hints::Hints;
use super::records::Records;
use crate::grid::{Grid, Sudoku};

/// Reads one puzzle in any form that the command reads, with square boxes.
impl FromStr for Grid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut chunker = Chunker::new(Input::new("the text", text.as_bytes()), Hints::default());
        let (mut chunk, mut records, mut grids) =
            (Chunk::default(), Records::default(), Vec::new());
        while chunker.next(16, &mut chunk).map_err(|error| ParseError(error.to_string()))? {
            chunk.parse(&mut records);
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
        // The type says that the symbols are 1 to 9, so a zero among dots is a blank.
        if let Some(puzzle) = Self::from_symbols(text.trim().replace('0', ".").as_bytes()) {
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
