//! From a chunk of text to its records.

use std::str::FromStr;

use super::error::{Cause, ParseError};
use super::line::{Kind, Line, split_first, values_of};
use super::{Format, rows};
use crate::grid::{CELLS, Sudoku};

/// Where a record stands and how it was written.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    /// The number of its first line.
    pub line: u64,
    /// The format that answers it in kind.
    pub format: Format,
    is_valid: bool,
}

/// What is wrong with a record.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    /// The number of the line that is at fault.
    pub line: u64,
    pub cause: Cause,
    /// The start of that line.
    pub excerpt: Box<str>,
}

impl Fault {
    const LONGEST_EXCERPT: usize = 200;

    pub(super) fn new(number: u64, line: Line<'_>, cause: Cause) -> Self {
        let start = &line.content()[..line.content().len().min(Self::LONGEST_EXCERPT)];
        Self { line: number, cause, excerpt: String::from_utf8_lossy(start).into() }
    }

    /// `file:line: cause` and a line feed.
    pub fn message(&self, file: &str) -> String {
        format!("{file}:{}: {}\n", self.line, self.cause)
    }
}

/// The records of one chunk. The puzzles lie side by side, as a strategy takes them.
#[derive(Default)]
pub struct Records {
    records: Vec<Record>,
    puzzles: Vec<Sudoku>,
    faults: Vec<Fault>,
}

impl Records {
    /// Replaces the contents by the records of `text`, whose first line has the number `line`.
    pub fn parse(&mut self, mut text: &[u8], mut line: u64) {
        self.records.clear();
        self.puzzles.clear();
        self.faults.clear();
        let mut block = Vec::new();
        loop {
            if block.is_empty() {
                while let Some((puzzle, rest)) = split_plain_puzzle(text) {
                    self.push(line, Format::Line, Ok(puzzle));
                    (text, line) = (rest, line + 1);
                }
            }
            let is_at_end = text.is_empty();
            let (first, rest) = split_first(text);
            match first.kind() {
                Kind::Comment => {}
                Kind::Short => block.push((line, first)),
                kind @ (Kind::Empty | Kind::Long) => {
                    rows::parse_block(&block, self);
                    block.clear();
                    if kind == Kind::Long {
                        self.push_line(line, first);
                    }
                }
            }
            if is_at_end {
                return;
            }
            (text, line) = (rest, line + 1);
        }
    }

    /// The puzzles of the valid records.
    pub fn puzzles(&self) -> &[Sudoku] {
        &self.puzzles
    }

    /// Every record, with the index of its puzzle or with its fault.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Record, Result<usize, &Fault>)> {
        let mut valid = 0;
        self.records.iter().enumerate().map(move |(index, &record)| {
            let content =
                if record.is_valid { Ok(valid) } else { Err(&self.faults[index - valid]) };
            valid += usize::from(record.is_valid);
            (record, content)
        })
    }

    #[inline]
    pub(super) fn push(&mut self, line: u64, format: Format, content: Result<Sudoku, Fault>) {
        self.records.push(Record { line, format, is_valid: content.is_ok() });
        match content {
            Ok(puzzle) => self.puzzles.push(puzzle),
            Err(fault) => self.faults.push(fault),
        }
    }

    pub(super) fn push_line(&mut self, number: u64, line: Line<'_>) {
        let content = line
            .cells(Cause::LineLength)
            .map(Sudoku)
            .map_err(|cause| Fault::new(number, line, cause));
        self.push(number, Format::Line, content);
    }
}

/// The common case, read without a search for the line's end: 81 cells and nothing else.
#[inline]
fn split_plain_puzzle(text: &[u8]) -> Option<(Sudoku, &[u8])> {
    let (symbols, rest) = text.split_first_chunk::<CELLS>()?;
    let ([b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..]) = rest else { return None };
    Some((Sudoku::from_symbols(symbols)?, rest))
}

impl Sudoku {
    /// The grid of exactly 81 symbols.
    #[inline]
    pub(crate) fn from_symbols(symbols: &[u8]) -> Option<Self> {
        values_of(symbols.try_into().ok()?).map(Self)
    }
}

impl FromStr for Sudoku {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut records = Records::default();
        records.parse(text.as_bytes(), 1);
        match (records.faults.first(), records.puzzles()) {
            (Some(fault), _) => Err(fault.cause.into()),
            (None, [puzzle]) => Ok(*puzzle),
            (None, puzzles) => Err(Cause::NotOne(puzzles.len()).into()),
        }
    }
}
