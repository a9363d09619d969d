//! The search for a classic grid's minlex form, one row at a time.
//!
//! Beside the rows so far go all partial transformations that give them. For the next row:
//!
//! ```text
//! offer:    for each of those, and each line that may come next:
//!               put the line's cells in the order of the columns, and replace digits by labels
//!               sort the cells of tied columns: blanks first, then labels, then new digits
//! accept:   for each smallest offer, and each order of its tied new digits:
//!               give those digits the next labels
//! ```
//!
//! Columns are *tied* while the rows so far do not tell them apart, so blanks cause no branching.
//! A row is one vector, with a byte for each cell: its label in the high half, and its column in the
//! low half. Sorting the bytes then sorts the columns too.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

use super::full;
use super::partial::{
    ALL_LINES, COLUMN_BITS, IN_PLACE, LABEL_BITS, LABEL_STEP, Lines, NEW, ORDERS, Partial,
};
use crate::grid::{Sudoku, values_in};

/// Above this, it pays to merge transformations that differ only in the order of past rows.
const MANY_PARTIALS: usize = 256;

/// A line as the next row of a partial transformation.
#[derive(Clone, Copy)]
struct Offer {
    /// Its labels, as a number that compares as the row does.
    rank: u128,
    cells: [u8; 16],
    partial: u32,
    line: u8,
}

/// The search, with the memory that it reuses.
#[derive(Default)]
pub(crate) struct Minlex {
    tied: Vec<Partial>,
    next: Vec<Partial>,
    offers: Vec<Offer>,
    orders: Vec<[u8; 16]>,
}

/// What the values of a grid are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Values {
    Digits,
    /// 1 marks a clue, and stays 1.
    Marks,
}

impl Minlex {
    pub fn of(&mut self, grid: &Sudoku) -> Sudoku {
        self.at_level(Level::new(), grid, Values::Digits)
    }

    /// The form of a grid of zeros and ones.
    pub fn of_marks(&mut self, marks: &Sudoku) -> Sudoku {
        self.at_level(Level::new(), marks, Values::Marks)
    }

    pub(super) fn at_level(&mut self, level: Level, grid: &Sudoku, values: Values) -> Sudoku {
        let lines = lines_of(grid);
        let repeats_digits = values == Values::Digits && grid.has_conflict();
        let mut form = Sudoku::EMPTY;
        self.tied.clear();
        let first_row = if values == Values::Digits && !repeats_digits && !grid.0.contains(&0) {
            full::first_rows(&lines, &mut self.tied);
            form.0[..9].copy_from_slice(&IN_PLACE[1..10]);
            1
        } else {
            self.start(
                values,
                if repeats_digits { [ALL_LINES; 6] } else { sparsest_lines(&lines) },
            );
            0
        };
        dispatch!(level, simd => {
            for row in first_row..9 {
                let least = self.offer_lines(simd, &lines);
                let labels = if repeats_digits {
                    // A digit that is new twice in a line ranks lower than its offer says.
                    self.accept_offers::<_, true>(simd, &lines, u128::MAX)
                } else {
                    self.accept_offers::<_, false>(simd, &lines, least)
                };
                form.0[row * 9..][..9].copy_from_slice(&(labels >> 4).to_be_bytes()[..9]);
                if row > 0 && self.tied.len() > MANY_PARTIALS {
                    self.merge();
                }
            }
        });
        form
    }

    /// `first_lines` has those that can be the first row, for each order of the stacks.
    fn start(&mut self, values: Values, first_lines: [u32; 6]) {
        let mut labels = [if values == Values::Marks { LABEL_STEP } else { NEW }; 16];
        labels[0] = 0;
        for (stacks, lines) in ORDERS.into_iter().zip(first_lines) {
            if lines != 0 {
                self.tied.push(Partial::of_stacks(stacks, labels, lines));
            }
        }
    }

