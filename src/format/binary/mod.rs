//! NumPy arrays and Parquet files. Each is read as lines of text, one for each of its rows, and is
//! written from such lines. So the rest of the reader, and every job, knows only text.

mod npy;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(not(feature = "parquet"))]
#[path = "no_parquet.rs"]
mod parquet;
mod seekable;

use std::io::{self, Cursor, Read};
use std::sync::Arc;

pub(super) use self::npy::{FAULT_MARK, NpyWriter};
pub(super) use self::parquet::ParquetWriter;
pub use self::parquet::Schema;
pub(super) use self::seekable::Seekable;
use super::error::InputFormat;
use super::hints::Hints;

/// Whether this build has the feature `parquet`.
pub const HAS_PARQUET: bool = cfg!(feature = "parquet");

/// What the lines of a binary input are.
#[derive(Clone)]
pub(super) enum Lines {
    /// Grids with `size` rows, in the input's symbols.
    Grids { size: usize, has_marks: bool },
    /// JSON strings.
    Strings,
    /// JSON objects.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code, reason = "only Parquet has them"))]
    Objects(Arc<Schema>),
}

impl Lines {
    pub fn format(&self) -> InputFormat {
        if matches!(self, Self::Objects(_)) { InputFormat::Parquet } else { InputFormat::Npy }
    }
}

pub(super) type Opened = (Box<dyn Read + Send>, Lines);

/// What opens a file that starts with `opening`, if that is one of these kinds.
pub(super) fn opener(opening: &[u8]) -> Option<fn(Seekable, &Hints) -> io::Result<Opened>> {
    match opening {
        [b'P', b'A', b'R', b'1', 0..0x20, ..] => Some(parquet::open),
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Some(npy::open),
        _ => None,
    }
}

/// Text that `fill` appends a stretch at a time, until it appends none.
struct Stretches<F> {
    fill: F,
    text: Cursor<Vec<u8>>,
}

impl<F: FnMut(&mut Vec<u8>) -> io::Result<()> + Send + 'static> Stretches<F> {
    fn boxed(fill: F) -> Box<dyn Read + Send> {
        Box::new(Self { fill, text: Cursor::default() })
    }
}

impl<F: FnMut(&mut Vec<u8>) -> io::Result<()>> Read for Stretches<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.position() == self.text.get_ref().len() as u64 {
            self.text.set_position(0);
            self.text.get_mut().clear();
            (self.fill)(self.text.get_mut())?;
        }
        self.text.read(buffer)
    }
}
