//! Several inputs, or a shard of them, as one source of chunks.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use super::job::Batch;
use super::pipeline::{Error, Source};
use crate::format::{Chunk, Chunker, Format, Layout, Records};

/// What lies on either side of a shard. Its output must join those of its neighbours.
#[derive(Default)]
pub(super) struct Neighbours {
    /// Set before the first chunk with a record is dealt.
    pub has_earlier: AtomicBool,
    /// The first record after the shard.
    pub next: OnceLock<Next>,
}

pub(super) struct Next {
    pub file: Arc<str>,
    pub layout: Arc<dyn Layout>,
    pub format: Format,
}

/// Opens each input when the one before it has ended.
pub(super) struct Inputs<'a, 'n> {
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
    type Piece = Chunk;

    fn next(&mut self, records: usize, chunk: &mut Chunk) -> Result<bool, Error> {
        while self.neighbours.next.get().is_none() {
            let is_of_no_use = self.is_before_shard && self.neighbours.has_earlier.load(SeqCst);
            if let Some(chunker) = self.current.as_mut().filter(|_| !is_of_no_use)
                && chunker.next(records, chunk)?
            {
                chunk.input_number = self.opened - 1;
                self.note_neighbours(chunk);
                if chunk.part.start <= chunk.end() && chunk.offset < chunk.part.end {
                    return Ok(true);
                }
            } else if let Some(input) = self.batch.inputs.next().transpose()? {
                (self.opened, self.is_before_shard) =
                    (self.opened + 1, input.part.start == u64::MAX);
                self.current = Some(Chunker::new(input, self.batch.hints.clone()));
            } else {
                break;
            }
        }
        Ok(false)
    }
}