    /// Returns the least rank among the offers.
    #[inline(always)]
    fn offer_lines<S: Simd>(&mut self, simd: S, lines: &Lines) -> u128 {
        let mut least = u128::MAX;
        self.offers.clear();
        for (index, partial) in self.tied.iter().enumerate() {
            let columns = u8x16::simd_from(simd, partial.columns);
            let labels = u8x16::simd_from(simd, partial.labels);
            let sorter = Sorter::new(u8x16::simd_from(simd, partial.ties));
            for line in values_in(partial.next_lines.into()) {
                let digits = pick(u8x16::simd_from(simd, lines[line]), columns);
                let cells = sorter.sort(pick(labels, digits) | columns);
                let rank = u128::from_be_bytes((cells & LABEL_BITS).into());
                least = least.min(rank);
                let cells = cells.into();
                self.offers.push(Offer { rank, cells, partial: index as u32, line: line as u8 });
            }
        }
        least
    }

    /// Extends the transformations by the offers that rank no higher than `bound`. It keeps those that
    /// give the smallest row, and returns that.
    #[inline(always)]
    fn accept_offers<S: Simd, const REPEATS_DIGITS: bool>(
        &mut self,
        simd: S,
        lines: &Lines,
        bound: u128,
    ) -> u128 {
        let mut least = u128::MAX;
        for offer in &self.offers {
            if offer.rank > bound {
                continue;
            }
            let mut extended = self.tied[offer.partial as usize];
            let line = u8x16::simd_from(simd, lines[usize::from(offer.line)]);
            let cells = u8x16::simd_from(simd, offer.cells);
            let labels = cells & LABEL_BITS;
            let is_like_next = labels.simd_eq(of_next_column(labels));
            let is_tied = u8x16::simd_from(simd, extended.ties).simd_eq(u8::MAX) & is_like_next;
            let is_new = labels.simd_eq(NEW);
            let (all, none) = (u8x16::splat(simd, u8::MAX), u8x16::splat(simd, 0));
            extended.ties = (is_tied & !is_new).select(all, none).into();
            extended.use_line(offer.line);

            list_orders(
                (cells & COLUMN_BITS).into(),
                (is_tied & is_new).to_bitmask(),
                &mut self.orders,
            );
            for &columns in &self.orders {
                let mut partial = Partial { columns, ..extended };
                let columns = u8x16::simd_from(simd, columns);
                let digits = pick(line, columns);
                if REPEATS_DIGITS {
                    // Columns with the same new digit stay tied, so one of their orders is enough.
                    let stays_tied = is_tied & digits.simd_eq(of_next_column(digits));
                    if (stays_tied & is_new & columns.simd_gt(of_next_column(columns))).any_true() {
                        continue;
                    }
                    partial.ties = stays_tied.select(all, none).into();
                }
                let rank = label_new_digits(&mut partial, digits, is_new.to_bitmask());
                if rank < least {
                    least = rank;
                    self.next.clear();
                }
                if rank == least {
                    self.next.push(partial);
                }
            }
        }
        std::mem::swap(&mut self.tied, &mut self.next);
        least
    }

    #[cold]
    fn merge(&mut self) {
        self.tied.sort_unstable();
        self.tied.dedup();
    }
}

fn lines_of(grid: &Sudoku) -> Lines {
    let mut lines = [[0; 16]; 18];
    for (row, digits) in grid.0.as_chunks::<9>().0.iter().enumerate() {
        lines[row][..9].copy_from_slice(digits);
        for (column, &digit) in digits.iter().enumerate() {
            lines[9 + column][row] = digit;
        }
    }
    lines
}

/// For each order of the stacks, the lines that give the smallest first row, unless a digit repeats. That
/// row has the fewest clues in its first stack, then in its second, and then in its third.
fn sparsest_lines(lines: &Lines) -> [u32; 6] {
    let (mut least, mut sparsest) = (u8::MAX, 0);
    let mut clues = [[0; 3]; 18];
    for (index, (line, clues)) in lines.iter().zip(&mut clues).enumerate() {
        *clues = from_fn(|stack| line[stack * 3..][..3].iter().map(|&it| u8::from(it != 0)).sum());
        // A stack with fewer clues outweighs any three with more.
        let rank = clues.iter().map(|&count| 64 - (64 >> (2 * count))).sum();
        sparsest = if rank < least { 0 } else { sparsest } | u64::from(rank <= least) << index;
        least = least.min(rank);
    }
    let mut by_order = [0; 6];
    for line in values_in(sparsest) {
        for (stacks, lines) in ORDERS.iter().zip(&mut by_order) {
            let [first, second, third] = stacks.map(|stack| clues[line][usize::from(stack)]);
            *lines |= u32::from((first <= second) & (second <= third)) << line;
        }
    }
    by_order
}

