//! Splitting a CSV row into cells, and writing users' text into cells.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

use super::text::MOST_COLUMNS;

/// The first row of a text, as RFC 4180 has it.
pub(super) struct Row<'t> {
    pub cells: Vec<Cow<'t, [u8]>>,
    pub width: usize,
    /// Its length with its line feed, or `None` if the text ends first.
    pub length: Option<usize>,
    /// Whether each cell of several lines has its closing quote at its very end. If not, the row is
    /// not read further.
    pub is_well_quoted: bool,
}

/// Splits the first row of `text`. A space as the delimiter stands for any white space. A row of
/// several lines that has more than `widest` cells is not well quoted.
pub(super) fn split_row(text: &[u8], delimiter: u8, widest: usize) -> Row<'_> {
    thread_local! {
        /// A reader takes far longer to build than to read a row.
        static READERS: RefCell<HashMap<u8, Reader>> = RefCell::default();
    }
    let feed = memchr::memchr(b'\n', text);
    let line = &text[..feed.unwrap_or(text.len())];
    if delimiter == b' ' || memchr::memchr(b'"', line).is_none() {
        let also = if delimiter == b' ' { b'\t' } else { delimiter };
        let (mut kept, mut width, mut start) = (Vec::with_capacity(8), 0, 0);
        for end in memchr::memchr2_iter(delimiter, also, line).chain([line.len()]) {
            if delimiter != b' ' || start < end {
                width += 1;
                kept.extend((width <= MOST_COLUMNS).then(|| Cow::from(&line[start..end])));
            }
            start = end + 1;
        }
        return Row { cells: kept, width, length: feed.map(|at| at + 1), is_well_quoted: true };
    }
    READERS.with_borrow_mut(|readers| {
        let reader = readers.entry(delimiter).or_insert_with(|| {
            ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(b'\n')).build()
        });
        reader.reset();
        read_row(reader, text, widest)
    })
}

/// The cells of `row`, padded to `width`. Any beyond that are folded into the last.
pub(super) fn fitted_cells(row: &[u8], delimiter: u8, width: usize) -> Vec<Cow<'_, [u8]>> {
    let mut cells = split_row(row, delimiter, usize::MAX).cells;
    if cells.len() > width {
        let surplus = cells.split_off(width - 1).join(&delimiter);
        cells.push(surplus.into());
    }
    cells.resize(width, Cow::Borrowed(b""));
    cells
}

fn read_row(reader: &mut Reader, text: &[u8], widest: usize) -> Row<'static> {
    let mut row = Row { cells: Vec::new(), width: 0, length: None, is_well_quoted: true };
    let (mut buffer, mut cell, mut start, mut end) = ([0; 256], Vec::new(), 0, 0);
    loop {
        let (result, taken, written) = reader.read_field(&text[end..], &mut buffer);
        end += taken;
        cell.extend_from_slice(&buffer[..written]);
        let is_last = match result {
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::End => return row,
        };
        if cell.contains(&b'\n') {
            // The reader takes any quote for the closing one, also one that opens a later cell.
            let mut quoted = Vec::new();
            push_quoted(&mut quoted, cell.strip_suffix(b"\r").unwrap_or(&cell));
            row.is_well_quoted = text[start..end].starts_with(&quoted) && row.width < widest;
        }
        row.width += 1;
        if row.width <= MOST_COLUMNS {
            row.cells.push(cell.clone().into());
        }
        cell.clear();
        start = end;
        if is_last || !row.is_well_quoted {
            row.length = (taken > 0).then_some(end);
            return row;
        }
    }
}

/// A dash alone is a blank of a grid, and no spreadsheet runs it.
fn is_formula(text: &[u8]) -> bool {
    matches!(text, [b'\t' | b'\r' | b'\n', ..])
        || (matches!(text.trim_ascii_start(), [b'=' | b'+' | b'-' | b'@', ..])
            && text.trim_ascii() != b"-")
}

