//! Changing the grids of a text in place, so that all else stays as it is.

use super::cells::Cells;
use super::csv_cell::{is_formula, push_row};
use super::hodoku;
use super::notation::{Notation, locate, read_puzzle};
use super::replies::{Cell, grids_in};
use super::text::{FEWEST_CELLS, span_in};

/// Turns the values of a grid, or of its pencilmarks, into as many others.
pub(crate) type Change<'a> = &'a dyn Fn(&[u8]) -> Vec<u8>;

/// Whether a column with this name holds the minlex form, which no isomorphism changes.
pub(super) fn is_invariant(name: &[u8]) -> bool {
    matches!(name, b"canon" | b"ninefold_canon")
}

impl Notation {
    /// The text of a record's puzzle or solution, with that and any grid beside it changed. `puzzle`
    /// is the values of the record's puzzle.
    pub(super) fn changed(
        &self,
        text: &[u8],
        puzzle: &[u8],
        change: Change<'_>,
    ) -> Option<Vec<u8>> {
        let may_have_two = text.len() > 2 * self.shape.cells();
        let grids = if may_have_two { self.grids_like(text, puzzle) } else { Vec::new() };
        let is_puzzle = |grid: &Vec<Cell<'_>>| grid.iter().map(|(_, value)| value).eq(puzzle);
        match grids.len() > 1 && grids.iter().any(is_puzzle) {
            true => Some(self.respelled(text, &grids, change, None)),
            false => self.rewritten(text, change, None),
        }
    }

    /// The same for any other text of the record. `None` if it has no grid.
    pub(super) fn changed_elsewhere(
        &self,
        text: &[u8],
        puzzle: &[u8],
        change: Change<'_>,
    ) -> Option<Vec<u8>> {
        let grids = self.grids_like(text, puzzle);
        if !grids.is_empty() {
            return Some(self.respelled(text, &grids, change, None));
        }
        let mut cells = Cells::default();
        let is_grid =
            self.read_any(text, &mut cells).is_ok() && self.is_like(&cells.values, puzzle);
        is_grid.then(|| self.rewritten(text, change, None))?
    }

    fn grids_like<'t>(&self, text: &'t [u8], puzzle: &[u8]) -> Vec<Vec<Cell<'t>>> {
        let mut grids = grids_in(&self.alphabet, text);
        grids.retain(|grid| self.is_like(&values_of(grid), puzzle));
        grids
    }

    /// Sixteen small numbers can be many things. They are only a grid if they keep most of the clues.
    fn is_like(&self, values: &[u8], puzzle: &[u8]) -> bool {
        let clues = || puzzle.iter().zip(values).filter(|&(&clue, _)| clue != 0);
        let kept = clues().filter(|(clue, value)| clue == value).count();
        values.len() > FEWEST_CELLS || kept * 2 > clues().count() || self.is_mask(values)
    }

    /// Whether `values` are ones and zeros that mark some cells, and so no digits to relabel.
    fn is_mask(&self, values: &[u8]) -> bool {
        let ones = values.iter().filter(|&&value| value == 1).count();
        values.len() == self.shape.cells()
            && ones >= self.shape.size()
            && values.iter().all(|&it| it <= 1)
    }

    /// Appends a row of a table. A grid that starts with a dash would be run as a formula, and the
    /// usual apostrophe would add to its cells. So it is written with dots.
    pub(super) fn push_row<T: AsRef<[u8]>>(
        &self,
        out: &mut Vec<u8>,
        cells: impl IntoIterator<Item = T>,
        delimiter: u8,
    ) {
        /// A cell, or else what replaces it.
        struct Safe<T>(T, Option<Vec<u8>>);

        impl<T: AsRef<[u8]>> AsRef<[u8]> for Safe<T> {
            fn as_ref(&self) -> &[u8] {
                self.1.as_deref().unwrap_or(self.0.as_ref())
            }
        }

        let with_dots = |cell: &[u8]| {
            let is_at_risk = cell.len() >= FEWEST_CELLS && is_formula(cell);
            is_at_risk
                .then(|| self.rewritten(cell.trim_ascii_start(), &<[u8]>::to_vec, Some(b".")))?
        };
        let safe = |cell: T| {
            let dotted = with_dots(cell.as_ref());
            Safe(cell, dotted)
        };
        push_row(out, cells.into_iter().map(safe), delimiter);
    }

    /// `text` with its puzzle and any solution beside it changed, and perhaps another sign for blanks.
    fn rewritten(&self, text: &[u8], change: Change<'_>, blank: Option<&[u8]>) -> Option<Vec<u8>> {
        let (mut text, mut cells) = (self.alphabet.simplify(text).into_owned(), Cells::default());
        if let Some(solution) = self.solution_beside(&text)
            && let Some(changed) = self.rewritten(solution, change, None)
        {
            text.splice(span_in(&text, solution), changed);
        }
        read_puzzle(&self.alphabet, &text, &mut cells).ok()?;
        let old = locate(&self.alphabet, &text).ok().filter(|_| hodoku::fields(&text).is_none());
        let Some((_, old)) = old.filter(|(_, old)| old.texts.len() == cells.values.len()) else {
            // Lists of candidates have no place for each value, so they become pencilmarks.
            let symbols =
                change(&cells.values).into_iter().map(|value| self.symbols().or_blank(value));
            return Some(symbols.collect::<String>().into_bytes());
        };
        let grid = old.texts.into_iter().zip(cells.values).collect();
        Some(self.respelled(&text, &[grid], change, blank))
    }

    /// `grids` are in `text`, in order. A value is written as its grid wrote it before, be that `8.0`
    /// or `null`.
    fn respelled(
        &self,
        text: &[u8],
        grids: &[Vec<Cell<'_>>],
        change: Change<'_>,
        blank: Option<&[u8]>,
    ) -> Vec<u8> {
        let (mut out, mut copied) = (Vec::with_capacity(text.len()), 0);
        for grid in grids {
            if grid.first().is_none_or(|(cell, _)| span_in(text, cell).start < copied) {
                continue;
            }
            let mut spellings = vec![None; self.alphabet.size + 1];
            spellings[0] = blank;
            for &(spelling, value) in grid {
                spellings[usize::from(value)].get_or_insert(spelling);
            }
            let values = values_of(grid);
            let highest = if self.is_mask(&values) { 1 } else { u8::MAX };
            for ((cell, _), value) in grid.iter().zip(change(&values)) {
                let (span, value) = (span_in(text, cell), value.min(highest));
                out.extend_from_slice(&text[copied..span.start]);
                let symbol = self.symbols().or_blank(value).as_bytes();
                out.extend_from_slice(spellings[usize::from(value)].unwrap_or(symbol));
                copied = span.end;
            }
        }
        out.extend_from_slice(&text[copied..]);
        out
    }
}

fn values_of(grid: &[Cell<'_>]) -> Vec<u8> {
    grid.iter().map(|&(_, value)| value).collect()
}
