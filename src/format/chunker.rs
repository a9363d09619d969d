//! Cutting a stream into chunks of whole records.

use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::sync::Arc;

use super::decode::decoded;
use super::infer::{self, Inference};
use super::layout::{Container, Hints, Layout};
use super::{MAX_LINE, ReadError, grid_rows};

/// A named stream of puzzles.
pub struct Input<'a> {
    /// What messages and the CSV call it.
    pub name: String,
    /// Its bytes.
    pub reader: Box<dyn Read + Send + 'a>,
    /// Whether its writer may be waiting for an answer, as on a pipe or a terminal.
    pub is_live: bool,
    /// The bytes of its text that are wanted. A record belongs to the part in which its first line
    /// ends, so parts that meet neither share a record nor lose one.
    pub part: Range<u64>,
}

impl<'a> Input<'a> {
    /// The whole of a file, or of something in memory.
    pub fn new(name: &str, reader: impl Read + Send + 'a) -> Self {
        Self { name: name.into(), reader: Box::new(reader), is_live: false, part: 0..u64::MAX }
    }
}

/// Whole records from one input.
#[derive(Default)]
pub struct Chunk {
    /// Only ever grows, so that reading into it needs no clearing.
    buffer: Vec<u8>,
    len: usize,
    pub(crate) input_name: Arc<str>,
    pub(crate) layout: Arc<Layout>,
    /// Which of a batch's inputs it is from.
    pub(crate) input_number: u64,
    /// The numbers of its first line and of the next chunk's.
    pub(crate) lines: Range<u64>,
    /// The lines of the input's part. A bound that lies beyond what has been read is `u64::MAX`.
    pub(crate) part: Range<u64>,
}

impl Chunk {
    pub(crate) fn text(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    /// Room for `extra` bytes after the text.
    fn spare(&mut self, extra: usize) -> &mut [u8] {
        if self.buffer.len() < self.len + extra {
            self.buffer.resize(self.len + extra, 0);
        }
        &mut self.buffer[self.len..][..extra]
    }

    fn whole_lines(&self) -> usize {
        memchr::memrchr(b'\n', self.text()).map_or(0, |feed| feed + 1)
    }

    fn remove(&mut self, range: Range<usize>) {
        self.buffer.copy_within(range.end..self.len, range.start);
        self.len -= range.len();
    }
}

/// Cuts one input into chunks.
pub struct Chunker<'a> {
    /// Its buffer shows whether a small read has taken all that a live input had ready.
    reader: BufReader<Box<dyn Read + Send + 'a>>,
    is_decoded: bool,
    is_live: bool,
    name: Arc<str>,
    hints: Hints,
    layout: Option<Arc<Layout>>,
    /// Text that has been read, but belongs to the next chunk.
    carry: Vec<u8>,
    next_line: u64,
    bytes_read: u64,
    /// The start and the end of the part, as a byte and as a line.
    bounds: [(u64, u64); 2],
    /// The last byte read was a carriage return, and has been taken as a line end.
    is_after_return: bool,
    is_at_end: bool,
}

impl<'a> Chunker<'a> {
    const BYTES_PER_RECORD: usize = 82;
    const READ_SIZE: usize = 64 << 10;

    /// Nothing is read yet.
    pub fn new(input: Input<'a>, hints: Hints) -> Self {
        Self {
            reader: BufReader::with_capacity(0, input.reader),
            is_decoded: false,
            is_live: input.is_live,
            name: input.name.into(),
            hints,
            layout: None,
            carry: Vec::new(),
            next_line: 1,
            bytes_read: 0,
            bounds: [input.part.start, input.part.end]
                .map(|byte| (byte, if byte == 0 { 0 } else { u64::MAX })),
            is_after_return: false,
            is_at_end: false,
        }
    }

    /// Fills `chunk` with about `records` records, or with those that a live input has ready.
    /// Returns `false` at the end of the input.
    ///
    /// # Errors
    /// If the input cannot be read, or its layout cannot be told.
    pub fn next(&mut self, records: usize, chunk: &mut Chunk) -> Result<bool, ReadError> {
        chunk.len = 0;
        chunk.spare(self.carry.len()).copy_from_slice(&self.carry);
        chunk.len = self.carry.len();
        if self.layout.is_none() {
            self.layout = self.read_opening(chunk)?.map(Arc::new);
        }
        let Some(layout) = self.layout.clone() else { return Ok(false) };
        let is_before_part = self.bytes_read + (4 * Self::READ_SIZE as u64) < self.bounds[0].0;
        let records = if is_before_part { 2048 } else { records };
        let cut = self.fill(&layout, records * Self::BYTES_PER_RECORD, chunk)?;
        self.carry.clear();
        self.carry.extend_from_slice(&chunk.text()[cut..]);
        (chunk.len, chunk.lines.start, chunk.layout) = (cut, self.next_line, layout);
        chunk.input_name.clone_from(&self.name);
        self.count_lines(chunk.text());
        (chunk.lines.end, chunk.part) = (self.next_line, self.bounds[0].1..self.bounds[1].1);
        Ok(cut > 0)
    }

    fn count_lines(&mut self, text: &[u8]) {
        self.next_line += memchr::memchr_iter(b'\n', text).count() as u64;
    }

