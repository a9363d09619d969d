//! The grid that a model's reply gives as its final answer.
//!
//! `messages` takes the assistant's words out of JSON, and `marks` cuts those down to what may hold
//! the answer. Of the grids in that text, the last counts, unless it only repeats or checks another.
//! `samples` divides a list of several replies.

mod marks;
mod messages;
mod samples;
mod shortcuts;
mod tag;

pub(super) use self::messages::speaker;
pub use self::tag::{AnswerTag, AnswerTagError};
use super::cells::Cells;
use super::finder::{Cell, plain_grids_in, values_of};
use super::notation::Notation;
use super::text::MAX_LINE;
use crate::grid::Sudoku;

impl Notation {
    /// Replaces `values` by those of the final answer in `reply`, and tells whether there is one. It may
    /// have blanks. `puzzle` is the values of the puzzle that it answers.
    pub fn read_answer(&self, reply: &[u8], puzzle: &[u8], values: &mut Vec<u8>) -> bool {
        self.read_answer_in(None, reply, puzzle, values)
    }

    /// Does what [`Notation::read_answer`] does. With a `tag`, nothing outside of that counts.
    pub fn read_answer_in(
        &self,
        tag: Option<&AnswerTag>,
        reply: &[u8],
        puzzle: &[u8],
        values: &mut Vec<u8>,
    ) -> bool {
        values.clear();
        let takes_bare_line = self.is_plain && tag.is_none();
        if let Some(grid) = Sudoku::from_symbols(reply.trim_ascii()).filter(|_| takes_bare_line) {
            values.extend(grid.0);
            return true;
        }
        let said = messages::said_by_assistant(reply);
        let said = marks::without_reasoning(&said);
        let marked = match tag.map(|tag| tag.contents_in(&said)) {
            Some(None) => return false,
            Some(contents) => contents,
            None => marks::marked_answer(&said),
        };
        // It takes two rows to tell the start of a grid from a remark on the answer.
        let announced = || marks::announced_answer(&said, 2 * self.shape.size());
        let text = marked.or_else(announced).unwrap_or(&said);
        // Only the end of a long text can matter.
        let text = text[text.len().saturating_sub(MAX_LINE)..].trim_ascii();
        let rest = shortcuts::without_opening_prose(&self.alphabet, text);
        if shortcuts::read_plain_rows(&self.alphabet, rest, values) {
            return true;
        }
        let grids = plain_grids_in(&self.alphabet, rest);
        if let Some(answer) = self.last_answer(&grids, puzzle) {
            let is_rival = |other: Vec<u8>| {
                other != answer && !other.contains(&0) && !self.is_check_of(&other, &answer)
            };
            // To mark two answers is to give none.
            if marked.is_some() && grids.iter().map(|grid| values_of(grid)).any(is_rival) {
                return false;
            }
            *values = answer;
        } else {
            // Such as a grid with dashes or empty fields for blanks.
            let mut cells = Cells::default();
            if self.read_any(text, &mut cells).is_ok() {
                *values = cells.values;
            }
        }
        values.len() == self.shape.cells()
    }

    fn last_answer(&self, grids: &[Vec<Cell<'_>>], puzzle: &[u8]) -> Option<Vec<u8>> {
        grids.iter().map(|grid| values_of(grid)).reduce(|answer, later| {
            let is_empty = later.iter().all(|&value| value == 0);
            if is_empty || later == puzzle || self.is_check_of(&later, &answer) {
                answer
            } else {
                later
            }
        })
    }

    /// Whether the rows of `later` list the columns or the boxes of `earlier`, or its digits in order.
    pub(super) fn is_check_of(&self, later: &[u8], earlier: &[u8]) -> bool {
        let size = self.shape.size();
        let lists_units_from = |first: usize| {
            let cells = (first..first + size).flat_map(|unit| self.shape.unit(unit));
            cells.map(|cell| earlier[cell]).eq(later.iter().copied())
        };
        let is_sorted = later.iter().copied().eq((1..=size as u8).cycle().take(later.len()));
        let lists_regions = || self.shape.has_regions() && lists_units_from(2 * size);
        later != earlier && (lists_units_from(size) || lists_regions() || is_sorted)
    }
}
