//! Several inputs as one source of chunks.

use super::pipeline::{Error, Source};
use crate::format::{Chunk, Chunker, Hints, Input, ReadError};

/// Opens each input when the one before it has ended.
pub(super) struct Inputs<'a, I> {
    waiting: I,
    hints: Hints,
    current: Option<Chunker<'a>>,
}

impl<I> Inputs<'_, I> {
    pub fn new(waiting: I, hints: Hints) -> Self {
        Self { waiting, hints, current: None }
    }
}

impl<'a, I: Iterator<Item = Result<Input<'a>, ReadError>> + Send> Source for Inputs<'a, I> {
    type Piece = Chunk;

    fn next(&mut self, records: usize, chunk: &mut Chunk) -> Result<bool, Error> {
        loop {
            if let Some(chunker) = &mut self.current
                && chunker.next(records, chunk)?
            {
                return Ok(true);
            }
            let Some(input) = self.waiting.next() else { return Ok(false) };
            self.current = Some(Chunker::new(input?, self.hints.clone()));
        }
    }
}
