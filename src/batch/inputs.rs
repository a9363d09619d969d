//! Several inputs, or a shard of them, as one source of chunks.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use super::pipeline::{self, Error, Source};
use super::turns::{Reusable, Sink, Turn};
use crate::format::{Chunk, Chunker, Format, Hints, Input, Layout, ReadError, Records};
use crate::solver::Cancel;

/// The inputs of a job, and the threads that it may use.
pub struct Batch<'a> {
    /// Each is opened when it is reached.
    pub inputs: Box<dyn Iterator<Item = Result<Input<'a>, ReadError>> + Send + 'a>,
    /// What the user has said about them.
    pub hints: Hints,
    /// What cuts one into records.
    pub chunker: fn(Input<'a>, Hints) -> Chunker<'a>,
    /// How many threads may work.
    pub threads: usize,
    /// Once it is cancelled, no more is read, and no more results are passed on.
    pub cancel: Option<Cancel>,
    /// Whether a record may take so long that even the first few should be shared among the threads.
    pub has_slow_records: bool,
    /// What looks at the inputs before any worker does.
    pub inspector: Option<Box<dyn Inspector + 'a>>,
}

/// Sees each chunk in order, be it in the shard or not. It works under the lock, so it should only look
/// at the opening of an input.
pub trait Inspector: Send {
    /// An error ends the batch before a worker gets `chunk`.
    fn see(&mut self, chunk: &Chunk) -> Result<(), Error>;

    /// Hears that the input of the last chunk has no more. It may hear that twice.
    fn end_input(&mut self) -> Result<(), Error>;
}

/// A chunk and its records.
#[derive(Default)]
pub(crate) struct Parsed {
    pub chunk: Chunk,
    pub records: Records,
}

impl<'a> Batch<'a> {
    /// Puzzles without hints, on as many threads as the current rayon pool has.
    pub fn new(inputs: impl Iterator<Item = Result<Input<'a>, ReadError>> + Send + 'a) -> Self {
        Self::on_threads(inputs, rayon::current_num_threads())
    }

    /// The same without a look at rayon, which would start its threads.
    pub fn on_threads(
        inputs: impl Iterator<Item = Result<Input<'a>, ReadError>> + Send + 'a,
        threads: usize,
    ) -> Self {
        Self {
            inputs: Box::new(inputs),
            hints: Hints::default(),
            chunker: Chunker::new,
            threads,
            cancel: None,
            has_slow_records: false,
            inspector: None,
        }
    }

    /// One input.
    pub fn of(input: Input<'a>) -> Self {
        Self::new([Ok(input)].into_iter())
    }

    /// Its chunks, which are still to be parsed, for a job that deals out its work in another way.
    pub(crate) fn into_source(self, neighbours: &Neighbours) -> impl Source<Piece = Parsed> {
        Inputs::new(self, neighbours)
    }

    /// Gives each chunk to a worker, and what the workers make of them to `sink`.
    pub(crate) fn work<O: Reusable, W>(
        self,
        new_worker: impl Fn() -> W + Sync,
        sink: Sink<'_, O>,
    ) -> Result<(), Error>
    where
        W: FnMut(&mut Parsed, &mut Turn<'_, '_, O>),
    {
        self.work_between(&Neighbours::default(), new_worker, sink)
    }

    /// The same for a shard, and it notes what lies around that.
    pub(crate) fn work_between<O: Reusable, W>(
        self,
        neighbours: &Neighbours,
        new_worker: impl Fn() -> W + Sync,
        sink: Sink<'_, O>,
    ) -> Result<(), Error>
    where
        W: FnMut(&mut Parsed, &mut Turn<'_, '_, O>),
    {
        let new_parser = || {
            let mut worker = new_worker();
            move |parsed: &mut Parsed, turn: &mut Turn<'_, '_, O>| {
                parsed.chunk.parse(&mut parsed.records);
                worker(parsed, turn);
            }
        };
        let (cancel, mut was_cancelled) = (self.cancel.clone(), false);
        let result =
            pipeline::run(self.threads, Inputs::new(self, neighbours), new_parser, &mut |output| {
                was_cancelled = cancel.as_ref().is_some_and(Cancel::is_cancelled);
                if was_cancelled { Err(io::ErrorKind::Interrupted.into()) } else { sink(output) }
            });
        match result {
            _ if was_cancelled => Err(Error::Cancelled),
            // A worker may refuse a record as the reader would.
            Err(Error::Stopped(error)) => {
                Err(error.downcast().map_or_else(Error::Stopped, Error::Read))
            }
            result => result,
        }
    }
}

