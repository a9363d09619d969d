//! The columns of lines that have other words beside their puzzles.

use crate::format::fields::{Columns, Field, PUZZLE, Value, is_plain_number};
use crate::format::notation::Notation;
use crate::format::text::span_in;

/// What stands before the grids, the two grids, and what stands after them.
const NAMES: [&str; 4] = ["id", PUZZLE, "solution", "note"];

pub(super) struct Words {
    notation: Notation,
    /// Which of the columns the first line has.
    are_used: [bool; 4],
    /// Whether its note is a number, such as a rating.
    has_numbers: bool,
}

impl Words {
    /// `None` if `first` has only its puzzle.
    pub fn like(first: &[u8], notation: &Notation) -> Option<Self> {
        let parts = parts(notation, first);
        let are_used = parts.map(|part| !part.is_empty());
        let words =
            Self { notation: notation.clone(), are_used, has_numbers: is_plain_number(parts[3]) };
        (words.names().len() > 1).then_some(words)
    }
}

/// An invalid line is all puzzle.
fn parts<'t>(notation: &Notation, line: &'t [u8]) -> [&'t [u8]; 4] {
    let Some(puzzle) = notation.puzzle_in(line) else { return [b"", line, b"", b""] };
    let solution = notation.solution_beside(line);
    let spans = [puzzle, solution.unwrap_or(puzzle)].map(|grid| span_in(line, grid));
    let is_filler = |byte: &u8| b" \t\r,;:|#".contains(byte);
    let trim = |text: &'t [u8]| {
        let start = text.iter().position(|it| !is_filler(it)).unwrap_or(text.len());
        &text[start..text.iter().rposition(|it| !is_filler(it)).map_or(start, |last| last + 1)]
    };
    let (start, end) = (spans[0].start.min(spans[1].start), spans[0].end.max(spans[1].end));
    [trim(&line[..start]), puzzle, solution.unwrap_or_default(), trim(&line[end..])]
}

impl Columns for Words {
    fn names(&self) -> Vec<String> {
        let used = NAMES.into_iter().zip(self.are_used).filter(|&(_, is_used)| is_used);
        used.map(|(name, _)| name.into()).collect()
    }

    fn fields<'a>(&'a self, own: &'a [u8], fields: &mut Vec<Field<'a>>) {
        for (index, part) in parts(&self.notation, own).into_iter().enumerate() {
            let (name, is_in_numbers) = (NAMES[index], index == 3 && self.has_numbers);
            if self.are_used[index] {
                let value = Value::of_cell(part.into(), is_in_numbers);
                fields.push(Field { name: name.into(), value, is_puzzle: name == PUZZLE });
            }
        }
    }
}
