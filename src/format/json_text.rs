//! JSON values that keep their text, so that what is written back has every digit and every key.

use std::borrow::Cow;
use std::io;

use serde::de::IgnoredAny;
use serde::ser::Serialize;
use serde_json::ser::Formatter;

use super::text::{lines, trimmed};

/// Fails unless `text` is one JSON value. It may hold `NaN` and `Infinity`, which Python writes.
pub(super) fn check(text: &str) -> Result<(), serde_json::Error> {
    let parse = |text: &[u8]| serde_json::from_slice::<IgnoredAny>(text).map(drop);
    parse(text.as_bytes()).or_else(|_| parse(&with_finite_numbers(text.as_bytes())))
}

pub(super) fn is_sound(text: &str) -> bool {
    check(text).is_ok()
}

/// `json` with a number of the same length in place of each `NaN` and `Infinity`, for a strict parser
/// to check. A word that is cut off by the end of the text counts too.
pub(super) fn with_finite_numbers(json: &[u8]) -> Vec<u8> {
    let mut plain = json.to_vec();
    for at in memchr::memchr2_iter(b'N', b'I', json) {
        let word: &[u8] = if json[at] == b'N' { b"NaN" } else { b"Infinity" };
        let end = json.len().min(at + word.len());
        let is_value = at == 0 || b":[,- \t\r\n".contains(&json[at - 1]);
        if is_value && word.starts_with(&json[at..end]) {
            plain[at..end].fill(b'1');
        }
    }
    plain
}

/// The contents of a string, or any other value as it is written.
pub(super) fn contents(value: &str) -> Cow<'_, [u8]> {
    if !value.starts_with('"') {
        return value.as_bytes().into();
    }
    match value.as_bytes() {
        [_, inside @ .., _] if memchr::memchr(b'\\', inside).is_none() => inside.into(),
        _ => serde_json::from_str::<String>(value).unwrap_or_default().into_bytes().into(),
    }
}

/// Appends `text` as a string.
#[inline]
pub(super) fn push_string(out: &mut Vec<u8>, text: &[u8]) {
    // Without an early exit, it compiles to vector code.
    let is_special = |byte: u8| !(b' '..=b'~').contains(&byte) | (byte == b'"') | (byte == b'\\');
    if text.iter().fold(false, |has_any, &byte| has_any | is_special(byte)) {
        return push_json(out, &String::from_utf8_lossy(text));
    }
    out.push(b'"');
    out.extend_from_slice(text);
    out.push(b'"');
}

/// No JSON string has a line end in it, so this changes no value.
#[inline]
pub(super) fn push_on_one_line(out: &mut Vec<u8>, json: &[u8]) {
    match memchr::memchr2(b'\n', b'\r', json) {
        None => out.extend_from_slice(json),
        Some(_) => out.extend(lines(json).map(trimmed).collect::<Vec<_>>().join(&b' ')),
    }
}

/// What `error` says, without the place.
pub(super) fn cause_of(error: &serde_json::Error) -> String {
    let text = error.to_string();
    text.split(" at line ").next().unwrap_or_default().into()
}

/// Appends `value` on one line, with a space after each comma and colon of an object.
pub(crate) fn push_json(out: &mut Vec<u8>, value: &impl Serialize) {
    let written = value.serialize(&mut serde_json::Serializer::with_formatter(out, Spaced));
    debug_assert!(written.is_ok(), "a Vec takes every write, and every key is a string");
}

struct Spaced;

impl Formatter for Spaced {
    fn begin_object_key<W: ?Sized + io::Write>(
        &mut self,
        out: &mut W,
        is_first: bool,
    ) -> io::Result<()> {
        out.write_all(if is_first { b"" } else { b", " })
    }

    fn begin_object_value<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}
