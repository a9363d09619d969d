//! One input, and the source that its content calls for.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::batch::{ALL, Source};
use super::chunker::{Chunker, TextInput};
use super::decode::{Decoded, Reader, decoded};
use super::error::{InputFormat, ReadError, Refusal};
use super::folder::{self, Partition};
use super::hints::Hints;
use super::origin::Identity;
use super::seekable::Seekable;
use super::{arrow, npy};
use crate::grid::Grid;

/// A named input that has not been opened yet.
pub(crate) struct Input<'a> {
    /// What messages and the CSV call it.
    pub name: String,
    content: Content<'a>,
    /// The bytes of its text, or the rows of a binary input, that are wanted. A record belongs to the part
    /// in which it starts, so parts that meet neither share a record nor lose one.
    pub wanted: Range<u64>,
    /// The columns that the folders above a part give to all its rows.
    partition: Partition,
}

enum Content<'a> {
    /// A file, a pipe, a device or a folder.
    Path(PathBuf),
    Stream {
        reader: Reader<'a>,
        /// Whether its writer may be waiting for an answer.
        is_live: bool,
    },
    /// Rows of `width` values, in the shape and the symbols of `like`.
    Values { reader: Reader<'a>, like: Grid, width: usize },
    #[cfg(feature = "parquet")]
    Table(Box<dyn arrow_array::RecordBatchReader + Send>),
}

