//! Plain text, from lines to records: telling where one grid ends and the next begins.
//!
//! Grids may touch, or stand apart with empty lines or prose between them, and empty lines may also
//! part the bands of one grid. A *run* is rows that touch. A *block* is one run of a grid's height
//! or more, or the shorter runs that together come nearest to it. Where grids stand just as far
//! apart as their bands, nothing shows where one ends, and they are one block like grids that touch.

use super::error::Cause;
use super::layout::Layout;
use super::records::{Fault, Records};
use super::text::{Kind, is_closing_line};
use super::{Format, lines, split_line};
use crate::grid::Grid;

#[derive(Clone, Copy)]
struct Row<'a> {
    number: u64,
    /// Where it starts in the chunk.
    start: usize,
    text: &'a [u8],
    is_void: bool,
    /// The empty lines and those of prose just above it.
    gap: usize,
    follows_prose: bool,
}

/// The rows since the last one-line record.
struct Rows<'a> {
    layout: &'a Layout,
    has_grids: bool,
    rows: Vec<Row<'a>>,
    gap: usize,
    follows_prose: bool,
    scratch: Vec<u8>,
}

impl<'a> Rows<'a> {
    fn new(layout: &'a Layout, has_grids: bool) -> Self {
        Self {
            layout,
            has_grids,
            rows: Vec::new(),
            gap: 0,
            follows_prose: false,
            scratch: Vec::new(),
        }
    }

    /// Takes in a line, unless it is a record of its own.
    fn absorb(&mut self, number: u64, start: usize, text: &'a [u8]) -> bool {
        match self.layout.notation.kind_of(text, &mut self.scratch) {
            Kind::Ignored => {}
            Kind::Empty => self.gap += 1,
            Kind::Void if !self.has_grids => self.gap += 1,
            Kind::Prose if self.has_grids || is_closing_line(text) => {
                (self.gap, self.follows_prose) = (self.gap + 1, true)
            }
            kind @ (Kind::Row | Kind::Void) => {
                let (gap, follows_prose) =
                    (std::mem::take(&mut self.gap), std::mem::take(&mut self.follows_prose));
                self.rows.push(Row {
                    number,
                    start,
                    text,
                    is_void: kind == Kind::Void,
                    gap,
                    follows_prose,
                });
            }
            Kind::Prose | Kind::Record => return false,
        }
        true
    }

    fn push_records(&mut self, records: &mut Records) {
        for block in blocks(&self.rows, self.layout.shape.size()) {
            Block { layout: self.layout, has_grids: self.has_grids, records }.push(block);
        }
        self.rows.clear();
    }
}

/// Adds the records of `text`, whose first line has the number `number`.
pub(super) fn parse(
    layout: &Layout,
    has_grids: bool,
    text: &[u8],
    mut number: u64,
    records: &mut Records,
) {
    let (mut rows, mut rest) = (Rows::new(layout, has_grids), text);
    loop {
        if layout.is_plain && rows.rows.is_empty() {
            (rest, number) = records.push_plain_lines(text, rest, number);
        }
        if rest.is_empty() {
            return rows.push_records(records);
        }
        let (start, (line, after)) = (text.len() - rest.len(), split_line(rest));
        if !rows.absorb(number, start, line) {
            rows.push_records(records);
            records.push_text(layout, number, start..start + line.len(), line);
        }
        (rest, number) = (after, number + 1);
    }
}

/// How much of `text`, which is whole lines, can be parsed without knowing what follows.
///
/// Rows at the end are held back, because more rows could change their reading. If the input has
/// `paused`, its writer may be waiting for an answer, and whole grids are let go.
pub(super) fn settled_length(layout: &Layout, has_grids: bool, text: &[u8], paused: bool) -> usize {
    /// Beyond this, rows are parsed in pieces.
    const LONGEST_HELD: usize = 1 << 20;

    let (mut rows, size) = (Rows::new(layout, has_grids), layout.shape.size());
    let last_start =
        memchr::memrchr(b'\n', &text[..text.len().saturating_sub(1)]).map_or(0, |feed| feed + 1);
    if layout.notation.kind_of(split_line(&text[last_start..]).0, &mut rows.scratch) == Kind::Record
    {
        return text.len();
    }
    for (start, line) in lines(text) {
        if !rows.absorb(0, start, line) {
            rows.rows.clear();
        }
    }
    // A block is settled once it, or one after it, is whole and has ended.
    let all = blocks(&rows.rows, size);
    let has_ended = |index: usize| {
        let band_gap = band_gap(all[index]);
        let may_go_on = |next: &&[Row<'_>]| index + 2 == all.len() && band_gap == Some(next[0].gap);
        match all.get(index + 1) {
            Some(next) => paused || !may_go_on(next),
            None => paused || rows.follows_prose || rows.gap > band_gap.unwrap_or(0),
        }
    };
    let is_settled = |&index: &usize| {
        has_ended(index)
            && (all[index].len().is_multiple_of(size)
                || (paused && rows.gap > 0 && all[index].len() + 1 >= size))
    };
    let open = (0..all.len()).rfind(is_settled).map_or(0, |index| index + 1);
    match all.get(open) {
        Some(block) if text.len() - block[0].start > LONGEST_HELD => {
            // A multiple of both heights, with and without a void row after each grid.
            let whole = block.len() / (size * (size + 1)) * size * (size + 1);
            block.get(whole).filter(|_| whole > 0).map_or(text.len(), |row| row.start)
        }
        Some(block) => block[0].start,
        None => text.len(),
    }
}

fn runs<'r, 'a>(rows: &'r [Row<'a>]) -> impl Iterator<Item = &'r [Row<'a>]> {
    rows.chunk_by(|_, next| next.gap == 0)
}

