//! The loop that every job shares: decode a batch, work on it, and hand in what came of it.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::inputs::Dealt;
use super::sink::Output;
use super::summary::StreamSummary;
use crate::batch::{Reusable, Turn, pipeline};
use crate::format::{Batch, StreamError};
use crate::solver::Cancel;

/// What has come of one batch.
#[derive(Default)]
pub(crate) struct Done<O> {
    pub output: O,
    pub summary: StreamSummary,
    /// Lines for people, each with the line of the input that it is about.
    messages: Vec<(u64, String)>,
    /// Why the run cannot go on from here.
    pub failure: Option<StreamError>,
}

impl<O: Reusable> Reusable for Done<O> {
    fn clear(&mut self) {
        self.output.clear();
        self.messages.clear();
        (self.summary, self.failure) = Default::default();
    }
}

impl<O> Done<O> {
    /// Counts the records of `batch`, and tells of those that are invalid.
    pub fn note_batch(&mut self, batch: &Batch) {
        let (file, records) = (&batch.origin.name, &batch.records);
        self.summary.records += records.len() as u64;
        self.summary.invalid += records.faults().len() as u64;
        self.summary.note_skipped(file, &records.skipped);
        records.faults().iter().for_each(|fault| self.note(file, fault.line, &fault.cause));
    }

    pub fn note(&mut self, file: &str, line: u64, message: impl Display) {
        self.messages.push((line, format!("{file}:{line}: {message}\n")));
    }
}

/// What has been handed in so far.
#[derive(Default)]
pub(crate) struct Totals {
    pub summary: StreamSummary,
    pub bytes_read: Arc<AtomicU64>,
    /// Once it is cancelled, nothing more is handed in.
    pub cancel: Option<Cancel>,
}

impl Totals {
    /// Adds the counts of `done`, and returns its messages. It fails if the run ends there.
    pub fn add<O>(&mut self, done: &mut Done<O>) -> Result<String, StreamError> {
        if self.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            return Err(StreamError::cancelled());
        }
        done.failure.take().map_or(Ok(()), Err)?;
        self.summary.add(&done.summary);
        done.messages.sort_by_key(|&(line, _)| line);
        Ok(done.messages.drain(..).map(|(_, text)| text).collect())
    }

    /// An output with these totals, and nothing else yet.
    pub fn output(&self) -> Output<'_> {
        let bytes_read = self.bytes_read.load(Relaxed);
        Output {
            answers: b"",
            report: b"",
            messages: "",
            columns: &[],
            summary: &self.summary,
            bytes_read,
        }
    }
}

/// Gives each batch of `source` to a worker, once it is decoded, and what they make of them to `sink`. With
/// `needs_numbers`, each batch knows how many records come before it, and no worker may wait for its turn
/// [in order](Turn::in_order).
pub(super) fn drive<O: Reusable, W>(
    source: impl pipeline::Source<Piece = Dealt, Error = StreamError>,
    (threads, needs_numbers): (usize, bool),
    new_worker: impl Fn() -> W + Sync,
    sink: impl FnMut(&mut Done<O>) -> Result<(), StreamError> + Send,
) -> Result<(), StreamError>
where
    W: FnMut(&mut Batch, &mut Turn<'_, '_, Done<O>>) -> Result<(), StreamError>,
{
    let records_so_far = &AtomicU64::new(0);
    let decode = move |Dealt { batch, wanted }: &mut Dealt, turn: &mut Turn<'_, '_, Done<O>>| {
        let Some(wanted) = wanted else { return Ok(()) };
        let earlier = if needs_numbers { batch.count(&(0..wanted.start))? } else { 0 };
        batch.decode(wanted)?;
        turn.output.note_batch(batch);
        if needs_numbers {
            let count = || records_so_far.fetch_add(earlier + batch.records.len() as u64, Relaxed);
            batch.first_number =
                earlier + turn.in_order(count).ok_or_else(StreamError::cancelled)?;
        }
        Ok(())
    };
    let new_worker = || {
        let mut worker = new_worker();
        move |dealt: &mut Dealt, turn: &mut Turn<'_, '_, Done<O>>| {
            turn.output.failure =
                decode(dealt, turn).and_then(|()| worker(&mut dealt.batch, turn)).err();
        }
    };
    pipeline::run(threads, source, new_worker, sink)
}
