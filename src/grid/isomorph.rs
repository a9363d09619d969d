//! The transformations that turn a Sudoku into an equivalent one.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::general::check_values;
use super::symmetries::crossing;
use super::{CELLS, GridError, Random, Shape, Sudoku, is_zero_based, look_up};

/// A reordering of bands, stacks, rows and columns, a possible transposition, and a relabelling
/// of the values. It maps the solutions of a puzzle one to one onto those of its image. A shape with further
/// rules, or a jigsaw, only has the reorderings that keep those.
///
/// ```
/// use ninefold::{Isomorphism, Shape};
///
/// let (puzzle, mut image) = ([1, 0, 0, 4, 0, 0, 1, 0, 2, 0, 0, 3, 0, 3, 0, 0], [0; 16]);
/// Isomorphism::new(&Shape::of_order(2)?, 7, 0).apply(&puzzle, &mut image)?;
/// assert_eq!(image.iter().filter(|&&value| value != 0).count(), 6);
/// # Ok::<(), ninefold::GridError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Isomorphism(Tables);

#[derive(Clone, Debug)]
enum Tables {
    Classic(ClassicIsomorphism),
    General {
        /// For each cell of the image, the cell that it comes from.
        source: Vec<u16>,
        /// The image of each value. A blank stays a blank.
        label: Vec<u8>,
    },
}

impl Isomorphism {
    /// The one that `shuffle` gives to the row of its output with this `number`, from 0.
    #[inline]
    pub fn new(shape: &Shape, seed: u64, number: u64) -> Self {
        let random = &mut Random::new(seed, number);
        match shape.is_classic() {
            true => Self(Tables::Classic(ClassicIsomorphism::from_word(random.word()))),
            false => Self::of_shape(shape, random),
        }
    }

    /// Writes the image of a grid into `image`. `values` has one for each cell, with 0 for a blank, or
    /// else a pencilmark's place for each value of each cell.
    ///
    /// # Errors
    /// If `values` are no grid of its size, or `image` has another length.
    #[inline]
    pub fn apply(&self, values: &[u8], image: &mut [u8]) -> Result<(), GridError> {
        if image.len() != values.len() {
            let (expected, found) = (values.len(), image.len());
            return Err(GridError::Count { what: "places for the image", expected, found });
        }
        check_values(values, self.size())?;
        self.apply_into(values, image);
        Ok(())
    }

    /// Writes the image of the `label` of `puzzle` into `image`. A label that holds each digit less one,
    /// as a classifier's targets do, still counts from 0 afterwards.
    ///
    /// # Errors
    /// As [`Isomorphism::apply`].
    #[inline]
    pub fn apply_to_label(
        &self,
        label: &[u8],
        puzzle: &[u8],
        image: &mut [u8],
    ) -> Result<(), GridError> {
        if !is_zero_based(label, puzzle, self.size()) {
            return self.apply(label, image);
        }
        let from_one: Vec<u8> = label.iter().map(|value| value.saturating_add(1)).collect();
        self.apply(&from_one, image)?;
        image.iter_mut().for_each(|value| *value -= 1);
        Ok(())
    }

    fn size(&self) -> usize {
        match &self.0 {
            Tables::Classic(_) => 9,
            Tables::General { label, .. } => label.len() - 1,
        }
    }

    /// One of those of `shape`, each equally likely.
    pub(crate) fn of_shape(shape: &Shape, random: &mut Random) -> Self {
        let size = shape.size();
        let source = match shape.free_chutes() {
            Some((height, width)) => {
                let (mut rows, mut columns) = ([0; 64], [0; 64]);
                order_lines(&mut rows[..size], height, random);
                order_lines(&mut columns[..size], width, random);
                sources(&rows[..size], &columns[..size], height == width && random.below(2) == 1)
            }
            None => {
                let lines = shape.symmetries().random(random);
                let (rows, columns) = lines.split_at(size);
                let of_row =
                    |&row| columns.iter().map(move |&column| crossing(size, row, column) as u16);
                rows.iter().flat_map(of_row).collect()
            }
        };
        let mut label: Vec<u8> = (0..=size as u8).collect();
        random.shuffle(&mut label[1..]);
        Self(Tables::General { source, label })
    }

    /// For each cell of the image, the cell that it comes from.
    pub(crate) fn sources(&self) -> impl Iterator<Item = usize> {
        (0..self.size().pow(2)).map(|cell| match &self.0 {
            Tables::Classic(classic) => {
                usize::from(classic.row_offsets[cell / 9] + classic.column_offsets[cell % 9])
            }
            Tables::General { source, .. } => source[cell].into(),
        })
    }

    /// The image of a grid's values, or of its pencilmarks' places, which are known to be sound.
    pub(crate) fn apply_to_values(&self, values: &[u8]) -> Vec<u8> {
        let mut image = vec![0; values.len()];
        self.apply_into(values, &mut image);
        image
    }

    #[inline]
    pub(crate) fn apply_into(&self, values: &[u8], image: &mut [u8]) {
        let label: &[u8] = match (&self.0, values.try_into()) {
            (Tables::Classic(classic), Ok(digits)) => {
                return image.copy_from_slice(&classic.apply(&Sudoku(digits)).0);
            }
            (Tables::Classic(classic), Err(_)) => &classic.label,
            (Tables::General { source, label }, _) if values.len() == source.len() => {
                for (own, &cell) in image.iter_mut().zip(source) {
                    *own = label[usize::from(values[usize::from(cell)])];
                }
                return;
            }
            (Tables::General { label, .. }, _) => label,
        };
        let places = values.len() / self.size().pow(2);
        image.fill(0);
        for (image, source) in image.chunks_mut(places).zip(self.sources()) {
            for &value in values[source * places..][..places].iter().filter(|&&value| value != 0) {
                let value = label[usize::from(value)];
                image[usize::from(value - 1) % places] = value;
            }
        }
    }
}

