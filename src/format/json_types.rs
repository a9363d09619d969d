//! The one type that holds all values of a column.

use super::json_scan::{items, members};
use super::text::MOST_COLUMNS;

/// Values of several kinds make text, with the JSON of those that are no strings.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    /// No value has shown it.
    #[default]
    Unknown,
    Boolean,
    Integer,
    Float,
    Text,
    List(Box<Type>),
    Object(Vec<(String, Type)>),
}

impl Type {
    /// What is nested deeper stays JSON.
    const DEEPEST: usize = 12;
    /// An object with more keys is a table of its own, and stays JSON too.
    const MOST_INNER_KEYS: usize = 256;

    /// Widens it to hold `row`, which is sound JSON. Too many keys make it text.
    pub(super) fn admit(&mut self, row: &str) {
        self.admit_at(row, 0);
    }

    fn admit_at(&mut self, json: &str, depth: usize) {
        let own = match json.as_bytes().first() {
            None | Some(b'n') => return,
            Some(b'[') if depth < Self::DEEPEST => return self.admit_list(json, depth),
            Some(b'{') if depth < Self::DEEPEST => return self.admit_object(json, depth),
            Some(b'"' | b'[' | b'{') => Self::Text,
            Some(b't' | b'f') => Self::Boolean,
            _ if json.parse::<i64>().is_ok() => Self::Integer,
            _ if json.contains(['.', 'e', 'E']) => Self::Float,
            // A float would lose its last digits.
            _ => Self::Text,
        };
        *self = match (&*self, own) {
            (Self::Integer, Self::Float) | (Self::Float, Self::Integer) => Self::Float,
            (known, own) if *known == own || *known == Self::Unknown => own,
            _ => Self::Text,
        };
    }

    fn admit_list(&mut self, json: &str, depth: usize) {
        if *self == Self::Unknown {
            *self = Self::List(Box::default());
        }
        match self {
            Self::List(item) => items(json).for_each(|value| item.admit_at(value, depth + 1)),
            _ => *self = Self::Text,
        }
    }

    fn admit_object(&mut self, json: &str, depth: usize) {
        if *self == Self::Unknown {
            *self = Self::Object(Vec::new());
        }
        let Self::Object(known) = self else { return *self = Self::Text };
        for (place, (key, value)) in members(json).enumerate() {
            let is_in_place = known.get(place).is_some_and(|(name, _)| *name == key);
            let found = is_in_place.then_some(place);
            let index = found.or_else(|| known.iter().position(|(name, _)| *name == key));
            let index = index.unwrap_or_else(|| {
                known.push((key.into(), Self::Unknown));
                known.len() - 1
            });
            known[index].1.admit_at(value, depth + 1);
            if known.len() > if depth == 0 { MOST_COLUMNS } else { Self::MOST_INNER_KEYS } {
                return *self = Self::Text;
            }
        }
    }
}
