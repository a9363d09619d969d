//! An input that can be read at any place.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use crate::format::blocks::ReadAt;
use crate::format::spool::Spool;

/// As a [`Read`], it gives the bytes from its `position` on.
#[derive(Clone)]
pub(in crate::format) struct Seekable {
    read_at: ReadAt,
    pub size: u64,
    position: u64,
}

impl Seekable {
    pub fn new(read_at: ReadAt, size: u64) -> Self {
        Self { read_at, size, position: 0 }
    }

    /// Reads a pipe or an archive to its end.
    pub fn copy_of(mut reader: impl Read) -> io::Result<Self> {
        let mut spool = Spool::new();
        let size = io::copy(&mut reader, &mut spool)?;
        let file = Mutex::new(spool.into_file()?);
        let read_at = move |buffer: &mut [u8], at: u64| {
            let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(at))?;
            file.read(buffer)
        };
        Ok(Self::new(Arc::new(read_at), size))
    }

    pub fn at(&self, position: u64) -> Self {
        Self { position, ..self.clone() }
    }

    /// A damaged file may ask for any length, so that is checked before memory is taken.
    pub fn bytes(&self, start: u64, length: usize) -> io::Result<Vec<u8>> {
        if start.saturating_add(length as u64) > self.size {
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the file is cut short"));
        }
        let mut bytes = vec![0; length];
        self.at(start).read_exact(&mut bytes).map(|()| bytes)
    }
}

impl Read for Seekable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (self.read_at)(buffer, self.position)?;
        self.position += count as u64;
        Ok(count)
    }
}
