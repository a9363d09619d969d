//! The minlex form of a grid of up to 6x6, whose columns have few enough orders to list them.
//!
//! The form is built row by row. A *branch* is an order of the columns and a choice of the rows so far. Only the
//! branches that give the smallest row go on.

use crate::grid::values_in;

pub(super) const LARGEST_SIZE: usize = 6;

/// The values of a row, or an order of the columns. The spare places make an index cheap to keep in bounds.
type Line = [u8; 8];

#[derive(Clone, Copy)]
struct Branch {
    order: Line,
    /// The lines that the next row can come from, and those that the rows after the current band can.
    in_band: u16,
    in_later_bands: u16,
    /// The new label of each value, in four bits. It is 0 until the value has appeared.
    labels: u32,
    labels_given: u32,
}

pub(super) struct SmallMinlex {
    size: usize,
    /// The rows of a band, and the columns of a stack.
    chutes: (usize, usize),
    /// For each set of cells that a line's clues can have: the most blanks that it can start with, and the orders
    /// in which it does.
    openings: Vec<(usize, Vec<Line>)>,
    branches: Vec<Branch>,
    survivors: Vec<Branch>,
}

impl SmallMinlex {
    pub fn new(size: usize, chutes: (usize, usize)) -> Self {
        let orders = orders(size, chutes.1);
        let opening = |clues: usize| {
            let blanks = |order: &Line| {
                order[..size].iter().take_while(|&&column| clues >> column & 1 == 0).count()
            };
            let most = orders.iter().map(blanks).max().unwrap_or(0);
            (most, orders.iter().copied().filter(|order| blanks(order) == most).collect())
        };
        Self {
            size,
            chutes,
            openings: (0..1 << size).map(opening).collect(),
            branches: Vec::new(),
            survivors: Vec::new(),
        }
    }

    pub fn is_for(&self, size: usize, chutes: (usize, usize)) -> bool {
        (self.size, self.chutes) == (size, chutes)
    }

    pub fn of(&mut self, values: &[u8]) -> Vec<u8> {
        let size = self.size;
        // The rows, and then the columns, which are the rows of the transposed grid.
        let mut lines = [Line::default(); 2 * LARGEST_SIZE];
        for (row, values) in values.chunks(size).enumerate() {
            for (column, &value) in values.iter().enumerate() {
                lines[row][column] = value;
                lines[size + column][row] = value;
            }
        }
        self.open(&lines);
        let mut form = Vec::with_capacity(values.len());
        for _ in 0..size {
            let row = self.advance(&lines);
            form.extend((0..size).rev().map(|place| (row >> (4 * place) & 15) as u8));
        }
        form
    }

    /// Makes a branch for each way to start with as many blanks as possible.
    fn open(&mut self, lines: &[Line]) {
        let size = self.size;
        let opening = |line: &Line| {
            &self.openings
                [line.iter().rev().fold(0, |clues, &value| clues << 1 | usize::from(value != 0))]
        };
        let can_transpose = self.chutes.0 == self.chutes.1;
        let lines = &lines[..if can_transpose { 2 * size } else { size }];
        let most = lines.iter().map(|line| opening(line).0).max().unwrap_or(0);
        self.branches.clear();
        for (index, line) in lines.iter().enumerate().filter(|(_, line)| opening(line).0 == most) {
            let parallel = ((1 << size) - 1) << (index / size * size);
            let branch = |&order| Branch {
                order,
                in_band: 1 << index,
                in_later_bands: parallel,
                labels: 0,
                labels_given: 0,
            };
            self.branches.extend(opening(line).1.iter().map(branch));
        }
    }

    /// Gives each branch its next row in every way, keeps those with the smallest, and returns that in four bits
    /// for each cell.
    fn advance(&mut self, lines: &[Line]) -> u32 {
        let (height, mut smallest) = (self.chutes.0, u32::MAX);
        let band_of: [u16; 2 * LARGEST_SIZE] =
            std::array::from_fn(|line| (((1u32 << height) - 1) << (line / height * height)) as u16);
        for branch in &self.branches {
            let choices = if branch.in_band == 0 { branch.in_later_bands } else { branch.in_band };
            for line in values_in(choices.into()) {
                let mut next = *branch;
                let row = next.label(&lines[line], self.size);
                if row > smallest {
                    continue;
                }
                if row < smallest {
                    smallest = row;
                    self.survivors.clear();
                }
                next.in_band =
                    (next.in_band | (next.in_later_bands & band_of[line])) & !(1 << line);
                next.in_later_bands &= !band_of[line];
                self.survivors.push(next);
            }
        }
        std::mem::swap(&mut self.branches, &mut self.survivors);
        smallest
    }
}

impl Branch {
    /// The row that `line` becomes. A value that is new gets the next label.
    #[inline(always)]
    fn label(&mut self, line: &Line, size: usize) -> u32 {
        let mut row = 0;
        for &column in &self.order[..size] {
            let shift = 4 * u32::from(line[usize::from(column) % 8]);
            let is_new = u32::from((shift != 0) & (self.labels >> shift & 15 == 0));
            self.labels_given += is_new;
            self.labels |= (is_new * self.labels_given) << shift;
            row = row << 4 | (self.labels >> shift & 15);
        }
        row
    }
}

/// Every order of `size` columns that keeps each stack of `width` together.
fn orders(size: usize, width: usize) -> Vec<Line> {
    let mut orders = vec![Line::default()];
    for place in 0..size {
        let mut longer = Vec::new();
        for order in orders {
            let stack = (place % width > 0).then(|| usize::from(order[place - 1]) / width);
            for column in
                (0..size).filter(|&column| stack.is_none_or(|stack| column / width == stack))
            {
                if !order[..place].contains(&(column as u8)) {
                    let mut order = order;
                    order[place] = column as u8;
                    longer.push(order);
                }
            }
        }
        orders = longer;
    }
    orders
}
