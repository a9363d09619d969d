//! The minlex form: the smallest string among a grid's isomorphs, with blanks lowest.

mod full;
mod partial;
mod rows;
mod small;
mod sorted;
#[cfg(test)]
mod tests;

pub(crate) use self::rows::Minlex;
use self::small::SmallMinlex;
use super::Pattern;
use crate::grid::{CELLS, Grid, GridError, Shape, Sudoku};

/// The minlex form of `grid`: the smallest of its isomorphs, read row by row with blanks lowest.
/// Two grids are isomorphs exactly if their forms are equal. The grid need not have a solution.
///
/// ```
/// let grid: ninefold::Sudoku = format!("7.3{}", ".".repeat(78)).parse()?;
/// assert_eq!(ninefold::canonical(&grid).to_string(), format!("{}12", ".".repeat(79)));
/// # Ok::<(), ninefold::ParseError>(())
/// ```
pub fn canonical(grid: &Sudoku) -> Sudoku {
    Minlex::default().of(grid)
}

/// The [minlex form](canonical) of a [`Grid`], in its own symbols.
///
/// # Errors
/// Unless it is 4x4, 6x6 or 9x9 clues in plain boxes.
pub fn canonical_grid(grid: &Grid) -> Result<Grid, GridError> {
    let expected = "4x4, 6x6 or 9x9 clues in plain boxes";
    let form = Forms::default()
        .of_values(grid.shape(), &grid.to_values())
        .ok_or_else(|| GridError::Kind { expected, found: grid.kind() })?;
    Ok(grid.with_values(&form))
}

/// The minlex forms of grids of any shape that has few enough isomorphs.
#[derive(Default)]
pub(crate) struct Forms {
    minlex: Minlex,
    /// The search for the last small shape.
    small: Option<SmallMinlex>,
}

impl Forms {
    /// The form of the pattern of its clues, with 1 for a clue.
    pub fn of_pattern(&mut self, grid: &Sudoku) -> Sudoku {
        self.minlex.of_marks(Pattern::from(*grid).marks())
    }

    /// Bytes that exactly the isomorphs of `grid` share. They are mostly found far sooner than its form.
    pub fn key_of(&mut self, grid: &Sudoku) -> [u8; CELLS] {
        sorted::key_of(grid).unwrap_or_else(|| self.minlex.of(grid).0)
    }

    /// `None` for pencilmarks, regions, further rules, and sizes above 6x6 other than the classic.
    pub fn of_values(&mut self, shape: &Shape, values: &[u8]) -> Option<Vec<u8>> {
        if shape.is_classic() {
            return Some(self.minlex.of(&Sudoku(values.try_into().ok()?)).0.into());
        }
        let chutes = shape
            .free_chutes()
            .filter(|_| shape.size() <= small::LARGEST_SIZE && values.len() == shape.cells())?;
        self.small.take_if(|small| !small.is_for(shape.size(), chutes));
        Some(self.small.get_or_insert_with(|| SmallMinlex::new(shape.size(), chutes)).of(values))
    }
}
