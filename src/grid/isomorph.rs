//! The transformations that turn a Sudoku into an equivalent one.

use std::array::from_fn;

use super::{CELLS, Random, Sudoku};

/// A reordering of bands, stacks, rows and columns, a possible transposition, and a relabelling
/// of the digits. It maps the solutions of a puzzle one to one onto those of its image.
#[derive(Clone, Debug)]
pub struct Isomorphism {
    /// For each cell of the image, the cell that it comes from.
    source: [u8; CELLS],
    /// The image of each value. A blank stays a blank.
    label: [u8; 10],
}

impl Isomorphism {
    /// One of the 2 * 6^8 * 9! transformations, each equally likely.
    pub fn random(random: &mut Random) -> Self {
        let (rows, columns) = (line_order(random), line_order(random));
        let (down, across) = [(9, 1), (1, 9)][random.below(2)];
        let digits = random.permutation::<9>();
        Self {
            source: from_fn(|cell| (rows[cell / 9] * down + columns[cell % 9] * across) as u8),
            label: from_fn(|value| value.checked_sub(1).map_or(0, |d| digits[d] as u8 + 1)),
        }
    }

    /// The image of `grid`.
    pub fn apply(&self, grid: &Sudoku) -> Sudoku {
        let image = |cell: u8| self.label[usize::from(grid.0[usize::from(cell)])];
        Sudoku(self.source.map(image))
    }
}

/// An order of nine lines that keeps each three together.
fn line_order(random: &mut Random) -> [usize; 9] {
    let chutes = random.permutation::<3>();
    let lines: [[usize; 3]; 3] = from_fn(|_| random.permutation());
    from_fn(|i| chutes[i / 3] * 3 + lines[i / 3][i % 3])
}
