//! Where the predictions, or the labels, of a grading are.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use std::num::NonZero;
use std::sync::Mutex;

use crate::batch::locked;
use crate::format::{
    ALL, AnswerTag, Batch, ColumnKey, MAX_LINE, Opened, ReadError, Record, Slices, Source,
    StreamError,
};
use crate::grid::first_unsound;
use crate::stream::{Out, Reader};

/// A grid, or a reply with one, for each record.
pub struct Predictions<'a>(pub(super) Place<'a>);

pub(super) enum Place<'a> {
    Column(String),
    File(Mutex<PredictionFile<'a>>),
    Texts(&'a [&'a str]),
    /// With so many samples for each record, if it has a list of them.
    Values(&'a [u8], Option<usize>),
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
        Self(Place::Values(values, None))
    }

    /// The value of each cell for so many `samples` of each record, end to end. The puzzles must have one size.
    pub fn in_samples(values: &'a [u8], samples: NonZero<usize>) -> Self {
        Self(Place::Values(values, Some(samples.get())))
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
        matches!(self, Self::Texts(_) | Self::Values(..))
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
            &Self::Values(values, samples) => Some(OfBatch::Values { values, samples, first }),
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
    /// Those of the whole run. `first` is the number of the batch's first record.
    Values {
        values: &'a [u8],
        samples: Option<usize>,
        first: usize,
    },
}

/// How the text of a prediction is read.
#[derive(Clone, Copy, Default)]
pub(super) struct Reading<'a> {
    pub tag: Option<&'a AnswerTag>,
    pub takes_samples: bool,
}

impl OfBatch<'_> {
    /// Adds the values of each grid that is predicted for a valid `record` to `grids`, and tells whether those are a list of
    /// samples. A prediction without a grid adds an empty one. `buffer` is only that.
    pub fn read(
        &self,
        record: Record<'_>,
        reading: Reading<'_>,
        grids: &mut Slices,
        buffer: &mut Vec<u8>,
    ) -> bool {
        let (notation, puzzle) = (record.notation(), record.values().unwrap_or_default());
        let text: Cow<'_, [u8]> = match *self {
            Self::Column(ref key) => record.text_of(key),
            Self::Lines(ref lines) => lines.get(record.row).into(),
            Self::Texts(texts) => {
                texts.get(record.row).copied().unwrap_or_default().as_bytes().into()
            }
            Self::Values { values, samples, first } => {
                let (count, size) = (samples.unwrap_or(1), notation.shape.size());
                let mut own = values.chunks_exact(size * size).skip((first + record.row) * count);
                for _ in 0..count {
                    grids.push(
                        own.next()
                            .filter(|it| first_unsound(it, size).is_none())
                            .unwrap_or_default(),
                    );
                }
                return samples.is_some();
            }
        };
        let samples = reading.takes_samples.then(|| notation.samples_in(&text, &puzzle)).flatten();
        for reply in samples.as_deref().unwrap_or(&[&text]) {
            let is_read = notation.read_answer_in(reading.tag, reply, &puzzle, buffer);
            grids.push(if is_read { buffer } else { &[] });
        }
        samples.is_some()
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