/// An input for a reader of lines, if it is text.
pub(crate) enum Opened<'a> {
    Text(Reader<'a>),
    Rows(Box<dyn Source + 'a>),
}

/// Gives the same input each time that it is called.
pub(crate) type Reopener<'a> = Box<dyn Fn() -> Input<'a> + Send + 'a>;

impl<'a> Input<'a> {
    fn with(name: &str, content: Content<'a>) -> Self {
        Self { name: name.into(), content, wanted: ALL, partition: Partition::new() }
    }

    pub fn at(path: &Path) -> Self {
        Self::with(&path.display().to_string(), Content::Path(path.into()))
    }

    pub fn of_stream(name: &str, reader: impl Read + Send + 'a, is_live: bool) -> Self {
        Self::with(name, Content::Stream { reader: Box::new(reader), is_live })
    }

    pub fn of_values(name: &str, reader: impl Read + Send + 'a, like: &Grid, width: usize) -> Self {
        Self::with(name, Content::Values { reader: Box::new(reader), like: like.clone(), width })
    }

    #[cfg(feature = "parquet")]
    pub fn of_table(name: &str, batches: Box<dyn arrow_array::RecordBatchReader + Send>) -> Self {
        Self::with(name, Content::Table(batches))
    }

    pub fn path(&self) -> Option<&Path> {
        if let Content::Path(path) = &self.content { Some(path) } else { None }
    }

    /// A file or a folder is opened again each time. Anything else is read to its end now, and kept.
    pub fn into_reopener(self) -> Result<Reopener<'a>, ReadError> {
        let name = self.name.clone();
        let of_bytes = |copy: Seekable| -> Reopener<'a> {
            let name = name.clone();
            Box::new(move || Self::of_stream(&name, copy.clone(), false))
        };
        let reopener = || -> io::Result<Reopener<'a>> {
            Ok(match self.content {
                Content::Path(path) if path.is_file() || path.is_dir() => {
                    Box::new(move || Self::at(&path))
                }
                Content::Path(path) => of_bytes(Seekable::copy_of(File::open(path)?)?),
                Content::Stream { reader, .. } => of_bytes(Seekable::copy_of(reader)?),
                Content::Values { reader, like, width } => {
                    let copy = Seekable::copy_of(reader)?;
                    Box::new(move || Self::of_values(&self.name, copy.clone(), &like, width))
                }
                #[cfg(feature = "parquet")]
                Content::Table(batches) => {
                    let schema = batches.schema();
                    let all: Vec<_> =
                        batches.collect::<Result<_, _>>().map_err(io::Error::other)?;
                    Box::new(move || {
                        let again = all.clone().into_iter().map(Ok);
                        let again = arrow_array::RecordBatchIterator::new(again, schema.clone());
                        Self::of_table(&self.name, Box::new(again))
                    })
                }
            })
        };
        reopener().map_err(|cause| ReadError::of_io(&name, cause))
    }

    /// The parts of a folder, or else this input alone.
    pub fn into_parts(self) -> Result<Vec<Self>, ReadError> {
        let Some(path) = self.path().filter(|path| path.is_dir()) else { return Ok(vec![self]) };
        let parts = folder::parts_in(path).map_err(|cause| ReadError::of_io(&self.name, cause))?;
        Ok(parts
            .into_iter()
            .map(|(path, partition)| Self { partition, ..Self::at(&path) })
            .collect())
    }

    /// Its length in the units of [`Input::wanted`]. `None` unless it is a regular file. An archive, or
    /// text in another encoding than UTF-8, is read through for that.
    pub fn length(&self, hints: &Hints) -> Result<Option<u64>, ReadError> {
        let Some(path) = self.path().filter(|path| path.is_file()) else { return Ok(None) };
        let length = || match Self::at(path).decode(hints, &Arc::default())? {
            Decoded::Text { has_stored_length: true, .. } => Ok(path.metadata()?.len()),
            Decoded::Text { mut input, .. } => io::copy(&mut input.reader, &mut io::sink()),
            Decoded::Binary(InputFormat::Npy, file) => npy::rows_in(&file, hints),
            Decoded::Binary(format, file) => arrow::rows_in(format, file),
        };
        length().map(Some).map_err(|cause| ReadError::of_io(&self.name, cause))
    }

    /// The source for the input with this `number`. It adds the bytes that it reads to `bytes_read`.
    pub fn open(
        self,
        number: u64,
        hints: &Hints,
        bytes_read: &Arc<AtomicU64>,
    ) -> Result<Box<dyn Source + 'a>, ReadError> {
        let wanted_from = self.wanted.start;
        self.open_with(
            number,
            hints,
            bytes_read,
            |input, identity| {
                Box::new(Chunker::new(input, identity, wanted_from)) as Box<dyn Source>
            },
            |source| source,
        )
    }

    /// For an input whose lines or rows are wanted whatever they hold.
    pub fn open_unread(self, hints: &Hints) -> Result<Opened<'a>, ReadError> {
        let hints = Hints { has_no_puzzles: true, ..hints.clone() };
        self.open_with(
            0,
            &hints,
            &Arc::default(),
            |input, _| Opened::Text(input.reader),
            Opened::Rows,
        )
    }

    fn open_with<T>(
        mut self,
        number: u64,
        hints: &Hints,
        bytes_read: &Arc<AtomicU64>,
        of_text: impl FnOnce(TextInput<'a>, Identity) -> T,
        of_rows: impl FnOnce(Box<dyn Source + 'a>) -> T,
    ) -> Result<T, ReadError> {
        let identity = Identity { name: self.name.as_str().into(), number, hints: hints.clone() };
        let (name, wanted, partition) =
            (identity.name.clone(), self.wanted.clone(), std::mem::take(&mut self.partition));
        let open = || {
            hints.check()?;
            let (format, file) = match self.content {
                Content::Values { reader, like, width } => {
                    return npy::of_values(reader, &like, width, &identity).map(of_rows);
                }
                #[cfg(feature = "parquet")]
                Content::Table(batches) => {
                    return arrow::of_batches(batches, identity).map(of_rows);
                }
                _ => match self.decode(hints, bytes_read)? {
                    Decoded::Text { input, .. } => return Ok(of_text(input, identity)),
                    Decoded::Binary(format, file) => (format, file),
                },
            };
            match (hints.format.filter(|&named| named != format), format) {
                _ if hints.line_check.is_some() => Err(Refusal::NoNumbers.into()),
                (Some(named), _) if !hints.has_no_puzzles => {
                    Err(Refusal::NotInLayout(named).into())
                }
                (_, InputFormat::Npy) => npy::open(file, &identity).map(of_rows),
                _ => arrow::open(format, file, identity, wanted, partition).map(of_rows),
            }
        };
        open().map_err(|cause| ReadError::of_io(&name, cause))
    }

    fn decode(self, hints: &Hints, bytes_read: &Arc<AtomicU64>) -> io::Result<Decoded<'a>> {
        let (reader, is_live): (Reader<'a>, _) = match self.content {
            Content::Path(path) => {
                let file = File::open(path)?;
                match file.metadata()? {
                    // A file of the system may have contents, and still give its length as 0.
                    about if about.is_file() && about.len() > 0 => {
                        let file =
                            counted(Seekable::of_file(file, about.len()), bytes_read.clone());
                        return decoded(Box::new(file.clone()), Some(file), false, hints);
                    }
                    about => (Box::new(file), !about.is_file()),
                }
            }
            Content::Stream { reader, is_live } => (reader, is_live),
            _ => unreachable!("only bytes are decoded"),
        };
        decoded(Box::new(Counted(reader, bytes_read.clone())), None, is_live, hints)
    }
}

fn counted(file: Seekable, bytes_read: Arc<AtomicU64>) -> Seekable {
    let Seekable { read_at, size, .. } = file;
    let add = move |&count: &usize| _ = bytes_read.fetch_add(count as u64, Relaxed);
    Seekable::new(Arc::new(move |buffer, at| read_at(buffer, at).inspect(&add)), size)
}

/// A reader that adds the bytes that it reads to a total.
struct Counted<'a>(Reader<'a>, Arc<AtomicU64>);

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| _ = self.1.fetch_add(count as u64, Relaxed))
    }
}
