//! A record as named columns, whatever its layout.

use std::borrow::Cow;
use std::ops::Range;

use super::binary::Schema;
use super::error::Refusal;
use super::json_text::{contents, push_string};
use super::json_types::Type;
use super::text::FEWEST_CELLS;

/// What the column of puzzles is called where the input gives it no name.
pub(super) const PUZZLE: &str = "puzzle";

/// The value of one column in one record.
#[derive(Clone)]
pub enum Value<'a> {
    Text(Cow<'a, [u8]>),
    Json(Cow<'a, str>),
}

impl<'a> Value<'a> {
    pub(super) const NULL: Self = Self::Json(Cow::Borrowed("null"));

    /// A cell of a table. An empty one is missing.
    pub(super) fn of_cell(cell: Cow<'a, [u8]>, is_in_numbers: bool) -> Self {
        match cell {
            _ if cell.is_empty() => Self::NULL,
            Cow::Borrowed(cell) if is_in_numbers && is_plain_number(cell) => {
                Self::Json(String::from_utf8_lossy(cell))
            }
            _ if is_in_numbers && is_plain_number(&cell) => {
                Self::Json(String::from_utf8_lossy(&cell).into_owned().into())
            }
            _ => Self::Text(cell),
        }
    }

    pub(super) fn is_string(&self) -> bool {
        !matches!(self, Self::Json(json) if !json.starts_with('"'))
    }

    pub(super) fn borrowed(&self) -> Value<'_> {
        match self {
            Self::Text(text) => Value::Text(Cow::Borrowed(text)),
            Self::Json(json) => Value::Json(Cow::Borrowed(json)),
        }
    }

    /// A string's contents, nothing for a missing value, and otherwise the JSON.
    pub(super) fn into_text(self) -> Cow<'a, [u8]> {
        match self {
            Self::Text(text) => text,
            Self::Json(json) if json == "null" => Cow::default(),
            Self::Json(Cow::Borrowed(json)) => contents(json),
            Self::Json(Cow::Owned(json)) => contents(&json).into_owned().into(),
        }
    }
}

/// Whether `text` is a number that is written in just the same way once it has been read, as `12e3`,
/// `1.10` and `007` are not. A run of digits as long as a 4x4 grid is none.
pub(super) fn is_plain_number(text: &[u8]) -> bool {
    let (Ok(number), [b'-' | b'0'..=b'9', ..]) = (str::from_utf8(text), text) else { return false };
    match number.parse::<i64>() {
        Ok(integer) => text.len() < FEWEST_CELLS && itoa::Buffer::new().format(integer) == number,
        Err(_) => number.parse().is_ok_and(|it: f64| it.is_finite() && format!("{it:?}") == number),
    }
}

pub struct Field<'a> {
    pub name: Cow<'a, str>,
    pub value: Value<'a>,
    /// Whether it is the [`Columns::bare_puzzle_column`].
    pub is_puzzle: bool,
}

/// A result in a column of its own, after those of the input.
#[derive(Clone)]
pub struct Added {
    pub name: &'static str,
    pub kind: Type,
    /// An empty one is missing.
    pub value: String,
}

impl Added {
    /// A column without a value yet.
    pub const fn new(name: &'static str, kind: Type) -> Self {
        Self { name, kind, value: String::new() }
    }

    pub(super) fn as_value(&self) -> Value<'_> {
        match self.kind {
            _ if self.value.is_empty() => Value::NULL,
            Type::Text => Value::Text(self.value.as_bytes().into()),
            _ => Value::Json(Cow::Borrowed(&self.value)),
        }
    }
}

/// The name of a column, and its value in one record.
pub(super) type Member<'a> = (&'a str, Value<'a>);

