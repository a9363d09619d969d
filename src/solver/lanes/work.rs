//! Where a run of the engine gets its puzzles, and where it leaves their outcomes.

use super::Sharing;
use super::node::Masks;
use crate::grid::{ALL_DIGITS, Sudoku};
use crate::solver::goal::{Goal, Visit};
use crate::solver::outcome::Outcome;
use crate::solver::search::Feed;

/// The puzzles of a run.
pub(super) enum Roots<'a> {
    Clues(&'a [Sudoku]),
    Candidates(&'a [Masks]),
    Feed { feed: &'a mut dyn Feed, wants_solutions: bool },
}

/// What the engine is to do. It may take several runs, if those pause.
pub(super) struct Work<'p, 'a, 'v> {
    pub puzzles: Roots<'p>,
    /// The puzzles that have not been started. The end of a feed shows only when it is reached.
    pub waiting: std::ops::Range<usize>,
    pub goal: &'a Goal,
    /// One for each puzzle, or with a feed one for each slot.
    pub outcomes: &'a mut [Outcome],
    /// For each of those, the rounds for which it occupied a lane.
    pub lane_rounds: &'a mut [u64],
    pub visit: &'a mut Visit<'v>,
    pub sharing: Sharing,
    /// A run returns early after so many rounds in which no puzzle started.
    pub pause_after: u64,
}

impl Work<'_, '_, '_> {
    #[inline(always)]
    pub fn has_pencilmarks(&self) -> bool {
        !matches!(self.puzzles, Roots::Clues(_))
    }

    /// Whether someone looks at each solution, and not only at the first.
    #[inline(always)]
    pub fn lists_solutions(&self) -> bool {
        self.visit.is_some() || matches!(self.puzzles, Roots::Feed { wants_solutions: true, .. })
    }

    /// Takes the next puzzle as the candidates of its cells, and returns its number.
    #[inline(always)]
    pub fn take_next(&mut self, masks: &mut Masks) -> Option<usize> {
        let puzzle = self.waiting.next()?;
        match &mut self.puzzles {
            Roots::Clues(puzzles) => {
                for (mask, &value) in masks.iter_mut().zip(&puzzles[puzzle].0) {
                    *mask = if value == 0 { ALL_DIGITS } else { 1 << (value - 1) };
                }
            }
            Roots::Candidates(all) => *masks = all[puzzle],
            Roots::Feed { feed, .. } => {
                if feed.next(masks).is_break() {
                    self.start_no_more();
                    return None;
                }
            }
        }
        Some(puzzle)
    }

    pub fn start_no_more(&mut self) {
        self.waiting.end = self.waiting.start;
    }

    /// The index in `outcomes` of the puzzle in a slot.
    #[inline(always)]
    pub fn place_of(&self, puzzle: usize, slot: usize) -> usize {
        if matches!(self.puzzles, Roots::Feed { .. }) { slot } else { puzzle }
    }

    /// Passes on an outcome that has been concluded.
    #[inline(always)]
    pub fn finish(&mut self, puzzle: usize, place: usize) {
        if let Roots::Feed { feed, .. } = &mut self.puzzles {
            feed.finish(puzzle, &self.outcomes[place]);
        }
    }
}
