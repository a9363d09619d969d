//! What every per-record job shares: the joining of its answers.

use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::SeqCst;

use super::answers::{Results, Signature};
use super::counts::Counts;
use crate::batch::{Batch, Error, Neighbours, Next, Parsed, Turn};
use crate::format::{Chunk, Format, Layout, Records};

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

    /// The line that stands above the answers to an input.
    fn header(&self, _layout: &dyn Layout) -> Option<Vec<u8>> {
        None
    }

    /// What must be equal for all inputs, if the output holds their own columns.
    fn signature(&self, _layout: &dyn Layout) -> Option<String> {
        None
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
        let new_worker = || {
            let mut worker = new_worker();
            move |Parsed { chunk, records }: &mut Parsed, turn: &mut Turn<'_, '_, Results>| {
                turn.output.counts.skipped.note(&chunk.input_name, records.skipped());
                if !records.is_empty() {
                    turn.output.header = job.header(&*chunk.layout);
                    turn.output.signature = job
                        .signature(&*chunk.layout)
                        .filter(|_| chunk.has_own_layout)
                        .map(|text| Signature::new(&chunk.input_name, text));
                    let _ = worker(chunk, records, turn);
                }
            }
        };
        let (neighbours, mut joiner, mut has_begun) =
            (Neighbours::default(), Joiner::default(), false);
        self.work_between(&neighbours, new_worker, &mut |results| {
            if results.is_empty() {
                joiner.counts.add(&results.counts);
                return Ok(());
            }
            // The shard before this one has written what leads up to its first answer.
            if !std::mem::replace(&mut has_begun, true) && neighbours.has_earlier.load(SeqCst) {
                joiner.header.clone_from(&results.header);
            }
            joiner.write(results, sink)
        })?;
        if let Some(Next { file, layout, format: own }) =
            neighbours.next.get().filter(|_| has_begun)
        {
            let (header, format) = (job.header(&**layout), job.format(*own));
            let signature = job.signature(&**layout).map(|text| Signature::new(file, text));
            let lead = Results {
                header,
                signature,
                formats: Some((format, format)),
                ..Results::default()
            };
            joiner.write(&lead, sink).map_err(Error::Stopped)?;
        }
        Ok(joiner.counts)
    }
}

/// What has been written, as far as it decides what goes before the next answer.
#[derive(Default)]
struct Joiner {
    header: Option<Vec<u8>>,
    signature: Option<Signature>,
    format: Option<Format>,
    counts: Counts,
}

impl Joiner {
    fn write(&mut self, results: &Results, sink: Outlet<'_>) -> io::Result<()> {
        if let Some(why) = &results.refusal {
            return Err(io::Error::other(why.clone()));
        }
        if let Some(signature) = &results.signature {
            let first = self.signature.get_or_insert_with(|| signature.clone());
            signature.check_joins(first).map_err(io::Error::other)?;
        }
        let mut lead = Vec::new();
        if let Some((first, last)) = results.formats
            && self.format.replace(last).is_some_and(|previous| previous.is_apart_from(first))
        {
            lead.push(b'\n');
        }
        if results.header != self.header {
            self.header.clone_from(&results.header);
            lead.extend(self.header.iter().flatten());
        }
        if !lead.is_empty() {
            sink(Output { answers: &lead, csv: b"", messages: "", counts: &self.counts })?;
        }
        self.counts.add(&results.counts);
        let Results { answers, csv, messages, .. } = results;
        sink(Output { answers, csv, messages, counts: &self.counts })
    }
}
