//! The transformations that turn a Sudoku into an equivalent one.

use std::array::from_fn;

use super::{Random, Shape, Sudoku};

/// A reordering of bands, stacks, rows and columns, a possible transposition, and a relabelling
/// of the values. It maps the solutions of a puzzle one to one onto those of its image.
#[derive(Clone, Debug)]
pub struct Isomorphism {
    /// For each cell of the image, the cell that it comes from.
    source: Vec<u16>,
    /// The image of each value. A blank stays a blank.
    label: Vec<u8>,
}

impl Isomorphism {
    /// One of those of `shape`, each equally likely. Regions and diagonals hold the cells in place,
    /// so such a shape is only relabelled.
    pub fn of_shape(shape: &Shape, random: &mut Random) -> Self {
        let size = shape.size();
        let source = match shape.plain_boxes() {
            Some((height, width)) => {
                let (mut rows, mut columns) = (vec![0; size], vec![0; size]);
                order_lines(&mut rows, height, random);
                order_lines(&mut columns, width, random);
                sources(&rows, &columns, height == width && random.below(2) == 1)
            }
            None => (0..shape.cells() as u16).collect(),
        };
        let mut label: Vec<u8> = (0..=size as u8).collect();
        random.shuffle(&mut label[1..]);
        Self { source, label }
    }

    /// Every way to move the cells of `shape`, without relabelling, if there are only thousands.
    pub(crate) fn all_moves(shape: &Shape) -> Option<Vec<Self>> {
        let size = shape.size();
        let (height, width) = shape.plain_boxes().filter(|_| size <= 6)?;
        let (label, all_columns) = ((0..=size as u8).collect::<Vec<_>>(), line_orders(size, width));
        let mut moves = Vec::new();
        for rows in line_orders(size, height) {
            for columns in &all_columns {
                for is_transposed in
                    [false, true].into_iter().take(1 + usize::from(height == width))
                {
                    moves.push(Self {
                        source: sources(&rows, columns, is_transposed),
                        label: label.clone(),
                    });
                }
            }
        }
        Some(moves)
    }

    /// The image of a grid's values, or of its pencilmarks' places.
    pub fn apply_to_values(&self, values: &[u8]) -> Vec<u8> {
        let places = values.len() / self.source.len();
        let mut image = vec![0; values.len()];
        for (image, &source) in image.chunks_mut(places).zip(&self.source) {
            for &value in
                values[usize::from(source) * places..][..places].iter().filter(|&&value| value != 0)
            {
                let value = self.label[usize::from(value)];
                image[usize::from(value - 1) % places] = value;
            }
        }
        image
    }
}

/// The same for a classic grid, without an allocation. It draws the same random numbers, so a seed
/// means one transformation in both.
#[derive(Clone, Debug)]
pub struct ClassicIsomorphism {
    /// A cell of the image comes from the cell at its row's offset plus its column's.
    row_offsets: [u16; 9],
    column_offsets: [u16; 9],
    label: [u8; 16],
}

impl ClassicIsomorphism {
    /// One of the 2 * 6^8 * 9! transformations, each equally likely.
    #[inline]
    pub fn random(random: &mut Random) -> Self {
        let (mut row_offsets, mut column_offsets) = ([0; 9], [0; 9]);
        order_lines(&mut row_offsets, 3, random);
        order_lines(&mut column_offsets, 3, random);
        let (down, across) = steps(9, random.below(2) == 1);
        row_offsets.iter_mut().for_each(|row| *row *= down);
        column_offsets.iter_mut().for_each(|column| *column *= across);
        let mut label = from_fn(|value| value as u8);
        random.shuffle(&mut label[1..=9]);
        Self { row_offsets, column_offsets, label }
    }

    /// The image of `grid`.
    #[inline]
    pub fn apply(&self, grid: &Sudoku) -> Sudoku {
        // Lengths that are powers of two, and indices cut to them, spare the checks of bounds.
        let mut labels = [0; 128];
        for (label, &value) in labels.iter_mut().zip(&grid.0) {
            *label = self.label[usize::from(value % 16)];
        }
        let mut image = Sudoku::EMPTY;
        for (row, row_offset) in image.0.as_chunks_mut::<9>().0.iter_mut().zip(self.row_offsets) {
            for (cell, column_offset) in row.iter_mut().zip(self.column_offsets) {
                *cell = labels[usize::from((row_offset + column_offset) % 128)];
            }
        }
        image
    }
}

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

/// Every such order.
fn line_orders(size: usize, group: usize) -> Vec<Vec<u16>> {
    let (group, mut orders) = (group as u16, vec![Vec::<u16>::new()]);
    for place in 0..size as u16 {
        let extend = |order: &Vec<u16>| {
            let chute = order.last().filter(|_| place % group > 0).map(|last| last / group);
            let fits = |line: &u16| {
                !order.contains(line) && chute.is_none_or(|chute| line / group == chute)
            };
            (0..size as u16)
                .filter(fits)
                .map(|line| [order, &[line][..]].concat())
                .collect::<Vec<_>>()
        };
        orders = orders.iter().flat_map(extend).collect();
    }
    orders
}
