//! Whole records from one input, as text that any thread can parse.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::blocks::Blocks;
use super::hints::Hints;
use super::layout::{Layout, Piece, parse_pieces};
use super::layouts::for_titles;
use super::records::{Record, Records, Sink};
use super::write::Format;

/// Whole records from one input.
pub struct Chunk {
    /// Only ever grows, so that reading into it needs no clearing.
    pub(super) buffer: Vec<u8>,
    pub(super) len: usize,
    /// Those of the input that it was last filled from, if that is read in blocks.
    pub(super) blocks: Option<Arc<Blocks>>,
    pub(super) pieces: Vec<Piece>,
    pub(super) first_line: u64,
    pub(super) is_strict: bool,
    /// What messages call its input.
    pub input_name: Arc<str>,
    pub(crate) layout: Arc<dyn Layout>,
    /// Whether that is the input's own. Broken records may come before it is known.
    pub(crate) has_own_layout: bool,
    /// Which of a batch's inputs it is from.
    pub(crate) input_number: u64,
    /// Where it starts in the input's text.
    pub(crate) offset: u64,
    /// The bytes of that text whose records are wanted.
    pub(crate) part: Range<u64>,
}

impl Default for Chunk {
    fn default() -> Self {
        Self {
            buffer: Vec::new(),
            len: 0,
            blocks: None,
            pieces: Vec::new(),
            first_line: 1,
            is_strict: false,
            input_name: Arc::default(),
            layout: for_titles(&Hints::default()),
            has_own_layout: false,
            input_number: 0,
            offset: 0,
            part: 0..u64::MAX,
        }
    }
}

impl Chunk {
    /// What a plain line takes.
    pub(super) const BYTES_PER_RECORD: usize = 82;

    /// Gives up its text, and reads about `records` more of the input, for whichever chunk is filled next.
    pub fn read_ahead(&mut self, records: usize) {
        self.len = 0;
        if let Some(blocks) = &self.blocks {
            blocks.read_ahead(records * Self::BYTES_PER_RECORD, &mut self.buffer);
        }
    }

    /// Replaces `records` by those that start in the input's part.
    pub fn parse(&self, records: &mut Records) {
        self.parse_part(&self.part, records);
    }

    /// The same for any part of the input's text.
    pub(crate) fn parse_part(&self, part: &Range<u64>, records: &mut Records) {
        let within =
            |bound: u64| bound.saturating_sub(self.offset).try_into().unwrap_or(usize::MAX);
        let mut sink = Sink::new(records, self.layout.notation(), self.text(), self.first_line);
        sink.part = within(part.start)..within(part.end);
        sink.is_strict = self.is_strict;
        parse_pieces(&*self.layout, self.text(), &self.pieces, &mut sink);
        sink.note_comments(self.first_line);
    }

    /// Where it ends in the input's text.
    pub(crate) fn end(&self) -> u64 {
        self.offset + self.len as u64
    }

    pub(crate) fn text(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    /// A number that grows from record to record of a batch, and that is the same in every shard.
    pub(crate) fn place_in_batch(&self, record: &Record) -> u64 {
        let has_lines = self.layout.has_lines();
        self.input_number << 44
            | if has_lines { record.line } else { self.offset + record.span.start as u64 }
    }

    /// The text of a record, for one row of a table. A valid grid in rows is put on one line.
    pub(crate) fn text_as_row<'a>(
        &'a self,
        records: &'a Records,
        record: &Record,
        index: Option<usize>,
    ) -> Cow<'a, [u8]> {
        let Some(index) = index.filter(|_| record.format == Format::Grid) else {
            return records.text_of(self.text(), record).into();
        };
        let mut line = Vec::new();
        self.layout.notation().push_grid(&mut line, &records.values(index), Format::Line);
        line.pop();
        line.into()
    }

    /// Room for `extra` bytes after the text.
    pub(super) fn spare(&mut self, extra: usize) -> &mut [u8] {
        if self.buffer.len() < self.len + extra {
            self.buffer.resize(self.len + extra, 0);
        }
        &mut self.buffer[self.len..][..extra]
    }

    pub(super) fn extend(&mut self, bytes: &[u8]) {
        self.spare(bytes.len()).copy_from_slice(bytes);
        self.len += bytes.len();
    }
}
