//! What a job finds out, as typed columns.

use super::grid_text::Format;
use super::notation::Notation;
use super::record::Record;
use super::slices::Slices;

/// One result for one record.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// The record has none.
    Missing,
    /// A whole number.
    Integer(i64),
    /// A number that is not negative, and the digits that are written after its point.
    Decimal(f64, u8),
    /// Text.
    Text(&'a str),
    /// The values of a grid with the record's shape, with 0 for a blank.
    Grid(&'a [u8]),
}

impl Value<'_> {
    /// A count that no run lives to take past the largest integer.
    #[inline]
    pub(crate) fn count(number: impl TryInto<i64>) -> Self {
        Self::Integer(number.try_into().unwrap_or(i64::MAX))
    }

    /// Appends it on one line. A grid is in `notation`, and a missing value is nothing.
    #[inline]
    pub(crate) fn push_text(self, out: &mut Vec<u8>, notation: &Notation) {
        let mut push_integer =
            |number: i64| out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        match self {
            Self::Missing => {}
            Self::Integer(number) => push_integer(number),
            Self::Decimal(number, digits) => {
                // The leading 1 of the fraction keeps its zeros, and then becomes the point.
                let unit = 10i64.pow(digits.into());
                let scaled = (number * unit as f64).round() as i64;
                push_integer(scaled / unit);
                push_integer(unit + scaled % unit);
                let point = out.len() - usize::from(digits) - 1;
                out[point] = b'.';
            }
            Self::Text(text) => out.extend_from_slice(text.as_bytes()),
            Self::Grid(values) => {
                notation.push_grid(out, values, Format::Line);
                out.pop();
            }
        }
    }
}

/// The type of a column's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Integer,
    /// With so many digits after the point.
    Decimal(u8),
    Text,
    Grid,
    /// A list of chat messages, whose value is a text with their JSON.
    Messages,
}

/// One of a job's results, for each row of a batch.
#[derive(Clone, Debug)]
pub struct Column {
    pub(crate) name: &'static str,
    pub(crate) values: Values,
}

/// An empty text or grid is missing.
#[derive(Clone, Debug)]
pub(crate) enum Values {
    Integers(Vec<Option<i64>>),
    Decimals(Vec<Option<f64>>, u8),
    Texts(Slices),
    Grids(Slices),
    Messages(Slices),
}

impl Column {
    /// A column without values.
    pub(crate) fn new(name: &'static str, kind: Kind) -> Self {
        let values = match kind {
            Kind::Integer => Values::Integers(Vec::new()),
            Kind::Decimal(digits) => Values::Decimals(Vec::new(), digits),
            Kind::Text => Values::Texts(Slices::default()),
            Kind::Grid => Values::Grids(Slices::default()),
            Kind::Messages => Values::Messages(Slices::default()),
        };
        Self { name, values }
    }

    /// What a table calls it.
    pub fn name(&self) -> &str {
        self.name
    }

    /// Its values, in the order of the rows.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value<'_>> {
        let rows = match &self.values {
            Values::Integers(numbers) => numbers.len(),
            Values::Decimals(numbers, _) => numbers.len(),
            Values::Texts(slices) | Values::Grids(slices) | Values::Messages(slices) => {
                slices.len()
            }
        };
        (0..rows).map(|row| self.get(row))
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> Value<'_> {
        let value = match &self.values {
            Values::Integers(numbers) => numbers[row].map(Value::Integer),
            Values::Decimals(numbers, digits) => numbers[row].map(|it| Value::Decimal(it, *digits)),
            Values::Texts(slices) | Values::Grids(slices) | Values::Messages(slices)
                if slices.get(row).is_empty() =>
            {
                None
            }
            Values::Texts(texts) | Values::Messages(texts) => {
                str::from_utf8(texts.get(row)).ok().map(Value::Text)
            }
            Values::Grids(grids) => Some(Value::Grid(grids.get(row))),
        };
        value.unwrap_or(Value::Missing)
    }

    /// Whether the text of a value is its JSON.
    pub(super) fn is_json(&self) -> bool {
        matches!(self.values, Values::Integers(_) | Values::Decimals(..) | Values::Messages(_))
    }

    /// The text of each value. `records` are those of its rows.
    pub(super) fn texts<'r>(&self, records: impl Iterator<Item = Record<'r>>) -> Slices {
        if let Values::Texts(texts) | Values::Messages(texts) = &self.values {
            return texts.clone();
        }
        let mut texts = Slices::default();
        for (value, record) in self.iter().zip(records) {
            texts.push_with(|text| value.push_text(text, &record.notation()));
        }
        texts
    }

    #[inline]
    fn push(&mut self, value: Value<'_>) {
        match (&mut self.values, value) {
            (Values::Integers(numbers), Value::Integer(number)) => numbers.push(Some(number)),
            (Values::Decimals(numbers, _), Value::Decimal(number, _)) => numbers.push(Some(number)),
            (Values::Texts(texts) | Values::Messages(texts), Value::Text(text)) => {
                texts.push(text.as_bytes())
            }
            (Values::Grids(grids), Value::Grid(grid)) => grids.push(grid),
            (Values::Integers(numbers), Value::Missing) => numbers.push(None),
            (Values::Decimals(numbers, _), Value::Missing) => numbers.push(None),
            (
                Values::Texts(slices) | Values::Grids(slices) | Values::Messages(slices),
                Value::Missing,
            ) => slices.push(&[]),
            _ => unreachable!("{value:?} is not of the type of the column {}", self.name),
        }
    }

    fn clear(&mut self) {
        match &mut self.values {
            Values::Integers(numbers) => numbers.clear(),
            Values::Decimals(numbers, _) => numbers.clear(),
            Values::Texts(slices) | Values::Grids(slices) | Values::Messages(slices) => {
                slices.clear()
            }
        }
    }
}

/// The records of a batch that a job passes on, and the columns that it adds to them.
#[derive(Default)]
pub(crate) struct Results {
    /// The index of each in its batch.
    pub rows: Vec<usize>,
    pub columns: Vec<Column>,
}

impl Results {
    /// The columns after the last of `values` are missing.
    #[inline]
    pub fn push<'v>(&mut self, row: usize, values: impl IntoIterator<Item = Value<'v>>) {
        self.rows.push(row);
        let mut values = values.into_iter();
        for column in &mut self.columns {
            column.push(values.next().unwrap_or(Value::Missing));
        }
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.columns.iter_mut().for_each(Column::clear);
    }
}