/// An [`Isomorphism`] of a classic grid, without an allocation.
#[derive(Clone, Debug)]
pub(crate) struct ClassicIsomorphism {
    /// A cell of the image comes from the cell at its row's offset plus its column's.
    row_offsets: [u8; 16],
    column_offsets: [u8; 16],
    label: [u8; 16],
}

impl ClassicIsomorphism {
    /// One of the 2 * 6^8 * 9! transformations, each equally likely. It draws the same random numbers
    /// as [`Isomorphism::of_shape`], so a seed means one transformation in both.
    #[inline]
    pub fn random(random: &mut Random) -> Self {
        let (mut rows, mut columns) = ([0; 16], [0; 16]);
        order_lines(&mut rows[..9], 3, random);
        order_lines(&mut columns[..9], 3, random);
        let (down, across) = steps(9, random.below(2) == 1);
        let mut label = from_fn(|value| value as u8);
        random.shuffle(&mut label[1..=9]);
        Self {
            row_offsets: rows.map(|row| (row * down) as u8),
            column_offsets: columns.map(|column| (column * across) as u8),
            label,
        }
    }

    /// Another such draw, from only one random word. Each transformation is
    /// equally likely to within a ten-millionth.
    #[inline]
    pub fn from_word(mut word: u64) -> Self {
        const ORDERS: [[u8; 3]; 6] =
            [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

        let mut below = |bound: usize| {
            let product = u128::from(word) * bound as u128;
            word = product as u64;
            (product >> 64) as usize
        };
        let mut label = from_fn(|value| value as u8);
        for last in (2..=9).rev() {
            label.swap(last, 1 + below(last));
        }
        let (down, across) = steps(9, below(2) == 1);
        let mut offsets = |step: u16| {
            let mut lines = 0;
            for (place, chute) in ORDERS[below(6)].into_iter().enumerate() {
                let [a, b, c] = ORDERS[below(6)];
                let own = (u32::from_le_bytes([a, b, c, 0]) + 0x03_0303 * u32::from(chute))
                    * u32::from(step);
                lines |= u128::from(own) << (24 * place);
            }
            lines.to_le_bytes()
        };
        Self { row_offsets: offsets(down), column_offsets: offsets(across), label }
    }

    /// The image of `grid`.
    #[inline]
    pub fn apply(&self, grid: &Sudoku) -> Sudoku {
        dispatch!(Level::new(), simd => self.apply_with(simd, grid))
    }

    /// A grid is two vectors that overlap: its first 64 cells, and its last 64.
    #[inline(always)]
    fn apply_with<S: Simd>(&self, simd: S, grid: &Sudoku) -> Sudoku {
        const SECOND: usize = CELLS - 64;

        let first = u8x64::from_slice(simd, &grid.0[..64]);
        let second = u8x64::from_slice(simd, &grid.0[SECOND..]);
        let mut image = Sudoku::EMPTY;
        for start in [0, SECOND] {
            let rows = u8x64::from_slice(simd, &ROW_AND_COLUMN[0][start..][..64]);
            let columns = u8x64::from_slice(simd, &ROW_AND_COLUMN[1][start..][..64]);
            let cells = look_up(self.row_offsets, rows) + look_up(self.column_offsets, columns);
            let places = cells.simd_lt(64).select(cells, cells + (64 - SECOND) as u8);
            let values = look_up(self.label, first.concat_swizzle_dyn(second, places));
            values.store_slice(&mut image.0[start..][..64]);
        }
        image
    }
}

/// The row of each cell, and its column.
const ROW_AND_COLUMN: [[u8; CELLS]; 2] = {
    let mut table = [[0; CELLS]; 2];
    let mut cell = 0;
    while cell < CELLS {
        table[0][cell] = cell as u8 / 9;
        table[1][cell] = cell as u8 % 9;
        cell += 1;
    }
    table
};

/// How far the source of a cell moves for one row of the image, and for one column.
fn steps(size: u16, is_transposed: bool) -> (u16, u16) {
    if is_transposed { (1, size) } else { (size, 1) }
}

fn sources(rows: &[u16], columns: &[u16], is_transposed: bool) -> Vec<u16> {
    let (down, across) = steps(rows.len() as u16, is_transposed);
    let mut cells = Vec::with_capacity(rows.len() * columns.len());
    for row in rows {
        cells.extend(columns.iter().map(|column| row * down + column * across));
    }
    cells
}

/// Fills `lines` with a random order of them that keeps each chute of `group` lines together.
#[inline(always)]
fn order_lines(lines: &mut [u16], group: usize, random: &mut Random) {
    let mut chutes: [u8; 64] = from_fn(|chute| chute as u8);
    random.shuffle(&mut chutes[..lines.len() / group]);
    for (own, chute) in lines.chunks_exact_mut(group).zip(chutes) {
        for (index, line) in own.iter_mut().enumerate() {
            *line = (usize::from(chute) * group + index) as u16;
        }
        random.shuffle(own);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_classic_form_is_the_general_one_at_each_level() {
        for seed in 0..200 {
            let mut random = Random::new(seed, 1);
            let grid = Sudoku(from_fn(|_| random.below(10) as u8));
            let general =
                Isomorphism::of_shape(&Shape::of_order(3).unwrap(), &mut Random::new(seed, 0));
            let classic = ClassicIsomorphism::random(&mut Random::new(seed, 0));
            for level in crate::grid::levels() {
                let image = dispatch!(level, simd => classic.apply_with(simd, &grid));
                assert_eq!(image.0[..], general.apply_to_values(&grid.0), "{level:?}");
            }
        }
    }
}
