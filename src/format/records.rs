//! The records of a chunk.

use std::borrow::Cow;
use std::ops::Range;

use super::error::Cause;
use super::layout::{Container, Layout};
use super::{Chunk, Format, MAX_LINE, ParseError, grid_rows, json, lines};
use crate::grid::{CELLS, Grid, Sudoku};

/// Where a record stands and how it was written.
#[derive(Clone)]
pub(crate) struct Record {
    /// The number of its first line.
    pub line: u64,
    /// Its text in the chunk.
    pub span: Range<usize>,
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

    pub(super) fn new(line: u64, text: &[u8], cause: Cause) -> Self {
        let text = text.trim_ascii();
        Self {
            line,
            cause,
            excerpt: String::from_utf8_lossy(&text[..text.len().min(Self::LONGEST_EXCERPT)]).into(),
        }
    }

    /// The cause, with its line unless the record starts on that.
    pub fn detail(&self, first_line: u64) -> String {
        let place =
            if self.line == first_line { String::new() } else { format!("line {}: ", self.line) };
        format!("{place}{}", self.cause)
    }

    /// `file:line: cause` and a line feed.
    pub fn message(&self, file: &str) -> String {
        format!("{file}:{}: {}\n", self.line, self.cause)
    }
}

/// The records of one chunk. The puzzles lie side by side, as a strategy takes them: all as
/// [`Sudoku`] if the input is plain 9x9, and otherwise all as [`Grid`].
#[derive(Default)]
pub struct Records {
    records: Vec<Record>,
    sudokus: Vec<Sudoku>,
    grids: Vec<Grid>,
    faults: Vec<Fault>,
    scratch: Vec<u8>,
}

impl Records {
    /// Replaces the contents by the records of `chunk` that are in its input's part.
    pub fn parse(&mut self, chunk: &Chunk) {
        self.parse_whole(chunk);
        let [start, end] = [chunk.part.start, chunk.part.end]
            .map(|bound| self.records.partition_point(|record| record.line < bound));
        if start > 0 || end < self.records.len() {
            let valid = |end| self.records[..end].iter().filter(|record| record.is_valid).count();
            let valid = valid(start)..valid(end);
            keep(&mut self.records, start..end);
            keep(&mut self.faults, start - valid.start..end - valid.end);
            keep(&mut self.sudokus, valid.clone());
            keep(&mut self.grids, valid);
        }
    }

    /// The same for all records of `chunk`.
    pub(crate) fn parse_whole(&mut self, chunk: &Chunk) {
        self.records.clear();
        self.sudokus.clear();
        self.grids.clear();
        self.faults.clear();
        let (layout, text, line) = (&*chunk.layout, chunk.text(), chunk.lines.start);
        match &layout.container {
            Container::Text { has_grids } => grid_rows::parse(layout, *has_grids, text, line, self),
            Container::Lines => {
                for (line, (start, own)) in (line..).zip(lines(text)) {
                    let is_empty =
                        own.len() <= MAX_LINE && own.iter().all(|byte| b" \t,;\x1a".contains(byte));
                    if !is_empty && !layout.notation.is_comment(own) {
                        self.records.push(Record {
                            line,
                            span: start..start + own.len(),
                            format: Format::Line,
                            is_valid: true,
                        });
                    }
                }
            }
            Container::Table(table) => table.parse(layout, text, line, self),
            Container::Json { puzzle, .. } => json::parse(layout, puzzle, text, line, self),
        }
    }

    /// Reads the records of an input of unread lines. It returns them, and the valid ones' puzzles.
    pub(crate) fn read_lines<P>(
        &self,
        chunk: &Chunk,
        read: impl Fn(&str) -> Result<P, ParseError>,
    ) -> (Self, Vec<P>) {
        let (mut all, mut puzzles) = (Self::default(), Vec::new());
        for record in &self.records {
            let own = &chunk.text()[record.span.clone()];
            let puzzle = if own.len() > MAX_LINE {
                Err(Cause::TooLong)
            } else {
                read(&String::from_utf8_lossy(own)).map_err(Cause::Other)
            };
            all.records.push(Record { is_valid: puzzle.is_ok(), ..record.clone() });
            match puzzle {
                Ok(puzzle) => puzzles.push(puzzle),
                Err(cause) => all.faults.push(Fault::new(record.line, own, cause)),
            }
        }
        (all, puzzles)
    }

    /// The valid records of a plain 9x9 input.
    pub fn sudokus(&self) -> &[Sudoku] {
        &self.sudokus
    }

    /// The valid records of any other input.
    pub fn grids(&self) -> &[Grid] {
        &self.grids
    }

