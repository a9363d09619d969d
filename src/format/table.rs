//! Tables with commas, semicolons or tabs.
//!
//! The rows are split here and not by the `csv` crate, which would let one stray quote swallow the
//! rest of the file.

use std::borrow::Cow;
use std::ops::Range;

use super::error::Cause;
use super::layout::Layout;
use super::records::{Fault, Records};
use super::text::is_closing_line;
use super::{Format, MAX_LINE, lines, split_line};
use crate::grid::{CELLS, Sudoku};

/// A quoted cell may run over this many lines.
const MOST_LINES: usize = 100;

pub(crate) struct Table {
    pub delimiter: u8,
    /// The puzzle's column, or one column for each of its cells.
    pub(super) columns: Range<usize>,
    /// The same for each column of solutions, the likeliest first.
    pub(super) solutions: Vec<Range<usize>>,
    /// Whether the user chose the column, and so means it even if it holds full grids.
    pub(super) is_chosen: bool,
    /// The number of columns.
    pub width: usize,
    /// The line of column names, if there is one.
    pub header: Option<Vec<u8>>,
}

/// The cells of `row`, without their quotes. A space as the delimiter stands for any white space.
pub(super) fn fields(row: &[u8], delimiter: u8) -> impl Iterator<Item = Cow<'_, [u8]>> {
    let mut rest = Some(if delimiter == b' ' { row.trim_ascii() } else { row });
    std::iter::from_fn(move || {
        let text = rest?;
        let indent = text.iter().take_while(|&&byte| byte == b' ').count();
        let closing = (text.get(indent) == Some(&b'"'))
            .then(|| closing_quote(&text[indent + 1..]))
            .flatten()
            .map(|at| indent + 1 + at);
        let from = closing.unwrap_or(if delimiter == b' ' { indent } else { 0 });
        let end = memchr::memchr(delimiter, &text[from..]).map(|at| from + at);
        rest = end.map(|end| &text[end + 1..]);
        let field = &text[..end.unwrap_or(text.len())];
        Some(
            match closing
                .filter(|&closing| field[closing + 1..].trim_ascii().is_empty())
                .map(|closing| &text[indent + 1..closing])
            {
                Some(quoted) if quoted.contains(&b'"') => quoted
                    .split(|&byte| byte == b'"')
                    .enumerate()
                    .flat_map(|(index, part)| if index % 2 == 1 { b"\"" } else { part })
                    .copied()
                    .collect(),
                Some(quoted) => quoted.into(),
                None => field.into(),
            },
        )
    })
}

/// The quote that ends a cell's `text`. A doubled one is part of the text.
fn closing_quote(text: &[u8]) -> Option<usize> {
    let mut from = 0;
    loop {
        let at = from + memchr::memchr(b'"', &text[from..])?;
        if text.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        from = at + 2;
    }
}

fn has_odd_quotes(line: &[u8]) -> bool {
    memchr::memchr_iter(b'"', line).count() % 2 == 1
}

/// Splits off the first row of `text`. It is one line, unless a quote that it opens is closed a few
/// lines on, and none of those lines `is_own_row`. `None` means that more text must decide.
pub(super) fn split_row(text: &[u8], is_own_row: impl Fn(&[u8]) -> bool) -> Option<(&[u8], &[u8])> {
    let (first, after_first) = split_line(text);
    if !has_odd_quotes(first) {
        return Some((first, after_first));
    }
    for (count, (start, line)) in lines(text).enumerate().skip(1) {
        if count >= MOST_LINES || start + line.len() > MAX_LINE || is_own_row(line) {
            return Some((first, after_first));
        }
        if has_odd_quotes(line) {
            return Some((&text[..start + line.len()], split_line(&text[start..]).1));
        }
    }
    None
}

/// The text of the puzzle in `columns`, with one space between its cells if each has a column.
pub(super) fn puzzle_text<'t>(
    fields: impl Iterator<Item = Cow<'t, [u8]>>,
    columns: &Range<usize>,
) -> Option<Cow<'t, [u8]>> {
    let mut own = fields.skip(columns.start).take(columns.len());
    if columns.len() == 1 {
        return own.next();
    }
    let cells: Vec<Cow<'_, [u8]>> =
        own.map(|cell| if cell.trim_ascii().is_empty() { b".".into() } else { cell }).collect();
    (cells.len() == columns.len()).then(|| cells.join(&b' ').into())
}

