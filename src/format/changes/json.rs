//! A JSON value with its grids changed, at any depth.

use std::borrow::Cow;

use super::{Change, Role};
use crate::format::columns::is_called;
use crate::format::error::Refusal;
use crate::format::hints::Hints;
use crate::format::json_paths::{children, is_grid, joined};
use crate::format::json_text::{contents, is_sound, push_string};
use crate::format::text::{span_in, words};

/// A value under more keys and indices than this is taken as text, which bounds the time for a record.
const DEEPEST: usize = 64;

/// The names of the leaves whose role is known.
pub(in crate::format) struct JsonRoles<'a> {
    pub puzzles: &'a str,
    pub solutions: &'a [String],
    pub hints: &'a Hints,
}

impl JsonRoles<'_> {
    /// `value`, which is called `name`, with its grids changed.
    pub fn changed<'t>(
        &self,
        value: &'t str,
        name: &str,
        change: &Change<'_>,
    ) -> Result<Cow<'t, str>, Refusal> {
        match self.changed_value(value, name, 0, change) {
            Err(Refusal::Stale { column, evidence }) => {
                Err(Refusal::Stale { column: self.whole_list_of(&column).into(), evidence })
            }
            other => other,
        }
    }

    /// The name of the list that `name` leads into, such as `steps` for `steps.0.place`. A list that
    /// holds the puzzle cannot be kept or dropped as a whole, so `name` then stays.
    fn whole_list_of<'n>(&self, name: &'n str) -> &'n str {
        let is_before_index =
            |&(at, _): &(usize, &str)| name[at + 1..].starts_with(char::is_numeric);
        let list = name.match_indices('.').find(is_before_index).map(|(at, _)| &name[..at]);
        list.filter(|list| !is_called(self.puzzles, list)).unwrap_or(name)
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
            _ if name == self.puzzles => Role::Puzzle,
            _ if self.solutions.iter().any(|it| it == name) => Role::Solution,
            _ => Role::Other,
        };
        if role != Role::Puzzle && depth < DEEPEST && self.has_fields(value, change) {
            return self.changed_children(value, name, depth, change);
        }
        let changed = change.of_field(name, role, &contents(value))?;
        let Some(changed) = changed else { return Ok(value.into()) };
        let changed = String::from_utf8(changed).map_err(|_| Refusal::NotText)?;
        // A list stays one if its cells could trade places.
        if !value.starts_with('"') && is_sound(&changed) {
            return Ok(changed.into());
        }
        Ok(quoted(&changed).into())
    }

    /// Whether `value` is an object, or a list of things that are to be looked at one by one.
    fn has_fields(&self, value: &str, change: &Change<'_>) -> bool {
        let Some(inside) = value.strip_prefix('[') else { return value.starts_with('{') };
        inside.contains(['{', '[', '"'])
            && !is_grid(value, self.hints)
            && !Self::has_digit_axis(value, change.notation.shape.size())
    }

    /// Whether a list has an entry for each digit of each cell, as a one-hot grid has. Its slices are
    /// as large as grids, and are none.
    fn has_digit_axis(list: &str, size: usize) -> bool {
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
        let (mut kept, mut has_dropped) = (Vec::new(), false);
        for (key, child) in children(value) {
            let name = joined(name, &key);
            let holds_puzzle = is_called(self.puzzles, &name);
            if value.starts_with('{') && !holds_puzzle && change.columns.drops(&name) {
                has_dropped = true;
            } else {
                kept.push((key, child, self.changed_value(child, &name, depth + 1, change)?));
            }
        }
        if has_dropped {
            let members = kept.iter().map(|(key, _, new)| format!("{}: {new}", quoted(key)));
            return Ok(format!("{{{}}}", members.collect::<Vec<_>>().join(", ")).into());
        }
        let (mut out, mut copied) = (String::with_capacity(value.len()), 0);
        for (_, old, new) in &kept {
            let span = span_in(value.as_bytes(), old.as_bytes());
            out.extend([&value[copied..span.start], new]);
            copied = span.end;
        }
        Ok((out + &value[copied..]).into())
    }
}

fn quoted(text: &str) -> String {
    let mut json = Vec::new();
    push_string(&mut json, text.as_bytes());
    String::from_utf8_lossy(&json).into()
}
