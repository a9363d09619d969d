//! What every per-record job shares.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use super::answers::{Results, refuse};
use super::counts::Counts;
use super::joiner::Joiner;
use crate::batch::{Batch, Error, Neighbours, Next, Parsed, Turn};
use crate::format::{Chunk, Encoding, Format, Heading, Layout, Records, for_titles};

const LATE_HEADER: &str = "a table's header for these records depends on all of them, so shards of it \
    could not be joined; write the shards as jsonl, and convert those";

/// A stretch of a job's results.
pub struct Output<'a> {
    /// For standard output.
    pub answers: &'a [u8],
    /// For the CSV file.
    pub csv: &'a [u8],
    /// `file:line: cause` for each invalid record.
    pub messages: &'a str,
    /// The records so far, these included.
    pub counts: &'a Counts,
}

impl<'a> Output<'a> {
    pub(super) fn only(answers: &'a [u8], counts: &'a Counts) -> Self {
        Self { answers, csv: b"", messages: "", counts }
    }
}

/// Takes a job's results, in order.
pub type Outlet<'a> = &'a mut (dyn FnMut(Output<'_>) -> io::Result<()> + Send);

/// A command that answers each record.
pub trait Job: Sync {
    /// Answers every record of `batch`, and gives the results to `sink` in order.
    ///
    /// # Errors
    /// If an input or the sink fails, or the job cannot take an input's kind of puzzle. A malformed
    /// record is a result, not an error.
    fn run(&self, batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error>;

    /// What the output has for an input, besides its answers.
    fn heading(&self, _layout: &Arc<dyn Layout>) -> Heading {
        Heading::default()
    }

    /// Whether its workers get the chunks without records too.
    fn takes_every_chunk(&self) -> bool {
        false
    }

    /// The format of the answer to a record that has the format `own`.
    fn format(&self, _own: Format) -> Format {
        Format::Line
    }
}

impl Batch<'_> {
    /// Gives each chunk that has records to a worker, and joins their answers. A worker breaks if the
    /// batch has stopped.
    pub(super) fn answer<W>(
        self,
        job: &impl Job,
        new_worker: impl Fn() -> W + Sync,
        sink: Outlet<'_>,
    ) -> Result<Counts, Error>
    where
        W: FnMut(&Chunk, &Records, &mut Turn<'_, '_, Results>) -> ControlFlow<()>,
    {
        self.answer_then(job, new_worker, |_| (), sink)
    }

    /// The same, and `close` adds the answers that wait for the last record.
    pub(super) fn answer_then<W>(
        self,
        job: &impl Job,
        new_worker: impl Fn() -> W + Sync,
        close: impl FnOnce(&mut Results),
        sink: Outlet<'_>,
    ) -> Result<Counts, Error>
    where
        W: FnMut(&Chunk, &Records, &mut Turn<'_, '_, Results>) -> ControlFlow<()>,
    {
        let new_worker = || {
            let mut worker = new_worker();
            move |Parsed { chunk, records }: &mut Parsed, turn: &mut Turn<'_, '_, Results>| {
                turn.output.counts.skipped.note(&chunk.input_name, records.skipped());
                if !records.is_empty() || job.takes_every_chunk() {
                    turn.output.heading = job.heading(&chunk.layout);
                    turn.output.file = chunk.has_own_layout.then(|| chunk.input_name.clone());
                    let encoding = turn.output.heading.encoding.as_ref();
                    let is_split = chunk.part != (0..u64::MAX);
                    let _ = match is_split && encoding.is_some_and(Encoding::has_late_header) {
                        true => refuse(turn, &chunk.input_name, LATE_HEADER.to_owned()),
                        false => worker(chunk, records, turn),
                    };
                }
            }
        };
        let mut of_no_records = job.heading(&for_titles(&self.hints));
        let (neighbours, mut joiner, mut has_begun) =
            (Neighbours::default(), Joiner::default(), false);
        self.work_between(&neighbours, new_worker, &mut |results| {
            if results.is_empty() {
                joiner.counts.add(&results.counts);
                return Ok(());
            }
            // The shard before this one has written what leads up to its first answer.
            if !std::mem::replace(&mut has_begun, true) && neighbours.has_earlier.load(SeqCst) {
                joiner.heading.line.clone_from(&results.heading.line);
            }
            joiner.write(results, sink)
        })?;
        let mut last = Results { heading: joiner.heading.clone(), ..Results::default() };
        close(&mut last);
        if let Some(Next { file, layout, format: own }) = neighbours.next.get() {
            let (heading, format) = (job.heading(layout), job.format(*own));
            if has_begun && heading.encoding.is_none() {
                last.heading = heading;
                last.file = Some(file.clone());
                last.formats = Some((format, format));
            } else {
                of_no_records = heading;
            }
        }
        if !has_begun {
            last.heading.encoding = of_no_records.encoding;
        }
        joiner.write(&mut last, sink).and_then(|()| joiner.finish(sink)).map_err(Error::Stopped)
    }
}
