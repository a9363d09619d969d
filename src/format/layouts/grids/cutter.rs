//! Telling where one grid ends and the next begins.
//!
//! Grids may touch, or have empty lines or titles between them. Empty lines may also part the bands
//! of one grid. A *run* is rows that touch. A *block* is runs that belong together: one grid, or
//! several if nothing shows where each ends. A block whose rows divide evenly is cut from its top.
//!
//! Rows are held back until a *window* of lines follows them, so that every decision sees the same
//! lines, wherever a read ends. A longer block is cut a window at a time.

use std::sync::Arc;

use super::rows::{Grids, Kind, Line, read_row};
use super::sheet;
use crate::format::cells::Cells;
use crate::format::error::{Cause, Gaps, Refusal};
use crate::format::layout::{More, Piece, PieceKind, Stop};
use crate::format::text::{MAX_LINE, lines, span_in};
use crate::grid::Grid;

/// A window has as many lines as so many grids have rows.
const WINDOW_GRIDS: usize = 128;
/// It also ends after so many bytes, which only comments and empty lines can bring about.
const WINDOW_BYTES: usize = 4 * MAX_LINE;
/// Rows taken across two grids clash at least two times in three, even with 17 clues. So this many
/// grids without a clash show that the rows are cut in the right places.
const PROOF_GRIDS: usize = 24;
/// By the same odds, a fault is no further than this from the first clash that it causes.
const DOUBTFUL_GRIDS: usize = 8;

pub(in crate::format) struct GridCutter {
    grids: Arc<Grids>,
    /// Whether the next lines go on with a block that was too long for its window.
    is_continued: bool,
    /// The gaps of that block, if it is a sheet.
    gaps: Option<Gaps>,
    /// Whether a sheet has had no reading. Two of its later grids then do not show equal gaps.
    is_uneven: bool,
    /// The pieces of the held lines that were given out in a pause.
    given: Vec<Piece>,
    is_holding_rows: bool,
}

/// The lines that one decision sees, and the pieces that it makes of them.
struct Window<'a, 't> {
    text: &'t [u8],
    lines: &'a [Line<'t>],
    pieces: &'a mut Vec<Piece>,
}

impl Window<'_, '_> {
    fn push(&mut self, lines: std::ops::Range<usize>, kind: PieceKind) {
        let start = span_in(self.text, self.lines[lines.start].text).start;
        let end = span_in(self.text, self.lines[lines.end - 1].text).end;
        self.pieces.push(Piece { span: start..end, kind });
    }

    fn push_grids(&mut self, lines: std::ops::Range<usize>, size: usize) {
        lines.step_by(size).for_each(|start| self.push(start..start + size, PieceKind::Records));
    }

    fn stop(&self, why: Refusal) -> Stop {
        Stop(span_in(self.text, self.lines[0].text).start, why)
    }
}

impl GridCutter {
    pub fn new(grids: Arc<Grids>) -> Self {
        Self {
            grids,
            is_continued: false,
            gaps: None,
            is_uneven: false,
            given: Vec::new(),
            is_holding_rows: false,
        }
    }

    pub fn is_holding_rows(&self) -> bool {
        self.is_holding_rows
    }

    pub fn cut(&mut self, text: &[u8], more: More, out: &mut Vec<Piece>) -> Result<usize, Stop> {
        let (lines, last_gap) = self.classify(text);
        let mut pieces = Vec::new();
        let taken = self.take_settled(text, &lines, more, &mut pieces);
        let held = &lines[*taken.as_ref().unwrap_or(&lines.len())..];
        let settled = pieces.len();
        if more == More::Pause {
            self.guess(text, held, last_gap, &mut pieces);
        }
        if let Some((given, _)) =
            self.given.iter().zip(&pieces).find(|(given, piece)| given != piece)
        {
            return Err(Stop(given.span.start, Refusal::AnsweredTooSoon));
        }
        out.extend(pieces.iter().skip(self.given.len()).cloned());
        if let Err(Stop(at, why)) = taken {
            let is_in_doubt = self.given.len() > pieces.len() && why == Refusal::UnevenSheet;
            return Err(Stop(at, if is_in_doubt { Refusal::AnsweredTooSoon } else { why }));
        }

        let length = held.first().map_or(text.len(), |line| span_in(text, line.text).start);
        if pieces.len() > self.given.len() {
            self.given = pieces;
        }
        self.given.drain(..settled);
        self.given.iter_mut().for_each(|piece| piece.move_back(length));
        self.is_holding_rows = !held.is_empty();
        Ok(length)
    }

