//! A table by RFC 4180, with commas, semicolons or tabs. `opening` finds its header and its columns.

mod fields;
mod opening;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use self::fields::Named;
#[cfg(feature = "parquet")]
pub(in crate::format) use self::opening::cell_columns;
use self::opening::{Body, next_row, puzzle_text, starts_with_id};
use crate::format::cells::Cells;
use crate::format::columns::{Choice, choose};
use crate::format::csv_cell;
use crate::format::error::{Cause, InputFormat, Refusal};
use crate::format::grid_text::Format;
use crate::format::layout::{
    Cutter, Extent, Found, Layout, More, Opening, Piece, PieceKind, Verdict,
};
use crate::format::notation::{Notation, is_full, read_puzzle};
use crate::format::origin::Origin;
use crate::format::records::Sink;
use crate::format::text::{
    DELIMITERS, MAX_LINE, is_closing_line, is_empty, is_empty_cell, is_verdict, looks_like_puzzle,
    split_line, trimmed, whole_lines,
};
use crate::grid::{CELLS, Sudoku};

struct Table {
    delimiter: u8,
    width: usize,
    /// The line of column names, if there is one.
    header: Option<Vec<u8>>,
    named: Vec<Named>,
    /// Each key is one column, or one column for each cell.
    choice: Choice<Range<usize>>,
    /// Whether the user chose the column, and so means it even if it holds full grids.
    is_chosen: bool,
}

pub(super) fn recognise(opening: &Opening<'_>) -> Result<Verdict, Refusal> {
    let hints = opening.hints;
    let has_named_column = hints.column.is_some() || hints.prediction_column.is_some();
    let is_asked_for = has_named_column || hints.format == Some(InputFormat::Table);
    let may_be_one_column = is_asked_for || opening.text.contains(&b'"');
    let split_at = |delimiters: &[u8]| -> Vec<Body<'_>> {
        let is_used = |it: &&u8| opening.text.contains(it) || (**it == b',' && may_be_one_column);
        delimiters.iter().filter(is_used).map(|&delimiter| Body::new(opening, delimiter)).collect()
    };
    // Commas come last, because a cell of another table may list a puzzle's cells with them.
    let mut bodies = split_at(b"\t;,");
    if let Some(width) = bodies.iter().find_map(|body| body.width_over_limit) {
        return Err(Refusal::TooManyColumns(width));
    }
    let is_first = opening.extent == Extent::FirstRecord;
    let may_become_one =
        bodies.iter().any(|it| it.is_unfinished && (is_first || it.rows.is_empty()));
    // What one delimiter takes for a header is none, if another finds a record in it or above it.
    let first_rows = bodies.iter().filter_map(|body| body.first_record(opening));
    let first_row = first_rows.min().unwrap_or(usize::MAX);
    bodies.retain(|body| body.header.is_none() || body.start <= first_row);
    if bodies.iter().any(Body::has_named_columns) {
        bodies.retain(Body::has_named_columns);
    } else if bodies.iter().any(|body| body.has_quotes) {
        bodies.retain(|body| body.has_quotes);
    } else if !may_become_one && bodies.iter().all(|body| body.width < 2) {
        bodies.splice(0..0, split_at(b"|: "));
    }

    let (mut refusal, mut loose) = (None, None);
    for body in bodies
        .iter()
        .filter(|it| !it.rows.is_empty() && (it.width > 1 || (is_asked_for && !may_become_one)))
    {
        let choice = match body.columns(opening).and_then(|columns| choose(columns, opening)) {
            Ok(Some(choice)) => choice,
            other => {
                refusal = refusal.or(other.err());
                continue;
            }
        };
        // Bars, colons and spaces also part the words of a line. They make a table only if the user
        // names a column, or if only columns can tell a puzzle's cells from the numbers beside them.
        let has_cell_columns = choice.puzzles.len() > 1;
        let has_numbers_beside = has_cell_columns && choice.puzzles.len() < body.width;
        if !(DELIMITERS.contains(&body.delimiter) || is_asked_for || has_numbers_beside) {
            continue;
        }
        // With the wrong delimiter, a cell has other words beside its puzzle.
        if choice.is_exact && !(has_cell_columns && loose.is_some()) {
            return Ok(body.verdict(opening, choice));
        }
        if loose.is_none()
            && (body.header.is_some()
                || body.has_quotes
                || is_asked_for
                || !choice.has_sound_puzzle)
        {
            loose = Some(body.verdict(opening, choice));
        }
    }
    let unread = bodies.iter().find(|body| loose.is_none() && body.would_be_misread_as_lines());
    match (refusal.or(unread.map(|body| Refusal::NoWholeRow(body.width))), loose) {
        (Some(_), _) if is_first => Ok(Verdict::Wait),
        (Some(why), loose) if loose.is_none() || hints.column.is_none() => Err(why),
        (_, Some(verdict)) => Ok(verdict),
        // The first rows of a table with a column for each cell may be broken.
        _ if is_first && bodies.iter().any(|body| body.width >= CELLS) => Ok(Verdict::Wait),
        _ => Ok(if may_become_one { Verdict::Wait } else { Verdict::No }),
    }
}

