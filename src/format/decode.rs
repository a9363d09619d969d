//! From the bytes of a file to UTF-8 text: archives, binary files and UTF-16 are known by their content.

use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::binary::{Lines, Seekable, opener};
use super::blocks::read_at;
use super::error::{Foreign, Refusal};
use super::hints::Hints;

type Reader<'a> = Box<dyn Read + Send + 'a>;

/// Enough to tell every kind apart. No record is as short, so waiting for them delays no answer.
const OPENING: u64 = 8;

/// About how many bytes of text a file of `size` bytes holds. Only an archive, UTF-16 or a binary
/// file is read through for that.
pub fn text_length(file: std::fs::File, size: u64, hints: &Hints) -> io::Result<u64> {
    let seekable = read_at(&file).map(|read_at| Seekable::new(read_at, size));
    match decoded(Box::new(file), seekable, hints)? {
        (_, Stored::Plain | Stored::WithMark) => Ok(size),
        (mut text, _) => io::copy(&mut text, &mut io::sink()),
    }
}

/// How the bytes of a file differ from its text.
pub(super) enum Stored {
    Plain,
    /// Only by the byte order mark of UTF-8.
    WithMark,
    Encoded,
    Binary(Lines),
}

/// `reader` as text. Latin-1 passes as it is: it can only matter outside the puzzles. `file` has
/// the same bytes. An error holds a [`Refusal`] if they are of a kind that is not read.
pub(super) fn decoded<'a>(
    reader: Reader<'a>,
    file: Option<Seekable>,
    hints: &Hints,
) -> io::Result<(Reader<'a>, Stored)> {
    let (opening, reader) = peek(reader)?;
    let (reader, is_archive): (Reader<'_>, _) = match opening[..] {
        [0x1f, 0x8b, ..] => {
            (Box::new(Archive("gzip", flate2::read::MultiGzDecoder::new(reader))), true)
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            (Box::new(Archive("zstd", zstd::Decoder::new(reader)?)), true)
        }
        _ => (reader, false),
    };
    let (opening, reader) = if is_archive { peek(reader)? } else { (opening, reader) };
    if let Some(open) = opener(&opening) {
        let file = file.filter(|_| !is_archive).map_or_else(|| Seekable::copy_of(reader), Ok)?;
        return open(file, hints).map(|(text, lines)| (text as Reader<'a>, Stored::Binary(lines)));
    }
    let refuse = |kind| Err(foreign(kind));
    let without_mark = match opening[..] {
        [b'P', b'K', 3, 4, ..] => return refuse(Foreign::Zip),
        [0xfd, b'7', b'z', b'X', ..] => return refuse(Foreign::Xz),
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', ..] => return refuse(Foreign::Bzip2),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return refuse(Foreign::Utf32),
        [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    };
    let stored = match Encoding::for_bom(&opening).map(|(encoding, _)| encoding).or(without_mark) {
        _ if is_archive => Stored::Encoded,
        None => Stored::Plain,
        Some(encoding) if encoding == UTF_8 => Stored::WithMark,
        Some(_) => Stored::Encoded,
    };
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.encoding(without_mark).utf8_passthru(true).strip_bom(true);
    Ok((Box::new(builder.build(reader)), stored))
}

fn foreign(kind: Foreign) -> io::Error {
    io::Error::other(Refusal::Foreign(kind))
}

/// The first bytes of `reader`, and a reader that still has them.
fn peek(mut reader: Reader<'_>) -> io::Result<(Vec<u8>, Reader<'_>)> {
    let mut opening = Vec::new();
    reader.by_ref().take(OPENING).read_to_end(&mut opening)?;
    // A terminal reports the end of its input only once.
    let rest = reader.take(if opening.len() as u64 == OPENING { u64::MAX } else { 0 });
    Ok((opening.clone(), Box::new(Cursor::new(opening).chain(rest))))
}

/// Says what kind of archive failed.
struct Archive<R>(&'static str, R);

impl<R: Read> Read for Archive<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Both libraries tell their errors apart only by their words.
        self.1.read(buffer).map_err(|error| match &*error.to_string() {
            _ if error.raw_os_error().is_some() => error,
            "Frame requires too much memory for decoding" => foreign(Foreign::LongZstd),
            "invalid gzip header" => foreign(Foreign::PaddedGzip),
            cause => {
                let message = format!("the {} archive is cut short or corrupt: {cause}", self.0);
                io::Error::new(error.kind(), message)
            }
        })
    }
}