    /// The lines of `text` that matter, and the number of empty ones after the last.
    fn classify<'t>(&self, text: &'t [u8]) -> (Vec<Line<'t>>, usize) {
        let (mut all, mut gap, mut cells) = (Vec::new(), 0, Cells::default());
        for line in lines(text) {
            match self.grids.classify(line, &mut cells) {
                Kind::Ignored => {}
                Kind::Empty => gap += 1,
                kind => all.push(Line { text: line, kind, gap: std::mem::take(&mut gap) }),
            }
        }
        (all, gap)
    }

    /// Cuts the lines that nothing further on can change, and returns their number.
    fn take_settled(
        &mut self,
        text: &[u8],
        lines: &[Line<'_>],
        more: More,
        pieces: &mut Vec<Piece>,
    ) -> Result<usize, Stop> {
        // A block is looked at with the run after it, which shows whether it goes on.
        let longest = (WINDOW_GRIDS + 2) * self.grids.size();
        let (mut taken, mut next_record) = (0, 0);
        while let Some(first) = lines.get(taken) {
            next_record = next_record.max(taken);
            next_record +=
                lines[next_record..].iter().take_while(|it| it.kind != Kind::Record).count();
            let horizon = span_in(text, first.text).start + WINDOW_BYTES;
            let seen = &lines[taken..next_record.max(taken + 1).min(taken + longest)];
            let seen = &seen[..seen.partition_point(|it| span_in(text, it.text).start < horizon)];
            let is_whole =
                next_record < lines.len() || seen.len() == longest || text.len() > horizon;
            if first.kind.is_row() && !is_whole && more != More::End {
                break;
            }
            taken += self.take(&mut Window { text, lines: seen, pieces })?;
        }
        Ok(taken)
    }

    /// Adds the pieces that `held` will have unless the input is broken, for a writer that waits.
    fn guess(&self, text: &[u8], mut held: &[Line<'_>], last_gap: usize, pieces: &mut Vec<Piece>) {
        let size = self.grids.size();
        let mut trial = Self {
            is_continued: self.is_continued,
            gaps: self.gaps,
            is_uneven: self.is_uneven,
            ..Self::new(self.grids.clone())
        };
        while let Some(first) = held.first() {
            let length = if first.kind.is_row() { block_length(held, size) } else { 1 };
            let stretch = &held[..sheet::stretch_length(held).max(length)];
            let has_ended = stretch.len() < held.len() || last_gap > 0;
            let is_one_grid = stretch.len() == size && has_ended;
            let is_in_doubt = stretch.iter().any(|line| line.kind.is_doubtful()) && !is_one_grid;
            let is_whole = length.is_multiple_of(size)
                || held.len() >= length + size
                || (length > size && last_gap > 0 && held[1..length].iter().all(|it| it.gap == 0));
            if first.kind.is_row() && (is_in_doubt || !is_whole) {
                return;
            }
            match trial.take(&mut Window { text, lines: held, pieces }) {
                Ok(taken) => held = &held[taken..],
                Err(_) => return,
            }
        }
    }

    /// Cuts the first block, or the first line if that is no row. Returns how many lines it took.
    fn take(&mut self, window: &mut Window<'_, '_>) -> Result<usize, Stop> {
        let (lines, size) = (window.lines, self.grids.size());
        let longest = WINDOW_GRIDS * size;
        let was_continued = std::mem::take(&mut self.is_continued);
        let gaps = self.gaps.take();
        self.is_uneven &= lines[0].gap == 0;
        if !lines[0].kind.is_row() {
            let is_record = lines[0].kind == Kind::Record;
            window.push(0..1, if is_record { PieceKind::Line } else { PieceKind::Skipped });
            return Ok(1);
        }
        let length = block_length(lines, size);
        let block = &lines[..length.min(longest)];
        let has_bands = |rows: &[Line<'_>]| {
            rows[1..].iter().any(|row| row.gap > 0) && self.has_gaps_at_bands(rows)
        };
        let is_in_bands =
            block.chunks_exact(size).filter(|rows| has_bands(rows)).count() * 2 * size
                > block.len();
        // Titles at equal distances show where a sheet's grids are, so the whole stretch goes first.
        let stretch = length - 1 + sheet::stretch_length(&lines[length - 1..]);
        let sheet = &lines[..stretch.min(longest)];
        if !is_in_bands
            && let Some(taken) = self.take_sheet(window, sheet, stretch > longest, gaps)?
        {
            return Ok(taken);
        }
        if block.iter().all(|line| line.kind == Kind::Void) && (length != size || was_continued) {
            // The last of a long run of empty rows may be the top of a grid.
            self.is_continued = length > longest;
            return Ok(if length > longest { longest - size } else { length });
        }
        let is_written = |line: &Line<'_>| line.kind != Kind::Void;
        if !is_in_bands && stretch != size && block.iter().any(|line| line.kind.is_doubtful()) {
            // Nothing tells the empty rows at its edges from gaps, so its other rows must be a grid.
            let start = block.iter().position(is_written).unwrap_or(0);
            let end = block.iter().rposition(is_written).map_or(start, |last| last + 1);
            if end - start > size + 1 || length > longest {
                return Err(window.stop(Refusal::UnevenSheet));
            }
            let is_sound = end - start != size || self.has_no_clash(&block[start..end]);
            let broken = PieceKind::Broken(Cause::Misaligned { rows: length, size });
            window.push(start..end, if is_sound { PieceKind::Records } else { broken });
            return Ok(length);
        }
        if length > longest {
            return self.take_long_block(window, block, was_continued);
        }
        self.take_block(window, block, was_continued)?;
        Ok(length)
    }

    fn take_sheet(
        &mut self,
        window: &mut Window<'_, '_>,
        lines: &[Line<'_>],
        goes_on: bool,
        gaps_so_far: Option<Gaps>,
    ) -> Result<Option<usize>, Stop> {
        let size = self.grids.size();
        let sheet = sheet::Sheet { lines, size, goes_on, gaps_so_far, given_gaps: self.grids.gaps };
        let reading = sheet.read(|rows| self.has_no_clash(rows)).map_err(|why| window.stop(why))?;
        let is_shown = |it: &sheet::Reading| {
            !self.is_uneven
                || lines.len() == size
                || (it.starts.len() > 2 && self.has_no_clash(&lines[it.starts[0]..][..size]))
        };
        let Some(sheet::Reading { gaps, mut starts }) = reading.filter(is_shown) else {
            self.is_uneven |= lines.iter().any(|line| line.kind.is_doubtful());
            return Ok(None);
        };
        let mut taken = lines.len();
        if goes_on {
            // The grids at the end are left to the next window, which sees what comes after them.
            let kept = (starts.len() / 2).max(1);
            taken = starts.get(kept).copied().unwrap_or(starts[0] + size);
            self.gaps = (kept < starts.len()).then_some(Gaps { above: 0, ..gaps });
            self.is_continued = true;
            starts.truncate(kept);
        }
        let (mut starts, mut index) = (starts.into_iter().peekable(), 0);
        while index < taken {
            let is_grid = starts.next_if_eq(&index).is_some();
            match lines[index].kind {
                _ if is_grid => window.push(index..index + size, PieceKind::Records),
                Kind::Void | Kind::Names => {}
                _ => window.push(index..index + 1, PieceKind::Skipped),
            }
            index += if is_grid { size } else { 1 };
        }
        Ok(Some(taken))
    }

    /// `block` is as much of it as a window holds.
    fn take_long_block(
        &mut self,
        window: &mut Window<'_, '_>,
        block: &[Line<'_>],
        was_continued: bool,
    ) -> Result<usize, Stop> {
        let size = self.grids.size();
        let ends_a_grid = |end: &usize| {
            block[..*end].rchunks(size).take(PROOF_GRIDS).all(|rows| self.has_no_clash(rows))
        };
        match (block.len() + 1 - size..=block.len()).rev().find(ends_a_grid) {
            Some(end) if end < block.len() => {
                self.take_block(window, &block[..end], was_continued)?;
                Ok(end)
            }
            // A fault among the last grids does not show yet, so they are left to the next window.
            _ => {
                let taken = block.len() - 2 * PROOF_GRIDS * size;
                window.push_grids(0..taken, size);
                self.is_continued = true;
                Ok(taken)
            }
        }
    }

    fn take_block(
        &self,
        window: &mut Window<'_, '_>,
        block: &[Line<'_>],
        was_continued: bool,
    ) -> Result<(), Stop> {
        let (size, rows) = (self.grids.size(), block.len());
        let sound_rows = block.iter().filter(|line| line.kind != Kind::BrokenRow).count();
        if self.grids.is_among_lines && sound_rows * 2 <= rows {
            // What is left of puzzles on single lines. Each keeps its own answer.
            (0..rows).for_each(|index| window.push(index..index + 1, PieceKind::Line));
            return Ok(());
        }
        if rows > size
            && rows % size == 1
            && block[0].kind == Kind::BrokenRow
            && !was_continued
            && !self.grids.is_among_lines
        {
            // A title that is mostly digits.
            window.push(0..1, PieceKind::Skipped);
            window.push_grids(1..rows, size);
            return Ok(());
        }
        let is_sound = |rows| self.has_gaps_at_bands(rows) || self.has_no_clash(rows);
        if rows.is_multiple_of(size) && block.chunks(size).all(is_sound) {
            window.push_grids(0..rows, size);
            return Ok(());
        }

        // Under a third of a grid is another's surplus.
        let count = ((rows + size - size.div_ceil(3)) / size).max(1);
        let is_one_fault = [1, self.grids.band_height()].contains(&rows.abs_diff(count * size));
        let doubtful = self.doubtful_grids(block, count, is_one_fault);
        if was_continued && doubtful.start == 0 {
            return Err(window.stop(Refusal::AnsweredTooSoon));
        }
        let (start, end) = (doubtful.start * size, rows - (count - doubtful.end) * size);
        window.push_grids(0..start, size);
        for index in doubtful.clone() {
            let own =
                index * size..if index + 1 == doubtful.end { end } else { (index + 1) * size };
            // Reading a lone grid tells how many rows it has.
            let is_lone = doubtful.len() == 1 && own.len() != size;
            let broken = PieceKind::Broken(Cause::Misaligned { rows, size });
            window.push(own, if is_lone { PieceKind::Records } else { broken });
        }
        window.push_grids(end..rows, size);
        Ok(())
    }

    /// Which of the `count` grids of `block` could be the one that has too few or too many rows.
    ///
    /// It is not after the first clash when the rows are cut from the top, nor before the first when
    /// they are cut from the bottom. If those contradict, or several rows are off, there may be
    /// several faults, and the grids around them are in doubt too.
    fn doubtful_grids(
        &self,
        block: &[Line<'_>],
        count: usize,
        is_one_fault: bool,
    ) -> std::ops::Range<usize> {
        let (size, last) = (self.grids.size(), count - 1);
        let is_sound = |rows: &&[Line<'_>]| self.has_gaps_at_bands(rows) && self.has_no_clash(rows);
        let latest = block.chunks(size).take(last).take_while(is_sound).count();
        let from_bottom = block.rchunks(size).take(last).take_while(is_sound);
        let earliest = last - from_bottom.count();
        let margin = if is_one_fault && earliest <= latest { 0 } else { DOUBTFUL_GRIDS };
        earliest.min(latest).saturating_sub(margin)..count.min(earliest.max(latest) + 1 + margin)
    }

    /// Whether a grid has empty lines only between its bands, or else between all of its rows.
    fn has_gaps_at_bands(&self, rows: &[Line<'_>]) -> bool {
        let mut bands = rows.chunks(self.grids.band_height());
        rows[1..].iter().all(|row| row.gap > 0)
            || bands.all(|band| band[1..].iter().all(|row| row.gap == 0))
    }

    /// Whether the clues of a grid's rows obey the rules. A row that cannot be read counts as blank.
    fn has_no_clash(&self, rows: &[Line<'_>]) -> bool {
        let (notation, size) = (&self.grids.notation, self.grids.size());
        let mut cells = Cells::default();
        for (index, row) in rows.iter().enumerate() {
            if read_row(&notation.alphabet, self.grids.margin, row.text, &mut cells).is_err() {
                cells.values.truncate(index * size);
            }
            cells.values.resize((index + 1) * size, 0);
        }
        Grid::from_fitting(&notation.shape, notation.symbols(), &cells.values).conflict().is_none()
    }
}

/// The number of lines in the first block. Two parts that each leave rows over belong together if
/// those rows fit into one grid. Any prose between them then counts as a broken row.
fn block_length(lines: &[Line<'_>], size: usize) -> usize {
    let mut length = part_length(lines, size);
    loop {
        let prose = lines[length..].iter().take_while(|line| line.kind == Kind::Prose).count();
        let next = part_length(&lines[length + prose..], size);
        let (own_rest, next_rest) = (length % size, next % size);
        let is_in_sheet =
            lines[..length + prose + next].iter().any(|line| line.kind == Kind::Void) && prose > 0;
        let is_next_whole = || {
            next_rest == 0 && !(size == 4 && are_halves(&lines[..length], &lines[length + prose..]))
        };
        if own_rest == 0 || is_next_whole() || is_in_sheet || own_rest + next_rest.max(prose) > size
        {
            return length;
        }
        length += prose + next;
    }
}

/// Whether the first four rows of `after` are bands of two 4x4s that touch, and not one grid. They are
/// if the rows `before` stand in bands, or if such runs of four end in a lone band.
fn are_halves(before: &[Line<'_>], after: &[Line<'_>]) -> bool {
    let mut lengths = runs(after).map(<[_]>::len);
    lengths.next() == Some(4)
        && (before[1..].iter().any(|row| row.gap > 0) || lengths.find(|&it| it != 4) == Some(2))
}

/// The runs at the start of `lines`, up to the first line that is no row.
fn runs<'a, 't>(lines: &'a [Line<'t>]) -> impl Iterator<Item = &'a [Line<'t>]> {
    lines
        .chunk_by(|a, b| a.kind.is_row() && b.kind.is_row() && b.gap == 0)
        .take_while(|run| run[0].kind.is_row())
}

/// The number of rows in the first run. If that is a band, the runs after it count too, up to the
/// first wider gap or the first whole grid.
fn part_length(lines: &[Line<'_>], size: usize) -> usize {
    let mut runs = runs(lines).peekable();
    let first = runs.next().map_or(0, <[_]>::len);
    let is_band = first < size && first <= size / 2 + 1;
    let band_gap = runs.peek().filter(|_| is_band).map_or(0, |run| run[0].gap);
    // The last band of a 4x4 and the first of the next are as tall as a grid.
    let goes_on = |run: &&[Line<'_>]| {
        run[0].gap <= band_gap && (size == 4 || !run.len().is_multiple_of(size))
    };
    first + runs.take_while(goes_on).map(<[_]>::len).sum::<usize>()
}
