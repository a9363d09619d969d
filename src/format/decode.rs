//! From the bytes of an input to what it holds. Archives and binary files are known by their content.

use std::io::{self, Cursor, Read};

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::archive::Codec;
use super::chunker::TextInput;
use super::error::{Foreign, InputFormat, Refusal};
use super::hints::Hints;
use super::seekable::Seekable;

pub(super) type Reader<'a> = Box<dyn Read + Send + 'a>;

/// Enough to tell every kind apart. No record is as short, so waiting for them delays no answer.
const OPENING: u64 = 8;

/// What an input holds.
pub(super) enum Decoded<'a> {
    Text {
        input: TextInput<'a>,
        /// Whether the text is about as long as the input.
        has_stored_length: bool,
    },
    Binary(InputFormat, Seekable),
}

/// Without a byte order mark or an encoding in `hints`, the bytes of text pass as they are. `file` has the
/// same bytes as `reader`. An error holds a [`Refusal`] if they are of a kind that is not read.
pub(super) fn decoded<'a>(
    reader: Reader<'a>,
    file: Option<Seekable>,
    is_live: bool,
    hints: &Hints,
) -> io::Result<Decoded<'a>> {
    let (opening, reader) = peek(reader)?;
    let codec = Codec::of_opening(&opening);
    let ((opening, reader), file) = match codec {
        Some(codec) => (peek(codec.unpacker(reader, file)?)?, None),
        None => ((opening, reader), file),
    };
    if let Some(format) = binary_format(&opening) {
        return Ok(Decoded::Binary(format, file.map_or_else(|| Seekable::copy_of(reader), Ok)?));
    }
    if let Some(kind) = foreign_kind(&opening) {
        return Err(Refusal::Foreign(kind).into());
    }
    let marked = encoding_rs::Encoding::for_bom(&opening).map(|(encoding, _)| encoding);
    let named = hints.encoding.map(|it| it.0).filter(|&it| it != UTF_8 && marked.is_none());
    let has_stored_length = codec.is_none() && marked.or(named).is_none_or(|it| it == UTF_8);
    let read_at = file.filter(|_| has_stored_length && marked.is_none()).map(|file| file.read_at);
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.encoding(named).utf8_passthru(true).strip_bom(true);
    let reader = Box::new(OnlyText { text: builder.build(reader), start: Vec::new() });
    Ok(Decoded::Text { input: TextInput { reader, read_at, is_live }, has_stored_length })
}

fn binary_format(opening: &[u8]) -> Option<InputFormat> {
    match opening {
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Some(InputFormat::Npy),
        [b'P', b'A', b'R', b'1', 0..0x20, ..] => Some(InputFormat::Parquet),
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] | [0xff, 0xff, 0xff, 0xff, ..] => {
            Some(InputFormat::Arrow)
        }
        _ => None,
    }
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
        [b'F', b'E', b'A', b'1', 0, ..] => Foreign::OldFeather,
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Foreign::Utf32,
        _ if start.get(TAR_MARK..).is_some_and(|it| it.starts_with(b"ustar")) => Foreign::Tar,
        _ => return None,
    })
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
        Err(Refusal::Foreign(foreign_kind(&self.start).unwrap_or(Foreign::Binary)).into())
    }
}
