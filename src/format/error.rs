//! Why a record, or a whole input, cannot be read. No message here names a flag.

use std::{fmt, io};

use crate::grid::{GridError, Rules};

/// Why a text is not a puzzle. It prints its cause, without its line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    kind: ParseErrorKind,
    pub(super) line: Option<u64>,
    pub(super) column: Option<usize>,
    message: String,
}

/// The kinds of [`ParseError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// A cell or a number is not one.
    Symbol,
    /// There are too few or too many cells, rows or columns, or more than a limit allows.
    Length,
    /// A quote is open, or JSON is malformed.
    Syntax,
    /// The text can be read in two ways, or holds more than one puzzle.
    Ambiguous,
    /// It holds no puzzle: only prose, a verdict, a solution, or what a spreadsheet has left of one.
    NoPuzzle,
    /// It is a puzzle, but not one that the type can hold.
    Shape,
}

impl ParseError {
    pub(crate) fn new(kind: ParseErrorKind, message: impl ToString) -> Self {
        Self { kind, line: None, column: None, message: message.to_string() }
    }

    /// What is wrong.
    pub fn kind(&self) -> ParseErrorKind {
        self.kind
    }

    /// The line that is at fault, from 1, if there is one such place.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The character in that line, from 1, if there is one such place.
    pub fn column(&self) -> Option<usize> {
        self.column
    }
}

/// Why an input could not be read to its end.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    /// The system refused, or an archive is damaged.
    #[error("cannot read {name}: {cause}")]
    Io { name: String, cause: io::Error },
    /// The input is not empty, but no line of it looks like a puzzle.
    #[error("{0} holds nothing like a puzzle, such as 81 cells on a line or nine rows of 9")]
    NoRecords(String),
    /// Reading on would risk a wrong answer.
    #[error("{name}{}: {why}", line.map(|line| format!(":{line}")).unwrap_or_default())]
    Refused { name: String, line: Option<u64>, why: Refusal },
}

impl ReadError {
    /// `cause` may hold a [`Refusal`].
    pub fn of_io(name: &str, cause: io::Error) -> Self {
        match cause.downcast::<Refusal>() {
            Ok(why) => Self::Refused { name: name.into(), line: None, why },
            Err(cause) => Self::Io { name: name.into(), cause },
        }
    }
}

impl From<Refusal> for io::Error {
    fn from(why: Refusal) -> Self {
        Self::other(why)
    }
}

/// The name of a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputFormat {
    /// One puzzle on each line.
    Lines,
    /// Each puzzle in rows.
    Grids,
    /// CSV and its kin.
    Table,
    /// One JSON value on each line.
    Jsonl,
    /// A JSON document.
    Json,
    /// A NumPy array.
    Npy,
    /// A Parquet file. It needs the feature `parquet`.
    Parquet,
    /// An Arrow IPC file or stream, which Feather is too. It needs the feature `parquet`.
    Arrow,
}

impl fmt::Display for InputFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Where the grids of a sheet stand, in rows that are empty or hold only a title.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gaps {
    /// The rows above the first grid, not counting the titles at the very top.
    pub above: usize,
    /// The rows between two grids.
    pub between: usize,
}

impl fmt::Display for Gaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} above the first grid and {} between grids", self.above, self.between)
    }
}

