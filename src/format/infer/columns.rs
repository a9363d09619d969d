//! Telling whether an input is a table or JSON Lines, and what its columns are.

use std::borrow::Cow;
use std::ops::Range;

use super::choice::{Candidate, Choice, choose, is_known_name};
use super::reading::Reading;
use super::{Finding, Line};
use crate::format::json::Object;
use crate::format::layout::{Container, Hints};
use crate::format::notation::Notation;
use crate::format::table::{self, Table};
use crate::format::{MAX_LINE, split_line};

/// The rows that each column is judged by.
const SAMPLE_ROWS: usize = 24;

/// `sample` is the lines of `text` that have content.
pub(super) fn find(
    text: &[u8],
    sample: &[Line<'_>],
    hints: &Hints,
) -> Result<Option<Finding>, String> {
    if let Some(finding) = find_in_json(sample, hints)? {
        return Ok(Some(finding));
    }
    // Only as a table can spaced cells be told from an id that is as short as they are.
    let has_short_id = |(_, line): &&Line<'_>| {
        let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        [82, 257, 626].contains(&words.clone().count())
            && words.into_iter().all(|word| is_cell(word) || word.iter().all(u8::is_ascii_digit))
    };
    let delimiters: &[u8] = match hints.column {
        Some(_) => b",;\t|: ",
        None if sample.iter().filter(has_short_id).count() * 2 > sample.len().max(2) => b",;\t ",
        None => b",;\t",
    };
    let (mut best, mut doubt) = (None, None);
    for &delimiter in delimiters {
        match Sheet::new(text, delimiter, hints).map(|sheet| sheet.find(hints)) {
            // The right delimiter leaves the least beside the puzzle in its cell.
            Some(Ok(Some((finding, bytes))))
                if best.as_ref().is_none_or(|&(_, fewest)| bytes < fewest) =>
            {
                best = Some((finding, bytes))
            }
            Some(Err(why)) => doubt = doubt.or(Some(why)),
            _ => {}
        }
    }
    match doubt {
        Some(why) if best.is_none() || hints.column.is_none() => Err(why),
        _ => Ok(best.map(|(finding, _)| finding)),
    }
}

fn find_in_json(sample: &[Line<'_>], hints: &Hints) -> Result<Option<Finding>, String> {
    let braced: Vec<&Line<'_>> =
        sample.iter().filter(|(_, line)| line.trim_ascii_start().starts_with(b"{")).collect();
    let texts: Vec<Cow<'_, str>> =
        braced.iter().take(SAMPLE_ROWS).map(|(_, line)| String::from_utf8_lossy(line)).collect();
    let objects: Vec<Object<'_>> =
        texts.iter().filter_map(|text| Object::parse(text).ok()).collect();
    let is_document = sample.first().is_some_and(|(_, line)| {
        matches!(line.trim_ascii(), b"{" | [b'[', b'{', ..])
            || (line.trim_ascii() == b"[" && !braced.is_empty())
    });
    if is_document {
        return Err(
            "it is one JSON document; write it as JSON Lines, with one object on each line".into(),
        );
    }
    let mut keys: Vec<&String> = Vec::new();
    for (key, _) in objects.iter().flat_map(|object| &object.0) {
        if !keys.contains(&key) && keys.len() < 1000 {
            keys.push(key);
        }
    }
    let candidate = |(index, key): (usize, &&String)| {
        let values: Vec<Cow<'_, [u8]>> = objects
            .iter()
            .filter_map(|object| Some(object.text(key)?.as_bytes().to_vec().into()))
            .collect();
        Candidate::new(index..index + 1, Some(key.to_string()), &values, hints)
    };
    let Some(Choice { chosen, solutions }) =
        choose(keys.iter().enumerate().map(candidate).collect(), hints)?
    else {
        return Ok(None);
    };
    let classic = Notation::classic();
    let start = sample
        .iter()
        .find(|(_, line)| line.contains(&b'{') || classic.resembles_puzzle(line))
        .map_or(0, |&(start, _)| start);
    let key = |columns: &Range<usize>| keys[columns.start].clone();
    let container = Container::Json {
        puzzle: key(&chosen.columns),
        solutions: solutions.iter().map(key).collect(),
    };
    Ok(Some(Finding {
        reading: chosen.reading.unwrap_or_else(|| Reading::fallback(hints)),
        container,
        start,
    }))
}

struct Row<'a> {
    start: usize,
    text: &'a [u8],
    fields: Vec<Cow<'a, [u8]>>,
}

