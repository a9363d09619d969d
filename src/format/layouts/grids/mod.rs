//! Each puzzle in rows: bare, spaced, ruled, in brackets, as a spreadsheet's cells, or as lists of
//! candidates. Puzzles on one line may stand among them.
//!
//! This file recognises the layout and reads one grid. `rows` tells what a line is, `cutter` finds
//! where each grid starts, and `sheet` does that where an empty row may be a gap or a row of blanks.

mod cutter;
mod rows;
mod sheet;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub(super) use self::cutter::GridCutter;
pub(super) use self::rows::{Grids, Kind};
use self::rows::{STROKES, is_ruler, read_candidates, read_row};
use crate::format::alphabet::Alphabet;
use crate::format::cells::{self, Cells};
use crate::format::error::{Cause, Refusal};
use crate::format::grid_text::Format;
use crate::format::layout::{Cutter, Extent, Found, Layout, Opening, Verdict};
use crate::format::notation::Notation;
use crate::format::origin::Origin;
use crate::format::output_format::OutputFormat;
use crate::format::records::Sink;
use crate::format::sizes::{self, Fit};
use crate::format::text::{
    Census, DELIMITERS, LARGEST_SIZE, characters, is_empty, lines, number, starts_with_date,
};

pub(super) fn recognise(opening: &Opening<'_>) -> Result<Verdict, Refusal> {
    let Opening { hints, alphabet, .. } = *opening;
    let is_ruler = |line: &[u8]| is_ruler(alphabet, &alphabet.simplify(line));
    let rows =
        opening.content().filter(|line| !is_ruler(line) && Census::of(line).is_mostly_cells());
    let rows: Vec<&[u8]> = rows.take(LARGEST_SIZE).collect();
    // A line of the strokes that other rows have for blanks is a row of blanks, if it is as long.
    let is_row_of_blanks = |line: &[u8]| {
        let mut strokes = line.iter().filter(|byte| STROKES.contains(byte));
        let is_like = |row: &&[u8]| row.len() == line.len();
        strokes.all(|stroke| rows.iter().any(|row| is_like(row) && row.contains(stroke)))
    };
    let is_sample = |line: &&[u8]| {
        line.len() >= 3
            && (!is_ruler(line) || is_row_of_blanks(line))
            && !alphabet.is_comment(line)
            && !starts_with_date(line)
    };
    let is_prose = |line: &&[u8]| {
        line.contains(&b' ')
            && line.iter().filter(|it| it.is_ascii_lowercase()).count() * 2 > line.len()
            && !Census::of(line).is_mostly_cells()
    };
    let samples = lines(opening.text).filter(is_sample).skip_while(is_prose);
    let samples: Vec<&[u8]> = samples.take(2 * LARGEST_SIZE).collect();
    let counts: Vec<[usize; 3]> = samples.iter().map(|line| counts(alphabet, line)).collect();
    for size in sizes::sizes(hints) {
        let may_be_row = |[words, characters, fields]: &&[usize; 3]| {
            *words == size || *characters == size || *fields >= size
        };
        if counts.iter().filter(may_be_row).count() * 2 > size
            && let Some(verdict) = recognise_size(opening, &samples, size)?
        {
            return Ok(verdict);
        }
    }
    Ok(Verdict::No)
}

/// The words, the characters and the fields of a line, without any trailer.
fn counts(alphabet: &Alphabet, line: &[u8]) -> [usize; 3] {
    let line = alphabet.simplify(line);
    let words = alphabet.words(rows::without_trailer(alphabet, &line));
    let fields = cells::fields(alphabet, &line).map_or(0, |fields| fields.len());
    [
        words.clone().count(),
        words.flat_map(characters).count(),
        fields.max(line.iter().filter(|&&it| it == b'|').count()),
    ]
}

/// It accepts if most of the lines that could be rows are rows of this size, and they make a grid,
/// or more than half of one.
fn recognise_size(
    opening: &Opening<'_>,
    samples: &[&[u8]],
    size: usize,
) -> Result<Option<Verdict>, Refusal> {
    let hints = opening.hints;
    let (margins, width) = margins(opening.alphabet, samples, size);
    let given = hints.column.as_ref().map(|column| number(column.as_bytes())?.checked_sub(1));
    let margin = given.flatten().map_or(*margins.start(), |margin| margin as usize);
    let read = |alphabet: &Alphabet, line: &[u8], cells: &mut Cells| {
        cells.clear();
        let row = read_row(alphabet, margin, line, cells).map(drop);
        row.or_else(
            |cause| if read_candidates(alphabet, line, cells) { Ok(()) } else { Err(cause) },
        )
    };
    let Some(fit) = sizes::fit(size, hints, samples, read) else { return Ok(None) };
    let is_sound =
        |index: usize| fit.sound.binary_search_by_key(&index, |(index, _)| *index).is_ok();
    let written = (0..samples.len()).filter(|&index| !is_empty(samples[index]));
    let could_be_row = |&index: &usize| {
        let census = Census::of(&opening.alphabet.simplify(samples[index]));
        is_sound(index) || (census.is_mostly_cells() && census.all * 2 > size)
    };
    let rows = written.clone().filter(|&index| is_sound(index));
    let is_enough = match opening.extent {
        Extent::FirstRecord => fit.sound.len() >= size,
        _ => fit.sound.len() * 2 > size,
    };
    if !is_enough || rows.clone().count() * 2 <= written.filter(could_be_row).count() {
        return Ok(None);
    }
    let is_padded =
        samples.iter().any(|line| line.iter().filter(|it| DELIMITERS.contains(it)).count() > size);
    if opening.extent == Extent::FirstRecord && (fit.is_open() || is_padded) {
        return Ok(Some(Verdict::Wait));
    }
    match (&hints.column, &hints.solution_column) {
        (_, Some(column)) => return Err(Refusal::NoTable(column.clone())),
        (Some(column), _) if given.flatten().is_none() => {
            return Err(Refusal::NoTable(column.clone()));
        }
        (None, _) if margins.start() < margins.end() => {
            return Err(Refusal::Margin { first: margins.start() + 1, last: margins.end() + 1 });
        }
        _ => {}
    }
    // The first may be a header that numbers the columns from 0.
    let is_example = |&index: &usize| !samples[index].starts_with(b"0,1,2,3");
    let example =
        rows.filter(is_example).map(|index| samples[index]).collect::<Vec<_>>().join(&b' ');
    let grids = Grids {
        margin,
        width,
        is_among_lines: false,
        gaps: hints.gaps,
        ..Grids::among_lines(fit.notation(hints)?, &example)
    };
    let is_certain = hints.size().is_some() || !may_be_4x4_lines(&fit);
    Ok(Some(Verdict::Yes(Found::at(0, grids, is_certain))))
}

