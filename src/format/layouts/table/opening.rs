//! The rows at the start of a table: its titles, its header, and the columns that could hold puzzles.

use std::borrow::Cow;
use std::ops::Range;

use crate::format::columns::{Column, is_called, is_known_name};
use crate::format::csv_cell::split_row;
use crate::format::error::Refusal;
use crate::format::hints::Hints;
use crate::format::layout::{Extent, Opening, SAMPLE_RECORDS};
use crate::format::text::{
    DELIMITERS, FEWEST_CELLS, LARGEST_SIZE, MAX_LINE, MOST_COLUMNS, is_empty, is_one_cell,
    is_verdict, lines, looks_like_puzzle, number, split_line, trimmed,
};
use crate::grid::{CELLS, Rules};

/// The first row of a text.
pub(super) struct Split<'t> {
    pub own: &'t [u8],
    pub rest: &'t [u8],
    /// Then the row is only its first line, and the next is read as a row of its own.
    pub has_open_quote: bool,
}

/// `None` if more text must show where the row ends.
pub(super) fn next_row(
    text: &[u8],
    delimiter: u8,
    widest: usize,
    is_at_end: bool,
    is_comment: impl Fn(&[u8]) -> bool,
) -> Option<Split<'_>> {
    let (line, rest) = split_line(text);
    // A last quote that follows a character of a cell, and ends the cell, cannot leave one open.
    let is_closed = memchr::memrchr(b'"', line).is_none_or(|at| {
        let follows_text = at > 0 && ![delimiter, b'"'].contains(&line[at - 1]);
        follows_text && line.get(at + 1).is_none_or(|&next| next == delimiter)
    });
    if is_closed || line.len() > MAX_LINE || is_comment(line) {
        return Some(Split { own: line, rest, has_open_quote: false });
    }
    let longest = MAX_LINE + "\r\n".len();
    let row = split_row(&text[..text.len().min(longest)], delimiter, widest);
    match row.length {
        Some(length) if row.is_well_quoted && !has_swallowed_rows(&text[..length], delimiter) => {
            let own = &text[..length - 1];
            let own = own.strip_suffix(b"\r").unwrap_or(own);
            Some(Split { own, rest: &text[length..], has_open_quote: false })
        }
        None if !is_at_end && text.len() < longest => None,
        _ => Some(Split { own: line, rest, has_open_quote: true }),
    }
}

/// Whether a row that is well quoted is really several rows, of which two have a stray quote. Then its
/// first line and a later one each have a puzzle in the same column. But a later line whose id is lower
/// is a note that cites an earlier row.
fn has_swallowed_rows(row: &[u8], delimiter: u8) -> bool {
    let cells_of = |line| <[u8]>::split(line, |&byte| byte == delimiter).collect::<Vec<_>>();
    let is_puzzle = |cell: &[u8]| {
        let bare = cell.strip_prefix(b"\"").and_then(|it| it.strip_suffix(b"\"")).unwrap_or(cell);
        let has_blank = bare.iter().any(|byte| b".0_-*x".contains(byte));
        has_blank && !bare.contains(&b'"') && looks_like_puzzle(bare)
    };
    let mut lines = lines(row).map(cells_of);
    let first = lines.next().unwrap_or_default();
    let id_of = |cells: &[&[u8]]| number(cells.first()?);
    let is_citation =
        |later: &Vec<&[u8]>| id_of(later).zip(id_of(&first)).is_some_and(|(a, b)| a < b);
    lines.filter(|later| !is_citation(later)).any(|later| {
        let mut pairs = first.iter().zip(&later);
        let has_puzzles = pairs.any(|(a, b)| a.len() == b.len() && is_puzzle(a) && is_puzzle(b));
        let quoted_cells = first.iter().filter(|cell| cell.contains(&b'"')).count();
        // A line break in the middle cell of a wide row also leaves two lines of one width.
        let has_quote = |cell: Option<&&[u8]>| cell.is_some_and(|cell| cell.contains(&b'"'));
        let is_one_cell = has_quote(first.last()) && has_quote(later.first());
        let has_cell_columns =
            later.len() > CELLS && later.len() == first.len() && quoted_cells == 1 && !is_one_cell;
        (has_puzzles && later.len() > 1) || has_cell_columns
    })
}