#[inline(always)]
fn of_next_column<S: Simd>(row: u8x16<S>) -> u8x16<S> {
    const NEXT_COLUMN: [u8; 16] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 15];
    pick(row, u8x16::simd_from(row.simd, NEXT_COLUMN))
}

/// The entries of `table` at these indices, which are below 16.
#[inline(always)]
fn pick<S: Simd>(table: u8x16<S>, indices: u8x16<S>) -> u8x16<S> {
    table.swizzle_dyn_within_blocks(indices)
}

/// Replaces `orders` by each order of `columns` that moves only those in `ties`. Bit `i` of that joins
/// the columns `i` and `i + 1`.
#[inline(always)]
fn list_orders(columns: [u8; 16], ties: u64, orders: &mut Vec<[u8; 16]>) {
    orders.clear();
    orders.push(columns);
    for left in values_in(ties) {
        let first_of_group = if ties << 1 >> left & 1 == 1 { left - 1 } else { left };
        for index in 0..orders.len() {
            for earlier in first_of_group..=left {
                let mut order = orders[index];
                order.swap(earlier, left + 1);
                orders.push(order);
            }
        }
    }
}

/// Labels the `digits` at the `places` in turn, and returns the rank of the row.
#[inline(always)]
fn label_new_digits<S: Simd>(partial: &mut Partial, digits: u8x16<S>, places: u64) -> u128 {
    let simd = digits.simd;
    let mut labels = u8x16::simd_from(simd, partial.labels);
    for place in values_in(places) {
        let digit = pick(digits, u8x16::splat(simd, place as u8));
        let is_unlabelled = u8x16::simd_from(simd, IN_PLACE).simd_eq(digit) & labels.simd_eq(NEW);
        partial.last_label += LABEL_STEP * u8::from(is_unlabelled.any_true());
        labels = is_unlabelled.select(u8x16::splat(simd, partial.last_label), labels);
    }
    partial.labels = labels.into();
    u128::from_be_bytes(pick(labels, digits).into())
}

/// A sorting network for each stack, which only compares tied columns.
struct Sorter<S: Simd> {
    /// The column that each is compared with, or itself: for the first two of a stack, and the last two.
    partners: [u8x16<S>; 2],
}

impl<S: Simd> Sorter<S> {
    #[inline(always)]
    fn new(ties: u8x16<S>) -> Self {
        Self { partners: [Self::partners::<0>(ties), Self::partners::<1>(ties)] }
    }

    /// For the columns `LEFT` and `LEFT + 1` of each stack.
    #[inline(always)]
    fn partners<const LEFT: usize>(ties: u8x16<S>) -> u8x16<S> {
        let vector = |bytes| u8x16::simd_from(ties.simd, bytes);
        let left_of_pair = from_fn(|place| (place - usize::from(place % 3 == LEFT + 1)) as u8);
        let steps = from_fn(|place| match place % 3 {
            nth if nth == LEFT => 1,
            nth if nth == LEFT + 1 => u8::MAX,
            _ => 0,
        });
        vector(IN_PLACE) + (pick(ties, vector(left_of_pair)) & vector(steps))
    }

    #[inline(always)]
    fn sort(&self, mut cells: u8x16<S>) -> u8x16<S> {
        for pair in [0, 1, 0] {
            let others = pick(cells, self.partners[pair]);
            let is_left = self.partners[pair].simd_gt(u8x16::simd_from(cells.simd, IN_PLACE));
            cells = is_left.select(cells.min(others), cells.max(others));
        }
        cells
    }
}
