//! A JSON record with its grids changed, at any depth.

use std::borrow::Cow;

use super::json_lines::{JsonLines, is_grid};
use crate::format::changes::{Change, Role};
use crate::format::columns::is_called;
use crate::format::error::Refusal;
use crate::format::json_scan::{items, members};
use crate::format::json_text::{contents, is_sound, push_json};
use crate::format::text::{span_in, words};

/// A value under more keys and indices than this is taken as text, which bounds the time for a record.
const DEEPEST: usize = 64;

impl JsonLines {
    pub(super) fn with_grids_changed(
        &self,
        record: &str,
        change: &Change<'_>,
    ) -> Result<String, Refusal> {
        match self.changed_value(record, "", 0, change) {
            Ok(changed) => Ok(changed.into()),
            Err(Refusal::Stale { column, evidence }) => {
                Err(Refusal::Stale { column: self.whole_list_of(&column).into(), evidence })
            }
            Err(other) => Err(other),
        }
    }

    /// The name of the list that `name` leads into, such as `steps` for `steps.0.place`. A list that
    /// holds the puzzle cannot be kept or dropped as a whole, so `name` then stays.
    fn whole_list_of<'n>(&self, name: &'n str) -> &'n str {
        let is_before_index =
            |&(at, _): &(usize, &str)| name[at + 1..].starts_with(char::is_numeric);
        let list = name.match_indices('.').find(is_before_index).map(|(at, _)| &name[..at]);
        list.filter(|list| !is_called(&self.choice.puzzles, list)).unwrap_or(name)
    }

    /// `name` is the keys and the indices that lead to `value`, and `depth` is their number.
    fn changed_value<'t>(
        &self,
        value: &'t str,
        name: &str,
        depth: usize,
        change: &Change<'_>,
    ) -> Result<Cow<'t, str>, Refusal> {
        let role = match name {
            _ if name == self.choice.puzzles => Role::Puzzle,
            _ if self.choice.solutions.iter().any(|it| it == name) => Role::Solution,
            _ => Role::Other,
        };
        if role != Role::Puzzle && depth < DEEPEST && self.has_fields(value) {
            return self.changed_children(value, name, depth, change);
        }
        let changed = change.of_field(&self.choice.notation, name, role, &contents(value))?;
        let Some(changed) = changed else { return Ok(value.into()) };
        let changed = String::from_utf8(changed).map_err(|_| Refusal::NotText)?;
        // A list stays one if its cells could trade places.
        if !value.starts_with('"') && is_sound(&changed) {
            return Ok(changed.into());
        }
        Ok(quoted(&changed).into())
    }

    /// Whether `value` is an object, or a list of things that are to be looked at one by one.
    fn has_fields(&self, value: &str) -> bool {
        let Some(inside) = value.strip_prefix('[') else { return value.starts_with('{') };
        inside.contains(['{', '[', '"'])
            && !is_grid(value, &self.hints)
            && !self.has_digit_axis(value)
    }

    /// Whether a list has an entry for each digit of each cell, as a one-hot grid has. Its slices are
    /// as large as grids, and are none.
    fn has_digit_axis(&self, list: &str) -> bool {
        let size = self.choice.notation.shape.size();
        let is_flag =
            |word: &[u8]| matches!(word, b"0" | b"1" | b"0.0" | b"1.0" | b"true" | b"false");
        let is_candidate = |(at, word): (usize, &[u8])| {
            is_flag(word) || word == (at % size + 1).to_string().as_bytes()
        };
        let entries = words(list.as_bytes());
        entries.clone().enumerate().all(is_candidate) && entries.count() == size.pow(3)
    }

    fn changed_children<'t>(
        &self,
        value: &'t str,
        name: &str,
        depth: usize,
        change: &Change<'_>,
    ) -> Result<Cow<'t, str>, Refusal> {
        let of_list =
            items(value).enumerate().map(|(index, item)| (index.to_string().into(), item));
        let (mut children, mut has_dropped) = (Vec::new(), false);
        for (key, child) in members(value).chain(of_list) {
            let name = if depth == 0 { key.to_string() } else { format!("{name}.{key}") };
            let holds_puzzle = is_called(&self.choice.puzzles, &name);
            if value.starts_with('{') && !holds_puzzle && change.columns.drops(&name) {
                has_dropped = true;
            } else {
                children.push((key, child, self.changed_value(child, &name, depth + 1, change)?));
            }
        }
        if has_dropped {
            let members = children.iter().map(|(key, _, new)| format!("{}: {new}", quoted(key)));
            return Ok(format!("{{{}}}", members.collect::<Vec<_>>().join(", ")).into());
        }
        let (mut out, mut copied) = (String::with_capacity(value.len()), 0);
        for (_, old, new) in &children {
            let span = span_in(value.as_bytes(), old.as_bytes());
            out.extend([&value[copied..span.start], new]);
            copied = span.end;
        }
        Ok((out + &value[copied..]).into())
    }
}

fn quoted(text: &str) -> String {
    let mut json = Vec::new();
    push_json(&mut json, &text);
    String::from_utf8_lossy(&json).into()
}
