//! The result of a rating.

use std::fmt;

use super::{Explainer, Stopped};
use crate::grid::Sudoku;
use crate::human::rate::RateError;
use crate::solver::{Solver, Status};

/// A puzzle's three numbers on the scale of Sudoku Explainer. It prints as `8.3/1.2/1.2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExplainerRating {
    /// The rating, the pearl rating and the diamond rating.
    pub(crate) tenths: [u8; 3],
    pub(super) technique: &'static str,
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
        let rating = Explainer::default().rate(puzzle, solution, &|| false);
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
