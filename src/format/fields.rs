//! A record as named columns, whatever its layout.

use std::borrow::Cow;
use std::ops::Range;

use super::changes::Change;
use super::error::Refusal;
use super::json_text::{contents, push_on_one_line, push_string};
use super::text::FEWEST_CELLS;

/// What the column of puzzles is called where the input gives it no name.
pub(super) const PUZZLE: &str = "puzzle";

/// What a record is called where it stands whole in one column, and is more than its puzzle.
pub(super) const INPUT: &str = "input";

/// The value of one column in one record, as it is written.
#[derive(Clone)]
pub enum Written<'a> {
    Text(Cow<'a, [u8]>),
    Json(Cow<'a, str>),
}

impl<'a> Written<'a> {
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

    pub(super) fn borrowed(&self) -> Written<'_> {
        match self {
            Self::Text(text) => Written::Text(Cow::Borrowed(text)),
            Self::Json(json) => Written::Json(Cow::Borrowed(json)),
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
    if matches!(text, [b'1'..=b'9', ..]) && text.iter().all(u8::is_ascii_digit) {
        return text.len() < FEWEST_CELLS;
    }
    let (Ok(number), [b'-' | b'0'..=b'9', ..]) = (str::from_utf8(text), text) else { return false };
    match number.parse::<i64>() {
        Ok(integer) => text.len() < FEWEST_CELLS && itoa::Buffer::new().format(integer) == number,
        Err(_) => number.parse().is_ok_and(|it: f64| it.is_finite() && format!("{it:?}") == number),
    }
}

pub struct Field<'a> {
    pub name: Cow<'a, str>,
    pub value: Written<'a>,
}

/// Puts each of `added` in the place of the field with its name, or else after the last.
pub(super) fn set_fields<'a>(fields: &mut Vec<Field<'a>>, added: &'a [Field<'_>]) {
    for Field { name, value } in added {
        match fields.iter_mut().find(|own| own.name == *name) {
            Some(own) => own.value = value.borrowed(),
            None => fields.push(Field { name: Cow::Borrowed(name), value: value.borrowed() }),
        }
    }
}

/// Appends a JSON object on one line.
pub(super) fn push_object(out: &mut Vec<u8>, fields: &[Field<'_>]) {
    out.push(b'{');
    for (index, Field { name, value }) in fields.iter().enumerate() {
        if index > 0 {
            out.extend(b", ");
        }
        push_string(out, name.as_bytes());
        out.extend(b": ");
        match value {
            Written::Text(text) => push_string(out, text),
            Written::Json(json) => push_on_one_line(out, json.as_bytes()),
        }
    }
    out.push(b'}');
}

/// How a column is found again in each record.
#[derive(Clone, Debug, PartialEq)]
pub struct ColumnKey {
    /// In JSON, or in a typed column: the keys and the indices that lead to it, joined by dots.
    pub(super) name: String,
    /// In a table: its index, or those of a grid's cells.
    pub(super) cells: Range<usize>,
}

impl ColumnKey {
    pub(super) fn of_cells(cells: Range<usize>) -> Self {
        Self { name: String::new(), cells }
    }

    pub(super) fn of_path(name: &str) -> Self {
        Self { name: name.into(), cells: 0..0 }
    }
}

/// Splits the text of a record into columns. `own` is that text, with a grid in rows put on one line.
pub(super) trait Columns: Send + Sync {
    /// Adds the columns of a record, be it valid or not.
    fn fields<'a>(&'a self, own: &'a [u8], fields: &mut Vec<Field<'a>>);

    /// The column that the user means by `name`. `names` are those of the input.
    fn locate(&self, names: &[String], name: &str) -> Result<ColumnKey, Refusal> {
        position_of(names, name).map(|index| ColumnKey::of_cells(index..index + 1))
    }

    /// The text of one column. It is empty if the record has none.
    fn column<'a>(&'a self, own: &'a [u8], key: &ColumnKey) -> Cow<'a, [u8]> {
        let mut fields = Vec::new();
        self.fields(own, &mut fields);
        fields.into_iter().nth(key.cells.start).map(|it| it.value.into_text()).unwrap_or_default()
    }

    /// A valid record with all its grids changed. It fails if the record holds something else that the
    /// change would make untrue.
    fn changed(&self, own: &[u8], change: &Change<'_>) -> Result<Vec<u8>, Refusal> {
        change.of_line(own)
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
    fn fields<'a>(&'a self, own: &'a [u8], fields: &mut Vec<Field<'a>>) {
        fields.push(Field { name: PUZZLE.into(), value: Written::Text(own.into()) });
    }
}
