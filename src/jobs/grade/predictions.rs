//! A file with one prediction on each line.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use crate::format::{Hints, Input, MAX_LINE, ReadError};

pub(super) struct PredictionFile<'a> {
    name: String,
    text: BufReader<Box<dyn Read + Send + 'a>>,
    lines: u64,
    /// The records that have asked for one.
    records: u64,
}

/// The predictions for one chunk.
#[derive(Default)]
pub(super) struct Lines {
    text: Vec<u8>,
    spans: Vec<Range<usize>>,
}

impl Lines {
    pub fn get(&self, index: usize) -> Option<&[u8]> {
        self.spans.get(index).map(|span| &self.text[span.clone()])
    }
}

impl<'a> PredictionFile<'a> {
    pub fn open(input: Input<'a>, hints: &Hints) -> Result<Self, ReadError> {
        let name = input.name.clone();
        match input.into_text(hints) {
            Ok(text) => Ok(Self {
                name,
                text: BufReader::with_capacity(1 << 16, text),
                lines: 0,
                records: 0,
            }),
            Err(cause) => Err(ReadError::Io { name, cause }),
        }
    }

    /// Replaces `lines` by the next `count`, and tells whether there were so many.
    pub fn read(&mut self, count: usize, lines: &mut Lines) -> Result<bool, ReadError> {
        lines.text.clear();
        lines.spans.clear();
        self.records += count as u64;
        let mut start = 0;
        while lines.spans.len() < count {
            let more = match self.text.fill_buf() {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                Err(cause) => return Err(self.failed(cause)),
                Ok(more) => more,
            };
            let before = lines.text.len();
            if more.is_empty() {
                lines.spans.extend((start < before).then_some(start..before));
                break;
            }
            for feed in memchr::memchr_iter(b'\n', more).take(count - lines.spans.len()) {
                lines.spans.push(start..before + feed);
                start = before + feed + 1;
            }
            let taken = if lines.spans.len() == count { start - before } else { more.len() };
            lines.text.extend_from_slice(&more[..taken]);
            self.text.consume(taken);
            // Of a long reply, only the end can hold the answer, and the start may open its reasoning.
            if lines.text.len() - start > 3 * MAX_LINE {
                lines.text.drain(start + MAX_LINE..lines.text.len() - MAX_LINE);
            }
        }
        self.lines += lines.spans.len() as u64;
        Ok(lines.spans.len() == count)
    }

    /// Fails unless there was exactly one line for each record, and then only empty ones.
    pub fn finish(&mut self) -> Result<(), ReadError> {
        let (records, mut line, mut has_surplus) = (self.records, Lines::default(), false);
        while self.read(1, &mut line)? {
            has_surplus |= !line.text.trim_ascii().is_empty();
        }
        let lines = self.lines;
        let why = format!(
            "the number of its lines is {lines}, and that of the records {records}; each needs one prediction on one line, which may be empty"
        );
        if lines >= records && !has_surplus {
            Ok(())
        } else {
            Err(self.failed(io::Error::other(why)))
        }
    }

    fn failed(&self, cause: io::Error) -> ReadError {
        ReadError::Io { name: self.name.clone(), cause }
    }
}