/// What lies on either side of a shard. Its output must join those of its neighbours.
#[derive(Default)]
pub(crate) struct Neighbours {
    /// Set before the first chunk with a record is dealt.
    pub has_earlier: AtomicBool,
    /// The first record after the shard.
    pub next: OnceLock<Next>,
}

pub(crate) struct Next {
    pub file: Arc<str>,
    pub layout: Arc<dyn Layout>,
    pub format: Format,
}

/// Opens each input when the one before it has ended.
struct Inputs<'a, 'n> {
    batch: Batch<'a>,
    opened: u64,
    current: Option<Chunker<'a>>,
    /// No record of the current input is in the shard or after it.
    is_before_shard: bool,
    neighbours: &'n Neighbours,
}

impl<'a, 'n> Inputs<'a, 'n> {
    pub fn new(batch: Batch<'a>, neighbours: &'n Neighbours) -> Self {
        Self { batch, opened: 0, current: None, is_before_shard: false, neighbours }
    }

    /// Parses what is outside the shard only until one record on each side is known.
    fn note_neighbours(&self, chunk: &Chunk) {
        let Neighbours { has_earlier, next } = self.neighbours;
        let mut records = Records::default();
        if chunk.offset < chunk.part.start && !has_earlier.load(SeqCst) {
            chunk.parse_part(&(0..chunk.part.start), &mut records);
            has_earlier.fetch_or(!records.is_empty(), SeqCst);
        }
        if chunk.part.end < chunk.end() {
            chunk.parse_part(&(chunk.part.end..u64::MAX), &mut records);
            if let Some((record, _)) = records.iter().next() {
                next.get_or_init(|| Next {
                    file: chunk.input_name.clone(),
                    layout: chunk.layout.clone(),
                    format: record.format,
                });
            }
        }
    }
}

impl Source for Inputs<'_, '_> {
    type Piece = Parsed;

    fn has_slow_records(&self) -> bool {
        self.batch.has_slow_records
    }

    fn prepare(records: usize, piece: &mut Parsed) {
        piece.chunk.read_ahead(records);
    }

    fn next(&mut self, records: usize, Parsed { chunk, .. }: &mut Parsed) -> Result<bool, Error> {
        while self.neighbours.next.get().is_none() {
            let is_of_no_use = self.is_before_shard && self.neighbours.has_earlier.load(SeqCst);
            if let Some(chunker) = self.current.as_mut().filter(|_| !is_of_no_use)
                && chunker.next(records, chunk)?
            {
                chunk.input_number = self.opened - 1;
                if let Some(inspector) = &mut self.batch.inspector {
                    inspector.see(chunk)?;
                    if chunker.is_exhausted() {
                        inspector.end_input()?;
                    }
                }
                self.note_neighbours(chunk);
                if chunk.part.start <= chunk.end() && chunk.offset < chunk.part.end {
                    return Ok(true);
                }
                continue;
            }
            self.batch.inspector.as_mut().map_or(Ok(()), |inspector| inspector.end_input())?;
            let Some(input) = self.batch.inputs.next().transpose()? else { break };
            self.opened += 1;
            self.is_before_shard = input.part.start == u64::MAX;
            self.current = Some((self.batch.chunker)(input, self.batch.hints.clone()));
        }
        Ok(false)
    }
}
