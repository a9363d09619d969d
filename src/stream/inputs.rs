//! Several inputs, or a shard of them, as one source of batches.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use super::reader::Reader;
use crate::batch::pipeline;
use crate::format::{Batch, Format, Hints, Input, Origin, Source, StreamError};

/// Sees each batch in order, be it in the shard or not, before it is decoded. It works under the lock, so it
/// should only look at the opening of an input.
pub(crate) trait Inspector: Send {
    /// An error ends the run before a worker gets `batch`.
    fn see(&mut self, batch: &mut Batch) -> Result<(), StreamError>;

    /// Hears that the input of the last batch has no more. It may hear that twice.
    fn end_input(&mut self) -> Result<(), StreamError>;
}

/// A batch on its way to a worker.
#[derive(Default)]
pub(crate) struct Dealt {
    pub batch: Batch,
    /// The part of its input that is in the shard. `None` if it has been decoded and counted before.
    pub wanted: Option<Range<u64>>,
}

/// What lies on either side of a shard. Its output must join those of its neighbours.
#[derive(Default)]
pub(crate) struct Neighbours {
    /// Set before the first batch with a record is dealt.
    pub has_earlier: AtomicBool,
    /// The input and the format of the first record after the shard.
    pub next: OnceLock<(Arc<Origin>, Format)>,
}

/// Opens each input when the one before it has ended.
pub(crate) struct Inputs<'a, 'n> {
    waiting: std::vec::IntoIter<Input<'a>>,
    opened: u64,
    current: Option<Box<dyn Source + 'a>>,
    wanted: Range<u64>,
    hints: Hints,
    inspector: Option<Box<dyn Inspector + 'a>>,
    has_slow_records: bool,
    most_records: usize,
    /// Whether the batches before the shard are dealt too, so that their records can be counted.
    deals_earlier: bool,
    neighbours: &'n Neighbours,
    bytes_read: Arc<AtomicU64>,
}

impl<'a, 'n> Inputs<'a, 'n> {
    pub fn new(
        reader: Reader<'a>,
        neighbours: &'n Neighbours,
        bytes_read: Arc<AtomicU64>,
    ) -> Result<Self, StreamError> {
        let mut parts = Vec::new();
        for input in reader.inputs {
            parts.extend(input.into_parts()?);
        }
        if let Some((number, count)) = reader.shard {
            narrow_to_shard(&mut parts, number, count, &reader.hints)?;
        }
        Ok(Self {
            waiting: parts.into_iter(),
            opened: 0,
            current: None,
            wanted: 0..0,
            hints: reader.hints,
            inspector: reader.inspector,
            has_slow_records: reader.has_slow_records,
            most_records: reader.batch_size.unwrap_or(usize::MAX),
            deals_earlier: reader.needs_numbers,
            neighbours,
            bytes_read,
        })
    }

    /// Decodes what is outside the shard only until one record on each side is known.
    fn note_neighbours(&self, batch: &mut Batch) -> Result<(), StreamError> {
        let Neighbours { has_earlier, next } = self.neighbours;
        if batch.extent.start < self.wanted.start && !has_earlier.load(SeqCst) {
            has_earlier.fetch_or(batch.count(&(0..self.wanted.start))? > 0, SeqCst);
        }
        if self.wanted.end < batch.extent.end {
            batch.decode(&(self.wanted.end..u64::MAX))?;
            if let Some(record) = batch.iter().next() {
                next.get_or_init(|| (batch.origin.clone(), record.format()));
            }
        }
        Ok(())
    }

    /// Frames the next batch of the current input. Returns `false` if that has none of any use.
    fn next_of_current(&mut self, records: usize, batch: &mut Batch) -> Result<bool, StreamError> {
        let is_before_shard = self.wanted.start == u64::MAX;
        let is_of_no_use =
            is_before_shard && !self.deals_earlier && self.neighbours.has_earlier.load(SeqCst);
        let Some(source) = self.current.as_mut().filter(|_| !is_of_no_use) else {
            return Ok(false);
        };
        if !source.next(records.min(self.most_records), batch)? {
            return Ok(false);
        }
        if let Some(inspector) = &mut self.inspector {
            inspector.see(batch)?;
            if source.is_exhausted() {
                inspector.end_input()?;
            }
        }
        if self.hints.column_order.is_empty() && batch.origin.is_known {
            self.hints.column_order.clone_from(&batch.origin.names);
        }
        self.note_neighbours(batch).map(|()| true)
    }
}

impl pipeline::Source for Inputs<'_, '_> {
    type Piece = Dealt;
    type Error = StreamError;

    fn has_slow_records(&self) -> bool {
        self.has_slow_records
    }

    fn prepare(records: usize, piece: &mut Dealt) {
        piece.batch.read_ahead(records);
    }

    fn next(
        &mut self,
        records: usize,
        Dealt { batch, wanted }: &mut Dealt,
    ) -> Result<bool, StreamError> {
        while self.neighbours.next.get().is_none() {
            if self.next_of_current(records, batch)? {
                let is_earlier = batch.extent.end < self.wanted.start;
                if batch.extent.start < self.wanted.end && (self.deals_earlier || !is_earlier) {
                    *wanted = Some(self.wanted.clone());
                    return Ok(true);
                }
                continue;
            }
            self.inspector.as_mut().map_or(Ok(()), |inspector| inspector.end_input())?;
            let Some(input) = self.waiting.next() else { break };
            self.wanted = input.wanted.clone();
            self.current = Some(input.open(self.opened, &self.hints, &self.bytes_read)?);
            self.opened += 1;
        }
        Ok(false)
    }
}

/// Narrows `inputs`, taken end to end, to the shard with this `number` from 1.
fn narrow_to_shard(
    inputs: &mut [Input<'_>],
    number: u64,
    count: u64,
    hints: &Hints,
) -> Result<(), StreamError> {
    if !(1..=count).contains(&number) {
        return Err(StreamError::unsuited(format!("there is no shard {number} of {count}")));
    }
    let mut lengths = Vec::new();
    for input in &*inputs {
        let unknown = || {
            StreamError::unsuited(format!(
                "{} cannot be split, because its length is unknown; name a regular file",
                input.name
            ))
        };
        lengths.push(input.length(hints)?.ok_or_else(unknown)?);
    }
    let total: u64 = lengths.iter().sum();
    let bound = |number: u64| (u128::from(total) * u128::from(number) / u128::from(count)) as u64;
    let mut start = 0;
    for (input, length) in inputs.iter_mut().zip(lengths) {
        let within = |bound: u64| {
            Some(bound.saturating_sub(start)).filter(|&at| at < length).unwrap_or(u64::MAX)
        };
        input.wanted = within(bound(number - 1))..within(bound(number));
        start += length;
    }
    Ok(())
}
