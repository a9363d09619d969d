//! From the bytes of a file to UTF-8 text: archives and UTF-16 are known by their content.

use std::io::{self, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

type Reader<'a> = Box<dyn Read + Send + 'a>;

/// Enough to tell every kind apart. No record is as short, so waiting for them delays no answer.
const OPENING: u64 = 8;

/// About how many bytes of text a file of `size` bytes holds. Only an archive or UTF-16 is read
/// through for that.
#[cfg(feature = "cli")]
pub(crate) fn text_length(file: std::fs::File, size: u64) -> io::Result<u64> {
    let (stored, file) = peek(Box::new(file))?;
    let (opening, mut text) = peek(decoded(file)?)?;
    if opening == stored || stored.starts_with("\u{feff}".as_bytes()) {
        Ok(size)
    } else {
        io::copy(&mut text, &mut io::sink())
    }
}

/// `reader` as text. Latin-1 passes as it is: it can only matter outside the puzzles.
pub(super) fn decoded(reader: Reader<'_>) -> io::Result<Reader<'_>> {
    let (opening, reader) = peek(reader)?;
    let (opening, reader) = match opening[..] {
        [0x1f, 0x8b, ..] => {
            peek(Box::new(Archive("gzip", flate2::read::MultiGzDecoder::new(reader))))?
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            peek(Box::new(Archive("zstd", zstd::Decoder::new(reader)?)))?
        }
        _ => (opening, reader),
    };
    let refuse = |kind: &str| {
        Err(io::Error::other(format!("it is {kind}; only text, gzip and zstd are read")))
    };
    let encoding = match opening[..] {
        [b'P', b'K', 3, 4, ..] => {
            return refuse("a zip archive or a workbook, to be unpacked or saved as CSV");
        }
        [0xfd, b'7', b'z', b'X', ..] | [b'B', b'Z', b'h', b'1'..=b'9', b'1', ..] => {
            return refuse("an xz or bzip2 archive");
        }
        [b'P', b'A', b'R', b'1', 0..0x20, ..] => {
            return refuse("a Parquet file, to be exported as CSV");
        }
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return refuse("UTF-32, to be saved as UTF-8");
        }
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        [0xef, 0xbb, 0xbf, ..] => return skip(reader, 3),
        _ => return Ok(reader),
    };
    Ok(Box::new(
        DecodeReaderBytesBuilder::new().encoding(Some(encoding)).strip_bom(true).build(reader),
    ))
}

/// The first bytes of `reader`, and a reader that still has them.
fn peek(mut reader: Reader<'_>) -> io::Result<(Vec<u8>, Reader<'_>)> {
    let mut opening = Vec::new();
    reader.by_ref().take(OPENING).read_to_end(&mut opening)?;
    // A terminal reports the end of its input only once.
    let rest = reader.take(if opening.len() as u64 == OPENING { u64::MAX } else { 0 });
    Ok((opening.clone(), Box::new(Cursor::new(opening).chain(rest))))
}

fn skip(mut reader: Reader<'_>, count: u64) -> io::Result<Reader<'_>> {
    io::copy(&mut reader.by_ref().take(count), &mut io::sink())?;
    Ok(reader)
}

/// Says what kind of archive failed.
struct Archive<R>(&'static str, R);

impl<R: Read> Read for Archive<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.read(buffer).map_err(|error| match error.raw_os_error() {
            Some(_) => error,
            None => io::Error::new(
                error.kind(),
                format!("the {} archive is cut short or corrupt: {error}", self.0),
            ),
        })
    }
}
