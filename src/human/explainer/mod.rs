//! The scale of Sudoku Explainer 1.2.1, for classic 9x9 grids.
//!
//! Each step takes the first technique of the [ladder] that finds anything, and applies one finding. Unlike our own
//! scale, this one depends on the order of the steps, so every search here has a fixed order.

mod cells;
mod chains;
mod deadly;
mod direct;
mod exclusion;
mod ladder;
#[cfg(test)]
mod tests;

use std::fmt;

use self::chains::Forcer;
pub(crate) use self::chains::Stopped;
use self::ladder::{LADDER, NAKED_SINGLE, Rung};
use super::board::Board;
use super::rate::RateError;
use super::step::Step;
use crate::grid::Sudoku;
use crate::solver::{Solver, Status};

/// The score in tenths of a puzzle that no technique helps with.
const BEYOND_THE_SCALE: u8 = 200;

/// A puzzle's three numbers on the scale of Sudoku Explainer. It prints as `8.3/1.2/1.2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExplainerRating {
    /// The rating, the pearl rating and the diamond rating.
    tenths: [u8; 3],
    technique: &'static str,
}

impl ExplainerRating {
    /// Rates `puzzle` as it is written. An isomorph may get another rating. The hardest puzzles take minutes.
    ///
    /// ```
    /// let puzzle = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
    /// let rating = ninefold::ExplainerRating::of(&puzzle.parse()?)?;
    /// assert_eq!(rating.to_string(), "1.2/1.2/1.2");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Unless it has exactly one solution.
    pub fn of(puzzle: &Sudoku) -> Result<Self, RateError> {
        let outcome = Solver::default().solve(puzzle);
        let solution = outcome.solution().ok_or(RateError(outcome.status()))?;
        let rating = Explainer::default().rate(puzzle, &solution.0, &|| false);
        rating.map_err(|Stopped| RateError(Status::LimitReached))
    }

    /// ER: the highest score of any step. It is 20.0 if no technique helps, and 0.0 for a full grid.
    pub fn score(&self) -> f64 {
        f64::from(self.tenths[0]) / 10.0
    }

    /// EP: the highest score up to and including the first step that places a digit.
    pub fn pearl(&self) -> f64 {
        f64::from(self.tenths[1]) / 10.0
    }

    /// ED: the score of the first step.
    pub fn diamond(&self) -> f64 {
        f64::from(self.tenths[2]) / 10.0
    }

    /// The technique of the first step with the highest score, such as `x-wing`.
    pub fn technique(&self) -> &'static str {
        self.technique
    }
}

impl fmt::Display for ExplainerRating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1}/{:.1}/{:.1}", self.score(), self.pearl(), self.diamond())
    }
}

/// Rates puzzles whose one solution is known, with memory that it uses again.
#[derive(Default)]
pub(crate) struct Explainer {
    forcer: Forcer,
}

impl Explainer {
    /// A long search asks `should_stop` now and then.
    pub fn rate(
        &mut self,
        puzzle: &Sudoku,
        solution: &[u8],
        should_stop: &dyn Fn() -> bool,
    ) -> Result<ExplainerRating, Stopped> {
        let mut board = Board::of_values(&cells::COVER, &puzzle.0);
        let (mut highest, mut technique, mut pearl, mut diamond) = (0, "none", None, None);
        while !board.is_full() {
            let found = self.next_step(&board, solution, should_stop)?;
            let (tenths, step) = found
                .unwrap_or((BEYOND_THE_SCALE, Step { technique: "search", ..Step::default() }));
            diamond.get_or_insert(tenths);
            if tenths > highest {
                (highest, technique) = (tenths, step.technique);
            }
            if tenths == BEYOND_THE_SCALE {
                break;
            }
            board.apply(&step);
            if step.place.is_some() {
                pearl.get_or_insert(highest);
            }
            // Singles can no longer change any number, and a run of them ends alike in any order.
            if pearl.is_some() && highest >= NAKED_SINGLE {
                board.place_singles();
            }
        }
        Ok(ExplainerRating {
            tenths: [highest, pearl.unwrap_or(highest), diamond.unwrap_or(0)],
            technique,
        })
    }

    /// The step that Sudoku Explainer takes on `board`, with its score in tenths.
    fn next_step(
        &mut self,
        board: &Board,
        solution: &[u8],
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Option<(u8, Step)>, Stopped> {
        for rung in LADDER {
            let found = match rung {
                Rung::Fixed(technique, tenths, find) => {
                    find(board).map(|step| (tenths, Step { technique, ..step }))
                }
                Rung::Scored(find) => find(board),
                Rung::Chains(family) => {
                    family.find(board, solution, &mut self.forcer, should_stop)?
                }
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }
}
