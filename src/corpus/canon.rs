//! The minlex form: the smallest string among a grid's isomorphs, with blanks lowest.
//!
//! The form is written three cells at a time. Beside it go all partial transformations that give
//! the cells so far, and each step keeps those that give the smallest next three:
//!
//! ```text
//! at the start of a row:   choose a row that the bands allow, of the grid or of its transpose
//! in the first row:        choose a stack that is not placed yet
//! always:                  narrow the stack's column orders to the best, and label new digits
//! ```
//!
//! Columns that the cells so far do not tell apart stay unordered, so blanks cause no branching.

use std::array::from_fn;

use crate::grid::{Grid, GridError, Isomorphism, Shape, Sudoku, values_in};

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

/// The same for a [`Grid`], in its own symbols.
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

const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// The labels of the digits 1 to 9 in four bits each, and above them how many have been given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Labels(u64);

impl Labels {
    const COUNT_SHIFT: u32 = 40;

    /// The label of `value`. A digit that has none gets the next.
    #[inline(always)]
    fn take(&mut self, value: u8) -> u32 {
        let shift = u32::from(value) * 4;
        let is_new = u64::from((value != 0) & (self.0 >> shift & 15 == 0));
        self.0 += is_new << Self::COUNT_SHIFT;
        self.0 |= ((self.0 >> Self::COUNT_SHIFT) * is_new) << shift;
        (self.0 >> shift & 15) as u32
    }
}

/// A transformation as far as it is decided. Lines 0 to 8 are the rows, and 9 to 17 the columns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Partial {
    labels: Labels,
    used_lines: u32,
    /// The line that is being written.
    line: u8,
    stacks: [u8; 3],
    /// For each of those stacks, the set of [`ORDERS`] that are still possible.
    orders: [u8; 3],
}

impl Partial {
    /// The lines that can be the form's `row`.
    #[inline(always)]
    fn next_lines(&self, row: usize) -> u32 {
        let allowed = match row {
            0 => (1 << 18) - 1,
            3 | 6 => 0x1ff << (self.line / 9 * 9),
            _ => 7 << (self.line / 3 * 3),
        };
        allowed & !self.used_lines
    }
}

/// The search, with the memory that it reuses.
#[derive(Default)]
pub(super) struct Minlex {
    tied: Vec<Partial>,
    best: Best,
}

/// The smallest next three cells, four bits each, and the transformations that give them.
#[derive(Default)]
struct Best {
    cells: u32,
    tied: Vec<Partial>,
}

impl Minlex {
    /// Above this, it pays to merge transformations that differ only in the order of past rows.
    const MANY: usize = 256;

    pub fn of(&mut self, grid: &Sudoku) -> Sudoku {
        let triads: [[[u8; 3]; 3]; 18] = from_fn(|line| {
            let (start, step) = if line < 9 { (line * 9, 1) } else { (line - 9, 9) };
            from_fn(|stack| from_fn(|i| grid.0[start + (stack * 3 + i) * step]))
        });
        self.tied.clear();
        self.tied.push(Partial {
            labels: Labels(0),
            used_lines: 0,
            line: 0,
            stacks: [0; 3],
            orders: [0x3f; 3],
        });
        let mut form = Sudoku::EMPTY;
        for (step, cells) in form.0.as_chunks_mut::<3>().0.iter_mut().enumerate() {
            self.extend(&triads, step / 3, step % 3);
            *cells = [8, 4, 0].map(|shift| (self.best.cells >> shift & 15) as u8);
            std::mem::swap(&mut self.tied, &mut self.best.tied);
            if step > 2 && step % 3 == 2 && self.tied.len() > Self::MANY {
                self.merge();
            }
        }
        form
    }

    #[inline(always)]
    fn extend(&mut self, triads: &[[[u8; 3]; 3]; 18], row: usize, place: usize) {
        self.best.cells = u32::MAX;
        for partial in &self.tied {
            let lines = if place == 0 { partial.next_lines(row) } else { 1 << partial.line };
            let stacks = if row == 0 {
                partial.stacks[..place].iter().fold(7, |free, stack| free & !(1 << stack))
            } else {
                1 << partial.stacks[place]
            };
            for line in values_in(lines.into()) {
                for stack in values_in(stacks) {
                    let used_lines = partial.used_lines | 1 << line;
                    let mut next = Partial { line: line as u8, used_lines, ..*partial };
                    next.stacks[place] = stack as u8;
                    self.best.offer(next, place, triads[line][stack]);
                }
            }
        }
    }

    #[cold]
    fn merge(&mut self) {
        // Between rows, only the band of the last one matters.
        self.tied.iter_mut().for_each(|partial| partial.line -= partial.line % 3);
        self.tied.sort_unstable();
        self.tied.dedup();
    }
}

impl Best {
    /// Tries each order that `partial` allows for `triad`, at the form's stack `place`.
    #[inline(always)]
    fn offer(&mut self, partial: Partial, place: usize, triad: [u8; 3]) {
        let clues = triad.iter().filter(|&&value| value != 0).count();
        if clues == 0 {
            self.lower_to(0);
            return self.tied.push(partial);
        }
        if [0, 0x001, 0x011, 0x111][clues] > self.cells {
            return;
        }
        let mut own = self.tied.len();
        for order in values_in(partial.orders[place].into()) {
            let mut labels = partial.labels;
            let cells =
                ORDERS[order].iter().fold(0, |cells, &i| cells << 4 | labels.take(triad[i]));
            if cells > self.cells {
                continue;
            }
            self.lower_to(cells);
            own = own.min(self.tied.len());
            match self.tied[own..].iter_mut().find(|twin| twin.labels == labels) {
                Some(twin) => twin.orders[place] |= 1 << order,
                None => {
                    let mut next = Partial { labels, ..partial };
                    next.orders[place] = 1 << order;
                    self.tied.push(next);
                }
            }
        }
    }

