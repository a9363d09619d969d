//! JSON values that keep their text, so that what is written back has every digit and every key.

use std::borrow::Cow;
use std::{fmt, io};

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde::ser::{Serialize, Serializer};
use serde_json::ser::Formatter;
use serde_json::value::RawValue;

/// An object's keys and values, in their order.
#[derive(Default)]
pub(super) struct Object<'a>(pub Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// The items of `value`, or none if it is no array.
pub(super) fn items(value: &str) -> Vec<&str> {
    let items: Vec<&RawValue> = serde_json::from_str(value).unwrap_or_default();
    items.into_iter().map(RawValue::get).collect()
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

/// What `error` says, without the place.
pub(super) fn cause_of(error: &serde_json::Error) -> String {
    let text = error.to_string();
    text.split(" at line ").next().unwrap_or_default().into()
}

/// Appends `value` on one line, with a space after each comma and colon of an object.
pub fn push_json(out: &mut Vec<u8>, value: &impl Serialize) {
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
