//! The records that flow from a source, through a job, to a sink.
//!
//! ```text
//! puzzles   rows with a byte for each cell, or grids with their own shapes
//! places    the line of each record, and its fault if it has one
//! carried   nothing, spans of text that are split on demand, or typed columns
//! ```
//!
//! A [`Source`] only frames a batch, under the lock. A worker then decodes it.

use std::any::Any;
use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use super::changes::{Change, ColumnChoices};
use super::chunk::Chunk;
use super::error::{ReadError, Refusal};
use super::failure::StreamError;
use super::fields::{ColumnKey, Field};
use super::grid_text::Format;
use super::notation::Notation;
use super::origin::{Origin, Style};
use super::record::Record;
use super::records::{Place, Records, Text};
use super::variety;
use crate::grid::{Isomorphism, Shape, Symbols};

/// The whole of any input.
pub(crate) const ALL: Range<u64> = 0..u64::MAX;

/// Cuts one input into batches. A new format implements it, and is named in `input`.
pub(crate) trait Source: Send {
    /// Frames about `records` records in `batch`, or those that a live input has ready. Returns `false`
    /// at the end of the input.
    fn next(&mut self, records: usize, batch: &mut Batch) -> Result<bool, ReadError>;

    /// Whether it is known that no record follows the last batch.
    fn is_exhausted(&self) -> bool;
}

/// Adds the records for some of the rows of a binary batch, and returns the columns that they carry.
pub(super) type Decoder =
    Box<dyn Fn(Range<u64>, &mut Records) -> io::Result<Option<Box<dyn TypedRows>>> + Send + Sync>;

/// The typed columns of a batch. They have a row for each record.
pub(super) trait TypedRows: Any + Send + Sync {
    /// Adds the columns of one row, as they would be written.
    fn fields<'a>(&'a self, row: usize, fields: &mut Vec<Field<'a>>);

    /// The column that the user means by `name`.
    fn locate(&self, name: &str) -> Result<ColumnKey, Refusal>;

    /// The text of one column. It is empty for a null.
    fn column(&self, row: usize, key: &ColumnKey) -> Cow<'_, [u8]>;

    /// A copy of some rows, with their grids changed if there are `changes`.
    fn select(
        &self,
        rows: &[usize],
        changes: Option<Changes<'_>>,
    ) -> Result<Box<dyn TypedRows>, Objection>;

    /// A copy of `rows`, each of which is in the columns of some batch of the same input as these.
    fn gather(&self, rows: &[(&dyn TypedRows, usize)]) -> Result<Box<dyn TypedRows>, String>;
}

/// The change to each of some rows, unless it is invalid, and the columns to keep or to drop.
pub(super) type Changes<'a> = (&'a [Option<Change<'a>>], &'a ColumnChoices);

/// Why some rows cannot be selected.
#[cfg_attr(not(feature = "parquet"), expect(dead_code, reason = "only typed columns object"))]
pub(super) enum Objection {
    /// To the one at this index among them.
    Row(usize, Refusal),
    Unsuited(String),
}

/// Whole records from one input.
pub(crate) struct Batch {
    pub origin: Arc<Origin>,
    /// Where it lies in its input: in bytes of text, or in the rows of a binary input.
    pub extent: Range<u64>,
    /// The records of the run that come before it, in any shard. It is only set for a job that asks.
    pub first_number: u64,
    pub(super) chunk: Chunk,
    /// `None` if it is text.
    pub(super) decoder: Option<Decoder>,
    pub(super) typed: Option<Box<dyn TypedRows>>,
    pub records: Records,
}

impl Default for Batch {
    fn default() -> Self {
        static NO_INPUT: LazyLock<Arc<Origin>> = LazyLock::new(|| {
            Arc::new(Origin::of_lines(&Notation::of(Shape::classic(), Symbols::digits())))
        });
        Self::from(NO_INPUT.clone())
    }
}

impl From<Arc<Origin>> for Batch {
    fn from(origin: Arc<Origin>) -> Self {
        let (chunk, records) = Default::default();
        Self { origin, extent: 0..0, first_number: 0, chunk, decoder: None, typed: None, records }
    }
}

impl Batch {
    /// Does what part of reading the next batch needs no lock.
    pub fn read_ahead(&mut self, records: usize) {
        self.decoder = None;
        self.typed = None;
        self.chunk.read_ahead(records);
    }

    /// Makes it the `rows` of a binary input.
    pub(super) fn frame_rows(&mut self, origin: &Arc<Origin>, rows: Range<u64>, decoder: Decoder) {
        self.origin = origin.clone();
        self.extent = rows;
        self.chunk.blocks = None;
        self.decoder = Some(decoder);
    }

    /// Replaces its records by those that start in the `wanted` part of the input.
    pub fn decode(&mut self, wanted: &Range<u64>) -> Result<(), StreamError> {
        self.records.clear();
        self.typed = match &self.decoder {
            Some(decoder) => decoder(self.rows_in(wanted), &mut self.records)
                .map_err(|cause| ReadError::of_io(&self.origin.name, cause))?,
            None => {
                let within = |bound: u64| {
                    bound.saturating_sub(self.extent.start).try_into().unwrap_or(usize::MAX)
                };
                let part = within(wanted.start)..within(wanted.end);
                self.chunk.parse(part, self.origin.hints.is_strict, &mut self.records);
                None
            }
        };
        variety::give_records_their_rules(self)
    }

    /// The number of records that start in `part` of the input. It may replace those of the batch.
    pub fn count(&mut self, part: &Range<u64>) -> Result<u64, StreamError> {
        let within = self.rows_in(part);
        match self.decoder.is_some() || part.end <= self.extent.start {
            true => Ok(within.end - within.start),
            false => self.decode(part).map(|()| self.records.len() as u64),
        }
    }

