//! A JSON record as named columns, and with its grids changed.

use std::borrow::Cow;

use serde_json::value::RawValue;

use super::json_lines::{JsonLines, find, is_grid};
use crate::format::binary::{Lines, Schema};
use crate::format::changes::{Change, is_invariant};
use crate::format::error::Refusal;
use crate::format::fields::{ColumnKey, Columns, Field, PUZZLE, Value, position_of};
use crate::format::json_scan::{items, members};
use crate::format::json_text::contents;
use crate::format::text::{span_in, trimmed};

/// What a record that is no object is called, unless it is only its puzzle.
const INPUT: &str = "input";

impl JsonLines {
    /// The members of `record`, or else all of it under one name.
    fn each_field<'t>(&self, record: &'t str, mut take: impl FnMut(Cow<'t, str>, Value<'t>)) {
        let is_sound = self.source.is_some() || serde_json::from_str::<&RawValue>(record).is_ok();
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

    /// `record` with every grid in it changed, at any depth. `puzzle` is the values of its puzzle.
    pub(super) fn with_grids_changed(
        &self,
        record: &str,
        puzzle: &[u8],
        change: Change<'_>,
    ) -> String {
        /// No grid is looked for any deeper, which bounds the time for one record.
        const DEEPEST: usize = 64;

        let notation = &self.choice.notation;
        let known = self.choice.solutions.iter().chain([&self.choice.puzzles]);
        let known: Vec<&str> = known.filter_map(|name| find(record, name)).collect();
        let (mut out, mut copied, mut open) = (String::new(), 0, vec![(record, 0)]);
        while let Some((value, depth)) = open.pop() {
            let is_known = known.iter().any(|&it| std::ptr::eq(it, value));
            let changed = if is_known {
                changed_value(value, |text| notation.changed(text, puzzle, change))
            } else if value.len() < notation.shape.cells() || depth == DEEPEST {
                None
            } else if is_mask_of_words(value, notation.shape.cells()) {
                let digits = value.replace("true", "1").replace("false", "0");
                changed_value(&digits, |text| notation.changed_elsewhere(text, puzzle, change))
                    .map(|digits| digits.replace('1', "true").replace('0', "false"))
            } else if value.starts_with('"') || is_grid(value, &self.hints) {
                changed_value(value, |text| notation.changed_elsewhere(text, puzzle, change))
            } else {
                let of_object = members(value).filter(|(key, _)| !is_invariant(key.as_bytes()));
                let children: Vec<&str> = of_object.map(|(_, it)| it).chain(items(value)).collect();
                open.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
                None
            };
            if let Some(changed) = changed {
                let span = span_in(record.as_bytes(), value.as_bytes());
                out.extend([&record[copied..span.start], &changed]);
                copied = span.end;
            }
        }
        out + &record[copied..]
    }
}

/// Whether `value` is a list with `true` or `false` for each cell, and nothing else.
fn is_mask_of_words(value: &str, cells: usize) -> bool {
    let mut words = value.split(['[', ']', ',', ' ', '\n', '\r', '\t']).filter(|it| !it.is_empty());
    words.try_fold(0, |count, word| matches!(word, "true" | "false").then_some(count + 1))
        == Some(cells)
}

/// `value` with its text changed. An array stays one if its cells can trade places.
fn changed_value(value: &str, change: impl Fn(&[u8]) -> Option<Vec<u8>>) -> Option<String> {
    let changed = String::from_utf8(change(&contents(value))?).ok()?;
    let is_array = changed.starts_with('[') && serde_json::from_str::<&RawValue>(&changed).is_ok();
    if value.starts_with('[') && is_array {
        Some(changed)
    } else {
        serde_json::to_string(&changed).ok()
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
