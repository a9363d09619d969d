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
    /// Integers, of which some are too long for a float.
    LongInteger,
    Float,
    Text,
    List(Box<Type>),
    Object(Vec<(String, Type)>),
}

/// What the numbers of an input are to its user.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numbers {
    /// As in JSON, where `1` and `1.0` are the same.
    AreValues,
    /// As in a CSV file, where they may be two ids.
    AreText,
}

impl Type {
    /// What is nested deeper stays JSON.
    const DEEPEST: usize = 12;
    /// An object with more keys is a table of its own, and stays JSON too.
    const MOST_INNER_KEYS: usize = 256;

    /// Widens it to hold `row`, which is sound JSON. Too many keys make it text.
    pub(super) fn admit(&mut self, row: &str, numbers: Numbers) {
        self.admit_at(row, 0, numbers);
    }

    fn admit_at(&mut self, json: &str, depth: usize, numbers: Numbers) {
        let own = match json.as_bytes().first() {
            None | Some(b'n') => return,
            Some(b'[') if depth < Self::DEEPEST => return self.admit_list(json, depth, numbers),
            Some(b'{') if depth < Self::DEEPEST => return self.admit_object(json, depth, numbers),
            Some(b'"' | b'[' | b'{') => Self::Text,
            Some(b't' | b'f') => Self::Boolean,
            _ => Self::of_number(json),
        };
        *self = match (&*self, own) {
            (Self::Integer | Self::LongInteger, Self::LongInteger)
            | (Self::LongInteger, Self::Integer) => Self::LongInteger,
            (Self::Integer, Self::Float) | (Self::Float, Self::Integer)
                if numbers == Numbers::AreValues =>
            {
                Self::Float
            }
            (known, own) if *known == own || *known == Self::Unknown => own,
            _ => Self::Text,
        };
    }

    fn of_number(json: &str) -> Self {
        match json.parse::<i64>() {
            Ok(integer) if integer.unsigned_abs() >> f64::MANTISSA_DIGITS == 0 => Self::Integer,
            Ok(_) => Self::LongInteger,
            Err(_) if json.contains(['.', 'e', 'E', 'N', 'I']) => Self::Float,
            // A float would lose its last digits.
            Err(_) => Self::Text,
        }
    }

    fn admit_list(&mut self, json: &str, depth: usize, numbers: Numbers) {
        if *self == Self::Unknown {
            *self = Self::List(Box::default());
        }
        match self {
            Self::List(item) => {
                items(json).for_each(|value| item.admit_at(value, depth + 1, numbers))
            }
            _ => *self = Self::Text,
        }
    }

    fn admit_object(&mut self, json: &str, depth: usize, numbers: Numbers) {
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
            known[index].1.admit_at(value, depth + 1, numbers);
            if known.len() > if depth == 0 { MOST_COLUMNS } else { Self::MOST_INNER_KEYS } {
                return *self = Self::Text;
            }
        }
    }
}
