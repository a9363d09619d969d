//! A JSON record as named columns.

use std::borrow::Cow;

use super::json_lines::JsonLines;
use crate::format::binary::{Lines, Schema};
use crate::format::error::Refusal;
use crate::format::fields::{ColumnKey, Columns, Field, PUZZLE, Value, position_of};
use crate::format::json_scan::{items, members};
use crate::format::json_text::is_sound;
use crate::format::text::trimmed;

/// What a record that is no object is called, unless it is only its puzzle.
pub(super) const INPUT: &str = "input";

impl JsonLines {
    /// The members of `record`, or else all of it under one name.
    fn each_field<'t>(&self, record: &'t str, mut take: impl FnMut(Cow<'t, str>, Value<'t>)) {
        let is_sound = self.source.is_some() || is_sound(record);
        if is_sound && record.starts_with('{') {
            return members(record).for_each(|(key, json)| take(key, Value::Json(json.into())));
        }
        let value = if is_sound {
            Value::Json(record.into())
        } else {
            Value::Text(record.as_bytes().into())
        };
        take(self.bare_column.clone().unwrap_or(INPUT.into()).into(), value);
    }
}

/// The first value that `name` leads to in a sound record.
pub(super) fn scan_for<'t>(value: &'t str, name: &str) -> Option<&'t str> {
    if name.is_empty() {
        return Some(value);
    }
    let below = |child: &'t str, rest: &str| match rest {
        "" => Some(child),
        _ => scan_for(child, rest.strip_prefix('.')?),
    };
    members(value).find_map(|(key, child)| below(child, name.strip_prefix(&*key)?)).or_else(|| {
        let (index, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
        below(items(value).nth(index.parse().ok()?)?, rest)
    })
}

impl Columns for JsonLines {
    fn names(&self) -> Vec<String> {
        match &self.keys[..] {
            [] => vec![self.bare_column.clone().unwrap_or(INPUT.into())],
            keys => keys.to_vec(),
        }
    }

    fn fields<'a>(&'a self, own: &'a [u8], fields: &mut Vec<Field<'a>>) {
        let mut take = |name: Cow<'a, str>, value| {
            let is_puzzle = self.bare_column.as_deref() == Some(&name);
            fields.push(Field { name, value, is_puzzle });
        };
        match str::from_utf8(trimmed(own)) {
            Ok(record) => self.each_field(record, take),
            Err(_) => self.each_field(&String::from_utf8_lossy(trimmed(own)), |name, value| {
                let value = match value {
                    Value::Json(json) => Value::Json(json.into_owned().into()),
                    Value::Text(text) => Value::Text(text.into_owned().into()),
                };
                take(name.into_owned().into(), value);
            }),
        }
    }

    fn bare_puzzle_column(&self) -> Option<String> {
        self.bare_column.clone()
    }

    fn is_flat(&self) -> bool {
        self.schema().is_some_and(Schema::is_flat)
    }

    fn schema(&self) -> Option<&Schema> {
        match &self.source {
            Some(Lines::Objects(schema)) => Some(schema),
            _ => None,
        }
    }

    fn locate(&self, name: &str) -> Result<ColumnKey, Refusal> {
        let is_above =
            |leaf: &String| leaf.strip_prefix(name).is_some_and(|it| it.starts_with('.'));
        let name = match position_of(&self.leaf_names, name) {
            _ if name == PUZZLE && self.choice.puzzles.is_empty() => "",
            Ok(index) => &self.leaf_names[index],
            Err(_) if self.leaf_names.iter().any(is_above) => name,
            Err(why) => return Err(why),
        };
        Ok(ColumnKey { name: name.into(), cells: 0..0 })
    }

    fn column<'a>(&'a self, own: &'a [u8], key: &ColumnKey) -> Cow<'a, [u8]> {
        fn text<'t>(record: &'t str, name: &str) -> Cow<'t, [u8]> {
            scan_for(record, name).map(|it| Value::Json(it.into()).into_text()).unwrap_or_default()
        }

        match str::from_utf8(trimmed(own)) {
            Ok(record) => text(record, &key.name),
            Err(_) => text(&String::from_utf8_lossy(trimmed(own)), &key.name).into_owned().into(),
        }
    }
}
