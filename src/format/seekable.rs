//! An input that can be read at any place.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledData;

use super::spool::Spool;

/// Reads from a place in a file, as [`io::Read::read`] would from there.
pub(super) type ReadAt = Arc<dyn Fn(&mut [u8], u64) -> io::Result<usize> + Send + Sync>;

/// As a [`Read`], it gives the bytes from its `position` on.
#[derive(Clone)]
pub(super) struct Seekable {
    pub read_at: ReadAt,
    pub size: u64,
    position: u64,
}

impl Seekable {
    pub fn new(read_at: ReadAt, size: u64) -> Self {
        Self { read_at, size, position: 0 }
    }

    /// For a regular file of `size` bytes.
    #[cfg(unix)]
    pub fn of_file(file: File, size: u64) -> Self {
        use std::os::unix::fs::FileExt;

        Self::new(Arc::new(move |buffer, at| file.read_at(buffer, at)), size)
    }

    #[cfg(not(unix))]
    pub fn of_file(file: File, size: u64) -> Self {
        Self::taking_turns(file, size)
    }

    /// Reads a pipe or an archive to its end.
    pub fn copy_of(mut reader: impl Read) -> io::Result<Self> {
        let mut spool = Spool::new();
        io::copy(&mut reader, &mut spool)?;
        Self::of_spool(spool)
    }

    pub fn of_spool(spool: Spool) -> io::Result<Self> {
        let size = spool.len();
        Ok(match spool.into_contents()? {
            SpooledData::OnDisk(file) => Self::of_file(file, size),
            SpooledData::InMemory(bytes) => Self::taking_turns(bytes, size),
        })
    }

    /// For a `file` with one position, which the threads must share.
    fn taking_turns(file: impl Read + Seek + Send + 'static, size: u64) -> Self {
        let file = Mutex::new(file);
        let read_at = move |buffer: &mut [u8], at: u64| {
            let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(at))?;
            file.read(buffer)
        };
        Self::new(Arc::new(read_at), size)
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
