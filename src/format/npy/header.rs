//! What an array's header says, and the items that it describes.

use std::borrow::Cow;
use std::io;

use serde_json::Value;

use crate::format::error::Refusal;
use crate::format::seekable::Seekable;
use crate::format::text::MAX_LINE;

/// Fills the row of a record that could not be read. No grid is large enough to hold it.
pub(super) const INVALID: u8 = u8::MAX;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Element {
    Unsigned,
    Signed,
    Float,
    /// Characters of so many bytes, padded with zeros.
    Text {
        width: usize,
    },
}

pub(super) struct Header {
    pub element: Element,
    pub item_size: usize,
    is_big_endian: bool,
    pub is_by_columns: bool,
    pub shape: Vec<usize>,
    /// Where the items start in the file.
    pub start: u64,
}

impl Header {
    pub fn read(file: &Seekable) -> io::Result<Self> {
        let damaged = || io::Error::other("the header of the NumPy array is damaged");
        let (text_start, length) = match file.bytes(6, 6)?[..] {
            [1, _, a, b, ..] => (10, u32::from_le_bytes([a, b, 0, 0])),
            [_, _, a, b, c, d] => (12, u32::from_le_bytes([a, b, c, d])),
            _ => return Err(damaged()),
        };
        let length = Some(length as usize).filter(|&it| it <= MAX_LINE).ok_or_else(damaged)?;
        let fields = as_json(&file.bytes(text_start, length)?).ok_or_else(damaged)?;
        let sides = fields["shape"].as_array().ok_or_else(damaged)?.iter();
        let shape = sides.map(|side| side.as_u64()?.try_into().ok()).collect::<Option<_>>();
        let name = fields["descr"].as_str().unwrap_or("records");
        let Some((element, item_size)) = element_called(name) else {
            return Err(Refusal::ArrayType(name.into()).into());
        };
        Ok(Self {
            element,
            item_size,
            is_big_endian: name.starts_with('>'),
            is_by_columns: fields["fortran_order"].as_bool().ok_or_else(damaged)?,
            shape: shape.ok_or_else(damaged)?,
            start: text_start + length as u64,
        })
    }

    pub fn holds_no_grids(&self) -> Refusal {
        let sides: Vec<String> = self.shape.iter().map(usize::to_string).collect();
        Refusal::ArrayShape(sides.join(", "))
    }

    /// The bits of the first `length` of `bytes`.
    #[inline]
    fn bits(&self, bytes: &[u8], length: usize) -> u64 {
        let (bytes, append) = (bytes[..length].iter(), |bits, &byte| bits << 8 | u64::from(byte));
        if self.is_big_endian { bytes.fold(0, append) } else { bytes.rev().fold(0, append) }
    }

    /// The item that `bytes` start with.
    #[inline]
    pub fn number(&self, bytes: &[u8]) -> f64 {
        let (bits, spare) = (self.bits(bytes, self.item_size), 64 - 8 * self.item_size);
        match (self.element, self.item_size) {
            (Element::Float, 4) => f32::from_bits(bits as u32).into(),
            (Element::Float, _) => f64::from_bits(bits),
            (Element::Signed, _) => ((bits << spare) as i64 >> spare) as f64,
            _ => bits as f64,
        }
    }

    /// The items in `bytes`. One that no byte can hold is too high for any grid.
    pub fn values<'b>(&self, bytes: &'b [u8]) -> Cow<'b, [u8]> {
        let numbers = bytes.chunks_exact(self.item_size).map(|item| self.number(item));
        match self.item_size {
            1 => bytes.into(),
            _ => numbers
                .map(|it| if f64::from(it as u8) == it { it as u8 } else { INVALID })
                .collect(),
        }
    }

    pub fn text(&self, item: &[u8]) -> String {
        let text: String = match self.element {
            Element::Text { width: 1 } => String::from_utf8_lossy(item).into(),
            _ => {
                let codes = item.chunks_exact(4).map(|code| self.bits(code, 4) as u32);
                codes.map(|code| char::from_u32(code).unwrap_or('\u{fffd}')).collect()
            }
        };
        text.trim_end_matches('\0').into()
    }
}

/// The header is a dictionary in Python's syntax, which differs from JSON in only a few signs.
fn as_json(header: &[u8]) -> Option<Value> {
    let mut text = str::from_utf8(header).ok()?.replace(char::is_whitespace, "");
    let signs = [(",)", ")"), (",}", "}"), ("(", "["), (")", "]"), ("'", "\"")];
    for (python, json) in signs.into_iter().chain([("True", "true"), ("False", "false")]) {
        text = text.replace(python, json);
    }
    serde_json::from_str(&text).ok()
}

/// The kind and the size of a type such as `<i8`.
fn element_called(name: &str) -> Option<(Element, usize)> {
    let (kind, count) = name.get(1..)?.split_at_checked(1)?;
    Some(match (kind, count.parse().ok()?) {
        ("u", size @ (1 | 2 | 4 | 8)) => (Element::Unsigned, size),
        ("i", size @ (1 | 2 | 4 | 8)) => (Element::Signed, size),
        ("f", size @ (4 | 8)) => (Element::Float, size),
        ("S", length @ 1..=MAX_LINE) => (Element::Text { width: 1 }, length),
        ("U", length @ 1..=MAX_LINE) => (Element::Text { width: 4 }, 4 * length),
        _ => return None,
    })
}
