//! Cutting a stream into chunks of whole records.

use std::io::{self, BufReader, Read};
use std::sync::Arc;

use super::line::Line;
use super::{MAX_LINE, rows};

/// A named stream of puzzles.
pub struct Input<'a> {
    /// What messages and the CSV call it.
    pub name: String,
    /// Its bytes.
    pub reader: Box<dyn Read + Send + 'a>,
    /// Whether its writer may be waiting for an answer, as on a pipe or a terminal.
    pub is_live: bool,
}

/// Why an input could not be read to its end.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The system refused.
    #[error("cannot read {name}: {cause}")]
    Io {
        /// The input's name.
        name: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The input is not empty, but no line of it looks like a puzzle.
    #[error("{0} holds nothing like a puzzle; expected 81 cells on a line, or nine rows of 9")]
    NoRecords(String),
}

/// Whole records from one input.
#[derive(Default)]
pub struct Chunk {
    /// Only ever grows, so that reading into it needs no clearing.
    buffer: Vec<u8>,
    len: usize,
    pub(crate) input_name: Arc<str>,
    pub(crate) first_line: u64,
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
}

/// Cuts one input into chunks.
pub(crate) struct Chunker<'a> {
    /// Its buffer shows whether a small read has taken all that a live input had ready.
    reader: BufReader<Box<dyn Read + Send + 'a>>,
    is_live: bool,
    name: Arc<str>,
    /// Text that has been read, but belongs to the next chunk.
    carry: Vec<u8>,
    next_line: u64,
    is_at_end: bool,
    has_text: bool,
    has_record: bool,
}

impl<'a> Chunker<'a> {
    const BYTES_PER_RECORD: usize = 82;

    pub fn new(input: Input<'a>) -> Self {
        Self {
            reader: BufReader::with_capacity(64 << 10, input.reader),
            is_live: input.is_live,
            name: input.name.into(),
            carry: Vec::new(),
            next_line: 1,
            is_at_end: false,
            has_text: false,
            has_record: false,
        }
    }

    /// Fills `chunk` with about `records` records, or with those that a live input has ready.
    /// Returns `false` at the end of the input.
    pub fn next(&mut self, records: usize, chunk: &mut Chunk) -> Result<bool, ReadError> {
        chunk.len = 0;
        chunk.spare(self.carry.len()).copy_from_slice(&self.carry);
        chunk.len = self.carry.len();
        let failed = |name: &str, cause| ReadError::Io { name: name.to_owned(), cause };
        let cut = self
            .fill(records * Self::BYTES_PER_RECORD, chunk)
            .map_err(|cause| failed(&self.name, cause))?;
        if self.is_at_end && self.has_text && !self.has_record && (cut == 0 || !self.is_live) {
            return Err(ReadError::NoRecords(self.name.to_string()));
        }
        self.carry.clear();
        self.carry.extend_from_slice(&chunk.text()[cut..]);
        (chunk.len, chunk.first_line) = (cut, self.next_line);
        chunk.input_name.clone_from(&self.name);
        self.next_line += memchr::memchr_iter(b'\n', chunk.text()).count() as u64;
        Ok(cut > 0)
    }

    /// Reads until `chunk` starts with whole records, and returns their length.
    fn fill(&mut self, mut wanted: usize, chunk: &mut Chunk) -> io::Result<usize> {
        let mut inspected = 0;
        while !self.is_at_end {
            self.read(wanted, chunk)?;
            self.strip_byte_order_mark(chunk);
            if chunk.len - chunk.whole_lines() > MAX_LINE + 2 {
                self.skip_rest_of_line(chunk)?;
            }
            let whole = if self.is_at_end { chunk.len } else { chunk.whole_lines() };
            self.inspect(&chunk.text()[inspected..whole]);
            inspected = whole;

            // A file that is not about puzzles gets one error, not one for each line.
            let is_in_doubt = !self.has_record && !self.is_live && chunk.len <= MAX_LINE;
            let has_paused = self.is_live && whole == chunk.len && self.reader.buffer().is_empty();
            if !self.is_at_end && !is_in_doubt {
                let cut = rows::settled_length(&chunk.text()[..whole], has_paused);
                if cut > 0 {
                    return Ok(cut);
                }
            }
            wanted = wanted.max(chunk.len.min(MAX_LINE / 4));
        }
        Ok(chunk.len)
    }

    fn read(&mut self, wanted: usize, chunk: &mut Chunk) -> io::Result<()> {
        let count = loop {
            match self.reader.read(chunk.spare(wanted)) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        chunk.len += count;
        self.is_at_end = count == 0;
        Ok(())
    }

    fn strip_byte_order_mark(&self, chunk: &mut Chunk) {
        const MARK: &[u8] = "\u{feff}".as_bytes();
        if self.next_line == 1 && chunk.text().starts_with(MARK) {
            chunk.buffer.copy_within(MARK.len()..chunk.len, 0);
            chunk.len -= MARK.len();
        }
    }

    /// Reads past the end of an overlong line, keeping just enough of it to show that it is one.
    fn skip_rest_of_line(&mut self, chunk: &mut Chunk) -> io::Result<()> {
        let kept = chunk.whole_lines() + MAX_LINE + 2;
        while !self.is_at_end {
            chunk.len = kept;
            self.read(64 << 10, chunk)?;
            if memchr::memchr(b'\n', &chunk.text()[kept..]).is_some() {
                break;
            }
        }
        Ok(())
    }

    fn inspect(&mut self, lines: &[u8]) {
        if !self.has_record {
            self.has_text |= !lines.trim_ascii().is_empty();
            self.has_record =
                lines.split(|&byte| byte == b'\n').any(|line| Line(line).resembles_record());
        }
    }
}