    /// Reads until the layout is known, and drops the titles before the first record. An empty
    /// input has no layout.
    fn read_opening(&mut self, chunk: &mut Chunk) -> Result<Option<Layout>, ReadError> {
        let (mut has_text, mut prose) = (false, 0);
        loop {
            let text = &chunk.text()[..self.usable(chunk)];
            has_text |= !text.trim_ascii().is_empty();
            let inference = infer::infer(text, &self.hints, self.is_at_end, self.has_paused());
            let (skipped, layout) = match inference
                .map_err(|why| ReadError::Unclear { name: self.name.to_string(), why })?
            {
                Inference::Found { layout, start } => (start, Some(*layout)),
                Inference::Nothing { length, is_comments } => {
                    prose += if is_comments { 0 } else { length };
                    (length, None)
                }
                Inference::Undecided => (0, None),
            };
            self.count_lines(&text[..skipped]);
            chunk.remove(0..skipped);
            if layout.is_some() || (self.is_at_end && !has_text) {
                return Ok(layout);
            }
            if prose > MAX_LINE || (self.is_at_end && skipped == 0) {
                let name = self.name.to_string();
                return Err(if self.hints.is_lines {
                    ReadError::Unclear { name, why: "it holds no numbers, and so no puzzle".into() }
                } else {
                    ReadError::NoRecords(name)
                });
            }
            if skipped == 0 {
                self.read(chunk.len.clamp(4096, Self::READ_SIZE), chunk)?;
            }
        }
    }

    /// Reads until `chunk` starts with whole records, and returns the length of about `wanted`
    /// bytes of them.
    fn fill(
        &mut self,
        layout: &Layout,
        mut wanted: usize,
        chunk: &mut Chunk,
    ) -> Result<usize, ReadError> {
        // What the opening left may be more than is wanted, or all that a live input has.
        let mut must_read = !self.is_live && chunk.len < wanted;
        loop {
            if must_read && !self.is_at_end {
                self.read(wanted.saturating_sub(chunk.len).max(wanted / 2), chunk)?;
            }
            let usable = self.usable(chunk);
            let end = memchr::memchr(b'\n', &chunk.text()[(2 * wanted).min(usable)..usable])
                .map_or(usable, |feed| 2 * wanted + feed + 1);
            if self.is_at_end && end == chunk.len {
                return Ok(end);
            }
            let text = &chunk.text()[..end];
            let cut = match &layout.container {
                Container::Text { has_grids } => grid_rows::settled_length(
                    layout,
                    *has_grids,
                    text,
                    self.has_paused() && end == chunk.len,
                ),
                Container::Table(table) => table.settled_length(layout, text),
                Container::Json { .. } | Container::Lines => end,
            };
            if cut > 0 {
                return Ok(cut);
            }
            (must_read, wanted) = (end == usable, wanted.max(end.min(MAX_LINE)));
        }
    }

    /// The length of the lines that have been read whole.
    fn usable(&self, chunk: &Chunk) -> usize {
        if self.is_at_end { chunk.len } else { chunk.whole_lines() }
    }

    fn has_paused(&self) -> bool {
        self.is_live && self.reader.buffer().is_empty()
    }

    /// Appends up to `wanted` bytes. Of an overlong line it keeps just enough to show that it is one.
    fn read(&mut self, wanted: usize, chunk: &mut Chunk) -> Result<(), ReadError> {
        let mut read = || {
            self.read_once(wanted, chunk)?;
            let kept = chunk.whole_lines() + MAX_LINE + 2;
            while chunk.len > kept
                && !self.is_at_end
                && memchr::memchr(b'\n', &chunk.text()[kept..]).is_none()
            {
                chunk.len = kept;
                self.read_once(Self::READ_SIZE, chunk)?;
            }
            Ok(())
        };
        read().map_err(|cause| ReadError::Io { name: self.name.to_string(), cause })
    }

    fn read_once(&mut self, wanted: usize, chunk: &mut Chunk) -> io::Result<()> {
        if !std::mem::replace(&mut self.is_decoded, true) {
            let raw = std::mem::replace(self.reader.get_mut(), Box::new(io::empty()));
            self.reader = BufReader::with_capacity(
                if self.is_live { Self::READ_SIZE } else { 0 },
                decoded(raw)?,
            );
        }
        // A read stops at a bound of the part, so that its line can be told.
        let ahead = self.bounds.iter().filter_map(|&(byte, _)| byte.checked_sub(self.bytes_read));
        let wanted = ahead.filter(|&ahead| ahead > 0).fold(wanted as u64, u64::min) as usize;
        let count = loop {
            match self.reader.read(chunk.spare(wanted)) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        let start = chunk.len;
        (chunk.len, self.is_at_end) = (start + count, count == 0);
        self.end_lines_with_feeds(start, chunk);
        self.bytes_read += count as u64;
        for (_, line) in
            self.bounds.iter_mut().filter(|(byte, _)| count > 0 && *byte == self.bytes_read)
        {
            *line = self.next_line + memchr::memchr_iter(b'\n', chunk.text()).count() as u64;
        }
        Ok(())
    }

    /// Turns each lone carriage return from `start` on into a line feed.
    fn end_lines_with_feeds(&mut self, start: usize, chunk: &mut Chunk) {
        if self.is_after_return && chunk.text().get(start) == Some(&b'\n') {
            chunk.remove(start..start + 1);
        }
        let new = &mut chunk.buffer[start..chunk.len];
        self.is_after_return = new.last() == Some(&b'\r');
        let lone: Vec<usize> =
            memchr::memchr_iter(b'\r', new).filter(|&at| new.get(at + 1) != Some(&b'\n')).collect();
        lone.into_iter().for_each(|at| new[at] = b'\n');
    }
}
