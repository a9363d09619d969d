//! Cutting a stream of text into chunks of whole records.

use std::io::{self, Read};
use std::sync::Arc;

use super::batch::{Batch, Source};
use super::blocks::{Block, Blocks, Next};
use super::chunk::Chunk;
use super::error::{ReadError, Refusal};
use super::layout::{Cutter, Layout, More, Piece, PieceKind, Stop};
use super::layouts::for_titles;
use super::origin::{Identity, Origin};
use super::recognise::{Recognised, Recogniser};
use super::seekable::ReadAt;
use super::text::{MAX_LINE, count_lines, is_empty, is_record, lines, mend_line_ends, whole_lines};

/// The text of an input, in UTF-8.
pub(super) struct TextInput<'a> {
    pub reader: Box<dyn Read + Send + 'a>,
    /// The same bytes for several threads at once, if they are those of a file.
    pub read_at: Option<ReadAt>,
    /// Whether its writer may be waiting for an answer, as on a pipe or a terminal.
    pub is_live: bool,
}

/// The source for text.
pub(super) struct Chunker<'a> {
    input: TextInput<'a>,
    identity: Identity,
    origin: Arc<Origin>,
    /// The records before this byte belong to another shard.
    wanted_from: u64,
    /// The bytes that have come from the input's reader.
    bytes_read: u64,
    /// It takes the reader's place once the layout of a plain file is known.
    blocks: Option<Arc<Blocks>>,
    /// The lines of the chunk's text, if that has just come as a block.
    counted_lines: Option<u64>,
    is_at_end: bool,
    recogniser: Recogniser,
    layout: Arc<dyn Layout>,
    /// Set once the layout is known.
    cutter: Option<Cutter>,
    /// Whether the lines before that had any text, and any record.
    has_text: bool,
    has_records: bool,
    /// Text that has been read, but belongs to the next chunk.
    carry: Vec<u8>,
    /// Where that starts: its byte, its line and its column from 0.
    offset: u64,
    line: u64,
    column: usize,
    /// The pieces that the cutter has already found in it, and the length that it has done with.
    surplus: Option<(Vec<Piece>, usize)>,
    /// The bytes of an overlong line that were read and not kept.
    dropped: u64,
    /// It is reported after the records that come before it.
    failure: Option<ReadError>,
}

impl<'a> Chunker<'a> {
    const READ_SIZE: usize = 64 << 10;

    /// Nothing is read yet.
    pub fn new(input: TextInput<'a>, identity: Identity, wanted_from: u64) -> Self {
        let (hints, layout) = (identity.hints.clone(), for_titles(&identity.hints));
        Self {
            input,
            origin: identity.describe(Origin { is_known: false, ..layout.clone().origin() }),
            identity,
            wanted_from,
            bytes_read: 0,
            blocks: None,
            counted_lines: None,
            is_at_end: false,
            layout,
            recogniser: Recogniser::new(hints),
            cutter: None,
            has_text: false,
            has_records: false,
            carry: Vec::new(),
            offset: 0,
            line: 1,
            column: 0,
            surplus: None,
            dropped: 0,
            failure: None,
        }
    }
}

impl Source for Chunker<'_> {
    fn next(&mut self, records: usize, batch: &mut Batch) -> Result<bool, ReadError> {
        let chunk = &mut batch.chunk;
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        chunk.len = 0;
        chunk.pieces.clear();
        chunk.extend(&self.carry);
        let mut length = if self.cutter.is_none() { self.open(chunk)? } else { 0 };
        if let Some(surplus) = self.surplus.take() {
            (chunk.pieces, length) = surplus;
        } else if length == 0 && self.cutter.is_some() {
            // What lies well before the part is not parsed, so it may come in large chunks.
            let is_before_part = self.offset + (4 * Self::READ_SIZE as u64) < self.wanted_from;
            let wanted = if is_before_part {
                2 * Self::READ_SIZE
            } else {
                records * Chunk::BYTES_PER_RECORD
            };
            length = self.cut(wanted, chunk)?;
        }
        // Grids are cut many at a time, and may be too slow to solve for one thread to take them all.
        let next = chunk
            .pieces
            .get(records.max(1))
            .filter(|it| it.span.end <= length && self.dropped == 0);
        if let Some(start) = next.map(|piece| piece.span.start).filter(|&start| start > 0) {
            let mut pieces = chunk.pieces.split_off(records.max(1));
            pieces.iter_mut().for_each(|piece| piece.move_back(start));
            self.surplus = Some((pieces, length - start));
            length = start;
        }
        chunk.layout = Some(self.layout.clone());
        chunk.first_line = self.line;
        if let Some(read_at) = self.input.read_at.take_if(|_| self.cutter.is_some()) {
            self.blocks = Some(Arc::new(Blocks::new(read_at, self.bytes_read)));
        }
        chunk.blocks.clone_from(&self.blocks);

        let (passed, carry) = chunk.text().split_at(length);
        self.carry.clear();
        self.carry.extend_from_slice(carry);
        let start = self.offset;
        self.offset += length as u64 + std::mem::take(&mut self.dropped);
        self.column = self.column_after(passed);
        self.line += match self.counted_lines.take() {
            Some(lines) => lines - count_lines(carry),
            None => count_lines(passed),
        };
        chunk.len = chunk.pieces.last().map_or(0, |piece| piece.span.end).max(length);
        batch.origin = self.origin.clone();
        batch.extent = start..start + chunk.len as u64;
        batch.decoder = None;
        Ok(chunk.len > 0 || self.failure.is_some())
    }

    fn is_exhausted(&self) -> bool {
        self.is_at_end && self.carry.is_empty()
    }
}