impl Row<'_> {
    fn names(&self) -> impl Iterator<Item = String> {
        self.fields.iter().map(|field| String::from_utf8_lossy(field).trim().to_owned())
    }

    /// Whether it numbers a puzzle's cells, as a header does.
    fn counts_up(&self) -> bool {
        let numbers: Vec<Option<u64>> = self.names().map(|name| name.parse().ok()).collect();
        numbers
            .chunk_by(|a, b| a.zip(*b).is_some_and(|(a, b)| a.checked_add(1) == Some(b)))
            .any(|run| run.len() >= 16)
    }

    fn is_data(&self, notation: &Notation) -> bool {
        let written = || self.fields.iter().filter(|field| !field.trim_ascii().is_empty());
        let is_cells = self.fields.len() >= 16
            && written().count() > 0
            && written().filter(|field| is_cell(field)).count() * 4 >= written().count() * 3;
        let is_long = |word: &[u8]| {
            word.len() >= 16
                && word
                    .iter()
                    .filter(|byte| b"._-*0".contains(byte) || byte.is_ascii_digit())
                    .count()
                    * 4
                    >= word.len()
        };
        let has_puzzle = |field: &Cow<'_, [u8]>| {
            notation.resembles_puzzle(field) || notation.alphabet.words(field).any(is_long)
        };
        (is_cells && !self.counts_up()) || self.fields.iter().any(has_puzzle)
    }

    fn may_be_header(&self) -> bool {
        let words = self.names().filter(|name| name.contains(char::is_alphabetic)).count();
        let numbers = self.names().filter(|name| name.parse::<f64>().is_ok()).count();
        self.counts_up()
            || (words * 2 >= self.fields.len() && numbers == 0 && !self.has_gap())
            || self.has_known_name()
    }

    /// Whether a column is empty, other than an index before the others or padding after them.
    fn has_gap(&self) -> bool {
        self.names().skip(1).skip_while(|name| !name.is_empty()).any(|name| !name.is_empty())
    }

    fn has_known_name(&self) -> bool {
        self.names().any(|name| is_known_name(&name))
    }
}

fn is_cell(field: &[u8]) -> bool {
    matches!(field.trim_ascii(), [] | [_] | [b'-' | b'0'..=b'9', b'0'..=b'9'])
}

/// The opening of an input, split at one delimiter.
struct Sheet<'a> {
    delimiter: u8,
    width: usize,
    header: Option<Row<'a>>,
    /// Where the rows below the header or the titles start.
    start: usize,
    body: Vec<Row<'a>>,
}

