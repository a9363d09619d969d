//! Where the predictions, or the labels, of a grading are.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Mutex;

use crate::batch::locked;
use crate::format::{
    ALL, Batch, ColumnKey, MAX_LINE, Opened, ReadError, Record, Slices, Source, StreamError,
};
use crate::grid::first_unsound;
use crate::stream::{Out, Reader};

/// A grid, or a reply with one, for each record.
pub struct Predictions<'a>(pub(super) Place<'a>);

pub(super) enum Place<'a> {
    Column(String),
    File(Mutex<PredictionFile<'a>>),
    Texts(&'a [&'a str]),
    Values(&'a [u8]),
}

impl<'a> Predictions<'a> {
    /// In a column of each record.
    pub fn in_column(name: &str) -> Self {
        Self(Place::Column(name.into()))
    }

    /// On the lines of the one input of `reader`, or in its rows if it is an array. It should have the hints of the
    /// puzzles. A run fails at its end unless there was one for each record.
    ///
    /// # Errors
    /// If it cannot be opened.
    pub fn in_file(reader: Reader<'a>) -> Result<Self, StreamError> {
        let (input, hints) = reader
            .into_input()
            .ok_or_else(|| StreamError::unsuited("the predictions must be one input"))?;
        let name = input.name.clone();
        let content = match input.open_unread(&hints)? {
            Opened::Text(text) => Content::Lines(BufReader::with_capacity(1 << 16, text)),
            Opened::Rows(source) => Content::Rows(source),
        };
        Ok(Self(Place::File(PredictionFile { name, content, lines: 0, records: 0 }.into())))
    }

    /// One of `texts` for each record, in their order.
    pub fn in_texts(texts: &'a [&'a str]) -> Self {
        Self(Place::Texts(texts))
    }

    /// The value of each cell for each record, end to end. The puzzles must have one size.
    pub fn in_values(values: &'a [u8]) -> Self {
        Self(Place::Values(values))
    }
}

impl std::fmt::Debug for Predictions<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Predictions").field("column", &self.0.column()).finish_non_exhaustive()
    }
}

impl Place<'_> {
    pub fn column(&self) -> Option<&String> {
        if let Self::Column(name) = self { Some(name) } else { None }
    }

    pub fn is_file(&self) -> bool {
        matches!(self, Self::File(_))
    }

    /// Whether a record finds its own by its number.
    pub fn needs_numbers(&self) -> bool {
        matches!(self, Self::Texts(_) | Self::Values(_))
    }

    /// Those for `batch`. `None` if a file has too few.
    pub fn of_batch(
        &self,
        batch: &Batch,
        out: &Out<'_, '_, '_>,
    ) -> Result<Option<OfBatch<'_>>, StreamError> {
        let first = batch.first_number as usize;
        Ok(match self {
            Self::Column(_) if !batch.origin.is_known => Some(OfBatch::Texts(&[])),
            Self::Column(name) => {
                Some(OfBatch::Column(batch.locate(name).map_err(|why| batch.origin.unsuited(why))?))
            }
            Self::File(file) => {
                let lines = out.in_order(|| locked(file).read(batch.records.len()))??;
                (lines.len() == batch.records.len()).then_some(OfBatch::Lines(lines))
            }
            Self::Texts(texts) => Some(OfBatch::Texts(texts.get(first..).unwrap_or_default())),
            Self::Values(values) => Some(OfBatch::Values(values, first)),
        })
    }

    /// Fails unless a file had exactly one line for each record, and then only empty ones.
    pub fn finish(&self) -> Result<(), StreamError> {
        if let Self::File(file) = self { locked(file).finish() } else { Ok(()) }
    }
}

/// The predictions for one batch.
pub(super) enum OfBatch<'a> {
    Column(ColumnKey),
    Lines(Slices),
    Texts(&'a [&'a str]),
    /// Those of the whole run, and the number of the batch's first record.
    Values(&'a [u8], usize),
}

