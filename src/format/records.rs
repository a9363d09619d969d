//! The records of a batch: their places, and their puzzles or their faults.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::cells::Cells;
use super::error::{Cause, ParseError};
use super::grid_text::Format;
use super::notation::Notation;
use super::text::{FEWEST_CELLS, count_lines, lines, span_in};
use crate::grid::{CELLS, Grid, Puzzles, Sudoku};

/// Where a record stands and how it was written.
#[derive(Clone)]
pub(super) struct Place {
    /// The number of its first line, or of its row.
    pub line: u64,
    pub span: Range<usize>,
    pub text: Text,
    /// The format that answers it in kind.
    pub format: Format,
    pub(super) is_valid: bool,
    /// That of its puzzle among the puzzles, or of its fault among the faults.
    pub(super) index: u32,
}

/// Which text the span of a record lies in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Text {
    Chunk,
    /// [`Records::texts`].
    Kept,
    /// It has no text of its own. If that is needed, it is written from the puzzle.
    None,
}

impl Place {
    /// For a row of a binary input.
    #[inline]
    pub fn of_row(line: u64) -> Self {
        Self { line, span: 0..0, text: Text::None, format: Format::Line, is_valid: true, index: 0 }
    }

    #[inline]
    fn in_chunk(line: u64, span: Range<usize>, format: Format) -> Self {
        Self { span, text: Text::Chunk, format, ..Self::of_row(line) }
    }
}

/// What is wrong with a record.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    /// The number of the line that is at fault.
    pub line: u64,
    /// The kind of fault, and its column.
    pub cause: Cause,
    /// The start of that line.
    pub excerpt: Box<str>,
}

impl Fault {
    const LONGEST_EXCERPT: usize = 200;

    pub(super) fn new(line: u64, text: &[u8], cause: Cause) -> Self {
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
}

/// The numbers of the lines of a chunk that are no records, and that a summary tells of.
#[derive(Clone, Default)]
pub(crate) struct SkippedLines {
    /// Text that is no header or comment.
    pub text: Vec<u64>,
    /// Comments that hold a whole puzzle.
    pub puzzles: Vec<u64>,
}

#[derive(Default)]
pub(crate) struct Records {
    pub(super) places: Vec<Place>,
    /// Those of the valid records.
    pub puzzles: Puzzles,
    faults: Vec<Fault>,
    pub skipped: SkippedLines,
    /// The text of the records that have another than the input's.
    pub(super) texts: Vec<u8>,
}

impl Records {
    /// The number of records, valid or not.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Whether each record is a valid one on one line.
    pub fn are_valid_lines(&self) -> bool {
        self.faults.is_empty() && self.places.iter().all(|place| place.format == Format::Line)
    }

    /// The index of a record's puzzle, or its fault.
    #[inline]
    pub(super) fn content(&self, place: &Place) -> Result<usize, &Fault> {
        let index = place.index as usize;
        if place.is_valid { Ok(index) } else { Err(&self.faults[index]) }
    }

    pub(super) fn clear(&mut self) {
        self.places.clear();
        self.puzzles.clear();
        self.faults.clear();
        self.texts.clear();
        self.skipped.text.clear();
        self.skipped.puzzles.clear();
    }

    /// `place` with `text` as its own.
    pub(super) fn with_text(&mut self, place: Place, text: &[u8]) -> Place {
        let start = self.texts.len();
        self.texts.extend_from_slice(text);
        Place { span: start..self.texts.len(), text: Text::Kept, ..place }
    }

    /// Adds a valid record, whose puzzle is then added too, unless the job reads its text itself.
    #[inline]
    pub(super) fn push_valid(&mut self, place: Place) {
        let index = (self.places.len() - self.faults.len()) as u32;
        self.places.push(Place { is_valid: true, index, ..place });
    }

    /// Adds a record whose cells, or whose pencilmarks' places, have `values`.
    #[inline]
    pub(super) fn push_values(&mut self, place: Place, notation: &Notation, values: &[u8]) {
        match values.try_into() {
            Ok(digits) if notation.is_plain => self.push_sudoku(place, Sudoku(digits)),
            _ => {
                self.push_valid(place);
                self.puzzles.push_values(&notation.shape, notation.symbols(), values);
            }
        }
    }

    #[inline]
    pub(super) fn push_sudoku(&mut self, place: Place, puzzle: Sudoku) {
        self.push_valid(place);
        self.puzzles.push_sudoku(puzzle);
    }

    pub(super) fn push_grid(&mut self, place: Place, puzzle: Grid) {
        self.push_valid(place);
        self.puzzles.push_grid(puzzle);
    }

    pub(super) fn push_fault(&mut self, place: Place, fault: Fault) {
        self.places.push(Place { is_valid: false, index: self.faults.len() as u32, ..place });
        self.faults.push(fault);
    }

    /// Adds a record with the puzzle or the fault that `other` has for its `own` place.
    pub(super) fn push_like(&mut self, place: Place, other: &Self, own: &Place) {
        match other.content(own) {
            Ok(index) => {
                self.push_valid(place);
                self.puzzles.push_copy(&other.puzzles, index);
            }
            Err(fault) => self.push_fault(place, fault.clone()),
        }
    }

