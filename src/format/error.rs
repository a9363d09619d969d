//! Why a record is malformed.

/// Why a text is not a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct ParseError(#[from] pub(super) Cause);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Cause {
    #[error("unexpected {found:?} at column {column}; a cell is 1 to 9, or '.' or '0' for a blank")]
    Character { found: char, column: usize },
    #[error("unexpected byte 0x{found:02x} at column {column}; the input is not UTF-8 text")]
    Byte { found: u8, column: usize },
    #[error("the line has {0} cells; a puzzle has 81 on one line, or nine rows of 9")]
    LineLength(usize),
    #[error("the row has {0} cells, not 9")]
    RowLength(usize),
    #[error("the grid has {0} {rows}, not 9", rows = if *.0 == 1 { "row" } else { "rows" })]
    RowCount(usize),
    #[error(
        "the {0} rows here do not divide into grids of 9, and this grid may hold the fault; put empty lines between the grids"
    )]
    Misaligned(usize),
    #[error("the line is longer than 1 MiB")]
    TooLong,
    #[error("expected one puzzle, found {0}")]
    NotOne(usize),
}
