//! What the user has said about an input.

use super::error::{Gaps, InputFormat, Refusal};
use crate::grid::{Shape, Symbols};

/// What the user has said about the inputs. The rest is recognised.
#[derive(Clone, Default)]
pub struct Hints {
    /// The layout.
    pub format: Option<InputFormat>,
    /// Without diagonals.
    pub shape: Option<Shape>,
    /// Whether the long diagonals are units too.
    pub has_diagonals: bool,
    /// The alphabet.
    pub symbols: Option<Symbols>,
    /// The name of the puzzles' column, or its number from 1.
    pub column: Option<String>,
    /// The same for the solutions.
    pub solution_column: Option<String>,
    /// Where the grids of a sheet stand.
    pub gaps: Option<Gaps>,
    /// Whether text that would be skipped is an invalid record.
    pub is_strict: bool,
    /// Each line is a record of numbers that is no grid, for the job itself to read.
    pub is_lines: bool,
}

impl Hints {
    pub(crate) fn size(&self) -> Option<usize> {
        let of_symbols = self.symbols.as_ref().map(|symbols| symbols.iter().len());
        self.shape.as_ref().map(Shape::size).or(of_symbols)
    }

    /// The shape of puzzles with `size` rows.
    pub(crate) fn shape_of(&self, size: usize) -> Result<Shape, Refusal> {
        let rows = (1..=size.isqrt()).rfind(|&rows| size.is_multiple_of(rows)).unwrap_or(1);
        let shape = match &self.shape {
            Some(shape) => shape.clone(),
            None if size == 9 => Shape::classic().clone(),
            None if rows * rows != size => {
                return Err(Refusal::Boxes { rows, columns: size / rows });
            }
            None => Shape::of_order(rows).map_err(|_| Refusal::TooLarge(size))?,
        };
        Ok(if self.has_diagonals { shape.with_diagonals() } else { shape })
    }
}
