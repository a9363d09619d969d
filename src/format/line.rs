//! Single lines of text, and the cells on them.

use super::MAX_LINE;
use super::error::Cause;

/// A line with more bytes than this is not a row of a grid.
const LONGEST_ROW: usize = 16;

/// What a line can be, judging by the line alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Empty,
    Comment,
    /// Perhaps a row of a grid.
    Short,
    /// A record of its own.
    Long,
}

/// A line without its line feed.
#[derive(Clone, Copy)]
pub(super) struct Line<'a>(pub &'a [u8]);

impl<'a> Line<'a> {
    /// The text without the white space around it.
    pub fn content(self) -> &'a [u8] {
        self.0.trim_ascii()
    }

    fn is_too_long(self) -> bool {
        self.0.strip_suffix(b"\r").unwrap_or(self.0).len() > MAX_LINE
    }

    pub fn kind(self) -> Kind {
        match self.content() {
            _ if self.is_too_long() => Kind::Long,
            [] => Kind::Empty,
            [b'#', ..] => Kind::Comment,
            content if content.len() <= LONGEST_ROW => Kind::Short,
            _ => Kind::Long,
        }
    }

    /// Whether this was meant as a puzzle or a row, however broken: it is mostly cells.
    pub fn resembles_record(self) -> bool {
        let cells = self.content().iter().filter(|&&byte| value_of(byte) <= 9).count();
        self.is_too_long()
            || (self.kind() != Kind::Comment && cells > 0 && cells * 2 >= self.content().len())
    }

    /// The `N` cells of the line. `wrong_length` words the fault of having another number.
    pub fn cells<const N: usize>(self, wrong_length: fn(usize) -> Cause) -> Result<[u8; N], Cause> {
        let content = self.content();
        if self.is_too_long() {
            return Err(Cause::TooLong);
        }
        if let Some(index) = content.iter().position(|&byte| value_of(byte) > 9) {
            let column = self.0.len() - self.0.trim_ascii_start().len() + index + 1;
            let text = content[index..].utf8_chunks().next().map_or("", |chunk| chunk.valid());
            return Err(match text.chars().next() {
                Some(found) => Cause::Character { found, column },
                None => Cause::Byte { found: content[index], column },
            });
        }
        content.try_into().ok().and_then(values_of).ok_or(wrong_length(content.len()))
    }
}

/// The value of a cell's symbol, or more than 9 for any other byte.
#[inline]
fn value_of(byte: u8) -> u8 {
    if byte == b'.' { 0 } else { byte.wrapping_sub(b'0') }
}

/// The values of `symbols`, if all are cells. It has no early exit, so that it compiles to vector
/// code.
#[inline]
pub(super) fn values_of<const N: usize>(symbols: &[u8; N]) -> Option<[u8; N]> {
    let (mut values, mut highest) = ([0; N], 0);
    for (value, &symbol) in values.iter_mut().zip(symbols) {
        *value = value_of(symbol);
        highest = highest.max(*value);
    }
    (highest <= 9).then_some(values)
}

/// Splits off the first line of `text`.
pub(super) fn split_first(text: &[u8]) -> (Line<'_>, &[u8]) {
    match memchr::memchr(b'\n', text) {
        Some(end) => (Line(&text[..end]), &text[end + 1..]),
        None => (Line(text), &[]),
    }
}