/// A record's `own` columns and then the `added` ones. One that it has already takes that one's place.
pub(super) fn with_added<'a>(
    own: impl Iterator<Item = Member<'a>> + Clone,
    added: &'a [Added],
) -> impl Iterator<Item = Member<'a>> {
    let names = own.clone().map(|(name, _)| name);
    let new = added.iter().filter(move |it| !names.clone().any(|name| name == it.name));
    let newest = |(name, value): Member<'a>| {
        (name, added.iter().find(|it| it.name == name).map_or(value, Added::as_value))
    };
    own.map(newest).chain(new.map(|it| (it.name, it.as_value())))
}

/// Appends a JSON object on one line, and its line feed.
pub(super) fn push_object<'a>(out: &mut Vec<u8>, members: impl Iterator<Item = Member<'a>>) {
    out.push(b'{');
    for (index, (name, value)) in members.enumerate() {
        if index > 0 {
            out.extend(b", ");
        }
        push_string(out, name.as_bytes());
        out.extend(b": ");
        match value {
            Value::Text(text) => push_string(out, &text),
            // No JSON string has a line end in it, so this changes no value.
            Value::Json(json) if memchr::memchr2(b'\n', b'\r', json.as_bytes()).is_some() => {
                out.extend(json.lines().map(str::trim).collect::<Vec<_>>().join(" ").bytes())
            }
            Value::Json(json) => out.extend_from_slice(json.as_bytes()),
        }
    }
    out.extend(b"}\n");
}

/// How a layout finds one of its columns again.
#[derive(Clone)]
pub struct ColumnKey {
    pub(super) name: String,
    /// In a table: its index, or those of a grid's cells.
    pub(super) cells: Range<usize>,
}

/// The columns of a layout's records. `own` is the text of one, with a grid in rows put on one line.
pub trait Columns: Send + Sync {
    /// In their order. For JSON, those that the first records have at their top.
    fn names(&self) -> Vec<String>;

    /// The names as the input spells them, which need not be in UTF-8.
    fn written_names(&self) -> Vec<Vec<u8>> {
        self.names().into_iter().map(String::into_bytes).collect()
    }

    /// Adds the columns of a record, be it valid or not.
    fn fields<'a>(&'a self, own: &'a [u8], fields: &mut Vec<Field<'a>>);

    /// The column of the puzzles, unless it is nested or has other words beside them.
    fn bare_puzzle_column(&self) -> Option<String> {
        Some(PUZZLE.into())
    }

    /// Whether every record has exactly those names, and nothing nested.
    fn is_flat(&self) -> bool {
        true
    }

    /// The types, if the input declares them.
    fn schema(&self) -> Option<&Schema> {
        None
    }

    fn locate(&self, name: &str) -> Result<ColumnKey, Refusal> {
        let index = position_of(&self.names(), name)?;
        Ok(ColumnKey { name: name.into(), cells: index..index + 1 })
    }

    /// The text of one column. It is empty if the record has none.
    fn column<'a>(&'a self, own: &'a [u8], key: &ColumnKey) -> Cow<'a, [u8]> {
        let mut fields = Vec::new();
        self.fields(own, &mut fields);
        fields.into_iter().nth(key.cells.start).map(|it| it.value.into_text()).unwrap_or_default()
    }
}

/// The index of the one of `names` that the user means by `wanted`.
pub(super) fn position_of(names: &[String], wanted: &str) -> Result<usize, Refusal> {
    let exact = names.iter().position(|name| name == wanted);
    exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(wanted))).ok_or_else(
        || {
            let known = names.iter().take(12).map(|name| format!("{name:?}")).collect();
            Refusal::NoColumn { wanted: wanted.into(), known }
        },
    )
}

/// The columns of a layout that has nothing but puzzles.
pub(super) struct OnlyPuzzles;

impl Columns for OnlyPuzzles {
    fn names(&self) -> Vec<String> {
        vec![PUZZLE.into()]
    }

    fn fields<'a>(&'a self, own: &'a [u8], fields: &mut Vec<Field<'a>>) {
        fields.push(Field { name: PUZZLE.into(), value: Value::Text(own.into()), is_puzzle: true });
    }
}
