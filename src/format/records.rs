//! The records of a chunk.

use std::borrow::Cow;
use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::cells::Cells;
use super::error::{Cause, ParseError};
use super::notation::Notation;
use super::text::{FEWEST_CELLS, MAX_LINE, count_lines, lines, span_in};
use super::write::Format;
use crate::grid::{CELLS, Grid, Sudoku};

/// Where a record stands and how it was written.
#[derive(Clone)]
pub struct Record {
    /// The number of its first line.
    pub line: u64,
    /// Its text in the chunk.
    pub span: Range<usize>,
    /// The format that answers it in kind.
    pub format: Format,
    is_valid: bool,
    /// From 1, its number among the records that are kept with another text. Otherwise 0.
    rewritten: u32,
}

/// What is wrong with a record.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The number of the line that is at fault.
    pub line: u64,
    /// The kind of fault, and its column.
    pub cause: Cause,
    /// The start of that line.
    pub excerpt: Box<str>,
}

impl Fault {
    const LONGEST_EXCERPT: usize = 200;

    fn new(line: u64, text: &[u8], cause: Cause) -> Self {
        let text = text.trim_ascii();
        let excerpt = String::from_utf8_lossy(&text[..text.len().min(Self::LONGEST_EXCERPT)]);
        Self { line, cause, excerpt: excerpt.into() }
    }

    #[cold]
    pub(crate) fn to_error(&self) -> ParseError {
        let mut error = ParseError::new(self.cause.kind(), &self.cause);
        error.line = Some(self.line);
        error.column = self.cause.column();
        error
    }

    /// The cause, with its line unless the record starts on that.
    pub(crate) fn detail(&self, first_line: u64) -> String {
        let place =
            if self.line == first_line { String::new() } else { format!("line {}: ", self.line) };
        format!("{place}{}", self.cause)
    }

    /// `file:line: cause` and a line feed.
    pub fn message(&self, file: &str) -> String {
        format!("{file}:{}: {}\n", self.line, self.cause)
    }
}

/// The numbers of the lines of a chunk that are no records, and that a summary tells of.
#[derive(Clone, Default)]
pub struct SkippedLines {
    /// Text that is no header or comment.
    pub text: Vec<u64>,
    /// Comments that hold a whole puzzle.
    pub puzzles: Vec<u64>,
}

/// The records of one chunk. The puzzles lie side by side, as a strategy takes them: as [`Sudoku`]
/// if they are all plain 9x9 clues, and otherwise all as [`Grid`].
#[derive(Default)]
pub struct Records {
    records: Vec<Record>,
    sudokus: Vec<Sudoku>,
    grids: Vec<Grid>,
    faults: Vec<Fault>,
    skipped: SkippedLines,
    rewritten: Vec<Vec<u8>>,
}

impl Records {
    /// The valid records, if they are plain 9x9 clues.
    pub fn sudokus(&self) -> &[Sudoku] {
        &self.sudokus
    }

    /// The valid records otherwise.
    pub fn grids(&self) -> &[Grid] {
        &self.grids
    }

    /// The lines that are no records.
    pub fn skipped(&self) -> &SkippedLines {
        &self.skipped
    }

    /// The text of `record`, which is one of these. `text` is that of their chunk.
    #[inline]
    pub(crate) fn text_of<'a>(&'a self, text: &'a [u8], record: &Record) -> &'a [u8] {
        match record.rewritten.checked_sub(1) {
            Some(index) => &self.rewritten[index as usize],
            None => &text[record.span.clone()],
        }
    }

    /// Whether there is no record, valid or not.
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// Whether the valid records are in [`Records::sudokus`].
    pub(crate) fn is_plain(&self) -> bool {
        self.grids.is_empty()
    }

    /// Those of all valid records.
    pub(crate) fn indices(&self) -> Vec<usize> {
        (0..self.records.len() - self.faults.len()).collect()
    }

    /// Whether each record is a valid one on one line.
    pub(crate) fn are_valid_lines(&self) -> bool {
        self.faults.is_empty() && self.records.iter().all(|record| record.format == Format::Line)
    }

    /// Every record, with the index of its puzzle or with its fault.
    pub fn iter(&self) -> impl Iterator<Item = (&Record, Result<usize, &Fault>)> {
        let mut valid = 0;
        self.records.iter().enumerate().map(move |(index, record)| {
            let content =
                if record.is_valid { Ok(valid) } else { Err(&self.faults[index - valid]) };
            valid += usize::from(record.is_valid);
            (record, content)
        })
    }

