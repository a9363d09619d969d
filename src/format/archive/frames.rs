//! Finding where a frame ends, without unpacking it.

use super::Codec;
use crate::format::seekable::Seekable;

/// The start of a bgzip block, up to the two bytes that hold its length less one.
pub(super) const BGZIP_HEADER: [u8; 16] =
    [0x1f, 0x8b, 8, 4, 0, 0, 0, 0, 0, 0xff, 6, 0, b'B', b'C', 2, 0];

/// The length of a bgzip block without text.
const EMPTY_BGZIP_BLOCK: u64 = 28;

/// A longer zstd frame is probably the only one, so its end is not worth looking for.
const LONGEST_FRAME: u64 = 16 << 20;

impl Codec {
    /// The end of the frame at `start`. `None` if that cannot be told, or the frame is damaged.
    pub(super) fn end_of_frame(self, file: &Seekable, start: u64) -> Option<u64> {
        let end = match self {
            Self::Gzip => end_of_bgzip_block(file, start),
            Self::Zstd => end_of_zstd_frame(file, start),
        };
        end.filter(|&end| end <= file.size)
    }
}

pub(super) fn is_bgzip_block_with_text(header: &flate2::GzHeader) -> bool {
    let length = header.extra().and_then(|extra| extra.strip_prefix(&BGZIP_HEADER[12..]));
    length.is_some_and(|length| little_endian(length) >= EMPTY_BGZIP_BLOCK)
}

fn end_of_bgzip_block(file: &Seekable, start: u64) -> Option<u64> {
    let header = file.bytes(start, BGZIP_HEADER.len() + 2).ok()?;
    // Writers differ in the time stamp and the system, which lie between these two parts.
    let is_bgzip = header[..4] == BGZIP_HEADER[..4] && header[10..16] == BGZIP_HEADER[10..];
    is_bgzip.then(|| start + little_endian(&header[16..]) + 1)
}

/// The layout is that of RFC 8878, section 3.1.
fn end_of_zstd_frame(file: &Seekable, start: u64) -> Option<u64> {
    const REPEATED_BYTE: u64 = 1;

    let descriptor = match file.bytes(start, 8).ok()?[..] {
        [0x50..=0x5f, 0x2a, 0x4d, 0x18, ref skipped @ ..] => {
            return Some(start + 8 + little_endian(skipped));
        }
        [0x28, 0xb5, 0x2f, 0xfd, descriptor, ..] => usize::from(descriptor),
        _ => return None,
    };
    let (is_single_segment, has_checksum) = (descriptor & 0x20 != 0, descriptor & 0x04 != 0);
    let window_bytes = u64::from(!is_single_segment);
    let dictionary_bytes = [0, 1, 2, 4][descriptor & 3];
    let size_bytes = [u64::from(is_single_segment), 2, 4, 8][descriptor >> 6];
    let mut end = start + 5 + window_bytes + dictionary_bytes + size_bytes;
    while end - start < LONGEST_FRAME {
        let block = little_endian(&file.bytes(end, 3).ok()?);
        let (is_last, kind, length) = (block & 1 == 1, block >> 1 & 3, block >> 3);
        end += 3 + if kind == REPEATED_BYTE { 1 } else { length };
        if is_last {
            return Some(end + if has_checksum { 4 } else { 0 });
        }
    }
    None
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
