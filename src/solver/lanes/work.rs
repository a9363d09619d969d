//! Where a run of the engine gets its puzzles, and where it leaves their outcomes.

use std::ops::ControlFlow;

use crate::grid::Sudoku;
use crate::solver::goal::{End, Goal, Tally, Visit};
use crate::solver::outcome::Outcome;
use crate::solver::search::Feed;
use crate::solver::shaped::{Cells, Results};

/// The names of the strategies, which an outcome tells.
pub(super) const LANES_NAME: &str = "lanes";
pub(super) const WIDE_NAME: &str = "wide";

/// When several lanes work on one puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    /// Nothing in a lane then depends on its neighbours, so the solution found and the node counts
    /// are the same at every vector width, chunk size and thread count.
    Never,
    /// Once no puzzle is waiting for a lane.
    InTail,
    /// The next puzzle only starts when this one is done.
    Always,
}

/// The puzzles of a run.
pub(super) enum Roots<'a> {
    Sudokus(&'a [Sudoku]),
    /// They have the kernel's shape.
    Cells(Cells<'a>),
    Feed {
        feed: &'a mut dyn Feed,
        wants_solutions: bool,
    },
}

/// An outcome and a solution for each puzzle, or with a feed for each slot.
pub(super) enum Places<'a> {
    Classic(&'a mut [Outcome]),
    Flat(Results<'a>),
}

impl Places<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Classic(outcomes) => outcomes.len(),
            Self::Flat(results) => results.outcomes.len(),
        }
    }

    #[inline(always)]
    pub fn solution(&mut self, place: usize) -> &mut [u8] {
        match self {
            Self::Classic(outcomes) => &mut outcomes[place].first.0,
            Self::Flat(results) => results.solution(place),
        }
    }

    #[inline(always)]
    pub fn conclude(&mut self, place: usize, strategy: &'static str, tally: Tally, end: End) {
        match self {
            Self::Classic(outcomes) => outcomes[place].conclude(strategy, tally, end),
            Self::Flat(results) => results.outcomes[place].conclude(strategy, tally, end),
        }
    }
}

/// What the engine is to do. It may take several runs, if those pause.
pub(super) struct Work<'p, 'a, 'v> {
    pub puzzles: Roots<'p>,
    /// The puzzles that have not been started. The end of a feed shows only when it is reached.
    pub waiting: std::ops::Range<usize>,
    pub goal: &'a Goal,
    pub places: Places<'a>,
    /// For each place, the rounds for which its puzzle occupied a lane.
    pub lane_rounds: &'a mut [u64],
    pub visit: &'a mut Visit<'v>,
    pub sharing: Sharing,
    /// A run returns early after so many rounds in which no puzzle started.
    pub pause_after: u64,
}

impl Work<'_, '_, '_> {
    #[inline(always)]
    pub fn has_sudokus(&self) -> bool {
        matches!(self.puzzles, Roots::Sudokus(_))
    }

    /// Whether someone looks at each solution, and not only at the first.
    #[inline(always)]
    pub fn lists_solutions(&self) -> bool {
        self.visit.is_some() || matches!(self.puzzles, Roots::Feed { wants_solutions: true, .. })
    }

    /// Takes the next puzzle as the candidates of its cells, and returns its number. There is a mask for each cell, and
    /// a blank has `all_digits`.
    #[inline(always)]
    pub fn take_next(&mut self, masks: &mut [u16], all_digits: u16) -> Option<usize> {
        let (puzzle, cells) = (self.waiting.next()?, masks.len());
        match &mut self.puzzles {
            Roots::Sudokus(puzzles) => masks_of_clues(&puzzles[puzzle].0, all_digits, masks),
            Roots::Cells(Cells::Clues(clues)) => {
                masks_of_clues(&clues[puzzle * cells..], all_digits, masks)
            }
            Roots::Cells(Cells::Candidates(all)) => {
                masks
                    .iter_mut()
                    .zip(&all[puzzle * cells..])
                    .for_each(|(mask, &own)| *mask = own as u16);
            }
            Roots::Feed { feed, .. } => {
                if feed.next(masks.try_into().ok()?).is_break() {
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

    /// The place of the puzzle in a slot.
    #[inline(always)]
    pub fn place_of(&self, puzzle: usize, slot: usize) -> usize {
        if matches!(self.puzzles, Roots::Feed { .. }) { slot } else { puzzle }
    }

    /// Gives a feed that wants every solution the one that `write` writes. `None` if there is no such feed.
    #[inline(always)]
    pub fn feed_solution(
        &mut self,
        puzzle: usize,
        place: usize,
        write: impl FnOnce(&mut [u8]),
    ) -> Option<ControlFlow<()>> {
        let (Roots::Feed { feed, wants_solutions: true }, Places::Classic(outcomes)) =
            (&mut self.puzzles, &mut self.places)
        else {
            return None;
        };
        write(&mut outcomes[place].first.0);
        Some(feed.take_solution(puzzle, &outcomes[place].first))
    }

    /// Passes on an outcome that has been concluded.
    #[inline(always)]
    pub fn finish(&mut self, puzzle: usize, place: usize) {
        if let (Roots::Feed { feed, .. }, Places::Classic(outcomes)) =
            (&mut self.puzzles, &self.places)
        {
            feed.finish(puzzle, &outcomes[place]);
        }
    }
}

/// Fills `masks`, which has one for each cell of a grid, from the start of `clues`.
#[inline(always)]
fn masks_of_clues(clues: &[u8], all_digits: u16, masks: &mut [u16]) {
    const BY_VALUE: [u16; 256] = {
        let (mut table, mut digit) = ([u16::MAX; 256], 0);
        while digit < 16 {
            table[digit + 1] = 1 << digit;
            digit += 1;
        }
        table
    };
    for (mask, &value) in masks.iter_mut().zip(clues) {
        *mask = BY_VALUE[usize::from(value)] & all_digits;
    }
}
