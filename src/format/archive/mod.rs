//! gzip and zstd archives.
//!
//! An archive may be a chain of *frames*, each of which can be unpacked alone: those of zstd, or the blocks
//! of bgzip, which is gzip whose members tell their lengths. Those that are written here are such chains.

mod frames;
mod pack;
mod unpack;

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;

use self::frames::is_bgzip_block_with_text;
pub use self::pack::Packer;
use self::unpack::Unpacker;
use super::seekable::Seekable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Codec {
    Gzip,
    Zstd,
}

impl Codec {
    /// That of a file which starts with `opening`, if it is an archive.
    pub fn of_opening(opening: &[u8]) -> Option<Self> {
        match opening {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    /// The contents of the archive in `reader`. If it is also a `file`, the threads unpack that ahead.
    pub fn unpacker<'a>(
        self,
        reader: impl Read + Send + 'a,
        file: Option<Seekable>,
    ) -> io::Result<Box<dyn Read + Send + 'a>> {
        match file {
            Some(file) => Ok(Box::new(Unpacker::new(self, file))),
            None => self.decoder(reader, true),
        }
    }

    /// `is_last` says whether the archive ends with `reader`.
    fn decoder<'a>(
        self,
        reader: impl Read + Send + 'a,
        is_last: bool,
    ) -> io::Result<Box<dyn Read + Send + 'a>> {
        /// The decoders are fastest when they seldom have to stop for more input.
        const INPUT_BUFFER: usize = 128 << 10;

        let reader = BufReader::with_capacity(INPUT_BUFFER, reader);
        Ok(match self {
            Self::Gzip => {
                Box::new(Named(self, Gzip { members: MultiGzDecoder::new(reader), is_last }))
            }
            Self::Zstd => Box::new(Named(self, zstd::Decoder::with_buffer(reader)?)),
        })
    }
}

/// A gzip decoder that notices bgzip which was cut between two blocks.
struct Gzip<R> {
    members: MultiGzDecoder<R>,
    is_last: bool,
}

impl<R: BufRead> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.members.read(buffer)?;
        let is_at_end = self.is_last && count == 0 && !buffer.is_empty();
        if is_at_end && self.members.header().is_some_and(is_bgzip_block_with_text) {
            return Err(io::Error::other("it lacks the empty block with which bgzip ends"));
        }
        Ok(count)
    }
}

/// A decoder whose errors say what kind of archive failed.
struct Named<R>(Codec, R);

impl<R: Read> Read for Named<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.read(buffer).map_err(|error| {
            if error.raw_os_error().is_some() {
                return error;
            }
            let (kind, flags) = match self.0 {
                Codec::Gzip => ("gzip", "-dc"),
                Codec::Zstd => ("zstd", "-dc --long=31"),
            };
            let message = format!(
                "the {kind} archive is cut short or corrupt ({error}); if it is sound, pipe it through `{kind} {flags}`"
            );
            io::Error::new(error.kind(), message)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::grid::Random;

    fn packed(codec: Codec, text: &[u8], step: usize) -> Vec<u8> {
        let mut packer = Packer::new(codec);
        let mut archive: Vec<u8> =
            text.chunks(step).flat_map(|it| packer.pack(it).unwrap()).collect();
        archive.extend(packer.finish().unwrap());
        archive
    }

    fn unpacked(codec: Codec, archive: &[u8]) -> (Vec<u8>, io::Result<usize>) {
        let (file, mut text) = (Seekable::copy_of(archive).unwrap(), Vec::new());
        let result = Unpacker::new(codec, file).read_to_end(&mut text);
        (text, result)
    }

    #[test]
    fn frames_and_one_long_frame_give_the_same_text_and_a_cut_keeps_what_comes_before_it() {
        let random = &mut Random::new(1, 0);
        let text: Vec<u8> = (0..3_000_000).map(|_| b"123456789.\n"[random.below(11)]).collect();
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(&text).unwrap();
        for (codec, in_one) in [
            (Codec::Gzip, gzip.finish().unwrap()),
            (Codec::Zstd, zstd::encode_all(&text[..], 1).unwrap()),
        ] {
            let framed = packed(codec, &text, 70_001);
            assert!(framed == packed(codec, &text, text.len()), "the steps change no byte");
            let first = codec.end_of_frame(&Seekable::copy_of(&framed[..]).unwrap(), 0);
            assert!(first.is_some_and(|end| end < framed.len() as u64 / 2));

            let joined = [&framed[..], &in_one, &framed].concat();
            assert!(unpacked(codec, &joined).0 == text.repeat(3));
            let (before, result) = unpacked(codec, &framed[..framed.len() * 2 / 3]);
            assert!(result.is_err() && before.len() > text.len() / 2 && text.starts_with(&before));
            if codec == Codec::Gzip {
                let one_block = &framed[..first.unwrap() as usize];
                assert!(unpacked(codec, one_block).1.is_err());
                let piped = |archive| codec.unpacker(archive, None)?.read_to_end(&mut Vec::new());
                assert!(piped(one_block).is_err() && piped(&framed).is_ok());
            }
            assert_eq!(unpacked(codec, &packed(codec, b"", 1)).1.unwrap(), 0);
        }
    }
}
