//! JSON Lines: one object on each line.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::error::Cause;
use super::layout::Layout;
use super::records::{Fault, Records};
use super::{Format, MAX_LINE, lines};

/// An object's keys and values, in their order.
pub(super) struct Object<'a>(pub Vec<(String, &'a RawValue)>);

impl<'a> Object<'a> {
    pub fn parse(line: &'a str) -> Result<Self, Cause> {
        serde_json::from_str(line)
            .map_err(|error| Cause::Json(error.to_string().replace("line 1 column", "column")))
    }

    /// The text of a value: a string's contents, or an array or a number as it is written.
    pub fn text(&self, key: &str) -> Option<Cow<'a, str>> {
        let raw = self.0.iter().find(|(name, _)| name == key)?.1.get();
        Some(match raw.as_bytes() {
            [b'"', ..] if raw.contains('\\') => serde_json::from_str::<String>(raw).ok()?.into(),
            [b'"', ..] => raw.trim_matches('"').into(),
            [b'[', ..] => raw.replace("null", ".").replace("\"\"", ".").into(),
            _ => raw.into(),
        })
    }
}

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object(Vec::new()))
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

/// Adds the records of `text`, whose first line has the number `first`.
pub(super) fn parse(layout: &Layout, key: &str, text: &[u8], first: u64, records: &mut Records) {
    let mut values = Vec::new();
    for (number, (start, line)) in (first..).zip(lines(text)) {
        if line.len() <= MAX_LINE
            && (line.trim_ascii().is_empty() || layout.notation.is_comment(line))
        {
            continue;
        }
        let content = read(layout, key, line, &mut values)
            .map(|()| &values[..])
            .map_err(|cause| Fault::new(number, line, cause));
        records.push(layout, number, start..start + line.len(), Format::Line, content);
    }
}

fn read(layout: &Layout, key: &str, line: &[u8], values: &mut Vec<u8>) -> Result<(), Cause> {
    if line.len() > MAX_LINE {
        return Err(Cause::TooLong);
    }
    let line = String::from_utf8_lossy(line);
    let text = Object::parse(&line)?.text(key).ok_or_else(|| Cause::NoKey(key.into()))?;
    layout.notation.read_puzzle(text.as_bytes(), values)
}