    /// The values of the valid record with this index.
    pub(crate) fn values(&self, index: usize) -> Cow<'_, [u8]> {
        self.grids
            .get(index)
            .map_or_else(|| self.sudokus[index].0[..].into(), |grid| grid.written_values().into())
    }

    /// The text of a record, for one row of a table. A valid grid in rows is put on one line.
    pub(crate) fn text_as_row<'c>(
        &self,
        chunk: &'c Chunk,
        record: &Record,
        index: Option<usize>,
    ) -> Cow<'c, [u8]> {
        let Some(index) = index.filter(|_| record.format == Format::Grid) else {
            return chunk.text()[record.span.clone()].into();
        };
        let mut line = Vec::new();
        chunk.layout.push_grid(&mut line, &self.values(index), Format::Line);
        line.pop();
        line.into()
    }

    /// The valid records as classic clues, in whatever symbols, or else what they are.
    #[cfg(feature = "cli")]
    pub(crate) fn as_classic(&self) -> Result<Cow<'_, [Sudoku]>, String> {
        if self.grids.is_empty() {
            return Ok(self.sudokus[..].into());
        }
        self.grids.iter().map(|grid| grid.to_sudoku().ok_or_else(|| grid.kind())).collect()
    }

    /// Every record, with the index of its puzzle or with its fault.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Record, Result<usize, &Fault>)> {
        let mut valid = 0;
        self.records.iter().enumerate().map(move |(index, record)| {
            let content =
                if record.is_valid { Ok(valid) } else { Err(&self.faults[index - valid]) };
            valid += usize::from(record.is_valid);
            (record, content)
        })
    }

    /// Every record as a [`Grid`], whatever the input.
    pub(crate) fn iter_grids(&self) -> impl Iterator<Item = (&Record, Result<Grid, &Fault>)> {
        let grid = |index: usize| {
            self.grids.get(index).cloned().unwrap_or_else(|| self.sudokus[index].into())
        };
        self.iter().map(move |(record, content)| (record, content.map(grid)))
    }

    /// `content` is the values of the cells, or of all their pencilmarks.
    pub(super) fn push(
        &mut self,
        layout: &Layout,
        line: u64,
        span: Range<usize>,
        format: Format,
        content: Result<&[u8], Fault>,
    ) {
        self.records.push(Record { line, span, format, is_valid: content.is_ok() });
        let (shape, symbols) = (&layout.shape, layout.symbols());
        match content {
            Err(fault) => self.faults.push(fault),
            Ok(values) if layout.is_plain => self.sudokus.extend(values.try_into().map(Sudoku)),
            Ok(marks) if layout.notation.has_marks => {
                let mask = |marks: &[u8]| {
                    marks.iter().rev().fold(0, |mask, &mark| mask << 1 | u64::from(mark != 0))
                };
                self.grids.push(Grid::from_masks(
                    shape,
                    symbols,
                    marks.chunks(shape.size()).map(mask).collect(),
                ));
            }
            Ok(values) => self.grids.push(Grid::from_fitting(shape, symbols, values)),
        }
    }

    /// Adds the record that is one line of text.
    pub(super) fn push_text(
        &mut self,
        layout: &Layout,
        number: u64,
        span: Range<usize>,
        line: &[u8],
    ) {
        let mut values = std::mem::take(&mut self.scratch);
        let read = if line.len() > MAX_LINE {
            Err(Cause::TooLong)
        } else {
            layout.notation.read_puzzle(line, &mut values)
        };
        self.push(
            layout,
            number,
            span,
            Format::Line,
            read.map(|()| &values[..]).map_err(|cause| Fault::new(number, line, cause)),
        );
        self.scratch = values;
    }

    #[inline]
    pub(super) fn push_sudoku(&mut self, line: u64, span: Range<usize>, puzzle: Sudoku) {
        self.records.push(Record { line, span, format: Format::Line, is_valid: true });
        self.sudokus.push(puzzle);
    }

    /// The common case, read without a search for the line's end: 81 cells and nothing else. It
    /// takes such lines from `rest`, the end of `text`, and returns what is left and its number.
    pub(super) fn push_plain_lines<'t>(
        &mut self,
        text: &[u8],
        mut rest: &'t [u8],
        mut line: u64,
    ) -> (&'t [u8], u64) {
        while let Some((symbols, [b'\n', after @ ..] | [b'\r', b'\n', after @ ..])) =
            rest.split_first_chunk::<CELLS>()
            && let Some(puzzle) = Sudoku::from_symbols(symbols)
        {
            let start = text.len() - rest.len();
            self.push_sudoku(line, start..start + CELLS, puzzle);
            (rest, line) = (after, line + 1);
        }
        (rest, line)
    }
}

fn keep<T>(items: &mut Vec<T>, range: Range<usize>) {
    items.truncate(range.end);
    items.drain(..range.start.min(items.len()));
}

impl Sudoku {
    /// The grid of exactly 81 digits and dots. There is no early exit, so this compiles to vector
    /// code.
    #[inline]
    pub(crate) fn from_symbols(symbols: &[u8]) -> Option<Self> {
        let (symbols, mut values, mut highest): (&[u8; CELLS], _, _) =
            (symbols.try_into().ok()?, [0; CELLS], 0);
        for (value, &symbol) in values.iter_mut().zip(symbols) {
            *value = if symbol == b'.' { 0 } else { symbol.wrapping_sub(b'0') };
            highest = highest.max(*value);
        }
        (highest <= 9).then_some(Self(values))
    }
}
