//! The columns of lines that have other words beside their puzzles.

use crate::format::fields::{Columns, Field, Written, is_plain_number};
use crate::format::notation::Notation;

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
        let parts = notation.parts_of_line(first);
        let are_used = parts.map(|part| !part.is_empty());
        let words =
            Self { notation: notation.clone(), are_used, has_numbers: is_plain_number(parts[3]) };
        (words.names().len() > 1).then_some(words)
    }

    pub fn names(&self) -> Vec<String> {
        let used =
            Notation::LINE_PARTS.into_iter().zip(self.are_used).filter(|&(_, is_used)| is_used);
        used.map(|(name, _)| name.into()).collect()
    }
}

impl Columns for Words {
    fn fields<'a>(&'a self, own: &'a [u8], fields: &mut Vec<Field<'a>>) {
        for (index, part) in self.notation.parts_of_line(own).into_iter().enumerate() {
            let (name, is_in_numbers) =
                (Notation::LINE_PARTS[index], index == 3 && self.has_numbers);
            if self.are_used[index] {
                let value = Written::of_cell(part.into(), is_in_numbers);
                fields.push(Field { name: name.into(), value });
            }
        }
    }
}