impl Body<'_> {
    fn has_named_columns(&self) -> bool {
        self.header.is_some() && self.width > 1
    }

    /// Where the first sure record starts. Below a name for each cell, even a broken row is one.
    fn first_record(&self, opening: &Opening<'_>) -> Option<usize> {
        let row = self.rows.first().filter(|_| self.width > 1)?;
        let names_cells = self.header.is_some() && self.width >= CELLS;
        Some(if names_cells { self.start } else { opening.start_of(row.own) })
    }

    /// A row of several lines would be several records, and an id could stand in for a lost cell.
    fn would_be_misread_as_lines(&self) -> bool {
        let has_long_row = self.width > 1 && self.rows.iter().any(|row| row.own.contains(&b'\n'));
        // The rows of a 16x16 and its kin may have names above them too.
        let may_be_sheet = (12..CELLS).contains(&self.width);
        has_long_row
            || (self.has_named_columns() && !may_be_sheet && DELIMITERS.contains(&self.delimiter))
    }

    fn verdict(&self, opening: &Opening<'_>, choice: Choice<Range<usize>>) -> Verdict {
        // Without a header, nothing shows that the first row has all its columns.
        if choice.is_open || (opening.extent == Extent::FirstRecord && self.header.is_none()) {
            return Verdict::Wait;
        }
        let is_certain = choice.is_certain || self.header.is_some() || choice.puzzles.len() == 1;
        let header = self.header.map(<[u8]>::to_vec);
        let is_chosen = opening.hints.column.is_some();
        let table = Table {
            delimiter: self.delimiter,
            width: self.width,
            header,
            named: self.named_columns(&choice),
            choice,
            is_chosen,
        };
        let titles_end = self.header.map_or(self.start, |header| opening.start_of(header));
        Verdict::Yes(Found { titles_end, ..Found::at(self.start, table, is_certain) })
    }
}