    /// Every record as a [`Grid`], whatever the input.
    pub fn iter_grids(&self) -> impl Iterator<Item = (&Record, Result<Grid, &Fault>)> {
        let grid = |index: usize| {
            self.grids.get(index).cloned().unwrap_or_else(|| self.sudokus[index].into())
        };
        self.iter().map(move |(record, content)| (record, content.map(grid)))
    }

    /// The values of the valid record with this index.
    pub(crate) fn values(&self, index: usize) -> Cow<'_, [u8]> {
        match self.grids.get(index) {
            Some(grid) => grid.written_values().into(),
            None => self.sudokus[index].0[..].into(),
        }
    }

    /// The valid records as classic clues, in whatever symbols, or else what they are.
    pub(crate) fn as_classic(&self) -> Result<Cow<'_, [Sudoku]>, String> {
        if self.is_plain() {
            return Ok(self.sudokus[..].into());
        }
        self.grids.iter().map(|grid| grid.to_sudoku().ok_or_else(|| grid.kind())).collect()
    }

    /// The same for the one with this index.
    pub(crate) fn classic_at(&self, index: usize) -> Result<Sudoku, String> {
        match self.grids.get(index) {
            Some(grid) => grid.to_sudoku().ok_or_else(|| grid.kind()),
            None => Ok(self.sudokus[index]),
        }
    }

    /// Reads the records of an input of unread lines. It returns them, and the valid ones' puzzles.
    pub(crate) fn read_lines<P>(
        &self,
        text: &[u8],
        read: impl Fn(&str) -> Result<P, ParseError>,
    ) -> (Self, Vec<P>) {
        let (mut all, mut puzzles) = (Self::default(), Vec::new());
        for record in &self.records {
            let own = &text[record.span.clone()];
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
}

/// Takes the records of a text in their order, each as a slice of it, and numbers their lines.
pub(crate) struct Sink<'a> {
    records: &'a mut Records,
    notation: &'a Notation,
    text: &'a [u8],
    /// A place in the text, and the number of its line.
    place: usize,
    line: u64,
    /// What starts elsewhere belongs to another shard.
    pub(super) part: Range<usize>,
    pub(super) is_strict: bool,
    /// The cells of the record that is being read.
    pub(super) cells: Cells,
}

impl<'a> Sink<'a> {
    /// Empties `records`. `line` is the number of the first line of `text`.
    pub(super) fn new(
        records: &'a mut Records,
        notation: &'a Notation,
        text: &'a [u8],
        line: u64,
    ) -> Self {
        records.records.clear();
        records.sudokus.clear();
        records.grids.clear();
        records.faults.clear();
        records.rewritten.clear();
        records.skipped.text.clear();
        records.skipped.puzzles.clear();
        let (part, cells) = (0..usize::MAX, Cells::default());
        Self { records, notation, text, place: 0, line, part, is_strict: false, cells }
    }

    /// Moves on to `own`, and tells whether it is wanted.
    #[inline]
    fn advance(&mut self, own: &[u8]) -> bool {
        let start = span_in(self.text, own).start;
        if start != self.place {
            self.line += count_lines(&self.text[self.place..start]);
            self.place = start;
        }
        self.part.contains(&start)
    }

    /// Adds a record without a puzzle, and tells whether it is wanted.
    #[inline]
    pub(super) fn push_bare(&mut self, own: &[u8], format: Format, is_valid: bool) -> bool {
        let is_wanted = self.advance(own);
        if is_wanted {
            let span = span_in(self.text, own);
            self.records.records.push(Record {
                line: self.line,
                span,
                format,
                is_valid,
                rewritten: 0,
            });
        }
        is_wanted
    }