/// An id such as `#7` or `# 7` does not make a row a comment.
pub(super) fn starts_with_id(line: &[u8], delimiter: u8) -> bool {
    let line = trimmed(line);
    let Some(id) = line.strip_prefix(b"\"").unwrap_or(line).strip_prefix(b"#") else {
        return false;
    };
    let mut cells = id.split(|&byte| byte == delimiter || byte == b'"');
    let is_lone_number = cells.next().and_then(number).is_some() && cells.next().is_some();
    // NumPy writes a header that numbers the columns as a comment.
    id.first().is_some_and(u8::is_ascii_digit)
        || (is_lone_number && delimiter != b' ' && !id.starts_with(b" 0,1,2,"))
}

/// Whether `line` is only dashes between its delimiters, as under the header of a printed table.
fn is_underline(line: &[u8]) -> bool {
    let has_open_quote = memchr::memchr_iter(b'"', line).count() % 2 == 1;
    !has_open_quote && line.contains(&b'-') && line.iter().all(|byte| b"-:+| \",;\t".contains(byte))
}

/// The text of the puzzle in `columns`, with commas between its cells if each has a column.
pub(super) fn puzzle_text<'t>(
    cells: &'t [Cow<'_, [u8]>],
    columns: &Range<usize>,
) -> Option<Cow<'t, [u8]>> {
    Some(match cells.get(columns.clone())? {
        [cell] => Cow::Borrowed(cell),
        cells => cells.join(&b',').into(),
    })
}

pub(super) struct Row<'t> {
    pub own: &'t [u8],
    cells: Vec<Cow<'t, [u8]>>,
    /// Whether it has something like a puzzle.
    is_data: bool,
}

impl<'t> Row<'t> {
    fn new(own: &'t [u8], delimiter: u8) -> Self {
        let cells = if own.len() > MAX_LINE {
            Vec::new()
        } else {
            split_row(own, delimiter, usize::MAX).cells
        };
        let mut row = Self { own, cells, is_data: false };
        let written = row.cells.iter().filter(|cell| !is_empty(cell));
        let single = written.clone().filter(|cell| is_one_cell(cell.trim_ascii())).count();
        let is_cells =
            row.cells.len() >= FEWEST_CELLS && single > 1 && single * 4 >= written.count() * 3;
        // The commas of a list in brackets make no columns.
        row.is_data = ((is_cells && !row.counts_up())
            || row.cells.iter().any(|it| looks_like_puzzle(it)))
            && !is_underline(own)
            && !matches!(trimmed(own), [b'/', b'/', ..] | [b'[' | b'(', ..])
            && (!trimmed(own).starts_with(b"# ") || starts_with_id(own, delimiter))
            && row.cells.len() <= MOST_COLUMNS;
        row
    }

    fn names(&self) -> impl Iterator<Item = String> + Clone {
        self.cells.iter().map(|cell| String::from_utf8_lossy(cell).trim().to_owned())
    }

    /// Whether it numbers a puzzle's cells, as a header does.
    fn counts_up(&self) -> bool {
        let is_next = |a: &Cow<'_, [u8]>, b: &Cow<'_, [u8]>| {
            number(a).is_some_and(|a| a.checked_add(1) == number(b))
        };
        self.cells.chunk_by(is_next).any(|run| run.len() >= FEWEST_CELLS)
    }

    fn has_known_name(&self) -> bool {
        self.names().any(|name| is_known_name(&name))
    }

    /// Whether it has a number, or an empty cell between others. A header has neither.
    fn has_values(&self) -> bool {
        let mut after_gap = self.names().skip(1).skip_while(|name| !name.is_empty());
        after_gap.any(|name| !name.is_empty())
            || self.names().any(|name| name.parse::<f64>().is_ok())
    }

