//! From the bytes of a file to text. Archives and binary files are known by their content.

use std::io::{self, Cursor, Read};

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::binary::{Lines, Seekable, opener};
use super::blocks::read_at;
use super::error::{Foreign, Refusal};
use super::hints::Hints;

type Reader<'a> = Box<dyn Read + Send + 'a>;

/// Enough to tell every kind apart. No record is as short, so waiting for them delays no answer.
const OPENING: u64 = 8;

/// About how many bytes of text a file of `size` bytes holds. Only an archive, a binary file or text
/// in another encoding than UTF-8 is read through for that.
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

/// `reader` as text. Without a byte order mark or an encoding in `hints`, its bytes pass as they are.
/// `file` has the same bytes. An error holds a [`Refusal`] if they are of a kind that is not read.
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
    if let Some(kind) = foreign_kind(&opening) {
        return Err(refusal(kind));
    }
    let mark = encoding_rs::Encoding::for_bom(&opening);
    let named = hints.encoding.map(|it| it.0).filter(|&it| it != UTF_8 && mark.is_none());
    let stored = match mark {
        None if !is_archive && named.is_none() => Stored::Plain,
        Some((marked, _)) if !is_archive && marked == UTF_8 => Stored::WithMark,
        _ => Stored::Encoded,
    };
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.encoding(named).utf8_passthru(true).strip_bom(true);
    Ok((Box::new(OnlyText { text: builder.build(reader), start: Vec::new() }), stored))
}

/// The kind of a file that starts with `start`, if it is one that is known and not read.
fn foreign_kind(start: &[u8]) -> Option<Foreign> {
    /// Where a tar archive names its format, after the name and the size of its first file.
    const TAR_MARK: usize = 257;

    Some(match start {
        [b'P', b'K', 3, 4, ..] => Foreign::Zip,
        [0xfd, b'7', b'z', b'X', ..] => Foreign::Xz,
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', ..] => Foreign::Bzip2,
        [0x04, 0x22, 0x4d, 0x18, ..] | [0x02, 0x21, 0x4c, 0x18, ..] => Foreign::Lz4,
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..]
        | [b'F', b'E', b'A', b'1', 0, ..]
        | [0xff, 0xff, 0xff, 0xff, ..] => Foreign::Arrow,
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Foreign::Utf32,
        _ if start.get(TAR_MARK..).is_some_and(|it| it.starts_with(b"ustar")) => Foreign::Tar,
        _ => return None,
    })
}

fn refusal(kind: Foreign) -> io::Error {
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

/// Fails on a binary file. Such a file may hold puzzles, but to read it as text would lose some.
struct OnlyText<R> {
    text: R,
    /// The bytes so far, up to the length that is looked at.
    start: Vec<u8>,
}

impl<R: Read> Read for OnlyText<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        /// The header of a binary file has zero bytes within this length.
        const LOOKED_AT: usize = 512;
        /// Text may have one by accident, which only breaks its record.
        const MOST_ZEROS: usize = 1;

        let count = self.text.read(buffer)?;
        let room = LOOKED_AT - self.start.len();
        self.start.extend_from_slice(&buffer[..count.min(room)]);
        if room == 0 || memchr::memchr_iter(0, &self.start).count() <= MOST_ZEROS {
            return Ok(count);
        }
        let room = LOOKED_AT - self.start.len();
        self.text.by_ref().take(room as u64).read_to_end(&mut self.start)?;
        Err(refusal(foreign_kind(&self.start).unwrap_or(Foreign::Binary)))
    }
}

/// Says what kind of archive failed.
struct Archive<R>(&'static str, R);

impl<R: Read> Read for Archive<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.read(buffer).map_err(|error| {
            if error.raw_os_error().is_some() {
                return error;
            }
            let kind = self.0;
            let flags = if kind == "zstd" { "-dc --long=31" } else { "-dc" };
            let message = format!(
                "the {kind} archive is cut short or corrupt ({error}); if it is sound, pipe it through `{kind} {flags}`"
            );
            io::Error::new(error.kind(), message)
        })
    }
}