/// Why an input as a whole is not read. A column is given by its quoted name, or its number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
#[non_exhaustive]
pub enum Refusal {
    #[error(transparent)]
    Foreign(Foreign),
    #[error("it holds no puzzle in the layout {0}")]
    NotInLayout(InputFormat),
    #[error("it can be read in two ways: as {} with {}, or as {} with {}", .0[0].0, .0[0].1, .0[1].0, .0[1].1)]
    TwoLayouts([(InputFormat, String); 2]),
    #[error("its grids are {0}x{0}, and the largest that can be solved is 64x64")]
    TooLarge(usize),
    #[error("its puzzles are {0}x{0}, whose boxes can lie either way", .rows * .columns)]
    Boxes { rows: usize, columns: usize },
    #[error("{0}")]
    Rules(GridError),
    #[error("its array is one {large}x{large} grid, or {large} grids of {0}x{0}", large = .0 * .0)]
    TwoSizes(usize),
    #[error("its array has the shape ({0}), and grids have one such as (N, 81) or (N, 9, 9)")]
    ArrayShape(String),
    #[error(
        "its array looks like one grid with an axis for the digits, as one-hot; save the digits themselves"
    )]
    OneHot,
    #[error("its array holds {0}, and not integers, floats of 32 or 64 bits, or strings")]
    ArrayType(String),
    #[error("its symbols could be {} or {}", .0[0], .0[1])]
    TwoAlphabets([String; 2]),
    #[error("its columns {} and {} could both hold the puzzles", .0[0], .0[1])]
    TwoColumns([String; 2]),
    #[error(
        "its column {full} holds full grids, and the puzzles may be in column {other} in a form that cannot be read"
    )]
    FullGrids { full: String, other: String },
    #[error("only its column {0} holds grids, and they seem to be solutions")]
    OnlySolutions(String),
    #[error("its grids could start in any of the columns {first} to {last}")]
    Margin { first: usize, last: usize },
    #[error("it has no column {wanted:?}; its columns are {}", known.join(", "))]
    NoColumn { wanted: String, known: Vec<String> },
    #[error(
        "it is a table of {0} columns, and none of its first rows has them all and a whole puzzle"
    )]
    NoWholeRow(usize),
    #[error("it is a table of {0} columns, and at most 16,384 can be read")]
    TooManyColumns(usize),
    #[error("it is not a table, so it has no column {0:?}")]
    NoTable(String),
    #[error("its column {0:?} holds nothing like a puzzle")]
    EmptyColumn(String),
    #[error("its column {0:?} holds the puzzles, not their solutions")]
    SameColumn(String),
    #[error("an empty row of a sheet can be a gap or a row of blanks, and from here on the gaps could be {}, or {}", .0[0], .0[1])]
    TwoSpacings([Gaps; 2]),
    #[error(
        "the grids of this sheet are not equally far apart from here on, or one has lost or gained a row"
    )]
    UnevenSheet,
    #[error(
        "the rows here turn out not to divide into grids, so answers that were already given for them may be wrong; put empty lines between the grids"
    )]
    AnsweredTooSoon,
    #[error("the JSON is malformed at column {column}: {cause}")]
    Json { column: usize, cause: String },
    #[error("the JSON value that starts here is longer than 1 MiB")]
    LongValue,
    #[error("a {size}x{size} grid needs {size} symbols, not {symbols}")]
    SymbolCount { size: usize, symbols: usize },
    #[error("it holds no numbers, and so no puzzle")]
    NoNumbers,
    #[error(
        "its grids under {0:?} stand apart from the puzzles, and would be lost; save one object for each record, as orient=\"records\" does in pandas"
    )]
    GridsApart(String),
    #[error("it has no record, so there is nothing to compare with")]
    Empty,
    #[error(
        "the record or its header has bytes that are not UTF-8, which this job or output cannot take"
    )]
    NotText,
    #[error(
        "its column {column:?} depends on the grid and cannot be transformed with it: it holds {evidence}"
    )]
    Stale { column: String, evidence: String },
    #[error("its column {0:?} holds the puzzles, so it cannot be left out")]
    DropsPuzzles(String),
    #[error(transparent)]
    OtherRules(OtherRules),
}

/// The rules that a set of puzzles plainly follows, in place of those that it was read with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
#[non_exhaustive]
pub enum OtherRules {
    #[error("its first puzzles have one solution each only if the diagonals count too")]
    Diagonals,
    #[error("its first puzzles have one solution each only under the further rules {0}")]
    Further(Rules),
    #[error("its first grids break the boxes, and fit boxes of {rows} rows and {columns} columns")]
    Boxes { rows: usize, columns: usize },
    #[error(
        "its first grids obey the rows and columns but break the boxes, as those of a jigsaw or a Latin square do"
    )]
    Regions,
}

impl Refusal {
    /// Whether a hint can choose between its readings.
    pub fn is_ambiguity(&self) -> bool {
        matches!(
            self,
            Self::TwoLayouts(_)
                | Self::Boxes { .. }
                | Self::TwoSizes(_)
                | Self::TwoAlphabets(_)
                | Self::TwoColumns(_)
                | Self::FullGrids { .. }
                | Self::OnlySolutions(_)
                | Self::Margin { .. }
                | Self::TwoSpacings(_)
        )
    }
}