impl Chunker<'_> {
    /// The line and the column after `text`, which follows what has been passed.
    fn place_after(&self, text: &[u8]) -> (u64, usize) {
        (self.line + count_lines(text), self.column_after(text))
    }

    fn column_after(&self, text: &[u8]) -> usize {
        match whole_lines(text) {
            0 => self.column + text.len(),
            start => text.len() - start,
        }
    }

    /// Reads until the layout is known, or until there are titles to pass on, and returns the length
    /// of those. An input without records has no layout.
    fn open(&mut self, chunk: &mut Chunk) -> Result<usize, ReadError> {
        loop {
            let lead = self.recogniser.lead(&chunk.text()[..whole_lines(chunk.text())]);
            let recognised = self.recogniser.recognise(&chunk.text()[lead..], self.is_at_end);
            let length = match recognised.map_err(|why| self.refused(None, why))? {
                Recognised::Layout(found) => {
                    chunk
                        .pieces
                        .push(Piece { span: 0..lead + found.titles_end, kind: PieceKind::Titles });
                    self.cutter = Some(found.layout.clone().cutter());
                    self.origin = self.identity.describe(found.layout.clone().origin());
                    self.layout = found.layout;
                    return Ok(lead + found.start);
                }
                Recognised::Undecided(_)
                    if lead > 0 && (self.input.is_live || lead > Self::READ_SIZE) =>
                {
                    lead
                }
                Recognised::Undecided(length) => {
                    self.read(Self::READ_SIZE, chunk)?;
                    while !self.input.is_live && !self.is_at_end && chunk.len <= lead + length {
                        self.read(Self::READ_SIZE, chunk)?;
                    }
                    continue;
                }
                Recognised::Nothing(0) if chunk.len > lead => self.finish_long_line(lead, chunk)?,
                Recognised::Nothing(length) => lead + length,
            };
            return self.pass_titles(length, length > lead, chunk);
        }
    }

    /// Passes on lines that show no layout. If a whole opening has only prose, it is the wrong file.
    fn pass_titles(
        &mut self,
        length: usize,
        is_opening: bool,
        chunk: &mut Chunk,
    ) -> Result<usize, ReadError> {
        let text = || lines(&chunk.text()[..length]).filter(|line| !is_empty(line));
        let content = || text().filter(|line| !self.recogniser.alphabet.is_comment(line));
        let has_records = content().any(is_record);
        let is_prose = !has_records && content().next().is_some();
        self.has_text |= text().next().is_some();
        self.has_records |= has_records;
        let is_last = self.is_at_end && length == chunk.len;
        if !self.has_records && (is_prose || (is_last && self.has_text)) {
            return Err(ReadError::NoRecords(self.identity.name.to_string()));
        }
        if is_opening {
            self.recogniser.tried = 0;
        }
        chunk.pieces.push(Piece { span: 0..length, kind: PieceKind::Titles });
        Ok(length)
    }

    /// Reads until the cutter finds pieces in about `wanted` bytes, and returns the length that it
    /// has done with.
    fn cut(&mut self, mut wanted: usize, chunk: &mut Chunk) -> Result<usize, ReadError> {
        let (has_lines, is_live) = (self.layout.has_lines(), self.input.is_live);
        if !is_live && chunk.len < wanted {
            self.read((wanted - chunk.len).max(wanted / 2), chunk)?;
        }
        let mut long_line_end = None;
        loop {
            let usable = if has_lines { whole_lines(chunk.text()) } else { chunk.len };
            let limit = usable.min(2 * wanted);
            let end = long_line_end.unwrap_or_else(|| {
                match memchr::memchr(b'\n', &chunk.text()[limit..usable]) {
                    Some(feed) if has_lines => limit + feed + 1,
                    _ => limit,
                }
            });
            let more = match end == chunk.len {
                true if self.is_at_end => More::End,
                true if is_live => More::Pause,
                _ => More::Text,
            };
            let Some(cutter) = &mut self.cutter else { return Ok(0) };
            match cutter(&chunk.buffer[..end], more, &mut chunk.pieces) {
                Ok(0) if more != More::End && chunk.pieces.iter().all(|it| it.span.is_empty()) => {
                    chunk.pieces.clear()
                }
                Ok(length) => return Ok(length),
                Err(Stop(at, why)) => {
                    self.failure =
                        Some(self.refused(Some(self.place_after(&chunk.text()[..at])), why));
                    return Ok(0);
                }
            }
            long_line_end = None;
            if end < usable {
                wanted = end;
            } else if has_lines && chunk.len - usable > MAX_LINE + 1 {
                long_line_end = Some(self.finish_long_line(usable, chunk)?);
            } else {
                wanted = wanted.max(chunk.len);
                self.read(if is_live { Self::READ_SIZE } else { wanted }, chunk)?;
            }
        }
    }

    /// Reads to the end of the overlong line at `start`, and returns where that is. It keeps just
    /// enough of the line to show that it is too long.
    fn finish_long_line(&mut self, start: usize, chunk: &mut Chunk) -> Result<usize, ReadError> {
        let kept = start + MAX_LINE + 2;
        loop {
            if let Some(feed) = memchr::memchr(b'\n', &chunk.text()[kept..]) {
                return Ok(kept + feed + 1);
            }
            // The last byte may be a carriage return that ends the line.
            if let Some(&last) = chunk.text()[kept..].last() {
                self.dropped += (chunk.len - kept - 1) as u64;
                chunk.len = kept;
                chunk.extend(&[last]);
            }
            self.read(Self::READ_SIZE, chunk)?;
            if chunk.text()[kept - 1] == b'\n' {
                return Ok(kept);
            }
        }
    }

    /// Appends a block or up to `wanted` bytes, with a line feed for each lone carriage return and at
    /// the end.
    fn read(&mut self, wanted: usize, chunk: &mut Chunk) -> Result<(), ReadError> {
        if self.is_at_end {
            return Ok(());
        }
        let start = chunk.len;
        self.counted_lines = None;
        let count = loop {
            match self.read_next(wanted, chunk) {
                Ok(Next::Bytes(count)) => break count,
                Ok(Next::Block(block)) => {
                    self.counted_lines = append_block(block, chunk);
                    return Ok(());
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => return Err(ReadError::of_io(&self.identity.name, cause)),
            }
        };
        chunk.len += count;
        self.bytes_read += count as u64;
        self.is_at_end = count == 0;
        let ends_mid_line = chunk.text().last().map_or(self.column > 0, |&last| last != b'\n');
        if self.is_at_end && ends_mid_line {
            chunk.extend(b"\n");
        }
        mend_line_ends(&mut chunk.buffer[start.saturating_sub(1)..chunk.len]);
        Ok(())
    }

    fn read_next(&mut self, wanted: usize, chunk: &mut Chunk) -> io::Result<Next> {
        if let Some(blocks) = &self.blocks {
            return blocks.next(|| chunk.spare(wanted));
        }
        self.input.reader.read(chunk.spare(wanted)).map(Next::Bytes)
    }

    fn refused(&self, place: Option<(u64, usize)>, mut why: Refusal) -> ReadError {
        if let (Refusal::Json { column, .. }, Some((_, before))) = (&mut why, place) {
            *column = before + 1;
        }
        ReadError::Refused {
            name: self.identity.name.to_string(),
            line: place.map(|(line, _)| line),
            why,
        }
    }
}

