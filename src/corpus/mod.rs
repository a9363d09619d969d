//! Tools for whole sets of puzzles: auditing, generating, grading, canonical forms and isomorphs.
//!
//! Each has its algorithm and its library function here.

pub(crate) mod audit;
mod by_hash;
mod canon;
mod classes;
mod generate;
mod grade;
mod pattern;
mod rules;

pub(crate) use audit::Keyer;
pub use audit::{Apart, Audit, AuditSummary, Finding, FindingKind};
pub(crate) use by_hash::ByHash;
pub(crate) use canon::{Forms, Minlex};
pub use canon::{canonical, canonical_grid};
pub(crate) use classes::Representative;
pub use generate::{GenerateError, GenerateErrorKind, Generator, Symmetry};
pub(crate) use grade::Grader;
pub use grade::{Grade, GradeResult, Passes, Score};
pub use pattern::Pattern;
pub(crate) use rules::RulesInspector;

use crate::grid::{ClassicIsomorphism, Grid, Isomorphism, Random, Sudoku};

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
    ClassicIsomorphism::random(&mut Random::new(seed, 0)).apply(grid)
}

/// A random isomorph of a grid of any shape, or of pencilmarks, as [`shuffle`] gives it. Its cells only move in ways that keep
/// its rules.
pub fn shuffle_grid(grid: &Grid, seed: u64) -> Grid {
    let change = Isomorphism::of_shape(grid.shape(), &mut Random::new(seed, 0));
    grid.with_values(&change.apply_to_values(&grid.to_values()))
}