    fn may_be_header(&self) -> bool {
        let words = self.names().filter(|name| name.contains(char::is_alphabetic)).count();
        let is_remark =
            self.own.starts_with(b"#") && self.names().skip(1).any(|name| name.contains(' '));
        let is_names = words * 2 >= self.cells.len()
            && !self.has_values()
            && !is_verdict(self.own)
            && !is_remark;
        is_names || self.counts_up() || (self.has_known_name() && number(&self.cells[0]).is_none())
    }
}

/// The runs of columns that could each hold a grid cell by cell, in a table that is no text.
#[cfg(feature = "parquet")]
pub(in crate::format) fn cell_columns(
    names: Vec<String>,
    rows: Vec<Vec<Cow<'_, [u8]>>>,
    opening: &Opening<'_>,
) -> Result<Vec<Range<usize>>, Refusal> {
    let (width, row_count) = (names.len(), rows.len());
    let rows = rows.into_iter().map(|cells| Row { own: b"", cells, is_data: true }).collect();
    Body { width, names, rows, row_count, ..Body::default() }.cell_runs(opening)
}

/// The opening of an input, split at one delimiter.
#[derive(Default)]
pub(super) struct Body<'t> {
    pub delimiter: u8,
    pub width: usize,
    pub header: Option<&'t [u8]>,
    pub names: Vec<String>,
    /// Where the rows below the header or the titles start.
    pub start: usize,
    /// Those that have data and the table's width. None, unless most rows with data have one width.
    pub rows: Vec<Row<'t>>,
    /// How many rows stand below `start`, with the broken ones.
    row_count: usize,
    pub has_quotes: bool,
    /// Whether it has a header or a quoted cell, but no whole row yet.
    pub is_unfinished: bool,
    /// The width of its first lines, if they have the same one and that is above the limit.
    pub width_over_limit: Option<usize>,
}

