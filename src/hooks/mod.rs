//! Number Hooks: hook k, an L of 2k - 1 cells, holds k copies of k, and each line has a given sum.
//!
//! Rows and columns are alike, so each is a *side*. Line k of a side runs along hook k and then
//! crosses each larger hook in one cell:
//!
//! ```text
//!            1 | 2 | 3 | 4         Row 2 runs along hook 2, and crosses hooks 3 and 4.
//!            --+   |   |
//!     row 2  2   2 | 3 | 4         If c of the rows above it cross hook 2 at a filled cell,
//!            ------+   |           the other 2 - c digits of that hook are in row 2.
//!            3   3   3 | 4
//!            ----------+           So the filled crossings decide the whole grid.
//!            4   4   4   4
//! ```
//!
//! Any other nesting is this one with its lines in another order.

mod belief;
mod board;
mod nesting;
mod search;
#[cfg(test)]
mod tests;
mod text;

use crate::solver::{Goal, Options, OptionsError, Outcome, Visit, run_search};

const MAX_SIZE: usize = 32;

/// A Number Hooks puzzle. The grid is divided into nested L-shaped hooks. Hook k has 2k - 1 cells, of
/// which k hold the number k, and each row and column must add up to its sum.
///
/// ```
/// use ninefold::{Hooks, Options};
///
/// let puzzle: Hooks = "4 4 6 | 6 5 3".parse()?;
/// let outcome = puzzle.solve(&Options::new())?;
/// assert_eq!(outcome.solution().unwrap(), &[1, 0, 3, 2, 2, 0, 3, 3, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hooks {
    /// Of the rows, then of the columns.
    sums: [Vec<u64>; 2],
    is_free: bool,
}

impl Hooks {
    /// Lets each hook lie in any corner of the square that the larger ones leave. Otherwise hook 1 is
    /// the top left cell. Two nestings that give one grid are one solution.
    #[must_use]
    pub fn with_free_nesting(self) -> Self {
        Self { is_free: true, ..self }
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.sums[0].len()
    }

    /// Searches within the mode and the budget of `options`. A solution is the cells, row by row,
    /// with 0 for an empty one.
    ///
    /// # Errors
    /// If a count or the nodes are limited to 0.
    pub fn solve(&self, options: &Options) -> Result<Outcome<Vec<u8>>, OptionsError> {
        Ok(self.run(&options.goal()?, &mut None))
    }

    pub(crate) fn run(&self, goal: &Goal, visit: &mut Visit<'_>) -> Outcome<Vec<u8>> {
        run_search(goal, "hooks", self.size().pow(2), visit, |search| search::explore(self, search))
    }
}
