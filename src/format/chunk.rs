//! Whole records from one input, as text that any thread can parse.

use std::ops::Range;
use std::sync::Arc;

use super::blocks::Blocks;
use super::layout::{Layout, Piece, parse_pieces};
use super::records::{Records, Sink};

#[derive(Default)]
pub(super) struct Chunk {
    /// Only ever grows, so that reading into it needs no clearing.
    pub buffer: Vec<u8>,
    pub len: usize,
    /// The block reader of the file that last filled this chunk. `None` if that is not read in blocks.
    pub blocks: Option<Arc<Blocks>>,
    pub pieces: Vec<Piece>,
    pub first_line: u64,
    /// `None` until the chunk is first filled.
    pub layout: Option<Arc<dyn Layout>>,
}

impl Chunk {
    /// What a plain line takes.
    pub const BYTES_PER_RECORD: usize = 82;

    /// Gives up its text, and reads about `records` more of the input, for whichever chunk is filled next.
    pub fn read_ahead(&mut self, records: usize) {
        self.len = 0;
        if let Some(blocks) = &self.blocks {
            blocks.read_ahead(records * Self::BYTES_PER_RECORD, &mut self.buffer);
        }
    }

    /// Adds the records that start in `part` of its text.
    pub fn parse(&self, part: Range<usize>, is_strict: bool, records: &mut Records) {
        let Some(layout) = &self.layout else { return };
        let mut sink = Sink::new(records, layout.notation(), self.text(), self.first_line);
        sink.part = part;
        sink.is_strict = is_strict;
        parse_pieces(&**layout, self.text(), &self.pieces, &mut sink);
        sink.note_comments(self.first_line);
    }

    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    /// Room for `extra` bytes after the text.
    pub fn spare(&mut self, extra: usize) -> &mut [u8] {
        if self.buffer.len() < self.len + extra {
            self.buffer.resize(self.len + extra, 0);
        }
        &mut self.buffer[self.len..][..extra]
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        self.spare(bytes.len()).copy_from_slice(bytes);
        self.len += bytes.len();
    }
}