    /// The common case, read without a search for each line's end. It adds the lines of 81 digits
    /// and dots at the start of `text`, and returns the rest.
    pub(super) fn push_plain_lines<'t>(&mut self, text: &'t [u8]) -> &'t [u8] {
        self.advance(text);
        let (start, Records { records, sudokus, grids, .. }) = (self.place, &mut *self.records);
        let (mut place, mut line, mut rest) = (start, self.line, text);
        let (part, has_pairs) = (self.part.clone(), self.notation.has_pairs);
        dispatch!(Level::new(), _ => {
            while let Some((own, [b'\n', after @ ..] | [b'\r', b'\n', after @ ..])) =
                rest.split_first_chunk::<CELLS>()
                && let Some(puzzle) = Sudoku::from_symbols(own)
                && !(has_pairs && puzzle.clues() == CELLS)
            {
                if part.contains(&place) {
                    sudokus.push(puzzle);
                    let span = place..place + CELLS;
                    let format = Format::Line;
                    records.push(Record { line, span, format, is_valid: true, rewritten: 0 });
                }
                place += rest.len() - after.len();
                line += 1;
                rest = after;
            }
        });
        if !grids.is_empty() {
            grids.extend(sudokus.drain(..).map(Grid::from));
        }
        self.place = place;
        self.line = line;
        rest
    }

    /// Adds the record `own`, which is one line. `rest` starts with the next.
    #[inline]
    pub(super) fn push_sudoku(&mut self, own: &[u8], rest: &[u8], puzzle: Sudoku) {
        if self.push_bare(own, Format::Line, true) {
            self.keep_sudoku(puzzle);
        }
        self.place = span_in(self.text, rest).start;
        self.line += 1;
    }

    #[inline]
    fn keep_sudoku(&mut self, puzzle: Sudoku) {
        if self.records.is_plain() {
            self.records.sudokus.push(puzzle);
        } else {
            self.records.grids.push(puzzle.into());
        }
    }

    /// Adds the record `own`, whose cells have been read if `result` says so.
    pub(super) fn push(&mut self, own: &[u8], format: Format, result: Result<(), Cause>) {
        if let Err(cause) = result {
            return self.push_fault(own, format, own, cause);
        }
        if !self.push_bare(own, format, true) {
            return;
        }
        let (shape, symbols) = (&self.notation.shape, self.notation.symbols());
        let values = &self.cells.values[..];
        let grid = match values.try_into() {
            Ok(digits) if self.notation.is_plain => return self.keep_sudoku(Sudoku(digits)),
            _ => Grid::from_written(shape, symbols, values),
        };
        let Records { sudokus, grids, .. } = self.records;
        grids.extend(sudokus.drain(..).map(Grid::from));
        grids.push(grid);
    }

    /// Adds the record `own` as [`Sink::push`] does, and keeps `text` for jobs to see in its place.
    pub(super) fn push_rewritten(&mut self, own: &[u8], text: Vec<u8>, result: Result<(), Cause>) {
        let count = self.records.records.len();
        self.push(own, Format::Line, result);
        if let Some(record) = self.records.records.get_mut(count) {
            self.records.rewritten.push(text);
            record.rewritten = self.records.rewritten.len() as u32;
        }
    }

    /// Adds the record `own`, of which the slice `faulty` is at fault.
    pub(super) fn push_fault(&mut self, own: &[u8], format: Format, faulty: &[u8], cause: Cause) {
        if self.push_bare(own, format, false) {
            let line = self.line + count_lines(&own[..span_in(own, faulty).start]);
            self.records.faults.push(Fault::new(line, faulty, cause));
        }
    }

    /// Reads and adds a record that is one line of text.
    pub(super) fn push_line(&mut self, line: &[u8]) {
        let result = self.notation.read(line, &mut self.cells);
        self.push(line, Format::Line, result);
    }

    /// Accounts for text that is no record, header or comment.
    pub(super) fn skip(&mut self, own: &[u8]) {
        if self.is_strict {
            self.push(own, Format::Line, Err(Cause::Text));
        } else if self.advance(own) {
            self.records.skipped.text.push(self.line);
        }
    }

    /// Notes the puzzles that are commented out between the records, once all of those have been added.
    pub(super) fn note_comments(mut self, first_line: u64) {
        self.advance(&self.text[self.text.len()..]);
        if self.line - first_line <= self.records.records.len() as u64 {
            return;
        }
        let mut gaps = Vec::new();
        let mut start = 0;
        for record in &self.records.records {
            gaps.push(&self.text[start..record.span.start.max(start)]);
            start = record.span.end;
        }
        gaps.push(&self.text[start..]);
        (self.place, self.line) = (0, first_line);
        for line in gaps.into_iter().filter(|gap| gap.len() > FEWEST_CELLS).flat_map(lines) {
            if self.notation.alphabet.is_comment(line)
                && self.notation.read_any(line, &mut self.cells).is_ok()
                && self.advance(line)
            {
                self.records.skipped.puzzles.push(self.line);
            }
        }
    }
}
