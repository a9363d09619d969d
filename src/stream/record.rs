//! What a sink gets: a record and its puzzle, borrowed from the reader's buffers.

use std::borrow::Cow;
use std::fmt;

use crate::format::{self, Chunk, Fault, ParseError, Records};
use crate::grid::{Grid, Sudoku};

/// A borrowed puzzle or solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridRef<'a> {
    /// Classic 9x9 clues in digits.
    Sudoku(&'a Sudoku),
    /// Any other shape or alphabet, or pencilmarks. Classic clues that stand among those come so too.
    Grid(&'a Grid),
}

impl GridRef<'_> {
    /// The same grid in the compact type, if it is classic 9x9 clues.
    pub fn to_sudoku(self) -> Option<Sudoku> {
        match self {
            Self::Sudoku(sudoku) => Some(*sudoku),
            Self::Grid(grid) => grid.to_sudoku(),
        }
    }

    /// A copy of the grid, of whatever kind it is.
    pub fn to_grid(self) -> Grid {
        match self {
            Self::Sudoku(sudoku) => Grid::from(*sudoku),
            Self::Grid(grid) => grid.clone(),
        }
    }
}

/// On one line.
impl fmt::Display for GridRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sudoku(sudoku) => sudoku.fmt(f),
            Self::Grid(grid) => grid.fmt(f),
        }
    }
}

/// The text of one puzzle in an input: a line, a grid, a table's row or a JSON value.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub(super) chunk: &'a Chunk,
    records: &'a Records,
    own: &'a format::Record,
    pub(super) content: Result<GridRef<'a>, &'a Fault>,
}

impl<'a> Record<'a> {
    /// The records of `chunk`, each with the index of its puzzle if it is valid.
    pub(super) fn all(
        chunk: &'a Chunk,
        records: &'a Records,
    ) -> impl Iterator<Item = (Self, Option<usize>)> {
        records.iter().map(move |(own, content)| {
            let grid = |index: usize| match records.is_plain() {
                true => GridRef::Sudoku(&records.sudokus()[index]),
                false => GridRef::Grid(&records.grids()[index]),
            };
            (Self { chunk, records, own, content: content.map(grid) }, content.ok())
        })
    }

    /// The name of its input.
    pub fn file(&self) -> &'a str {
        &self.chunk.input_name
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> u64 {
        self.own.line
    }

    /// Its puzzle.
    ///
    /// # Errors
    /// If the record is malformed.
    #[inline]
    pub fn puzzle(&self) -> Result<GridRef<'a>, ParseError> {
        self.content.map_err(Fault::to_error)
    }

    /// The record as it stands in the input. Bytes that are not UTF-8 become U+FFFD here and in the
    /// columns; [`Hints::encoding`](crate::Hints::encoding) decodes them.
    pub fn text(&self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes())
    }

    /// The names and the values of a table's or a JSON record's other columns, in their order. Without
    /// a header, a column's name is its number from 1. A nested key is named like `metadata.level`.
    pub fn columns(&self) -> Vec<(String, String)> {
        self.chunk.layout.other_columns(self.bytes())
    }

    /// The value of one of those.
    pub fn column(&self, name: &str) -> Option<String> {
        self.columns().into_iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    fn bytes(&self) -> &'a [u8] {
        self.records.text_of(self.chunk.text(), self.own)
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Record({}:{}: {:?})", self.file(), self.line(), self.puzzle())
    }
}