/// The empty lines above each band but the first, if `rows` are equal bands equally far apart.
fn band_gap(rows: &[Row<'_>]) -> Option<usize> {
    let height = runs(rows).next()?.len();
    let gap = rows.get(height)?.gap;
    let is_alike =
        |run: &[Row<'_>]| run.len() == height && run[0].gap == gap && !run[0].follows_prose;
    runs(&rows[height..]).all(is_alike).then_some(gap)
}

fn blocks<'r, 'a>(rows: &'r [Row<'a>], size: usize) -> Vec<&'r [Row<'a>]> {
    let (mut blocks, mut start, mut end, mut last) = (Vec::new(), 0, 0, 0);
    for grid in likely_grids(rows, size) {
        let is_banded = runs(grid).next().is_some_and(|run| run.len() * 2 <= size);
        if end > start
            && !(is_banded
                && end - last == size
                && band_gap(&rows[last..end + grid.len()]).is_some())
        {
            blocks.push(&rows[std::mem::replace(&mut start, end)..end]);
        }
        (last, end) = (end, end + grid.len());
    }
    blocks.extend(Some(&rows[start..]).filter(|rest| !rest.is_empty()));
    blocks
}

fn likely_grids<'r, 'a>(mut rows: &'r [Row<'a>], size: usize) -> Vec<&'r [Row<'a>]> {
    let mut blocks = Vec::new();
    while !rows.is_empty() {
        let (mut height, mut widest_gap) = (0, 0);
        for run in runs(rows) {
            let is_nearer = (height + run.len()).abs_diff(size) < height.abs_diff(size);
            let starts_a_grid = (run.len() + 1 >= size && height + run.len() != size)
                || (height + 1 == size && (1..run[0].gap).contains(&widest_gap));
            if height > 0 && (!is_nearer || starts_a_grid) {
                break;
            }
            widest_gap = if height == 0 { 0 } else { widest_gap.max(run[0].gap) };
            height += run.len();
            if height >= size {
                break;
            }
        }
        blocks.extend(rows.split_off(..height));
    }
    blocks
}

/// Turns one block into records.
struct Block<'a> {
    layout: &'a Layout,
    has_grids: bool,
    records: &'a mut Records,
}

