//! Each type of puzzle, and its solutions, as the values of results.

use crate::format::{Format, Value};
use crate::grid::{Grid, Sudoku};
use crate::hooks::Hooks;
use crate::solver::Puzzle;

/// A `buffer` may be overwritten to hold the value.
pub(super) trait Searched: Puzzle {
    /// Whether a solution is 81 digits.
    const IS_CLASSIC: bool = false;

    fn as_value<'v>(&'v self, buffer: &'v mut Vec<u8>) -> Value<'v>;

    /// The solution with these `values`, which is to be written in `format`.
    #[inline]
    fn solution<'v>(
        &self,
        values: &'v [u8],
        _format: Format,
        _buffer: &'v mut Vec<u8>,
    ) -> Value<'v> {
        Value::Grid(values)
    }
}

impl Searched for Sudoku {
    const IS_CLASSIC: bool = true;

    #[inline]
    fn as_value<'v>(&'v self, _: &'v mut Vec<u8>) -> Value<'v> {
        Value::Grid(&self.0)
    }
}

impl Searched for Grid {
    fn as_value<'v>(&'v self, buffer: &'v mut Vec<u8>) -> Value<'v> {
        *buffer = self.to_values();
        Value::Grid(buffer)
    }
}

/// Its grids have no shape that a writer knows, so it writes them itself.
impl Searched for Hooks {
    fn as_value<'v>(&'v self, buffer: &'v mut Vec<u8>) -> Value<'v> {
        *buffer = self.to_string().into();
        as_text(buffer)
    }

    fn solution<'v>(&self, values: &'v [u8], format: Format, buffer: &'v mut Vec<u8>) -> Value<'v> {
        buffer.clear();
        self.push_solution(buffer, values, format);
        as_text(buffer.trim_ascii_end())
    }
}

fn as_text(ascii: &[u8]) -> Value<'_> {
    Value::Text(str::from_utf8(ascii).unwrap_or_default())
}
