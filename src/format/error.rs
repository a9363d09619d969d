//! Why a record, or a whole input, cannot be read.

use std::io;

/// Why a text is not a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);

/// Why an input could not be read to its end.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The system refused, or an archive is damaged.
    #[error("cannot read {name}: {cause}")]
    Io {
        /// The input's name.
        name: String,
        /// What went wrong.
        cause: io::Error,
    },
    /// The input is not empty, but no line of it looks like a puzzle.
    #[error("{0} holds nothing like a puzzle, such as 81 cells on a line or nine rows of 9")]
    NoRecords(String),
    /// The input can be read in two ways, or not in the way that the flags ask for.
    #[error("{name}: {why}")]
    Unclear {
        /// The input's name.
        name: String,
        /// What is unclear, and the flag that settles it.
        why: String,
    },
}

/// What is wrong with one record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Cause {
    #[error("unexpected {found} at column {column}; a cell is {cells}")]
    Symbol { found: String, column: usize, cells: String },
    #[error("the puzzle has {found} cells, not {wanted}")]
    Length { found: usize, wanted: usize },
    #[error("the row has {found} cells, not {wanted}")]
    RowLength { found: usize, wanted: usize },
    #[error("the grid has {found} {rows}, not {wanted}", rows = if *.found == 1 { "row" } else { "rows" })]
    RowCount { found: usize, wanted: usize },
    #[error(
        "the {rows} rows here do not divide into grids of {size}, and this grid may hold the fault; put empty lines between the grids"
    )]
    Misaligned { rows: usize, size: usize },
    #[error("a line of text stands inside the grid, above this row")]
    Interrupted,
    #[error(
        "pencilmark {0} is another value's symbol; a cell has one place for each value, in order"
    )]
    Misplaced(usize),
    #[error(
        "a spreadsheet has turned the puzzle into the number {0}, and lost its digits; import that column as text"
    )]
    Spreadsheet(String),
    #[error("the line holds two puzzles; choose one with --column")]
    TwoPuzzles,
    #[error("the line has a solution, but no whole puzzle beside it")]
    OnlySolution,
    #[error("the row has {found} columns, not {wanted}, so its cells may have shifted")]
    Width { found: usize, wanted: usize },
    #[error("the row ends before column {0}, which holds the puzzles")]
    NoColumn(usize),
    #[error(
        "the puzzle column holds a full grid and another column a puzzle, so this row's columns have shifted"
    )]
    Shifted,
    #[error("the object has no key {0:?}")]
    NoKey(String),
    #[error("the line is not a JSON object: {0}")]
    Json(String),
    #[error(transparent)]
    Other(ParseError),
    #[error("the line is longer than 1 MiB")]
    TooLong,
}

impl Cause {
    /// The wording for a solution that stands beside its puzzle.
    pub fn of_solution(&self) -> String {
        match self {
            Self::Length { found: 0, .. } => "it is missing".into(),
            Self::Length { found, wanted } => format!("it has {found} cells, not {wanted}"),
            Self::Spreadsheet(number) => {
                format!("a spreadsheet has turned it into the number {number}")
            }
            cause => cause.to_string(),
        }
    }
}