    #[inline(always)]
    fn lower_to(&mut self, cells: u32) {
        if cells < self.cells {
            self.cells = cells;
            self.tied.clear();
        }
    }
}

/// The minlex forms of grids of any shape that has few enough isomorphs.
#[derive(Default)]
pub struct Forms {
    minlex: Minlex,
    /// Those of the last shape, which is not classic.
    moves: Option<(Shape, Option<Vec<Isomorphism>>)>,
}

impl Forms {
    /// The form of classic clues.
    pub fn of_sudoku(&mut self, grid: &Sudoku) -> Sudoku {
        self.minlex.of(grid)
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
            (moves.as_ref().filter(|_| !grid.has_pencilmarks())?, grid.written_values());
        moves.iter().map(|moved| relabelled(moved.apply_to_values(&values))).min()
    }
}

/// `values` with labels in the order of first appearance.
pub(super) fn relabelled(mut values: Vec<u8>) -> Vec<u8> {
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

#[cfg(test)]
mod tests {
    use std::cmp::Ordering;

    use super::*;
    use crate::corpus::{Generator, shuffle};
    use crate::grid::Random;
    use crate::solver::Solver;

    /// The least of all 2 * 1296 * 1296 arrangements, each with its best labels.
    fn by_brute_force(grid: &Sudoku) -> Sudoku {
        let order = |n: usize| {
            from_fn(|i| ORDERS[n % 6][i / 3] * 3 + ORDERS[n / [6, 36, 216][i / 3] % 6][i % 3])
        };
        let orders: Vec<[usize; 9]> = (0..1296).map(order).collect();
        let (mut best, mut tried) = ([10; 81], 0);
        for (down, across) in [(9, 1), (1, 9)] {
            for (rows, columns) in orders.iter().flat_map(|a| orders.iter().map(move |b| (a, b))) {
                let (mut labels, mut count, mut is_better) = ([0; 10], 0, false);
                tried += 1;
                for cell in 0..81 {
                    let value =
                        usize::from(grid.0[rows[cell / 9] * down + columns[cell % 9] * across]);
                    if value != 0 && labels[value] == 0 {
                        count += 1;
                        labels[value] = count;
                    }
                    match labels[value].cmp(&best[cell]) {
                        Ordering::Greater if !is_better => break,
                        order => is_better |= order == Ordering::Less,
                    }
                    best[cell] = labels[value];
                }
            }
        }
        assert_eq!(tried, 3_359_232);
        Sudoku(best)
    }

    /// Puzzles, solutions, grids with a few clues, and noise that clashes everywhere.
    fn samples(count: u64) -> Vec<Sudoku> {
        let mut grids = Generator::new(3).generate(0..count).unwrap();
        for (index, grid) in grids.iter_mut().enumerate() {
            let random = &mut Random::new(4, index as u64);
            let full = *Solver::default().solve(grid).solution().unwrap();
            let (share, digits) = (1 + random.below(40), 1 + random.below(9));
            *grid = match index % 8 {
                0 | 1 => *grid,
                2 => full,
                3..=5 => Sudoku(full.0.map(|digit| digit * u8::from(random.below(60) < share))),
                _ => Sudoku(from_fn(|_| {
                    (1 + random.below(digits) as u8) * u8::from(random.below(40) < share)
                })),
            };
        }
        grids
    }

    #[test]
    fn the_form_is_the_least_of_all_transformations() {
        let pattern = Sudoku(from_fn(|i| ((i / 9 * 3 + i / 27 + i) % 9 + 1) as u8));
        let equal_rows = Sudoku(from_fn(|cell| cell as u8 % 9 + 1));
        for grid in samples(24).into_iter().chain([Sudoku::EMPTY, pattern, equal_rows]) {
            assert_eq!(canonical(&grid), by_brute_force(&grid), "{grid}");
        }
    }

    #[test]
    fn isomorphs_share_a_form_which_is_its_own_form() {
        let mut minlex = Minlex::default();
        for (seed, grid) in (0..).zip(samples(400)) {
            let form = minlex.of(&grid);
            assert_eq!([minlex.of(&shuffle(&grid, seed)), minlex.of(&form)], [form; 2], "{grid}");
            assert!(form <= grid && form.clues() == grid.clues());
        }
    }

    #[test]
    fn small_shapes_have_forms_too() {
        for (rows, columns, moves) in [(2, 2, 128), (2, 3, 3456)] {
            let shape = Shape::boxes(rows, columns).unwrap();
            assert_eq!(Isomorphism::all_moves(&shape).unwrap().len(), moves);
            for (seed, grid) in (0..).zip(Generator::new(1).generate_grids(&shape, 0..10).unwrap())
            {
                let image = Isomorphism::of_shape(&shape, &mut Random::new(seed, 0))
                    .apply_to_values(&grid.written_values());
                let form = Forms::default().of_grid(&grid).unwrap();
                assert!(form <= image);
                assert_eq!(
                    Forms::default().of_grid(&Grid::from_values(shape.clone(), &image).unwrap()),
                    Some(form)
                );
            }
        }
        assert_eq!(Forms::default().of_grid(&Grid::empty(4).unwrap()), None);
    }
}
