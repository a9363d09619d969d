//! The solution that a data set gives beside a puzzle.

use std::borrow::Cow;

use super::error::Cause;
use super::json::Object;
use super::layout::{Container, Layout};
use super::notation::Notation;
use super::table::puzzle_text;
use crate::grid::Sudoku;

impl Layout {
    /// What a message calls the column that [`Layout::read_solution`] reads.
    #[cfg(feature = "cli")]
    pub(crate) fn solution_column(&self) -> Option<String> {
        match &self.container {
            Container::Text { .. } | Container::Lines => None,
            Container::Table(table) => {
                let column = table.solutions.first()?.start;
                let name = table.header.as_ref().and_then(|names| table.fields(names).nth(column));
                let quoted = |name: Cow<'_, [u8]>| format!("{:?}", String::from_utf8_lossy(&name));
                Some(name.map_or((column + 1).to_string(), quoted))
            }
            Container::Json { solutions, .. } => solutions.first().map(|key| format!("{key:?}")),
        }
    }

    /// Replaces `values` by those of the solution in the valid record `own`. `None` if it has no
    /// place for one.
    pub(crate) fn read_solution(
        &self,
        own: &[u8],
        values: &mut Vec<u8>,
    ) -> Option<Result<(), Cause>> {
        let text: Cow<'_, [u8]> = match &self.container {
            Container::Table(table) if self.has_solution_column() => {
                puzzle_text(table.fields(own), &table.solutions[0]).unwrap_or_default()
            }
            Container::Json { solutions, .. } if self.has_solution_column() => {
                let line = String::from_utf8_lossy(own);
                Object::parse(&line)
                    .ok()?
                    .text(&solutions[0])
                    .unwrap_or_default()
                    .as_bytes()
                    .to_vec()
                    .into()
            }
            _ => self.solution_on_line(&self.notation.alphabet.simplify(own))?.to_vec().into(),
        };
        if let Some(grid) = Sudoku::from_symbols(&text).filter(|_| self.is_plain) {
            values.clear();
            values.extend(grid.0);
            return Some(Ok(()));
        }
        Some(self.solution_notation().read_puzzle(&text, values))
    }

    /// Without one, a record may still have a solution: in a column that the opening left empty, in
    /// a nested object, or beside the puzzle on a plain line.
    pub(super) fn has_solution_column(&self) -> bool {
        match &self.container {
            Container::Table(table) => !table.solutions.is_empty(),
            Container::Json { solutions, .. } => !solutions.is_empty(),
            Container::Text { .. } | Container::Lines => false,
        }
    }

    /// A word beside the puzzle that is about as long as a grid.
    pub(super) fn solution_on_line<'t>(&self, line: &'t [u8]) -> Option<&'t [u8]> {
        let (alphabet, cells) = (&self.notation.alphabet, self.shape.cells());
        if line.len() * 4 < self.notation.length() * 4 + cells * 3 || line.contains(&b'\n') {
            return None;
        }
        let puzzle = self.notation.find_puzzle(line).ok()?;
        alphabet.words(line).find(|word| {
            let (sound, all) = alphabet.census(word);
            !puzzle.as_ptr_range().contains(&word.as_ptr())
                && *word != puzzle
                && sound * 10 >= cells * 9
                && all * 10 <= cells * 11
        })
    }

    pub(super) fn solution_notation(&self) -> Cow<'_, Notation> {
        if self.notation.has_marks || self.notation.has_pairs {
            Cow::Owned(Notation { has_marks: false, has_pairs: false, ..self.notation.clone() })
        } else {
            Cow::Borrowed(&self.notation)
        }
    }
}
