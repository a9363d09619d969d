//! Grids, their units and their symmetries.

mod isomorph;
mod random;
mod sudoku;

pub use isomorph::Isomorphism;
pub use random::Random;
pub(crate) use sudoku::{ALL_DIGITS, CELLS, units_of};
pub use sudoku::{Conflict, InvalidDigit, Sudoku};