/// Which of a user's cells get an apostrophe, so that a spreadsheet does not run them.
#[derive(Clone, Copy)]
pub(super) enum Guard {
    /// Every formula but a signed number. This is for text that enters a table for the first time.
    Formulas,
    /// Only a formula that could call a function or a link. This is for the cells of a CSV or TSV
    /// file, which other programs expect back as they were.
    Calls,
    /// No cell. This is for a row that is only on its way to a writer.
    Nothing,
}

impl Guard {
    pub fn applies_to(self, cell: &[u8]) -> bool {
        let is_number = || {
            let text = String::from_utf8_lossy(cell).trim().replacen(',', ".", 1);
            text.parse().is_ok_and(f64::is_finite)
        };
        match (self, cell.trim_ascii_start()) {
            (Self::Formulas, _) => is_formula(cell) && !is_number(),
            (Self::Calls, [b'=', ..]) => true,
            (Self::Calls, [b'+' | b'-' | b'@', rest @ ..]) => {
                memchr::memchr3(b'(', b'|', b'!', rest).is_some()
            }
            _ => false,
        }
    }
}

/// A number of cells that got an apostrophe.
pub(super) type Guarded = u64;

/// `text` with an apostrophe in front, if a spreadsheet would run it as a formula.
pub(crate) fn defused(text: &str) -> Cow<'_, str> {
    if is_formula(text.as_bytes()) { format!("'{text}").into() } else { text.into() }
}

/// Appends `text` as one cell of a CSV report. It is quoted as needed, and gets an apostrophe in front if a
/// spreadsheet would run it as a formula.
pub fn push_text_cell(out: &mut Vec<u8>, text: &str) {
    push_cell(out, defused(text).as_bytes(), b',', false);
}

/// Appends a row of the user's own cells, whose encoding stays as it is.
pub(super) fn push_row(
    out: &mut Vec<u8>,
    cells: impl IntoIterator<Item = impl AsRef<[u8]>>,
    delimiter: u8,
    guard: Guard,
) -> Guarded {
    let (start, mut guarded) = (out.len(), 0);
    for (index, cell) in cells.into_iter().enumerate() {
        let (cell, is_guarded) = (cell.as_ref(), guard.applies_to(cell.as_ref()));
        out.extend((index > 0).then_some(delimiter));
        push_cell(out, cell, delimiter, is_guarded);
        guarded += u64::from(is_guarded);
    }
    // An empty line would be no row.
    if out.len() == start {
        push_quoted(out, b"");
    }
    out.push(b'\n');
    guarded
}

fn push_cell(out: &mut Vec<u8>, cell: &[u8], delimiter: u8, is_formula: bool) {
    let cell: Cow<'_, [u8]> = if is_formula { [b"'", cell].concat().into() } else { cell.into() };
    // Some locales split cells at semicolons or tabs, which would expose what follows them.
    let is_special =
        |byte: u8| (byte == delimiter) | matches!(byte, b';' | b'\t' | b'"' | b'\r' | b'\n');
    // Without an early exit, it compiles to vector code.
    if cell.iter().fold(false, |has_any, &byte| has_any | is_special(byte)) {
        push_quoted(out, &cell);
    } else {
        out.extend_from_slice(&cell);
    }
}

fn push_quoted(out: &mut Vec<u8>, cell: &[u8]) {
    out.push(b'"');
    let start = out.len();
    out.resize(start + 2 * cell.len(), 0);
    let (_, _, written) = csv_core::quote(cell, &mut out[start..], b'"', b'"', true);
    out.truncate(start + written);
    out.push(b'"');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        for (text, cell) in [
            ("plain.txt", "plain.txt"),
            ("", ""),
            ("a,\"b\"\n", "\"a,\"\"b\"\"\n\""),
            ("=1+1", "'=1+1"),
            (" @x", "' @x"),
            ("-2,+3", "\"'-2,+3\""),
            ("a;=1", "\"a;=1\""),
        ] {
            let mut out = Vec::new();
            push_text_cell(&mut out, text);
            assert_eq!(String::from_utf8(out).unwrap(), cell);
        }
    }
}
