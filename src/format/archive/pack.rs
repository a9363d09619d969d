//! Compressing an output in frames, on the threads of the pipeline.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::Path;

use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};

use super::Codec;
use super::frames::BGZIP_HEADER;
use crate::batch::{Errand, errands_ahead};

/// The text of one bgzip block. Even if it cannot be compressed, the block then fits its 64 KiB.
const BGZIP_BLOCK: usize = 0xff00;

/// The text of one errand, and of one zstd frame.
const STRETCH: usize = 16 * BGZIP_BLOCK;

/// Compresses an output so that it can be unpacked in parallel: into zstd frames, or into bgzip, which
/// every reader of gzip takes. In the sink of a job, the job's threads share the work.
///
/// ```
/// let mut packer = ninefold::Packer::for_name("puzzles.txt.gz").unwrap();
/// let mut archive = packer.pack(b"1..4..1..1..4..1\n")?;
/// archive.extend(packer.finish()?);
/// assert_eq!(ninefold::Reader::new("archive", &archive[..]).for_each(|_| Ok(()))?.records, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Packer {
    codec: Codec,
    waiting: Vec<u8>,
    errands: VecDeque<Errand<io::Result<Vec<u8>>>>,
}

impl Packer {
    /// The one that a file's name asks for, if it ends in `.gz` or `.zst`.
    pub fn for_name(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Some(Self::new(Codec::Gzip)),
            "zst" | "zstd" => Some(Self::new(Codec::Zstd)),
            _ => None,
        }
    }

    pub(super) fn new(codec: Codec) -> Self {
        Self { codec, waiting: Vec::new(), errands: VecDeque::new() }
    }

    /// Takes the next `bytes` of the output, and returns what is ready to be written.
    ///
    /// # Errors
    /// If the compressor has no memory.
    pub fn pack(&mut self, mut bytes: &[u8]) -> io::Result<Vec<u8>> {
        let mut ready = Vec::new();
        while let Some((filling, rest)) = bytes.split_at_checked(STRETCH - self.waiting.len()) {
            self.waiting.extend_from_slice(filling);
            self.post_waiting();
            self.collect(errands_ahead(), &mut ready)?;
            bytes = rest;
        }
        self.waiting.extend_from_slice(bytes);
        Ok(ready)
    }

    /// Returns the rest of the archive.
    ///
    /// # Errors
    /// As [`Packer::pack`].
    pub fn finish(mut self) -> io::Result<Vec<u8>> {
        let mut ready = Vec::new();
        self.post_waiting();
        self.collect(0, &mut ready)?;
        if self.codec == Codec::Gzip {
            // An empty block tells bgzip that the archive is whole.
            push_bgzip_block(&mut ready, b"")?;
        }
        Ok(ready)
    }

    fn post_waiting(&mut self) {
        let (codec, text) =
            (self.codec, std::mem::replace(&mut self.waiting, Vec::with_capacity(STRETCH)));
        self.errands.push_back(Errand::post(move || codec.packed(&text)));
    }

    /// Adds the frames that are done to `ready`, and waits until at most `most_left` are not.
    fn collect(&mut self, most_left: usize, ready: &mut Vec<u8>) -> io::Result<()> {
        while self.errands.len() > most_left || self.errands.front().is_some_and(Errand::is_done) {
            ready.extend(self.errands.pop_front().map_or(Ok(Vec::new()), Errand::into_result)?);
        }
        Ok(())
    }
}

impl std::fmt::Debug for Packer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Packer").field("codec", &self.codec).finish_non_exhaustive()
    }
}

impl Codec {
    /// Both run at one of their fastest levels, to keep up.
    fn packed(self, text: &[u8]) -> io::Result<Vec<u8>> {
        if self == Self::Zstd {
            let mut compressor = zstd::bulk::Compressor::new(1)?;
            compressor.include_checksum(true)?;
            return compressor.compress(text);
        }
        let mut blocks = Vec::new();
        text.chunks(BGZIP_BLOCK).try_for_each(|text| push_bgzip_block(&mut blocks, text))?;
        Ok(blocks)
    }
}

fn push_bgzip_block(out: &mut Vec<u8>, text: &[u8]) -> io::Result<()> {
    /// The length of the block, its checksum and the length of its text.
    const OTHER_BYTES: usize = 2 + 4 + 4;

    let (mut encoder, mut checksum) =
        (DeflateEncoder::new(Vec::new(), Compression::new(2)), Crc::new());
    encoder.write_all(text)?;
    checksum.update(text);
    let deflated = encoder.finish()?;
    let last_byte = BGZIP_HEADER.len() + OTHER_BYTES + deflated.len() - 1;
    out.extend(BGZIP_HEADER);
    out.extend(u16::try_from(last_byte).map_err(io::Error::other)?.to_le_bytes());
    out.extend(deflated);
    out.extend(checksum.sum().to_le_bytes());
    out.extend(checksum.amount().to_le_bytes());
    Ok(())
}
