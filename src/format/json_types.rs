//! The one type that holds all values of a column.

use super::json_scan::{items, members};

/// Values of several kinds make text, with the JSON of those that are no strings.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Type {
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

    /// That of one value, which is sound JSON.
    pub(super) fn of(json: &str, numbers: Numbers) -> Self {
        Self::at_depth(json, 1, numbers)
    }

    /// That of a list of chat messages.
    pub(super) fn of_messages() -> Self {
        let keys = ["role", "content"].map(|key| (key.into(), Self::Text));
        Self::List(Self::Object(keys.into()).into())
    }

    fn at_depth(json: &str, depth: usize, numbers: Numbers) -> Self {
        let inner = |value| Self::at_depth(value, depth + 1, numbers);
        match json.as_bytes().first() {
            None | Some(b'n') => Self::Unknown,
            Some(b'[') if depth < Self::DEEPEST => {
                let mut item = Self::Unknown;
                items(json).for_each(|value| item.widen(inner(value), numbers));
                Self::List(item.into())
            }
            Some(b'{') if depth < Self::DEEPEST => {
                let (mut object, own) =
                    (Self::Object(Vec::new()), members(json).take(Self::MOST_INNER_KEYS + 1));
                object.widen(
                    Self::Object(own.map(|(key, value)| (key.into(), inner(value))).collect()),
                    numbers,
                );
                object
            }
            Some(b'"' | b'[' | b'{') => Self::Text,
            Some(b't' | b'f') => Self::Boolean,
            _ => Self::of_number(json),
        }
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

    /// Makes it hold the values of `other` too.
    pub(super) fn widen(&mut self, other: Self, numbers: Numbers) {
        *self = match (std::mem::take(self), other) {
            (Self::Unknown, only) | (only, Self::Unknown) => only,
            (Self::List(mut item), Self::List(other)) => {
                item.widen(*other, numbers);
                Self::List(item)
            }
            (Self::Object(mut known), Self::Object(others)) => {
                widen_columns(&mut known, others, numbers);
                if known.len() > Self::MOST_INNER_KEYS { Self::Text } else { Self::Object(known) }
            }
            (Self::Integer, Self::LongInteger) | (Self::LongInteger, Self::Integer) => {
                Self::LongInteger
            }
            (Self::Integer, Self::Float) | (Self::Float, Self::Integer)
                if numbers == Numbers::AreValues =>
            {
                Self::Float
            }
            (known, other) if known == other => known,
            _ => Self::Text,
        };
    }
}

/// Widens each of the `known` columns by the one of `others` with its name, and adds the rest.
pub(super) fn widen_columns(
    known: &mut Vec<(String, Type)>,
    others: impl IntoIterator<Item = (String, Type)>,
    numbers: Numbers,
) {
    for (place, (name, kind)) in others.into_iter().enumerate() {
        let is_in_place = known.get(place).is_some_and(|(own, _)| *own == name);
        match is_in_place
            .then_some(place)
            .or_else(|| known.iter().position(|(own, _)| *own == name))
        {
            Some(index) => known[index].1.widen(kind, numbers),
            None => known.push((name, kind)),
        }
    }
}
