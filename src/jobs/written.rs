//! How each type of puzzle, and its solutions, are written.

use crate::format::{Format, Notation, push_text_cell};
use crate::grid::{Grid, Sudoku};
use crate::hooks::Hooks;
use crate::solver::Puzzle;

pub(crate) trait Written: Puzzle + std::fmt::Display {
    /// Whether a solution is 81 digits, written as they are.
    const IS_CLASSIC: bool = false;

    /// Appends the puzzle as a cell of the CSV.
    fn push_cell(&self, out: &mut Vec<u8>) {
        push_text_cell(out, &self.to_string());
    }

    /// Appends a solution and its final line feed.
    #[inline]
    fn push_solution(&self, out: &mut Vec<u8>, notation: &Notation, values: &[u8], format: Format) {
        notation.push_grid(out, values, format);
    }

    fn solution_line(&self, notation: &Notation, values: &[u8]) -> String {
        let mut line = Vec::new();
        self.push_solution(&mut line, notation, values, Format::Line);
        String::from_utf8_lossy(line.trim_ascii_end()).into()
    }

    fn push_solution_cell(&self, out: &mut Vec<u8>, notation: &Notation, values: &[u8]) {
        push_text_cell(out, &self.solution_line(notation, values));
    }
}

/// Digits and dots need no quoting.
impl Written for Sudoku {
    const IS_CLASSIC: bool = true;

    #[inline]
    fn push_cell(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.to_line());
    }

    #[inline]
    fn push_solution_cell(&self, out: &mut Vec<u8>, notation: &Notation, values: &[u8]) {
        notation.push_grid(out, values, Format::Line);
        out.pop();
    }
}

impl Written for Grid {}

impl Written for Hooks {
    fn push_solution(&self, out: &mut Vec<u8>, _: &Notation, values: &[u8], format: Format) {
        Self::push_solution(self, out, values, format);
    }
}
