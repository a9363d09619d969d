//! Bytes that wait until all are known.

use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use tempfile::SpooledTempFile;

/// Takes the bytes of an output, a stretch at a time.
pub type Emit<'a> = &'a mut dyn FnMut(&[u8]) -> io::Result<()>;

/// In memory while it is small, and then in a temporary file without a name.
pub(super) struct Spool(BufWriter<SpooledTempFile>);

impl Spool {
    const MOST_IN_MEMORY: usize = 8 << 20;
    const STRETCH: usize = 256 << 10;

    pub fn new() -> Self {
        Self(BufWriter::with_capacity(
            Self::STRETCH,
            tempfile::spooled_tempfile(Self::MOST_IN_MEMORY),
        ))
    }

    /// At its start.
    pub fn into_file(mut self) -> io::Result<SpooledTempFile> {
        self.flush()?;
        let (mut file, _) = self.0.into_parts();
        file.rewind().map(|()| file)
    }

    pub fn replay_bytes(self, emit: Emit<'_>) -> io::Result<()> {
        self.replay(false, emit)
    }

    /// Each stretch is whole lines.
    pub fn replay_lines(self, emit: Emit<'_>) -> io::Result<()> {
        self.replay(true, emit)
    }

    fn replay(self, by_lines: bool, emit: Emit<'_>) -> io::Result<()> {
        let (mut file, mut stretch) = (BufReader::new(self.into_file()?), Vec::new());
        while io::Read::read_to_end(
            &mut io::Read::take(&mut file, Self::STRETCH as u64),
            &mut stretch,
        )? > 0
        {
            if by_lines {
                file.read_until(b'\n', &mut stretch)?;
            }
            emit(&stretch)?;
            stretch.clear();
        }
        Ok(())
    }
}

impl Write for Spool {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(in_temporary_folder)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(in_temporary_folder)
    }
}

#[cold]
fn in_temporary_folder(cause: io::Error) -> io::Error {
    let (folder, kind) = (std::env::temp_dir(), cause.kind());
    let why = format!("cannot keep a temporary file in {}: {kind}; set TMPDIR", folder.display());
    io::Error::new(kind, why)
}