/// Returns the lines of the chunk's text, if they are quick to count. The longer of the two keeps its buffer.
fn append_block(mut block: Block, chunk: &mut Chunk) -> Option<u64> {
    let start = chunk.len;
    let is_longer = block.len > start;
    if is_longer {
        if start > 0 {
            block.buffer.resize(block.buffer.len().max(start + block.len), 0);
            block.buffer.copy_within(..block.len, start);
            block.buffer[..start].copy_from_slice(chunk.text());
        }
        chunk.buffer = block.buffer;
        chunk.len += block.len;
    } else {
        chunk.extend(&block.buffer[..block.len]);
    }
    mend_line_ends(&mut chunk.buffer[start.saturating_sub(1)..=start]);
    is_longer.then(|| count_lines(&chunk.text()[..start]) + block.lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_buffer_does_not_grow_with_the_rows_that_cross_from_block_to_block() {
        let text = "1234\n3412\n2143\n4321\n\n".repeat(50_000);
        let file = text.clone();
        let read_at: ReadAt = Arc::new(move |buffer, at| {
            file.as_bytes().get(at as usize..).unwrap_or_default().read(buffer)
        });
        let input =
            TextInput { reader: Box::new(text.as_bytes()), read_at: Some(read_at), is_live: false };
        let identity = Identity { name: "in".into(), number: 0, hints: Default::default() };
        let (mut chunker, mut batch) = (Chunker::new(input, identity, 0), Batch::default());
        let mut lengths = Vec::new();
        while chunker.next(100, &mut batch).unwrap() {
            lengths.push(batch.chunk.buffer.len());
            batch.read_ahead(100);
        }
        let (early, late) = lengths.split_at(lengths.len() / 2);
        assert!(batch.chunk.blocks.is_some() && late.iter().max() <= early.iter().max());
    }
}