    /// Reads and adds the row of a binary input whose puzzle is `text`.
    #[inline]
    pub(super) fn push_row(
        &mut self,
        line: u64,
        notation: &Notation,
        text: &[u8],
        cells: &mut Cells,
    ) {
        let place = Place::of_row(line);
        if let Some(puzzle) = Sudoku::from_symbols(text).filter(|_| notation.is_plain) {
            return self.push_sudoku(place, puzzle);
        }
        match notation.read(text, cells) {
            Ok(()) => self.push_values(place, notation, &cells.values),
            Err(cause) => self.push_fault(place, Fault::new(line, text, cause)),
        }
    }
}

/// Takes the records of a text in their order, each as a slice of it, and numbers their lines.
pub(super) struct Sink<'a> {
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
    /// `line` is the number of the first line of `text`.
    pub(super) fn new(
        records: &'a mut Records,
        notation: &'a Notation,
        text: &'a [u8],
        line: u64,
    ) -> Self {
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

    /// The place of the record `own`, if it is wanted.
    #[inline]
    fn place_of(&mut self, own: &[u8], format: Format) -> Option<Place> {
        self.advance(own).then(|| Place::in_chunk(self.line, span_in(self.text, own), format))
    }

    /// Adds the line `own` as a record without a puzzle.
    pub(super) fn push_unread(&mut self, own: &[u8]) {
        self.place_of(own, Format::Line).into_iter().for_each(|it| self.records.push_valid(it));
    }

    /// The common case, read without a search for each line's end. It adds the lines at the start of `text` that have
    /// just a character for each cell, and returns the rest.
    pub(super) fn push_packed_lines<'t>(&mut self, text: &'t [u8]) -> &'t [u8] {
        const LINES_AT_ONCE: usize = 8;

        self.advance(text);
        if self.notation.is_plain {
            return self.push_classic_lines(text);
        }
        let (notation, cells) = (self.notation, self.notation.shape.cells());
        // The values are gathered a few lines at a time, which spares each line a call.
        let (mut rest, mut values, mut filled) = (text, std::mem::take(&mut self.cells.values), 0);
        values.resize(cells * LINES_AT_ONCE, 0);
        while let Some((own, [b'\n', after @ ..] | [b'\r', b'\n', after @ ..])) =
            rest.split_at_checked(cells)
            && notation.read_packed(own, &mut values[filled..][..cells])
        {
            if self.part.contains(&self.place) {
                self.records.push_valid(Place::in_chunk(
                    self.line,
                    self.place..self.place + cells,
                    Format::Line,
                ));
                filled += cells;
            }
            if filled + cells > values.len() {
                self.records.puzzles.extend_by_clues(
                    &notation.shape,
                    notation.symbols(),
                    &values[..filled],
                );
                filled = 0;
            }
            self.place += rest.len() - after.len();
            self.line += 1;
            rest = after;
        }
        self.records.puzzles.extend_by_clues(
            &notation.shape,
            notation.symbols(),
            &values[..filled],
        );
        self.cells.values = values;
        rest
    }

    /// [`Sink::push_packed_lines`] for 81 digits and dots, in vector code.
    fn push_classic_lines<'t>(&mut self, text: &'t [u8]) -> &'t [u8] {
        let (start, Records { places, puzzles, faults, .. }) = (self.place, &mut *self.records);
        let Some(sudokus) = puzzles.sudokus_mut() else { return text };
        let invalid = faults.len();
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
                    let index = (places.len() - invalid) as u32;
                    places.push(Place { index, ..Place::in_chunk(line, place..place + CELLS, Format::Line) });
                }
                place += rest.len() - after.len();
                line += 1;
                rest = after;
            }
        });
        self.place = place;
        self.line = line;
        rest
    }

    /// Adds the record `own`, which is one line. `rest` starts with the next.
    #[inline]
    pub(super) fn push_sudoku(&mut self, own: &[u8], rest: &[u8], puzzle: Sudoku) {
        if let Some(place) = self.place_of(own, Format::Line) {
            self.records.push_sudoku(place, puzzle);
        }
        self.place = span_in(self.text, rest).start;
        self.line += 1;
    }

    /// Adds the record `own`, whose cells have been read if `result` says so.
    pub(super) fn push(&mut self, own: &[u8], format: Format, result: Result<(), Cause>) {
        if let Err(cause) = result {
            return self.push_fault(own, format, own, cause);
        }
        if let Some(place) = self.place_of(own, format) {
            self.records.push_values(place, self.notation, &self.cells.values);
        }
    }

    /// Adds the record `own` as [`Sink::push`] does, and keeps `text` for jobs to see in its place.
    pub(super) fn push_rewritten(&mut self, own: &[u8], text: &[u8], result: Result<(), Cause>) {
        let count = self.records.len();
        self.push(own, Format::Line, result);
        if let Some(place) = self.records.places.get(count).cloned() {
            self.records.places[count] = self.records.with_text(place, text);
        }
    }

    /// Adds the record `own`, of which the slice `faulty` is at fault.
    pub(super) fn push_fault(&mut self, own: &[u8], format: Format, faulty: &[u8], cause: Cause) {
        if let Some(place) = self.place_of(own, format) {
            let line = self.line + count_lines(&own[..span_in(own, faulty).start]);
            self.records.push_fault(place, Fault::new(line, faulty, cause));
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
        let has_other_lines = self.line - first_line > self.records.len() as u64;
        // Only a JSON document has rewritten records, and it has no comments between them.
        if !has_other_lines || !self.records.texts.is_empty() {
            return;
        }
        let mut gaps = Vec::new();
        let mut start = 0;
        for record in &self.records.places {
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
