//! Inputs for a job that goes through them more than once.

use super::reader::Reader;
use crate::format::{Reopener, StreamError};

pub(crate) struct Rereadable<'a> {
    /// It has no inputs. Its inspector only sees the first pass.
    settings: Reader<'a>,
    inputs: Vec<Reopener<'a>>,
}

impl<'a> Reader<'a> {
    /// It reads each pipe and stream to its end, and keeps a copy.
    pub(crate) fn into_rereadable(mut self) -> Result<Rereadable<'a>, StreamError> {
        if self.shard.is_some() {
            return Err(StreamError::unsuited("it compares all records, so it takes no shard"));
        }
        let inputs =
            self.inputs.drain(..).map(|it| it.into_reopener()).collect::<Result<_, _>>()?;
        Ok(Rereadable { settings: self, inputs })
    }
}

impl<'a> Rereadable<'a> {
    pub fn next_pass(&mut self) -> Reader<'a> {
        let mut reader = self.settings.with_inputs(self.inputs.iter().map(|open| open()).collect());
        reader.inspector = self.settings.inspector.take();
        reader
    }
}
