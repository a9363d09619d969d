//! Grids, their units and their symmetries.

mod conflict;
mod error;
mod general;
mod isomorph;
mod look_up;
mod random;
mod shape;
mod sudoku;
mod symbols;

pub use conflict::Conflict;
pub use error::GridError;
pub use general::Grid;
pub(crate) use general::values_in;
pub use isomorph::{ClassicIsomorphism, Isomorphism};
pub(crate) use look_up::look_up;
pub use random::Random;
pub use shape::{Pos, Shape};
pub(crate) use sudoku::ALL_DIGITS;
pub use sudoku::{CELLS, Sudoku, units_of};
pub use symbols::Symbols;
