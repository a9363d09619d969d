//! Bytes that wait until all are known.

use std::io::{self, BufWriter, Write};

use tempfile::{SpooledData, SpooledTempFile};

/// In memory while it is small, and then in a temporary file without a name.
pub(super) struct Spool {
    file: BufWriter<SpooledTempFile>,
    len: u64,
}

impl Spool {
    const MOST_IN_MEMORY: usize = 8 << 20;
    const BUFFER: usize = 64 << 10;

    pub fn new() -> Self {
        let file = tempfile::spooled_tempfile(Self::MOST_IN_MEMORY);
        Self { file: BufWriter::with_capacity(Self::BUFFER, file), len: 0 }
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn into_contents(mut self) -> io::Result<SpooledData> {
        self.flush()?;
        Ok(self.file.into_parts().0.into_inner())
    }
}

impl Write for Spool {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.file.write(bytes).map_err(in_temporary_folder)?;
        self.len += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush().map_err(in_temporary_folder)
    }
}

#[cold]
fn in_temporary_folder(cause: io::Error) -> io::Error {
    let (folder, kind) = (std::env::temp_dir(), cause.kind());
    let why = format!("cannot keep a temporary file in {}: {kind}; set TMPDIR", folder.display());
    io::Error::new(kind, why)
}
