//! A test of one column.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::fmt;
use std::str::FromStr;

use crate::human::require_technique;
use crate::jobs::computed::{Computed, ConversionError};
use crate::solver::Status;

/// A test of one column, which parses from a text such as `clues<=22` or `source=forum`.
///
/// The column is the input's own, or else a [`Computed`] one. The sign is `=`, `!=`, `<`, `<=`, `>` or
/// `>=`. Two numbers compare as numbers, and two other texts by their characters. A number is neither
/// less nor greater than a text or a missing value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filter {
    pub(super) column: String,
    passing: &'static [Option<Ordering>],
    value: String,
}

/// Each comes before those that it starts with.
const SIGNS: [(&str, &[Option<Ordering>]); 7] = [
    ("==", &[Some(Equal)]),
    ("!=", &[Some(Less), Some(Greater), None]),
    ("<=", &[Some(Less), Some(Equal)]),
    (">=", &[Some(Greater), Some(Equal)]),
    ("=", &[Some(Equal)]),
    ("<", &[Some(Less)]),
    (">", &[Some(Greater)]),
];

impl FromStr for Filter {
    type Err = ConversionError;

    fn from_str(text: &str) -> Result<Self, ConversionError> {
        let (column, rest) = text.split_at(text.find(['=', '!', '<', '>']).unwrap_or(text.len()));
        let parts =
            SIGNS.iter().find_map(|&(sign, passing)| Some((passing, rest.strip_prefix(sign)?)));
        match parts {
            Some((passing, value))
                if !column.trim().is_empty() && !value.starts_with(['=', '<', '>']) =>
            {
                Ok(Self { column: column.trim().into(), passing, value: value.trim().into() })
            }
            _ => Err(ConversionError(format!(
                "{text:?} is no test; write a column, one of = != < <= > >=, and a value, such as 'clues<=22'"
            ))),
        }
    }
}

/// It prints in the form that it parses from.
impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign =
            SIGNS.iter().rfind(|(_, passing)| *passing == self.passing).map_or("", |it| it.0);
        write!(f, "{}{sign}{}", self.column, self.value)
    }
}

impl Filter {
    /// Whether `cell` can be compared with the value. In another encoding, it would never be equal.
    pub(super) fn can_test(&self, cell: &[u8]) -> bool {
        self.value.is_ascii() || str::from_utf8(cell).is_ok()
    }

    /// Fails if `column` never has a value of this kind, which is then a slip.
    pub(super) fn suits(&self, column: Computed) -> Result<(), String> {
        let (value, statuses) = (self.value.as_str(), Status::ALL.map(Status::name));
        if column == Computed::Status && !statuses.contains(&value) {
            return Err(format!("no status is {value:?}, only {}", statuses.join(", ")));
        }
        if column == Computed::SeTechnique && !["", "none", "search"].contains(&value) {
            require_technique(value)?;
        }
        if column.has_numbers() { self.suits_numbers() } else { Ok(()) }
    }

    /// Fails unless the value is a number or nothing, as it must be for a column of numbers.
    pub(super) fn suits_numbers(&self) -> Result<(), String> {
        let Self { column, value, .. } = self;
        if value.is_empty() || number(value).is_some() {
            return Ok(());
        }
        Err(format!("the column {column} holds numbers, and {value:?} is none"))
    }

    /// The least number of tenths from which all higher scores get the same verdict.
    pub(super) fn tenths_with_the_last_verdict(&self) -> u8 {
        let value = number(&self.value);
        let passes = |tenths: u8| {
            self.passing.contains(&value.and_then(|it| (f64::from(tenths) / 10.0).partial_cmp(&it)))
        };
        (1..=u8::MAX).rfind(|&tenths| passes(tenths) != passes(tenths - 1)).unwrap_or(0)
    }

    pub(super) fn passes(&self, cell: &[u8]) -> bool {
        let (cell, value) = (String::from_utf8_lossy(cell), self.value.as_str());
        let cell = cell.trim();
        let order = match (number(cell), number(value)) {
            (Some(own), Some(other)) => match (cell.parse::<i128>(), value.parse::<i128>()) {
                (Ok(own), Ok(other)) => Some(own.cmp(&other)),
                _ => own.partial_cmp(&other),
            },
            (None, None) if cell.is_empty() == value.is_empty() => Some(cell.cmp(value)),
            _ => None,
        };
        self.passing.contains(&order)
    }
}

/// Longer digits are a grid, which a float could not tell from others.
pub(super) fn number(text: &str) -> Option<f64> {
    const LONGEST: usize = 35;

    text.parse().ok().filter(|number: &f64| number.is_finite() && text.len() <= LONGEST)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_compare_as_numbers_and_the_rest_as_text() {
        let grid = "1".repeat(81);
        for (test, cell, passes) in [
            ("a<10", "9", true),
            ("a = 2", "2.0", true),
            ("a>=-1.5", "-1.5", true),
            ("a>9007199254740992", "9007199254740993", true),
            ("a<10", "", false),
            ("a>10", "many", false),
            ("a!=10", "", true),
            ("a=", "", true),
            ("a!=", "", false),
            ("a<2020-02", "2020-01-31", true),
            ("a<b", "", false),
            (&format!("a={grid}"), &format!("{}2", &grid[1..]), false),
        ] {
            assert_eq!(
                test.parse::<Filter>().unwrap().passes(cell.as_bytes()),
                passes,
                "{test} {cell}"
            );
        }
        for text in ["", "clues", "=3", "a=>3", "a<>3", "a!3"] {
            assert!(text.parse::<Filter>().is_err(), "{text}");
        }
    }
}