/// A kind of file that is recognised only to say why it is not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
#[non_exhaustive]
pub enum Foreign {
    #[error("it is an xz archive")]
    Xz,
    #[error("it is a bzip2 archive")]
    Bzip2,
    #[error("it is an lz4 archive")]
    Lz4,
    #[error("it is a tar archive; unpack it, and name its files")]
    Tar,
    #[error("it is a Feather file of version 1; save it again in version 2")]
    OldFeather,
    #[error("it has zero bytes, so it is a binary file, or UTF-16 without a byte order mark")]
    Binary,
    #[error("it is a zip archive or a workbook; unpack it, or save it as CSV")]
    Zip,
    #[error("it is a Parquet or Arrow file, and this build lacks the feature parquet")]
    Parquet,
    #[error("it is UTF-32; save it as UTF-8")]
    Utf32,
    #[error("it is XML; take the puzzles out of it, one on each line")]
    Xml,
    #[error(
        "it holds game IDs of Solo, which count their blanks with letters; write each cell out"
    )]
    SoloIds,
    #[error("each row of its grids starts with its own number; remove those numbers")]
    RowNumbers,
    #[error(
        "its grids seem to have spaces for blanks, which cannot be counted; write a dot for each"
    )]
    SpacesForBlanks,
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
    #[error("the cells stand in groups of unequal length, so some may have shifted")]
    Uneven,
    #[error(
        "the {rows} rows here do not divide into grids of {size}, and this grid may hold the fault; put empty lines between the grids"
    )]
    Misaligned { rows: usize, size: usize },
    #[error("it has both zeros and another sign for blanks, so 0 may be one of its symbols")]
    MixedBlanks,
    #[error(
        "pencilmark {0} is another value's symbol; a cell has one place for each value, in order"
    )]
    Misplaced(usize),
    #[error("the deleted candidate {0:?} is not a digit, a row and a column from 1 to 9")]
    Deletion(String),
    #[error(
        "a spreadsheet has turned the puzzle into the number {0}, and lost its digits; import that column as text"
    )]
    Spreadsheet(String),
    #[error("it holds two puzzles")]
    TwoPuzzles,
    #[error("it has a solution, but no whole puzzle beside it")]
    OnlySolution,
    #[error("the row has {found} columns, not {wanted}, so its cells may have shifted")]
    Width { found: usize, wanted: usize },
    #[error("the row ends before column {0}, which holds the puzzles")]
    NoColumn(usize),
    #[error(
        "the puzzle column holds a full grid and another column a puzzle, so this row's columns have shifted"
    )]
    Shifted,
    #[error("a quote opens on this line, and is not closed at the end of a cell within 1 MiB")]
    OpenQuote,
    #[error("the record has no key {0:?}, or has it twice")]
    NoKey(String),
    #[error("the line is not a JSON object: {cause} at column {column}")]
    Json { column: usize, cause: String },
    #[error("the line is the verdict of an earlier run, and no puzzle")]
    Verdict,
    #[error("the text is no record, header or comment")]
    Text,
    #[error("the line is longer than 1 MiB")]
    TooLong,
    #[error(transparent)]
    Other(ParseError),
}

impl Cause {
    pub(super) fn kind(&self) -> ParseErrorKind {
        match self {
            Self::Symbol { .. } | Self::Misplaced(_) | Self::Deletion(_) => ParseErrorKind::Symbol,
            Self::Length { .. }
            | Self::RowLength { .. }
            | Self::RowCount { .. }
            | Self::Uneven
            | Self::Misaligned { .. }
            | Self::Width { .. }
            | Self::NoColumn(_)
            | Self::TooLong => ParseErrorKind::Length,
            Self::OpenQuote | Self::Json { .. } => ParseErrorKind::Syntax,
            Self::MixedBlanks | Self::TwoPuzzles | Self::Shifted => ParseErrorKind::Ambiguous,
            Self::Spreadsheet(_)
            | Self::OnlySolution
            | Self::NoKey(_)
            | Self::Verdict
            | Self::Text => ParseErrorKind::NoPuzzle,
            Self::Other(error) => error.kind,
        }
    }

    /// The column of the faulty line at which it went wrong, from 1, if there is one such place.
    pub fn column(&self) -> Option<usize> {
        match self {
            Self::Symbol { column, .. } | Self::Json { column, .. } => Some(*column),
            _ => None,
        }
    }

    /// This fault of `part`, with its column counted in the `record` that holds `part`.
    pub(super) fn within(self, record: &[u8], part: &[u8]) -> Self {
        let start = self.column().and_then(|_| memchr::memmem::find(record, part));
        self.after(&record[..start.unwrap_or(0)])
    }

    /// This fault, in a line that has the text `before` in front.
    pub(super) fn after(mut self, before: &[u8]) -> Self {
        if let Self::Symbol { column, .. } = &mut self {
            *column += String::from_utf8_lossy(before).chars().count();
        }
        self
    }

    /// The wording for a solution that stands beside its puzzle.
    pub(crate) fn of_solution(&self) -> String {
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
