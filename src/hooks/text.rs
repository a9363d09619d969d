//! Reading a puzzle, and writing it and its solutions.

use std::fmt;
use std::str::FromStr;

use super::nesting::Nesting;
use super::{Hooks, MAX_SIZE};
use crate::format::{Format, ParseError, ParseErrorKind, Walls, push_line};
use crate::grid::Symbols;

/// Reads `ROW SUMS | COLUMN SUMS`, with spaces or commas between the sums.
impl FromStr for Hooks {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let [rows, columns] = text.split('|').collect::<Vec<_>>()[..] else {
            return Err(ParseError::new(
                ParseErrorKind::Syntax,
                "expected the row sums, one '|', and the column sums",
            ));
        };
        let (rows, columns) = (sums(rows, "row")?, sums(columns, "column")?);
        match (rows.len(), columns.len()) {
            (a, b) if a != b => {
                Err(format!("the lists have {a} and {b} sums, but the grid is square"))
            }
            (size @ (0 | 33..), _) => {
                Err(format!("the lists have {size} sums, not 1 to {MAX_SIZE}"))
            }
            _ => Ok(Self { sums: [rows, columns], is_free: false }),
        }
        .map_err(|message| ParseError::new(ParseErrorKind::Length, message))
    }
}

fn sums(list: &str, line: &str) -> Result<Vec<u64>, ParseError> {
    let words = list
        .split(|c: char| c.is_whitespace() || ",;\"".contains(c))
        .filter(|word| !word.is_empty());
    let is_number = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    let read = |(number, word): (usize, &str)| {
        // A number too large to hold is as surely out of reach as the largest.
        if is_number(word) {
            return Ok(word.parse().unwrap_or(u64::MAX));
        }
        let fault = if word.strip_prefix(['-', '−']).is_some_and(is_number) {
            "negative"
        } else {
            "not a whole number"
        };
        let shown: String = word.chars().take(20).collect();
        Err(ParseError::new(
            ParseErrorKind::Symbol,
            format!("the sum of {line} {number}, {shown:?}, is {fault}"),
        ))
    };
    (1..).zip(words).map(read).collect()
}

/// As it is read.
impl fmt::Display for Hooks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [rows, columns] = self
            .sums
            .each_ref()
            .map(|sums| sums.iter().map(u64::to_string).collect::<Vec<_>>().join(" "));
        write!(f, "{rows} | {columns}")
    }
}

impl Hooks {
    /// Appends a solution and its final line feed.
    pub(crate) fn push_solution(&self, out: &mut Vec<u8>, values: &[u8], format: Format) {
        static NUMBERS: std::sync::LazyLock<Symbols> =
            std::sync::LazyLock::new(|| Symbols::numbers(1, MAX_SIZE));
        match format {
            Format::Line => push_line(out, &NUMBERS, values),
            Format::Grid => {
                values.chunks(self.size()).for_each(|row| push_line(out, &NUMBERS, row))
            }
            Format::Pretty => out.extend(self.pretty(values, &NUMBERS).bytes()),
        }
    }

    /// The hooks' borders, with the sums to the right and below.
    fn pretty(&self, values: &[u8], numbers: &Symbols) -> String {
        let (size, [row_sums, column_sums]) = (self.size(), &self.sums);
        let nesting = self.is_free.then(|| Nesting::of(values)).flatten().unwrap_or_default();
        let [rows, columns] = nesting.hooks(size);
        let width = column_sums.iter().map(|sum| sum.to_string().len()).max().unwrap_or(1);
        let walls = Walls {
            size,
            step: (1, 1),
            width,
            region: &|cell| rows[cell / size].max(columns[cell % size]),
        };
        let mut text = String::new();
        for (index, line) in walls.around(numbers, values).lines().enumerate() {
            text += &if index % 2 == 1 {
                format!("{line} {}\n", row_sums[index / 2])
            } else {
                format!("{line}\n")
            };
        }
        let below: String = column_sums.iter().map(|sum| format!("  {sum:>width$} ")).collect();
        text + below.trim_end() + "\n"
    }
}
