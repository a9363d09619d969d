//! The bases of a neighbourhood: its puzzles without their last new clue.

use super::Vicinity;
use crate::grid::{CELLS, FEWEST_CLUES, Sudoku, values_in};
use crate::hunt::cells::{CellSet, candidates_of};
use crate::hunt::choices::Choices;

/// A puzzle that waits for one more clue, unless the neighbourhood adds none.
#[derive(Clone, Copy)]
pub(crate) struct Base {
    pub puzzle: Sudoku,
    /// Clues are added in the order of their cells, so that each set of them comes once. The last may
    /// go in this cell or a later one.
    pub first_cell: usize,
}

/// Each way to remove clues from a seed, and then to add all new ones but the last.
pub(crate) struct Bases {
    seed: Sudoku,
    clues: Vec<usize>,
    removals: Choices,
    /// The seed after the current removal, and the cells and digits that can be added to that.
    reduced: Sudoku,
    candidates: Vec<(usize, u8)>,
    additions: Choices,
    early_additions: usize,
}

impl Bases {
    pub fn new(seed: &Sudoku, vicinity: &Vicinity) -> Self {
        let clues: Vec<usize> = CellSet::of_clues(seed).collect();
        let has_any = Self::may_have_neighbours(clues.len(), vicinity);
        Self {
            seed: *seed,
            removals: if has_any {
                Choices::new(vicinity.remove, clues.len())
            } else {
                Choices::default()
            },
            clues,
            reduced: *seed,
            candidates: Vec::new(),
            additions: Choices::default(),
            early_additions: vicinity.add.saturating_sub(1),
        }
    }

    fn may_have_neighbours(clues: usize, vicinity: &Vicinity) -> bool {
        let kept = clues.checked_sub(vicinity.remove);
        kept.is_some_and(|kept| (FEWEST_CLUES..=CELLS).contains(&kept.saturating_add(vicinity.add)))
    }

    /// About how many `seed` has. It takes each removal to leave as many candidates as the first.
    pub(super) fn estimate(seed: &Sudoku, vicinity: &Vicinity) -> f64 {
        let mut bases = Self::new(seed, vicinity);
        if bases.remove_next().is_none() {
            return 0.0;
        }
        Choices::count(vicinity.remove, bases.clues.len())
            * Choices::count(bases.early_additions, bases.candidates.len())
    }

    fn remove_next(&mut self) -> Option<()> {
        self.reduced = self.seed;
        self.removals.next()?.iter().for_each(|&nth| self.reduced.0[self.clues[nth]] = 0);
        self.candidates.clear();
        if self.early_additions > 0 {
            let masks = candidates_of(&self.reduced);
            for cell in CellSet::ALL - CellSet::of_clues(&self.reduced) {
                let digits = values_in(masks[cell].into()).map(|bit| (cell, bit as u8 + 1));
                self.candidates.extend(digits);
            }
        }
        self.additions = Choices::new(self.early_additions, self.candidates.len());
        Some(())
    }

    /// `None` if two of the new clues share a cell, or clash.
    fn with_clues(reduced: &Sudoku, added: impl Iterator<Item = (usize, u8)>) -> Option<Base> {
        let mut base = Base { puzzle: *reduced, first_cell: 0 };
        for (cell, digit) in added {
            if cell < base.first_cell {
                return None;
            }
            base.puzzle.0[cell] = digit;
            base.first_cell = cell + 1;
        }
        (!base.puzzle.has_conflict()).then_some(base)
    }
}

impl Iterator for Bases {
    type Item = Base;

    fn next(&mut self) -> Option<Base> {
        loop {
            let Some(chosen) = self.additions.next() else {
                self.remove_next()?;
                continue;
            };
            let added = chosen.iter().map(|&nth| self.candidates[nth]);
            if let Some(base) = Self::with_clues(&self.reduced, added) {
                return Some(base);
            }
        }
    }
}