impl OfBatch<'_> {
    /// Replaces `values` by those of the grid for a valid `record`, and tells whether there is one.
    pub fn read(&self, record: Record<'_>, values: &mut Vec<u8>) -> bool {
        let notation = record.notation();
        let mut read =
            |text: &[u8]| notation.read_answer(text, &record.values().unwrap_or_default(), values);
        match self {
            Self::Column(key) => read(&record.text_of(key)),
            Self::Lines(lines) => read(lines.get(record.row)),
            Self::Texts(texts) => texts.get(record.row).is_some_and(|text| read(text.as_bytes())),
            Self::Values(all, first) => {
                let own = all.chunks_exact(notation.shape.cells()).nth(first + record.row);
                let own = own.filter(|own| first_unsound(own, notation.shape.size()).is_none());
                own.inspect(|own| (*own).clone_into(values)).is_some()
            }
        }
    }
}

pub(super) struct PredictionFile<'a> {
    name: String,
    content: Content<'a>,
    lines: u64,
    /// The records that have asked for one.
    records: u64,
}

enum Content<'a> {
    Lines(BufReader<Box<dyn Read + Send + 'a>>),
    Rows(Box<dyn Source + 'a>),
}

impl PredictionFile<'_> {
    /// The next `count` lines, or as many as are left.
    fn read(&mut self, count: usize) -> Result<Slices, StreamError> {
        let (mut lines, mut has_more) = (Slices::default(), true);
        while lines.len() < count && has_more {
            has_more = match &mut self.content {
                Content::Lines(text) => push_line(text, &mut lines)
                    .map_err(|cause| ReadError::of_io(&self.name, cause))?,
                Content::Rows(source) => push_rows(&mut **source, count - lines.len(), &mut lines)?,
            };
        }
        self.records += count as u64;
        self.lines += lines.len() as u64;
        Ok(lines)
    }

    fn finish(&mut self) -> Result<(), StreamError> {
        /// The surplus is only counted, so it is read in pieces.
        const AT_ONCE: usize = 1024;

        let (records, mut has_surplus) = (self.records, false);
        while let Some(rest) = Some(self.read(AT_ONCE)?).filter(|rest| rest.len() > 0) {
            has_surplus |= !rest.bytes.trim_ascii().is_empty();
        }
        if self.lines >= records && !has_surplus {
            return Ok(());
        }
        let why = format!(
            "the number of its lines is {}, and that of the records {records}; each needs one prediction on one line, which may be empty",
            self.lines
        );
        Err(ReadError::of_io(&self.name, io::Error::other(why)).into())
    }
}

/// Adds the next line of `text`, and tells whether there was one.
fn push_line(text: &mut impl BufRead, lines: &mut Slices) -> io::Result<bool> {
    let (start, bytes) = (lines.bytes.len(), &mut lines.bytes);
    while text.by_ref().take(MAX_LINE as u64).read_until(b'\n', bytes)? > 0
        && bytes.last() != Some(&b'\n')
    {
        // Of a long reply, only the end can hold the answer, and the start may open its reasoning.
        if bytes.len() - start > 2 * MAX_LINE {
            bytes.drain(start + MAX_LINE..bytes.len() - MAX_LINE);
        }
    }
    let has_line = bytes.len() > start;
    lines.ends.extend(has_line.then_some(bytes.len()));
    Ok(has_line)
}

/// Adds the text of up to `count` rows, and tells whether `source` had any.
fn push_rows(
    source: &mut dyn Source,
    count: usize,
    lines: &mut Slices,
) -> Result<bool, StreamError> {
    let mut batch = Batch::default();
    let has_rows = source.next(count, &mut batch)?;
    if has_rows {
        batch.decode(&ALL)?;
        batch.iter().for_each(|record| lines.push(&record.bytes()));
    }
    Ok(has_rows)
}
