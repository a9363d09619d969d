//! Telling how an input is written, from its opening records.
//!
//! Each possible reading is tried on the opening lines, and the one that explains most of them
//! wins. So a broken record among them, even the first, does not mislead it.

mod choice;
mod columns;
mod reading;

use self::reading::Reading;
use super::layout::{Container, Hints, Layout};
use super::notation::Notation;
use super::text::Kind;
use super::{MAX_LINE, lines};
use crate::grid::{Shape, Sudoku};

/// The lines with content that are looked at. It is two of the largest grids.
const SAMPLE_LINES: usize = 160;
/// Long lines say more, so fewer of them will do.
const SAMPLE_BYTES: usize = 48 << 10;

pub(super) enum Inference {
    /// The first record is at or after `start`.
    Found { layout: Box<Layout>, start: usize },
    /// The first `length` bytes hold no record.
    Nothing { length: usize, is_comments: bool },
    /// More text is needed.
    Undecided,
}

/// A line with content, and where it starts.
type Line<'a> = (usize, &'a [u8]);

/// A way to read an input.
struct Finding {
    reading: Reading,
    container: Container,
    start: usize,
}

/// `text` is the whole lines that have been read so far. An error says what is unclear.
pub(super) fn infer(
    text: &[u8],
    hints: &Hints,
    is_at_end: bool,
    has_paused: bool,
) -> Result<Inference, String> {
    let classic = Notation::classic();
    let may_be_comment =
        hints.symbols.as_ref().is_none_or(|symbols| symbols.iter().all(|symbol| symbol != "#"));
    let (mut sample, mut bytes, mut end) = (Vec::new(), 0, text.len());
    for (start, line) in lines(text) {
        if sample.len() >= SAMPLE_LINES
            || (bytes >= SAMPLE_BYTES && sample.len() >= 8)
            || start > 3 * MAX_LINE
        {
            end = start;
            break;
        }
        if line.len() > MAX_LINE
            || !(line.trim_ascii().is_empty() || (may_be_comment && classic.is_comment(line)))
        {
            sample.push((start, line));
            bytes += line.len();
        }
    }
    let is_final = is_at_end || end < text.len();
    if !is_final && !has_paused {
        return Ok(Inference::Undecided);
    }
    let text = &text[..end];

    let is_plain =
        !sample.is_empty() && sample.iter().all(|(_, line)| Sudoku::from_symbols(line).is_some());
    let has = |symbol: u8| sample.iter().any(|(_, line)| line.contains(&symbol));
    let is_plain = is_plain && (has(b'9') || !has(b'0') || !has(b'.'));
    let finding = match (&hints.shape, &hints.symbols, &hints.column) {
        _ if hints.is_lines => {
            let has_number = sample
                .iter()
                .any(|(_, line)| line.iter().any(|byte| byte.is_ascii_digit() || *byte == b'|'));
            has_number.then(|| Finding {
                reading: Reading::of(classic),
                container: Container::Lines,
                start: 0,
            })
        }
        (None, None, None) if is_plain => Some(Finding {
            reading: Reading::of(classic),
            container: Container::Text { has_grids: false },
            start: 0,
        }),
        _ => match columns::find(text, &sample, hints)? {
            None => find_in_text(&sample, hints, is_final),
            finding => finding,
        },
    };
    let Some(Finding { reading, container, start }) = finding else {
        return Ok(if is_final && end > 0 {
            Inference::Nothing { length: end, is_comments: sample.is_empty() }
        } else {
            Inference::Undecided
        });
    };
    if let (Container::Text { .. }, Some(column)) =
        (&container, hints.column.as_ref().or(hints.solution_column.as_ref()))
    {
        return Err(format!("it is not a table, so it has no column {column:?}"));
    }
    let shape = shape_of(reading.notation.size, hints)?;
    let layout = Layout::new(shape, reading.settle(hints)?, container);
    Ok(Inference::Found { layout: Box::new(layout), start })
}

fn find_in_text(sample: &[Line<'_>], hints: &Hints, is_final: bool) -> Option<Finding> {
    let texts: Vec<&[u8]> =
        sample.iter().map(|&(_, line)| line).filter(|line| line.len() <= MAX_LINE).collect();
    let kinds = |notation: &Notation| {
        sample
            .iter()
            .map(|(_, line)| notation.kind_of(line, &mut Vec::new()))
            .collect::<Vec<Kind>>()
    };
    let on_lines = Reading::best(&texts, hints, false);
    let in_rows = Reading::best(&texts, hints, true).filter(|reading| {
        // A year is four cells and a word nine, so it takes most of a grid to make one.
        let (rows, size) = (
            kinds(&reading.notation)
                .iter()
                .filter(|&&kind| matches!(kind, Kind::Row | Kind::Void))
                .count(),
            reading.notation.size,
        );
        rows >= size || (is_final && rows * 2 > size)
    });
    let (reading, has_grids) = match (on_lines, in_rows) {
        // Sixteen symbols from 1 to 4 are a 4x4 puzzle, not a row of a 16x16.
        (Some(lines), Some(rows)) if lines.explained >= rows.explained => (lines, false),
        (Some(_), Some(rows)) if !is_final && rows.explained < rows.notation.size => return None,
        (_, Some(rows)) => (rows, true),
        (Some(lines), None) => (lines, false),
        (None, None) => {
            let reading = Reading::fallback(hints);
            // On a live input, short lines may yet become the rows of a larger grid.
            let is_broken = |(&kind, (_, line)): (&Kind, &Line<'_>)| {
                kind == Kind::Record && (is_final || reading.notation.census(line).1 > 64)
            };
            let kinds = kinds(&reading.notation);
            let has_grids = !kinds.iter().zip(sample).any(is_broken);
            if has_grids && !(is_final && kinds.contains(&Kind::Row)) {
                return None;
            }
            (reading, has_grids)
        }
    };
    // Titles and counts go. A ruler or a row of blanks may belong to the first grid.
    let notation = &reading.notation;
    let is_record = |(kind, (_, line)): &(Kind, &Line<'_>)| match kind {
        Kind::Record => true,
        Kind::Row => {
            notation.read_row(line, &mut Vec::new()).is_ok() || notation.resembles_puzzle(line)
        }
        _ => false,
    };
    let start = if has_grids {
        0
    } else {
        kinds(notation).into_iter().zip(sample).find(is_record).map_or(0, |(_, &(start, _))| start)
    };
    Some(Finding { reading, container: Container::Text { has_grids }, start })
}

pub(crate) fn shape_of(size: usize, hints: &Hints) -> Result<Shape, String> {
    let rows = (1..=size.isqrt()).rfind(|&rows| size.is_multiple_of(rows)).unwrap_or(1);
    let shape = match &hints.shape {
        Some(shape) => shape.clone(),
        None if size == 9 => Shape::classic().clone(),
        None if rows * rows == size => Shape::of_order(rows).map_err(|error| error.to_string())?,
        None => {
            let columns = size / rows;
            return Err(format!(
                "its puzzles are {size}x{size}, whose boxes can lie either way; give --box {rows}x{columns} or --box {columns}x{rows} (rows x columns), or --regions"
            ));
        }
    };
    Ok(if hints.has_diagonals { shape.with_diagonals() } else { shape })
}