impl<'a> Sheet<'a> {
    /// `None` unless most rows with data have one number of columns.
    fn new(text: &'a [u8], delimiter: u8, hints: &Hints) -> Option<Self> {
        if memchr::memchr(delimiter, text).is_none()
            && !(hints.column.is_some() && delimiter == b',')
        {
            return None;
        }
        let notation = Reading::fallback(hints).notation;
        let (mut rest, mut rows) = (text, Vec::new());
        while !rest.is_empty() {
            let is_own_row = |line: &[u8]| {
                line.contains(&delimiter)
                    && notation.alphabet.words(line).any(|word| word.len() >= notation.length())
                    && !line.contains(&b'"')
            };
            let (start, (row, after)) = (
                text.len() - rest.len(),
                table::split_row(rest, is_own_row).unwrap_or_else(|| split_line(rest)),
            );
            // A header may be written as a comment, as NumPy does.
            let fields = if row.len() > MAX_LINE {
                Vec::new()
            } else {
                table::fields(row, delimiter).collect()
            };
            rows.push(Row { start, text: row, fields });
            rest = after;
        }
        let is_data: Vec<bool> = rows
            .iter()
            .map(|row| {
                row.is_data(&notation)
                    && !(row.text.starts_with(b"# ") || row.text.starts_with(b"//"))
            })
            .collect();
        let widths: Vec<usize> = rows
            .iter()
            .zip(&is_data)
            .filter(|(_, is_data)| **is_data)
            .map(|(row, _)| row.fields.len())
            .collect();
        let rows_of = |width: &usize| widths.iter().filter(|&other| other == width).count();
        let width = widths
            .iter()
            .copied()
            .max_by_key(|width| (rows_of(width), *width))
            .filter(|width| rows_of(width) * 2 >= widths.len())?;
        if width < 2 && hints.column.is_none() {
            return None;
        }

        let first_data = is_data.iter().position(|&is_data| is_data)?;
        // One line may end in a delimiter that the other lacks.
        let has_last = rows[first_data].fields.last().is_some_and(|field| !field.is_empty());
        let headers = (0..first_data).filter(|&index| {
            let (row, own) = (&rows[index], rows[index].fields.len());
            let is_nearly_as_wide = own == width + 1 || (own + 1 == width && !has_last);
            row.may_be_header() && (own == width || (is_nearly_as_wide && row.has_known_name()))
        });
        let header = headers.max_by_key(|&index| rows[index].has_known_name());
        // Without a header, a row of the right width that has a number or a gap is a broken record.
        let is_broken = |row: &Row<'_>| {
            row.text.len() > MAX_LINE
                || (row.fields.len() == width
                    && (row.has_gap() || row.names().any(|name| name.parse::<f64>().is_ok())))
        };
        let first = header.map_or_else(
            || rows[..first_data].iter().position(is_broken).unwrap_or(first_data),
            |header| header + 1,
        );
        let (start, mut rows) = (rows[first].start, rows.into_iter().zip(is_data));
        let header = header.and_then(|header| Some(rows.nth(header)?.0));
        let body = rows
            .filter(|(row, is_data)| *is_data && row.fields.len() == width)
            .map(|(row, _)| row)
            .take(SAMPLE_ROWS)
            .collect();
        Some(Self { delimiter, width, header, start, body })
    }

    /// The finding, and the length of the puzzles' cells.
    fn find(&self, hints: &Hints) -> Result<Option<(Finding, usize)>, String> {
        let names: Vec<String> = self.header.iter().flat_map(Row::names).collect();
        let candidate = |columns: Range<usize>| {
            let values: Vec<_> = self
                .body
                .iter()
                .filter_map(|row| {
                    table::puzzle_text(
                        row.fields.iter().map(|field| Cow::Borrowed(&**field)),
                        &columns,
                    )
                })
                .collect();
            Candidate::new(columns.clone(), names.get(columns.start).cloned(), &values, hints)
        };
        let mut all: Vec<Candidate> = self
            .cell_runs(&names, hints)?
            .into_iter()
            .map(candidate)
            .filter(|it| it.reading.is_some())
            .collect();
        all.extend((0..self.width).map(|column| candidate(column..column + 1)));
        let Some(Choice { chosen, solutions }) = choose(all, hints)? else { return Ok(None) };
        let header = self.header.as_ref().map(|header| header.text.to_vec());
        let table = Table {
            delimiter: self.delimiter,
            columns: chosen.columns,
            solutions,
            is_chosen: hints.column.is_some(),
            width: self.width,
            header,
        };
        let reading = chosen.reading.unwrap_or_else(|| Reading::fallback(hints));
        Ok(Some((
            Finding { reading, container: Container::Table(table), start: self.start },
            chosen.bytes,
        )))
    }

    /// The runs of columns that could each hold one puzzle, cell by cell.
    fn cell_runs(&self, names: &[String], hints: &Hints) -> Result<Vec<Range<usize>>, String> {
        let values =
            |column: usize| self.body.iter().map(move |row| row.fields[column].trim_ascii());
        // The name of a cell's column has a number in it, unlike `id` or `clues`.
        let holds_cells = |column: &usize| {
            values(*column).filter(|value| is_cell(value)).count() * 4 >= self.body.len() * 3
                && names.get(*column).is_none_or(|name| name.contains(char::is_numeric))
        };
        // The body lacks the broken rows, so a few steps may be longer.
        let is_index = |column: usize| {
            let numbers: Vec<Option<u64>> =
                values(column).map(|value| String::from_utf8_lossy(value).parse().ok()).collect();
            let steps: Option<Vec<u64>> =
                numbers.windows(2).map(|pair| pair[1]?.checked_sub(pair[0]?)).collect();
            steps.is_some_and(|steps| {
                !steps.contains(&0)
                    && steps.iter().filter(|&&step| step == 1).count() * 2 > steps.len()
            })
        };
        let sizes = hints.shape.as_ref().map_or(vec![25, 16, 9, 4], |shape| vec![shape.size()]);
        let columns: Vec<usize> = (0..self.width).filter(holds_cells).collect();
        let mut runs = Vec::new();
        for run in columns.chunk_by(|a, b| a + 1 == *b) {
            let Some(cells) =
                sizes.iter().map(|size| size * size).find(|&cells| cells <= run.len())
            else {
                continue;
            };
            let mut end = run[0] + run.len();
            while end > run[0] + cells
                && !(end - run[0]).is_multiple_of(cells)
                && values(end - 1).all(<[u8]>::is_empty)
            {
                end -= 1;
            }
            let start = run[0] + usize::from((end - run[0]) % cells == 1 && is_index(run[0]));
            let is_asked_for = |start: &usize| {
                let mut asked = [&hints.column, &hints.solution_column].into_iter().flatten();
                asked.any(|asked| {
                    *asked == (start + 1).to_string() || names.get(*start) == Some(asked)
                })
            };
            runs.extend(
                (run[0]..=end - cells).filter(is_asked_for).map(|start| start..start + cells),
            );
            if (end - start).is_multiple_of(cells) && end - start <= 2 * cells {
                let others = (start..end).step_by(cells).filter(|start| !is_asked_for(start));
                runs.extend(others.map(|start| start..start + cells));
            } else if cells >= 81 && hints.column.is_none() {
                return Err(format!(
                    "{} of its columns could be the {cells} cells of a puzzle; give the first with --column",
                    end - start
                ));
            }
        }
        Ok(runs)
    }
}