impl<'t> Body<'t> {
    pub fn new(opening: &Opening<'t>, delimiter: u8) -> Self {
        /// Titles, comments and broken rows that may come before the samples.
        const MOST_ROWS: usize = 8 * SAMPLE_RECORDS;

        let (mut body, mut rows, mut text) =
            (Self { delimiter, ..Self::default() }, Vec::<Row<'t>>::new(), opening.text);
        let is_comment = |line: &[u8]| {
            opening.alphabet.is_comment(line)
                && !looks_like_puzzle(line)
                && !starts_with_id(line, delimiter)
        };
        let width_of = |line| memchr::memchr_iter(delimiter, line).count() + 1;
        if let [first, second] = opening.content().take(2).map(width_of).collect::<Vec<_>>()[..]
            && first.min(second) > MOST_COLUMNS
            && DELIMITERS.contains(&delimiter)
        {
            return Self { width_over_limit: Some(first), ..body };
        }
        let mut samples = 0;
        while !text.is_empty() && samples < SAMPLE_RECORDS && rows.len() < MOST_ROWS {
            let Some(split) =
                next_row(text, delimiter, MOST_COLUMNS, opening.is_final(), is_comment)
            else {
                body.is_unfinished = true;
                break;
            };
            text = split.rest;
            // Of the comments, only the last before the data can be its header, as NumPy writes it.
            rows.pop_if(|last| is_comment(last.own) && is_comment(split.own));
            if !is_empty(split.own) {
                let row = Row::new(split.own, delimiter);
                samples += usize::from(row.is_data);
                rows.push(row);
            }
        }
        let first_data = rows.iter().position(|row| row.is_data).unwrap_or(rows.len());
        let (above, below) = rows.split_at(first_data);
        let announces_table = |row: &Row<'_>| row.has_known_name() || is_underline(row.own);
        body.is_unfinished |= above.iter().any(|row| row.cells.len() > 1 && announces_table(row));

        let widths = below.iter().filter(|row| row.is_data).map(|row| row.cells.len());
        let rows_of = |width: usize| widths.clone().filter(|&other| other == width).count();
        let has_header = |width: usize| above.iter().any(|row| row.cells.len() == width);
        let width = widths.clone().max_by_key(|&width| (rows_of(width), has_header(width), width));
        let Some(mut width) = width else { return body };
        // With a column for each cell, a row that has lost one would be read with its id for a cell.
        let wide_header = above.iter().rfind(|row| row.cells.len() >= CELLS && row.may_be_header());
        let has_end_delimiter = |row: &Row<'_>| {
            row.cells.iter().position(|cell| cell.is_empty()) == Some(row.cells.len() - 1)
        };
        match wide_header.map(|header| (header.cells.len(), has_end_delimiter(header))) {
            Some((named, has_end))
                if rows_of(named) > 0
                    || !((width == named + 1 && rows_of(width) > 1)
                        || (has_end && width + 1 == named)) =>
            {
                width = named
            }
            _ if rows_of(width) * 2 >= samples
                || below.iter().any(|row| row.own.contains(&b'\n')) => {}
            _ => return Self { is_unfinished: opening.extent == Extent::FirstRecord, ..body },
        }

        // One line may end in a delimiter that the other lacks.
        let mut whole_rows = below.iter().filter(|row| row.is_data && row.cells.len() == width);
        let ends_in_delimiter =
            has_end_delimiter(&below[0]) && whole_rows.all(|row| row.cells[width - 1].is_empty());
        let is_header = |row: &&Row<'_>| match row.cells.len() {
            own if own == width => row.may_be_header(),
            own => {
                row.has_known_name()
                    && (own == width + 1 || (own + 1 == width && ends_in_delimiter))
            }
        };
        // Of two, the later may be a row of units or a broken record, or the earlier may be a title.
        let mut headers = above.iter().filter(is_header);
        let header = headers.clone().rfind(|row| row.has_known_name()).or(headers.next_back());
        body.start = match header {
            Some(header) => {
                let end = opening.start_of(header.own) + header.own.len();
                let below = split_line(&opening.text[end..]).1;
                let (next, after_next) = split_line(below);
                opening.text.len() - if is_underline(next) { after_next } else { below }.len()
            }
            None => {
                let is_broken = |row: &&Row<'_>| {
                    // Under no header, a row of dashes is a puzzle without clues.
                    let has_values = row.has_values() || is_underline(row.own);
                    row.cells.len() == width && has_values && !is_comment(row.own)
                };
                opening.start_of(above.iter().find(is_broken).unwrap_or(&below[0]).own)
            }
        };
        body.width = width;
        body.header = header.map(|row| row.own);
        body.names = header.iter().flat_map(|row| row.names()).collect();
        body.row_count = rows.iter().filter(|row| opening.start_of(row.own) >= body.start).count();
        rows.retain(|row| row.is_data && row.cells.len() == width);
        let is_beside_quote = |pair: &[u8]| pair == [delimiter, b'"'] || pair == [b'"', delimiter];
        body.has_quotes = rows.iter().any(|row| row.own.windows(2).any(is_beside_quote));
        body.rows = rows;
        body
    }

    /// Each column, and each run of columns that holds one puzzle cell by cell.
    pub fn columns(&self, opening: &Opening<'_>) -> Result<Vec<Column<Range<usize>>>, Refusal> {
        let column = |columns: Range<usize>| {
            let samples: Vec<_> =
                self.rows.iter().filter_map(|row| puzzle_text(&row.cells, &columns)).collect();
            let name = self.names.get(columns.start).cloned();
            Column::new(columns.clone(), name, columns.start + 1, &samples, opening)
        };
        let (mut all, mut runs, mut next) = (Vec::new(), self.cell_runs(opening)?, 0);
        runs.sort_by_key(|run| run.start);
        for run in runs {
            let cells = column(run.clone());
            if cells.is_sound() || (self.header.is_some() && run.len() >= CELLS) {
                all.extend((next..run.start).map(|index| column(index..index + 1)));
                all.push(cells);
                next = next.max(run.end);
            }
        }
        all.extend((next..self.width).map(|index| column(index..index + 1)));
        Ok(all)
    }

    pub fn values(&self, column: usize) -> impl Iterator<Item = &[u8]> + Clone {
        self.rows.iter().map(move |row| row.cells[column].trim_ascii())
    }

    /// Whether `column` numbers the rows. Clues may happen to rise too, so it takes three numbers,
    /// which count from the top or go past `size`. The samples lack the broken rows, so a few steps
    /// may be longer.
    fn is_index(&self, column: usize, size: usize) -> bool {
        let numbers = self.values(column).map(number);
        let last = numbers.clone().last().flatten().unwrap_or(0) as usize;
        if last > self.row_count && last <= size {
            return false;
        }
        let steps = numbers
            .clone()
            .zip(numbers.skip(1))
            .map(|(a, b)| b?.checked_sub(a?).filter(|&step| step > 0));
        let steps: Vec<u32> = steps.collect::<Option<_>>().unwrap_or_default();
        steps.len() >= 2 && steps.iter().filter(|&&step| step == 1).count() * 2 > steps.len()
    }

    /// A Latin square can have any size, so only a `run` of columns that fits one grid or two tells which.
    fn latin_size(&self, run: &[usize], hints: &Hints) -> Option<usize> {
        let fits = |&size: &usize| {
            let columns = run.len() - usize::from(self.is_index(run[0], size));
            [size * size, 2 * size * size].contains(&columns)
        };
        let is_open = hints.rules.contains(Rules::LATIN) && hints.size().is_none();
        is_open.then(|| (4..=LARGEST_SIZE).rfind(fits))?
    }

    fn cell_runs(&self, opening: &Opening<'_>) -> Result<Vec<Range<usize>>, Refusal> {
        let hints = opening.hints;
        // The name of a cell's column has a number in it, unlike `id` or `clues`.
        let holds_cells = |column: &usize| {
            self.values(*column).filter(|value| is_one_cell(value)).count() * 2 >= self.rows.len()
                && self.names.get(*column).is_none_or(|name| name.contains(char::is_numeric))
        };
        let is_asked_for = |start: &usize| {
            let is_it = |asked: &String| {
                let by_name = self.names.iter().position(|name| is_called(name, asked));
                by_name.or_else(|| asked.parse::<usize>().ok()?.checked_sub(1)) == Some(*start)
            };
            hints.column.iter().chain(&hints.solution_column).any(is_it)
        };
        let mut sizes = hints.size().map_or(vec![64, 49, 36, 25, 16, 9, 4], |size| vec![size]);
        // So wide a table has larger puzzles, even if a fault breaks the run of their columns.
        sizes.pop_if(|size| *size == 4 && hints.size().is_none() && self.width >= CELLS - 1);
        let columns: Vec<usize> = (0..self.width).filter(holds_cells).collect();
        let mut runs = Vec::new();
        for run in columns.chunk_by(|a, b| a + 1 == *b) {
            let usual = || sizes.iter().copied().find(|size| size * size <= run.len());
            let Some(cells) = self.latin_size(run, hints).or_else(usual).map(|size| size * size)
            else {
                continue;
            };
            let (mut start, mut end) = (run[0], run[0] + run.len());
            let asked: Vec<usize> = (start..=end - cells).filter(is_asked_for).collect();
            start += usize::from(
                !run.len().is_multiple_of(cells) && self.is_index(start, cells.isqrt()),
            );
            // Empty columns at the end are padding, unless blanks are empty too.
            let has_empty_blanks = (start..end - (end - start) % cells)
                .flat_map(|it| self.values(it))
                .any(<[u8]>::is_empty);
            while !has_empty_blanks
                && end > start + cells
                && self.values(end - 1).all(<[u8]>::is_empty)
            {
                end -= 1;
            }
            if [cells, 2 * cells].contains(&(end - start)) {
                runs.extend(
                    (start..end)
                        .step_by(cells)
                        .filter(|start| !asked.contains(start))
                        .map(|it| it..it + cells),
                );
            } else if cells >= 81 && hints.column.is_none() {
                return Err(Refusal::Margin { first: start + 1, last: end - cells + 1 });
            }
            runs.extend(asked.into_iter().map(|start| start..start + cells));
        }
        Ok(runs)
    }
}