    fn rows_in(&self, part: &Range<u64>) -> Range<u64> {
        let clamped = |bound: u64| bound.clamp(self.extent.start, self.extent.end);
        clamped(part.start)..clamped(part.end)
    }

    /// Every record, valid or not.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Record<'_>> + Clone {
        (0..self.records.len()).map(|row| self.record(row))
    }

    /// The valid records. The index of each one's puzzle is its place among them.
    pub fn valid(&self) -> impl Iterator<Item = Record<'_>> + Clone {
        self.iter().filter(|record| record.index().is_some())
    }

    #[inline]
    pub fn record(&self, row: usize) -> Record<'_> {
        Record { batch: self, row }
    }

    /// The column that the user means by `name`.
    pub fn locate(&self, name: &str) -> Result<ColumnKey, Refusal> {
        match &self.typed {
            Some(typed) => typed.locate(name),
            None => self.origin.columns.locate(&self.origin.names, name),
        }
    }

    /// A batch with copies of the records in `rows`.
    pub fn select(&self, rows: &[usize]) -> Result<Self, StreamError> {
        let mut selected = Self::from(self.origin.clone());
        rows.iter().for_each(|&row| selected.push_copy(self.record(row)));
        selected.typed = self.select_typed(rows, None)?;
        Ok(selected)
    }

    /// A batch with copies of `records`, which are of one input, but may be of any of its batches.
    pub fn of_copies(records: &[Record<'_>]) -> Result<Self, StreamError> {
        let Some(first) = records.first() else { return Ok(Self::default()) };
        let mut copies = Self::from(first.origin().clone());
        records.iter().for_each(|&record| copies.push_copy(record));
        let rows: Vec<(&dyn TypedRows, usize)> =
            records.iter().filter_map(|it| Some((it.batch.typed.as_deref()?, it.row))).collect();
        let typed = first.batch.typed.as_ref().map(|typed| typed.gather(&rows));
        copies.typed = typed.transpose().map_err(|why| first.origin().unsuited(why))?;
        Ok(copies)
    }

    /// A batch with the same puzzles and faults, and nothing beside them.
    pub fn without_columns(&self) -> Self {
        let mut bare = Self { first_number: self.first_number, ..Self::from(self.origin.clone()) };
        for place in &self.records.places {
            bare.records.push_like(
                Place { text: Text::None, ..place.clone() },
                &self.records,
                place,
            );
        }
        bare
    }

    /// A batch with an image of each record in `rows`, by the one of `isomorphisms` with the same index.
    /// All grids of a record change. It fails if one holds something else that would no longer be true.
    pub fn images(
        &self,
        rows: &[usize],
        isomorphisms: &[Isomorphism],
        columns: &ColumnChoices,
    ) -> Result<Self, StreamError> {
        let notations: Vec<_> = rows.iter().map(|&row| self.record(row).notation()).collect();
        let puzzles: Vec<_> = rows.iter().map(|&row| self.record(row).values()).collect();
        let change = |at: usize| {
            let (notation, puzzle) = (&*notations[at], puzzles[at].as_deref()?);
            let regions_column = self.origin.hints.regions_column.as_deref();
            Some(Change {
                isomorphism: &isomorphisms[at],
                notation,
                puzzle,
                columns,
                regions_column,
            })
        };
        let changes: Vec<Option<Change<'_>>> = (0..rows.len()).map(change).collect();

        let (mut images, mut image) = (Self::from(self.origin.clone()), Vec::new());
        for (record, change) in rows.iter().map(|&row| self.record(row)).zip(&changes) {
            let Some(change) = change else {
                images.push_copy(record);
                continue;
            };
            let mut place = Place { text: Text::None, ..record.place().clone() };
            if self.has_more_than_its_grid(record) {
                let text = self.origin.columns.changed(&record.bytes(), change);
                place = images.records.with_text(place, &text.map_err(|why| record.refused(why))?);
            }
            image.resize(change.puzzle.len(), 0);
            change.isomorphism.apply_into(change.puzzle, &mut image);
            images.records.push_values(place, change.notation, &image);
        }
        images.typed = self.select_typed(rows, Some((&changes, columns)))?;
        Ok(images)
    }

    /// Whether the text of a valid record has anything that its puzzle alone would not give back.
    fn has_more_than_its_grid(&self, record: Record<'_>) -> bool {
        let is_plain_line = || {
            let puzzle =
                record.index().and_then(|index| self.records.puzzles.sudokus()?.get(index));
            puzzle.is_some_and(|puzzle| *record.bytes() == puzzle.to_line())
        };
        match record.place() {
            Place { text: Text::None, .. } => false,
            _ if self.origin.style != Style::Lines => true,
            Place { format, .. } => *format != Format::Grid && !is_plain_line(),
        }
    }

    fn push_copy(&mut self, record: Record<'_>) {
        let mut place = record.place().clone();
        if place.text != Text::None {
            place = self.records.with_text(place, &record.bytes());
        }
        self.records.push_like(place, &record.batch.records, record.place());
    }

    fn select_typed(
        &self,
        rows: &[usize],
        changes: Option<Changes<'_>>,
    ) -> Result<Option<Box<dyn TypedRows>>, StreamError> {
        let selected = self.typed.as_ref().map(|typed| typed.select(rows, changes));
        selected.transpose().map_err(|objection| match objection {
            Objection::Row(at, why) => self.record(rows[at]).refused(why),
            Objection::Unsuited(why) => self.origin.unsuited(why),
        })
    }
}
