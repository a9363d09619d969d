//! Tables whose records differ in their rules: in their size, or in the map of their jigsaw.
//!
//! A source reads all records by the rules of the first. This then looks at those that need others.

use super::alphabet::Alphabet;
use super::batch::Batch;
use super::cells::Cells;
use super::error::{Cause, ParseError, ParseErrorKind, Refusal};
use super::failure::StreamError;
use super::fields::ColumnKey;
use super::hints::Hints;
use super::notation::Notation;
use super::record::Record;
use super::records::{Fault, Records};
use super::sizes::{alphabets, sizes};
use super::text::{Census, words};
use crate::grid::{Grid, Shape};

pub(super) fn give_records_their_rules(batch: &mut Batch) -> Result<(), StreamError> {
    let origin = batch.origin.clone();
    if let Some(key) = origin.puzzles.as_ref().filter(|_| origin.hints.allows_other_sizes())
        && batch.records.faults().iter().any(may_have_other_size)
    {
        let mut sizes = OtherSizes { hints: &origin.hints, known: Vec::new() };
        revise(batch, |record| sizes.read(record, key));
    }
    if let Some(name) = origin.hints.regions_column.as_ref().filter(|_| origin.is_known) {
        let key = batch.locate(name).map_err(|why| origin.refused(None, why))?;
        let mut last = None;
        revise(batch, |record| with_own_regions(record, &key, &mut last));
    }
    Ok(())
}

/// Gives each record what `reread` makes of it, or else leaves it as it is.
fn revise(batch: &mut Batch, mut reread: impl FnMut(Record<'_>) -> Option<Result<Grid, Fault>>) {
    let mut revised = Records::default();
    for record in batch.iter() {
        let place = record.place().clone();
        match reread(record) {
            None => revised.push_like(place, &batch.records, record.place()),
            Some(Ok(puzzle)) => revised.push_grid(place, puzzle),
            Some(Err(fault)) => revised.push_fault(place, fault),
        }
    }
    revised.texts = std::mem::take(&mut batch.records.texts);
    revised.skipped = std::mem::take(&mut batch.records.skipped);
    batch.records = revised;
}

fn may_have_other_size(fault: &Fault) -> bool {
    matches!(
        fault.cause,
        Cause::Length { .. } | Cause::Symbol { .. } | Cause::Uneven | Cause::Misplaced(_)
    )
}

/// Reads the puzzles that have another size than the first of their input.
struct OtherSizes<'a> {
    hints: &'a Hints,
    /// The sizes that have been tried.
    known: Vec<Size>,
}

struct Size {
    size: usize,
    alphabets: Vec<Alphabet>,
    /// The error is why it has none.
    shape: Result<Shape, String>,
}

impl OtherSizes<'_> {
    fn read(&mut self, record: Record<'_>, key: &ColumnKey) -> Option<Result<Grid, Fault>> {
        record.content().err().filter(|fault| may_have_other_size(fault))?;
        let (text, usual) = (record.text_of(key), record.notation().shape.size());
        let census = Census::of(&text);
        // A prompt may have a few numbers beside its grid, but a broken larger grid has many.
        let may_have = |&size: &usize| {
            size != usual && census.all >= size * size && census.cells <= (size + 2) * size + 16
        };
        sizes(&self.hints.for_any_size()).into_iter().filter(may_have).find_map(|size| {
            let Size { alphabets, shape, .. } = self.prepare(size);
            let placeholder = Shape::boxes(1, size).ok()?;
            let read = |alphabet: &Alphabet| {
                let shape = shape.as_ref().unwrap_or(&placeholder).clone();
                let (notation, mut cells) =
                    (Notation::new(shape, alphabet.clone(), false), Cells::default());
                notation.read(&text, &mut cells).ok()?;
                Some(Grid::from_written(&notation.shape, notation.symbols(), &cells.values))
            };
            let puzzle =
                alphabets.iter().find_map(read).filter(|it| size > usual || may_be_proper(it))?;
            Some(shape.as_ref().map(|_| puzzle).map_err(|why| fault(record, &text, why)))
        })
    }

    fn prepare(&mut self, size: usize) -> &Size {
        let index = self.known.iter().position(|known| known.size == size).unwrap_or_else(|| {
            let hints = self.hints.for_size(size);
            let shape = hints.shape_of(size).map_err(|why| match why {
                Refusal::Rules(why) => why.to_string(),
                _ => {
                    format!("the puzzle is {size}x{size}, and nothing says which way its boxes lie")
                }
            });
            self.known.push(Size { size, alphabets: alphabets(size, &hints), shape });
            self.known.len() - 1
        });
        &self.known[index]
    }
}

/// Whether `puzzle` has all values but one among its clues, as any with one solution does. What is left of
/// a larger puzzle that was cut short hardly ever has.
fn may_be_proper(puzzle: &Grid) -> bool {
    let seen = puzzle.to_values().into_iter().fold(0u128, |seen, value| seen | 1 << value) >> 1;
    seen.count_ones() as usize + 1 >= puzzle.size()
}

/// `last` is the map of the record before, and its shape.
fn with_own_regions(
    record: Record<'_>,
    key: &ColumnKey,
    last: &mut Option<(String, Shape)>,
) -> Option<Result<Grid, Fault>> {
    let (puzzle, text) = (record.puzzles().grid(record.index()?), record.text_of(key));
    let map = map_in(&text, puzzle.shape().cells());
    let shape = match last {
        Some((known, shape)) if *known == map => Ok(shape.clone()),
        _ => Shape::regions(&map)
            .and_then(|shape| shape.with_rules(record.batch.origin.hints.rules))
            .map(|shape| last.insert((map, shape)).1.clone())
            .map_err(|why| why.to_string()),
    };
    let why = match shape {
        Ok(shape) if shape.size() == puzzle.size() => {
            return Some(Ok(Grid::from_masks(&shape, puzzle.symbols(), puzzle.masks().into())));
        }
        Ok(shape) => format!("it is for a {shape}, and the puzzle has {} rows", puzzle.size()),
        Err(_) if text.trim_ascii().is_empty() => "it is missing".into(),
        Err(why) => why,
    };
    Some(Err(fault(record, &text, &format!("the map of regions cannot be used: {why}"))))
}

/// One character for each cell. `text` may also be a list, whose regions may have longer names.
fn map_in(text: &[u8], cells: usize) -> String {
    if words(text).count() != cells {
        return words(text).map(String::from_utf8_lossy).collect();
    }
    let mut names = Vec::new();
    let sign_of = |word| {
        let index = names.iter().position(|name| *name == word).unwrap_or(names.len());
        names.extend((index == names.len()).then_some(word));
        ('A'..).filter(|sign| sign.is_alphabetic()).nth(index)
    };
    words(text).filter_map(sign_of).collect()
}

fn fault(record: Record<'_>, text: &[u8], why: &str) -> Fault {
    Fault::new(record.line(), text, Cause::Other(ParseError::new(ParseErrorKind::Shape, why)))
}
