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
    /// One of the 2 * 6^8 * 9! transformations of a classic grid, each equally likely.
    pub fn random(random: &mut Random) -> Self {
        Self::of_shape(Shape::classic(), random)
    }

    /// The same for any shape. Regions and diagonals hold the cells in place, so such a shape is
    /// only relabelled.
    pub(crate) fn of_shape(shape: &Shape, random: &mut Random) -> Self {
        let size = shape.size();
        let source = match shape.plain_boxes() {
            Some((height, width)) => {
                let rows = line_order(size, height, random);
                let columns = line_order(size, width, random);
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

    /// The image of `grid`.
    pub fn apply(&self, grid: &Sudoku) -> Sudoku {
        Sudoku(from_fn(|cell| self.label[usize::from(grid.0[usize::from(self.source[cell])])]))
    }

    /// The image of a grid's values, or of its pencilmarks' places.
    pub(crate) fn apply_to_values(&self, values: &[u8]) -> Vec<u8> {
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

fn sources(rows: &[u16], columns: &[u16], is_transposed: bool) -> Vec<u16> {
    let size = rows.len() as u16;
    let (down, across) = if is_transposed { (1, size) } else { (size, 1) };
    let mut cells = Vec::with_capacity(rows.len() * columns.len());
    for row in rows {
        cells.extend(columns.iter().map(|column| row * down + column * across));
    }
    cells
}

/// An order of the lines that keeps each chute of `group` lines together.
fn line_order(size: usize, group: usize, random: &mut Random) -> Vec<u16> {
    let mut chutes: Vec<usize> = (0..size / group).collect();
    random.shuffle(&mut chutes);
    let mut lines: Vec<u16> =
        (0..size).map(|i| (chutes[i / group] * group + i % group) as u16).collect();
    lines.chunks_mut(group).for_each(|chute| random.shuffle(chute));
    lines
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