impl Block<'_> {
    fn push(&mut self, block: &[Row<'_>]) {
        let (size, mut scratch) = (self.layout.shape.size(), Vec::new());
        if !self.has_grids
            && block
                .iter()
                .filter(|row| self.layout.notation.read_row(row.text, &mut scratch).is_ok())
                .count()
                * 2
                <= block.len()
        {
            // Stumps among one-line puzzles: each keeps its own answer.
            return block.iter().for_each(|row| {
                self.records.push_text(
                    self.layout,
                    row.number,
                    row.start..row.start + row.text.len(),
                    row.text,
                )
            });
        }
        let first_run = runs(block).next().map_or(0, <[_]>::len);
        if block.len() == size
            && runs(block).any(|run| run.len() != first_run)
            && self.read(block).is_ok()
            && !self.is_sound(block)
        {
            // Uneven runs that clash are the stumps of different grids.
            return runs(block).for_each(|run| self.push_grid(run));
        }
        if let Some(rows) = without_void_dividers(block, size) {
            return rows.chunks(size).for_each(|rows| self.push_grid(rows));
        }
        let (before, after) = self.sound_grids(block);
        let (front, rest) = block.split_at(before * size);
        let (doubtful, back) = rest.split_at(rest.len() - after * size);
        front.chunks(size).for_each(|rows| self.push_grid(rows));
        match grids_meant(doubtful.len(), size) {
            0 => {}
            1 => self.push_grid(doubtful),
            count => {
                for row in doubtful.iter().step_by(size).take(count) {
                    let fault = Fault::new(
                        row.number,
                        row.text,
                        Cause::Misaligned { rows: block.len(), size },
                    );
                    self.records.push(self.layout, row.number, 0..0, Format::Grid, Err(fault));
                }
            }
        }
        back.chunks(size).for_each(|rows| self.push_grid(rows));
    }

    /// How many grids at the front and at the back of a block can be trusted.
    ///
    /// When the rows do not divide evenly, some grid has too few or too many. Rows taken across two
    /// grids nearly always clash, so the faulty grid is not after the first clash counting from the
    /// front, nor before the first counting from the back. Every grid that it could be is in doubt.
    fn sound_grids(&self, block: &[Row<'_>]) -> (usize, usize) {
        let size = self.layout.shape.size();
        if block.len().is_multiple_of(size) {
            return (block.len() / size, 0);
        }
        let last = grids_meant(block.len(), size) - 1;
        let latest = block.chunks(size).take(last).take_while(|rows| self.is_sound(rows)).count();
        let earliest =
            last - block.rchunks(size).take(last).take_while(|rows| self.is_sound(rows)).count();
        (earliest.min(latest), last - earliest.max(latest))
    }

    fn is_sound(&self, rows: &[Row<'_>]) -> bool {
        self.read(rows).is_ok_and(|values| {
            Grid::from_fitting(&self.layout.shape, self.layout.symbols(), &values)
                .conflict()
                .is_none()
        })
    }

    fn push_grid(&mut self, rows: &[Row<'_>]) {
        let (first, last, values) = (rows[0], rows[rows.len() - 1], self.read(rows));
        self.records.push(
            self.layout,
            first.number,
            first.start..last.start + last.text.len(),
            Format::Grid,
            values.as_deref().map_err(Fault::clone),
        );
    }

    fn read(&self, rows: &[Row<'_>]) -> Result<Vec<u8>, Fault> {
        let (shape, fault) =
            (&self.layout.shape, |row: &Row<'_>, cause| Fault::new(row.number, row.text, cause));
        let (mut values, mut cells) =
            (Vec::with_capacity(shape.cells()), Vec::with_capacity(shape.size()));
        for (index, row) in rows.iter().enumerate() {
            self.layout
                .notation
                .read_row(row.text, &mut cells)
                .map_err(|cause| fault(row, cause))?;
            if index > 0 && row.follows_prose {
                return Err(fault(row, Cause::Interrupted));
            }
            values.extend(&cells);
        }
        if rows.len() == shape.size() {
            Ok(values)
        } else {
            Err(fault(&rows[0], Cause::RowCount { found: rows.len(), wanted: shape.size() }))
        }
    }
}

/// How many grids so many rows were meant to be. Under a third of a grid is another's surplus.
fn grids_meant(rows: usize, size: usize) -> usize {
    ((rows + size - size.div_ceil(3)) / size).max(rows.min(1))
}

/// A spreadsheet writes an empty line as delimiters, just as it writes a row of blanks. If such
/// lines are what keeps the block from being whole grids, this is the block without them.
fn without_void_dividers<'a>(block: &[Row<'a>], size: usize) -> Option<Vec<Row<'a>>> {
    let voids =
        |rows: &mut dyn Iterator<Item = &Row<'_>>| rows.take_while(|row| row.is_void).count();
    let (leading, trailing) = (voids(&mut block.iter()), voids(&mut block.iter().rev()));
    if leading == block.len() && leading != size {
        return Some(Vec::new());
    }
    let is_whole = block.len().is_multiple_of(size);
    if !block.iter().any(|row| row.is_void) || (is_whole && block.len() < 2 * size + 1) {
        return None;
    }
    // Readings that differ are told apart by nothing, so only a single one counts.
    let mut readings: Vec<Vec<Row<'a>>> = Vec::new();
    for (skipped, divider) in (0..=leading.min(3))
        .flat_map(|skipped| (usize::from(is_whole)..=2).map(move |divider| (skipped, divider)))
    {
        let (mut rows, mut rest) = (Vec::new(), &block[skipped..]);
        while rest.len() > trailing
            && rest.len() >= size
            && rest[size..].iter().take(divider).all(|row| row.is_void)
        {
            rows.extend(&rest[..size]);
            rest = &rest[rest.len().min(size + divider)..];
        }
        let is_new = readings.iter().all(|other| {
            other.iter().map(|row| row.start).ne(rows.iter().map(|row: &Row<'_>| row.start))
        });
        if rest.len() <= trailing && !rows.is_empty() && is_new {
            readings.push(rows);
        }
    }
    readings.pop().filter(|_| readings.is_empty())
}
