//! Compressing an output whose name asks for it.

use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

/// Compresses into a buffer, which is passed on after each write.
pub enum Packer {
    /// For `.gz`.
    Gzip(GzEncoder<Vec<u8>>),
    /// For `.zst`.
    Zstd(zstd::Encoder<'static, Vec<u8>>),
}

impl Packer {
    /// The one that the file's name asks for. Both run at their fastest level, to keep up.
    pub fn for_name(path: &Path) -> io::Result<Option<Self>> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        Ok(match extension.to_str() {
            Some("gz") => Some(Self::Gzip(GzEncoder::new(Vec::new(), Compression::new(2)))),
            Some("zst" | "zstd") => {
                let mut encoder = zstd::Encoder::new(Vec::new(), 1)?;
                encoder.include_checksum(true)?;
                Some(Self::Zstd(encoder))
            }
            _ => None,
        })
    }

    /// Returns what is ready to be written.
    pub fn pack(&mut self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip(encoder) => {
                encoder.write_all(bytes).map(|()| std::mem::take(encoder.get_mut()))
            }
            Self::Zstd(encoder) => {
                encoder.write_all(bytes).map(|()| std::mem::take(encoder.get_mut()))
            }
        }
    }

    /// Returns the rest.
    pub fn finish(self) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip(encoder) => encoder.finish(),
            Self::Zstd(encoder) => encoder.finish(),
        }
    }
}