impl Table {
    pub fn fields<'t>(&self, row: &'t [u8]) -> impl Iterator<Item = Cow<'t, [u8]>> + use<'t> {
        fields(row, self.delimiter)
    }

    fn split_row<'t>(&self, layout: &Layout, text: &'t [u8]) -> Option<(&'t [u8], &'t [u8])> {
        // The last line of a cell can look like a whole row, but then its quote stands alone.
        let is_whole = |line: &[u8]| {
            self.fields(line).count() >= self.width
                && self.read(layout, line, &mut Vec::new()).is_ok()
        };
        split_row(text, |line| {
            is_whole(line)
                && (!has_odd_quotes(line)
                    || self.read(layout, split_line(text).0, &mut Vec::new()).is_ok())
        })
    }

    /// How much of `text`, which is whole lines, is whole rows.
    pub(super) fn settled_length(&self, layout: &Layout, text: &[u8]) -> usize {
        let mut rest = text;
        while let Some(quote) = memchr::memchr(b'"', rest) {
            rest = &rest[memchr::memrchr(b'\n', &rest[..quote]).map_or(0, |feed| feed + 1)..];
            let Some((_, after)) = self.split_row(layout, rest) else {
                return text.len() - rest.len();
            };
            rest = after;
        }
        text.len()
    }

    /// Adds the records of `text`, whose first line has the number `number`.
    pub(super) fn parse(
        &self,
        layout: &Layout,
        text: &[u8],
        mut number: u64,
        records: &mut Records,
    ) {
        let (mut rest, mut values) = (text, Vec::new());
        let has_quotes = memchr::memchr(b'"', text).is_some();
        while !rest.is_empty() {
            let start = text.len() - rest.len();
            let (row, after) = if has_quotes { self.split_row(layout, rest) } else { None }
                .unwrap_or_else(|| split_line(rest));
            let span = start..start + row.len();
            if let Some(puzzle) = self.plain_puzzle(layout, row, has_quotes) {
                records.push_sudoku(number, span, puzzle);
            } else {
                let content = self.read(layout, row, &mut values);
                if !self.is_no_record(layout, row, content.is_ok()) {
                    records.push(
                        layout,
                        number,
                        span,
                        Format::Line,
                        content
                            .map(|()| &values[..])
                            .map_err(|cause| Fault::new(number, row, cause)),
                    );
                }
            }
            number +=
                1 + if has_quotes { memchr::memchr_iter(b'\n', row).count() as u64 } else { 0 };
            rest = after;
        }
    }

    /// The common case: 81 digits and dots with a blank among them, and nothing else in their cell.
    #[inline]
    fn plain_puzzle(&self, layout: &Layout, row: &[u8], has_quotes: bool) -> Option<Sudoku> {
        if !layout.is_plain
            || self.columns.len() > 1
            || row.len() > MAX_LINE
            || matches!(row.first()?, b'#' | b'/' | b' ')
        {
            return None;
        }
        let puzzle = if has_quotes || self.delimiter == b' ' {
            Sudoku::from_symbols(
                &self.fields(row).nth(self.columns.start).filter(|_| !row.starts_with(b"\"#"))?,
            )
        } else {
            let start = (0..self.columns.start).try_fold(0, |start, _| {
                Some(start + memchr::memchr(self.delimiter, &row[start..])? + 1)
            })?;
            Sudoku::from_symbols(
                row.get(start..start + CELLS).filter(|_| {
                    row.get(start + CELLS).is_none_or(|&next| next == self.delimiter)
                })?,
            )
        };
        puzzle.filter(|puzzle| puzzle.clues() < CELLS)
    }

    fn read(&self, layout: &Layout, row: &[u8], values: &mut Vec<u8>) -> Result<(), Cause> {
        if row.len() > MAX_LINE {
            return Err(Cause::TooLong);
        }
        let notation = &layout.notation;
        let Some(text) = puzzle_text(self.fields(row), &self.columns) else {
            return Err(Cause::NoColumn(self.columns.end));
        };
        if self.columns.len() > 1 {
            let (found, wanted) = (self.fields(row).count(), self.width);
            if found < wanted
                || self.fields(row).skip(wanted).any(|field| !field.trim_ascii().is_empty())
            {
                return Err(Cause::Width { found, wanted });
            }
        }
        notation.read_puzzle(&text, values)?;
        let is_puzzle = |field: Cow<'_, [u8]>| {
            let mut other = Vec::new();
            notation.read_puzzle(&field, &mut other).is_ok() && other.contains(&0)
        };
        if !self.is_chosen && !values.contains(&0) && self.fields(row).any(is_puzzle) {
            Err(Cause::Shifted)
        } else {
            Ok(())
        }
    }

    /// An empty row, a comment, the header again, or a generator's last line. An id such as `#7`
    /// does not make a row with a puzzle a comment.
    fn is_no_record(&self, layout: &Layout, row: &[u8], has_puzzle: bool) -> bool {
        let is_comment = layout.notation.is_comment(row)
            && (self.columns.start == 0 || !has_puzzle || row.starts_with(b"# "));
        let is_header = self
            .header
            .as_ref()
            .is_some_and(|header| row.strip_prefix("\u{feff}".as_bytes()).unwrap_or(row) == header);
        let is_empty =
            row.len() <= MAX_LINE && self.fields(row).all(|field| field.trim_ascii().is_empty());
        is_comment || is_header || is_empty || (!has_puzzle && is_closing_line(row))
    }
}
