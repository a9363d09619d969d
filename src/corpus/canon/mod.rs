//! The minlex form: the smallest string among a grid's isomorphs, with blanks lowest.

mod full;
mod partial;
mod rows;
mod sorted;
#[cfg(test)]
mod tests;

pub(crate) use self::rows::Minlex;
use super::Pattern;
use crate::grid::{CELLS, Grid, GridError, Isomorphism, Shape, Sudoku};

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
        .of_grid(grid)
        .ok_or_else(|| GridError::Kind { expected, found: grid.kind() })?;
    Ok(grid.with_values(&form))
}

impl Minlex {
    /// Bytes that exactly the isomorphs of `grid` share. They are mostly found far sooner than its form.
    pub fn key_of(&mut self, grid: &Sudoku) -> [u8; CELLS] {
        sorted::key_of(grid).unwrap_or_else(|| self.of(grid).0)
    }
}

/// The minlex forms of grids of any shape that has few enough isomorphs.
#[derive(Default)]
pub(crate) struct Forms {
    minlex: Minlex,
    /// Those of the last shape, which is not classic.
    moves: Option<(Shape, Option<Vec<Isomorphism>>)>,
}

impl Forms {
    /// The form of classic clues.
    pub fn of_sudoku(&mut self, grid: &Sudoku) -> Sudoku {
        self.minlex.of(grid)
    }

    /// The form of the pattern of its clues, with 1 for a clue.
    pub fn of_pattern(&mut self, grid: &Sudoku) -> Sudoku {
        self.minlex.of_marks(Pattern::from(*grid).marks())
    }

    /// `None` for pencilmarks, regions, diagonals, and boxes above 6x6 other than the classic.
    pub fn of_grid(&mut self, grid: &Grid) -> Option<Vec<u8>> {
        if let Some(sudoku) = grid.to_sudoku() {
            return Some(self.minlex.of(&sudoku).0.into());
        }
        self.moves.take_if(|(shape, _)| shape != grid.shape());
        let (_, moves) = self
            .moves
            .get_or_insert_with(|| (grid.shape().clone(), Isomorphism::all_moves(grid.shape())));
        let (moves, values) =
            (moves.as_ref().filter(|_| !grid.has_pencilmarks())?, grid.to_values());
        moves.iter().map(|moved| relabelled(moved.apply_to_values(&values))).min()
    }
}

/// `values` with labels in the order of first appearance.
fn relabelled(mut values: Vec<u8>) -> Vec<u8> {
    let (mut labels, mut count) = ([0; 65], 0);
    for value in values.iter_mut().filter(|value| **value != 0) {
        if labels[usize::from(*value)] == 0 {
            count += 1;
            labels[usize::from(*value)] = count;
        }
        *value = labels[usize::from(*value)];
    }
    values
}
