//! Tools for whole sets of puzzles: auditing, generating, rating, canonical forms and isomorphs.
//!
//! Each has its algorithm and its library function here. `jobs` runs them on the batch pipeline.

pub(crate) mod audit;
mod canon;
mod generate;
#[cfg(feature = "cli")]
pub(crate) mod jobs;
pub(crate) mod rate;

pub use audit::{Audit, Finding, FindingKind};
pub use canon::canonical;
pub use generate::{GenerateError, Generator, Symmetry};
pub use rate::{Rating, rate};

use crate::grid::{Isomorphism, Random, Sudoku};

/// A random isomorph of `grid`. One seed always makes the same transformation, so it turns a puzzle
/// and its solution alike.
///
/// ```
/// use ninefold::{Generator, Solver, canonical, shuffle};
///
/// let puzzle = Generator::new(1).generate(0..1)?[0];
/// let solution = *Solver::default().solve(&puzzle).solution().unwrap();
/// assert!(shuffle(&solution, 7).solves(&shuffle(&puzzle, 7)));
/// assert_eq!(canonical(&shuffle(&puzzle, 7)), canonical(&puzzle));
/// # Ok::<(), ninefold::GenerateError>(())
/// ```
pub fn shuffle(grid: &Sudoku, seed: u64) -> Sudoku {
    Isomorphism::random(&mut Random::new(seed, 0)).apply(grid)
}