impl Table {
    fn cells<'t>(&self, row: &'t [u8]) -> csv_cell::Row<'t> {
        csv_cell::split_row(row, self.delimiter, usize::MAX)
    }

    /// An id such as `#7` before the puzzle does not make a row a comment.
    fn is_comment(&self, line: &[u8]) -> bool {
        let is_id = match trimmed(line) {
            line if starts_with_id(line, self.delimiter) => true,
            [b'#', b' ', ..] | [b'"', b'#', b' ', ..] => false,
            line => {
                line.contains(&self.delimiter) && looks_like_puzzle(line)
                    || self.cells(line).width == self.width
            }
        };
        !(is_id && self.choice.puzzles.start > 0)
    }

    fn next_row<'t>(&self, text: &'t [u8], more: More) -> Option<opening::Split<'t>> {
        let is_comment =
            |line: &[u8]| self.notation().alphabet.is_comment(line) && self.is_comment(line);
        // A row may have a few cells too many. Far more are a sign of quotes that pair up wrongly.
        next_row(text, self.delimiter, 2 * self.width, more == More::End, is_comment)
    }

    /// The common case: 81 digits and dots with a blank among them, and nothing else in their cell.
    #[inline]
    fn plain_puzzle(&self, row: &[u8], has_quotes: bool) -> Option<Sudoku> {
        let Choice { notation, puzzles, has_rival, .. } = &self.choice;
        if !notation.is_plain
            || puzzles.len() > 1
            || *has_rival
            || self.delimiter == b' '
            || row.len() > MAX_LINE
        {
            return None;
        }
        let mut start = 0;
        for _ in 0..puzzles.start {
            start += memchr::memchr(self.delimiter, &row[start..])? + 1;
        }
        if matches!(row.first()?, b'#' | b'/' | b' ')
            || (has_quotes && row[..start].contains(&b'"'))
        {
            return None;
        }
        let (symbols, after) = match row[start..].strip_prefix(b"\"") {
            Some(quoted) => (quoted.get(..CELLS)?, quoted[CELLS..].strip_prefix(b"\"")?),
            None => row[start..].split_at_checked(CELLS)?,
        };
        let puzzle = Sudoku::from_symbols(symbols)?;
        (after.first().is_none_or(|&next| next == self.delimiter) && puzzle.clues() < CELLS)
            .then_some(puzzle)
    }

    fn read(&self, own: &[u8], row: &csv_cell::Row<'_>, cells: &mut Cells) -> Result<(), Cause> {
        let Choice { notation, puzzles, has_rival, .. } = &self.choice;
        let text = puzzle_text(&row.cells, puzzles).ok_or(Cause::NoColumn(puzzles.end))?;
        let has_surplus = row.cells.iter().skip(self.width).any(|cell| !is_empty(cell));
        let has_shifted = row.width < self.width || has_surplus;
        let shifted = Cause::Width { found: row.width, wanted: self.width };
        if (puzzles.len() > 1 && row.width != self.width) || (has_shifted && *has_rival) {
            return Err(shifted);
        }
        notation.read(&text, cells).map_err(|cause| cause.within(own, &text))?;
        if !is_full(&cells.values, notation.shape.size()) {
            return Ok(());
        }
        let is_puzzle = |cell: &Cow<'_, [u8]>| {
            let mut other = Cells::default();
            read_puzzle(&notation.alphabet, cell, &mut other).is_ok() && other.values.contains(&0)
        };
        match !self.is_chosen && row.cells.iter().any(is_puzzle) {
            true => Err(Cause::Shifted),
            false if has_shifted => Err(shifted),
            false => Ok(()),
        }
    }

    fn parse_row(&self, own: &[u8], sink: &mut Sink<'_>) {
        if own.len() > MAX_LINE || is_verdict(own) || (self.width == 1 && is_empty_cell(own)) {
            return sink.push_line(own);
        }
        let row = self.cells(own);
        let is_header =
            self.header.as_deref().is_some_and(|header| trimmed(own) == trimmed(header));
        let is_empty = is_empty(own)
            || (row.width == row.cells.len() && row.cells.iter().all(|it| is_empty(it)));
        if is_header
            || is_empty
            || (self.notation().alphabet.is_comment(own) && self.is_comment(own))
        {
            return;
        }
        match self.read(own, &row, &mut sink.cells) {
            Err(_) if is_closing_line(own) => sink.skip(own),
            result => sink.push(own, Format::Line, result),
        }
    }
}

impl Layout for Table {
    fn notation(&self) -> &Notation {
        &self.choice.notation
    }

    fn cutter(self: Arc<Self>) -> Cutter {
        /// The search for the end of a quote may have read megabytes, which are too many rows for one batch.
        const MOST_BYTES: usize = 384 << 10;

        Box::new(move |text, more, pieces| {
            let at_or_after_limit =
                text.get(MOST_BYTES..).and_then(|rest| memchr::memchr(b'\n', rest));
            let limit = at_or_after_limit.map_or(text.len(), |feed| MOST_BYTES + feed + 1);
            // Only a quote can make a row longer than its line.
            let mut end = 0;
            while end < limit {
                let Some(quote) = memchr::memchr(b'"', &text[end..limit]) else {
                    end = limit;
                    break;
                };
                end += whole_lines(&text[end..end + quote]);
                let Some(row) = self.next_row(&text[end..], more) else { break };
                end = text.len() - row.rest.len();
            }
            pieces.extend((end > 0).then_some(Piece { span: 0..end, kind: PieceKind::Records }));
            Ok(end)
        })
    }

    fn parse(&self, mut text: &[u8], sink: &mut Sink<'_>) {
        let has_quotes = memchr::memchr(b'"', text).is_some();
        while !text.is_empty() {
            let (line, after_line) = split_line(text);
            let row = has_quotes.then(|| self.next_row(text, More::End)).flatten();
            text = row.as_ref().map_or(after_line, |row| row.rest);
            match row {
                Some(row) if row.has_open_quote => {
                    sink.push(line, Format::Line, Err(Cause::OpenQuote))
                }
                Some(row) if row.own.len() > line.len() => self.parse_row(row.own, sink),
                _ => match self.plain_puzzle(line, has_quotes) {
                    Some(puzzle) => sink.push_sudoku(line, text, puzzle),
                    None => self.parse_row(line, sink),
                },
            }
        }
    }

    fn origin(self: Arc<Self>) -> Origin {
        self.describe()
    }
}
