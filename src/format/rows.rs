//! Grids written as nine rows.
//!
//! A *block* is a run of short lines, which comments may interrupt. It usually holds one grid, but
//! grids may also follow each other without an empty line.

use super::Format;
use super::error::Cause;
use super::line::{Kind, Line};
use super::records::{Fault, Records};
use crate::grid::Sudoku;

/// A line and its number.
pub(super) type Row<'a> = (u64, Line<'a>);

/// Adds the records of one block.
pub(super) fn parse_block(block: &[Row<'_>], records: &mut Records) {
    if block.iter().filter(|(_, line)| line.resembles_record()).count() * 2 <= block.len()
        || !block.iter().any(|(_, line)| line.content().len() == 9)
    {
        // Stray words or stumps, not a grid: each line keeps its own answer.
        block.iter().for_each(|&(number, line)| records.push_line(number, line));
        return;
    }
    let (before, after) = sound_grids(block);
    let (front, rest) = block.split_at(before * 9);
    let (doubtful, back) = rest.split_at(rest.len() - after * 9);
    let push = |records: &mut Records, rows: &[Row<'_>]| {
        records.push(rows[0].0, Format::Grid, parse_grid(rows))
    };

    front.chunks(9).for_each(|rows| push(records, rows));
    match grids_meant(doubtful.len()) {
        0 => {}
        1 => push(records, doubtful),
        count => {
            for &(number, line) in doubtful.iter().step_by(9).take(count) {
                records.push(
                    number,
                    Format::Grid,
                    Err(Fault::new(number, line, Cause::Misaligned(block.len()))),
                );
            }
        }
    }
    back.chunks(9).for_each(|rows| push(records, rows));
}

/// How many grids so many rows were meant to be. Up to two rows over count as a grid's surplus.
fn grids_meant(rows: usize) -> usize {
    ((rows + 6) / 9).max(rows.min(1))
}

/// How many grids at the front and at the back of a block can be trusted.
///
/// When the rows do not divide by nine, some grid has too few or too many. Nine rows taken across
/// two grids nearly always clash, so the faulty grid is not after the first clash counting from
/// the front, nor before the first counting from the back. Every grid that it could be is in doubt.
fn sound_grids(block: &[Row<'_>]) -> (usize, usize) {
    if block.len().is_multiple_of(9) {
        return (block.len() / 9, 0);
    }
    let last = grids_meant(block.len()) - 1;
    let is_sound = |rows: &&[Row<'_>]| parse_grid(rows).is_ok_and(|grid| !grid.has_conflict());
    let latest = block.chunks(9).take(last).take_while(is_sound).count();
    let earliest = last - block.rchunks(9).take(last).take_while(is_sound).count();
    (earliest.min(latest), last - earliest.max(latest))
}

fn parse_grid(rows: &[Row<'_>]) -> Result<Sudoku, Fault> {
    let mut grid = Sudoku::EMPTY;
    let mut targets = grid.0.as_chunks_mut::<9>().0.iter_mut();
    for &(number, line) in rows {
        let cells =
            line.cells(Cause::RowLength).map_err(|cause| Fault::new(number, line, cause))?;
        if let Some(target) = targets.next() {
            *target = cells;
        }
    }
    match rows {
        [(number, line), ..] if rows.len() != 9 => {
            Err(Fault::new(*number, *line, Cause::RowCount(rows.len())))
        }
        _ => Ok(grid),
    }
}

/// How much of `text`, which is whole lines, can be parsed without knowing what follows.
///
/// A block at the end is held back, because more rows would change its reading. If the input has
/// `paused`, its writer may be waiting for an answer, and a block of whole grids is let go.
pub(super) fn settled_length(text: &[u8], paused: bool) -> usize {
    /// Beyond this, a block is parsed in pieces.
    const LONGEST_HELD: usize = 256 << 10;

    let (mut start, mut row_starts, mut has_row) = (text.len(), Vec::new(), false);
    while let Some(before_feed) = start.checked_sub(1) {
        start = memchr::memrchr(b'\n', &text[..before_feed]).map_or(0, |feed| feed + 1);
        let line = Line(&text[start..before_feed]);
        match line.kind() {
            Kind::Empty | Kind::Long => break,
            Kind::Comment => {}
            Kind::Short => {
                row_starts.push(start);
                has_row |= line.resembles_record();
            }
        }
    }
    let Some(&block_start) = row_starts.last() else { return text.len() };
    let surplus = row_starts.len() % 9;
    if text.len() - block_start > LONGEST_HELD {
        if surplus == 0 || row_starts.len() < 9 { text.len() } else { row_starts[surplus - 1] }
    } else if paused && (surplus == 0 || !has_row) {
        text.len()
    } else {
        block_start
    }
}
