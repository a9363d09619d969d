//! Why a grid cannot be made or changed.

use super::place::Pos;

/// Why a shape, an alphabet or a grid cannot be made or changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The grid would have this many rows.
    #[error("a grid is 4x4 to 64x64, not {0}x{0}")]
    Size(usize),
    /// A position is outside the grid.
    #[error("{pos} is outside a {size}x{size} grid")]
    #[non_exhaustive]
    Position {
        /// The position.
        pos: Pos,
        /// The grid's size.
        size: usize,
    },
    /// A value is above the grid's size.
    #[error("{pos} cannot hold {value}: values run from 1 to {size}")]
    #[non_exhaustive]
    Value {
        /// The cell.
        pos: Pos,
        /// The value.
        value: u8,
        /// The grid's size.
        size: usize,
    },
    /// There are too few or too many values or symbols.
    #[error("expected {expected} {what}, found {found}")]
    #[non_exhaustive]
    Count {
        /// What was counted.
        what: &'static str,
        /// How many the shape needs.
        expected: usize,
        /// How many there are.
        found: usize,
    },
    /// A map does not divide a square into equal regions.
    #[error("{0}")]
    Regions(String),
    /// A rule is unknown or does not suit the size, or a group cannot be one.
    #[error("{0}")]
    Rules(String),
    /// The solver's strategy cannot take this kind of grid.
    #[error("{0}")]
    Unsupported(String),
    /// An alphabet is malformed.
    #[error("{0}")]
    Symbols(String),
    /// One puzzle of a batch is at fault.
    #[error("puzzle {index}, counting from 0: {cause}")]
    #[non_exhaustive]
    InBatch {
        /// Its index.
        index: usize,
        /// Its fault.
        cause: Box<GridError>,
    },
    /// The call does not take this kind of grid.
    #[error("expected {expected}, found a {found} puzzle")]
    #[non_exhaustive]
    Kind {
        /// The kinds that it takes.
        expected: &'static str,
        /// Such as `16x16` or `9x9 pencilmark`.
        found: String,
    },
}