fn may_be_4x4_lines(fit: &Fit) -> bool {
    fit.size() == 16 && fit.sound.iter().flat_map(|(_, values)| values).all(|&value| value <= 4)
}

/// How many empty columns a sheet may have to the left of its grids, and its width. A row with one entry may be a
/// title, and one of another width than most is broken, so neither counts.
fn margins(alphabet: &Alphabet, samples: &[&[u8]], size: usize) -> (RangeInclusive<usize>, usize) {
    let rows = samples.iter().filter(|line| DELIMITERS.iter().any(|it| line.contains(it)));
    let rows =
        rows.filter(|line| alphabet.words(line).count() > 1 && Census::of(line).is_mostly_cells());
    let mut rows: Vec<Vec<&[u8]>> = rows.filter_map(|line| cells::fields(alphabet, line)).collect();
    rows.sort_by_key(Vec::len);
    let width = rows.get(rows.len() / 2).map_or(0, Vec::len);
    rows.retain(|row| row.len() == width);
    let is_used = |column: &usize| rows.iter().any(|row| !row[*column].is_empty());
    let margins = match ((0..width).find(is_used), (0..width).rfind(is_used)) {
        (Some(first), Some(last)) if width > size && last - first < size => {
            (last + 1).saturating_sub(size)..=first.min(width - size)
        }
        _ => 0..=0,
    };
    (margins, width)
}

impl Grids {
    /// Replaces `cells` by those of the grid `own`. A fault comes with its line.
    fn read<'t>(&self, own: &'t [u8], cells: &mut Cells) -> Result<(), (&'t [u8], Cause)> {
        let (alphabet, size) = (&self.notation.alphabet, self.size());
        let rows = lines(own).filter(|line| !self.is_passed_over(line));
        cells.clear();
        let read = self.read_clues(rows.clone(), cells);
        if read.is_err() {
            cells.clear();
            if !rows.clone().all(|row| read_candidates(alphabet, row, cells)) {
                return read;
            }
        }
        let first = lines(own).next().unwrap_or(own);
        match cells.values.len() / if read.is_ok() { size } else { size * size } {
            found if found != size => Err((first, Cause::RowCount { found, wanted: size })),
            _ => cells.check_blanks(alphabet).map_err(|cause| (first, cause)),
        }
    }

    /// Where blanks are empty fields, a row with more or fewer fences than the others has shifted.
    fn read_clues<'t>(
        &self,
        rows: impl Iterator<Item = &'t [u8]> + Clone,
        cells: &mut Cells,
    ) -> Result<(), (&'t [u8], Cause)> {
        let alphabet = &self.notation.alphabet;
        let mut has_empty_fields = false;
        for row in rows.clone() {
            has_empty_fields |=
                read_row(alphabet, self.margin, row, cells).map_err(|cause| (row, cause))?;
        }
        if !has_empty_fields {
            return Ok(());
        }
        let mut widths: Vec<(usize, &[u8])> =
            rows.map(|row| (rows::width(alphabet, row), row)).collect();
        widths.sort_by_key(|(width, _)| *width);
        let wanted = widths[widths.len() / 2].0;
        match widths.iter().find(|(found, _)| *found != wanted) {
            Some(&(found, row)) => Err((row, Cause::Width { found, wanted })),
            None => Ok(()),
        }
    }
}

impl Layout for Grids {
    fn notation(&self) -> &Notation {
        &self.notation
    }

    fn origin(self: Arc<Self>) -> Origin {
        Origin { form: OutputFormat::Grid, ..Origin::of_lines(&self.notation) }
    }

    fn cutter(self: Arc<Self>) -> Cutter {
        let mut cutter = GridCutter::new(self);
        Box::new(move |text, more, pieces| cutter.cut(text, more, pieces))
    }

    /// `own` is the rows of one grid.
    fn parse(&self, own: &[u8], sink: &mut Sink<'_>) {
        match self.read(own, &mut sink.cells) {
            Ok(()) => sink.push(own, Format::Grid, Ok(())),
            Err((row, cause)) => sink.push_fault(own, Format::Grid, row, cause),
        }
    }
}
