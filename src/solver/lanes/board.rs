//! The search nodes that are in the lanes, and how they get in and out.
//!
//! Propagation wants one cell of every lane in a vector. Pushing and popping want many cells of
//! one lane side by side. So the board is transposed before and after each round, in tiles of
//! eight cells by eight lanes:
//!
//! ```text
//!                  during a round                       between rounds
//! vector 8t + i    cell 8t + i of lanes 0, 1, 2 ...     cells 8t .. 8t + 8 of lanes i, 8 + i ...
//! vector 80        cell 80 of every lane                the same
//! ```
//!
//! A tile is one 128-bit block wide, because shuffles within a block are the cheap ones.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8};

use super::branch::{Branch, Choices, Question};
use super::sweep::{Triads, Verdicts, propagate};
use super::vector::{LaneSet, Vector};
use crate::grid::{ALL_DIGITS, CELLS, Grid, Sudoku};

const TILES: usize = 10;
const LAST_CELL: usize = 80;

/// The candidates of each cell: a search node outside the lanes.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(super) struct Node {
    cells: [u16; CELLS],
    /// The question that it is an answer to.
    pub asked: Question,
}

impl Node {
    pub const BLANK: Self =
        Self { cells: [ALL_DIGITS; CELLS], asked: Question { chute: 0, digit: 0 } };

    /// The root of a classic grid's search.
    pub fn of(grid: &Grid) -> Self {
        Self::from_masks(std::array::from_fn(|cell| grid.masks()[cell] as u16))
    }

    #[inline(always)]
    pub fn from_masks(cells: [u16; CELLS]) -> Self {
        Self { cells, ..Self::BLANK }
    }
}

pub(super) struct Board<V> {
    cells: [V; CELLS],
    /// Always by lane. They are rebuilt from the cells in each round.
    triads: Triads<V>,
    choices: Choices<V>,
}

impl<V: Vector> Board<V> {
    pub fn new(simd: V::Token) -> Self {
        let blank = V::splat(simd, ALL_DIGITS);
        let triads = [[[blank; 3]; 3]; 6];
        Self { cells: [blank; CELLS], triads, choices: Choices::new::<false>(&triads) }
    }

    /// Propagates in every lane, and reports on those that are `busy`. One that is `hasty` counts as
    /// stalled while it is still changing.
    #[inline(always)]
    pub fn round(&mut self, busy: LaneSet, hasty: LaneSet, has_pencilmarks: bool) -> Verdicts {
        self.transpose();
        let Verdicts { dead, solved, stalled } = propagate(&mut self.cells, &mut self.triads);
        let stalled = stalled | (hasty & !dead & !solved);
        if stalled & busy != 0 {
            self.choices = if has_pencilmarks {
                Choices::new::<true>(&self.triads)
            } else {
                Choices::new::<false>(&self.triads)
            };
        }
        self.transpose();
        Verdicts { dead: dead & busy, solved: solved & busy, stalled: stalled & busy }
    }

    #[inline(always)]
    fn transpose(&mut self) {
        for tile in self.cells.as_chunks_mut::<8>().0 {
            let (a0, a1) = tile[0].zip_in_blocks::<16>(tile[1]);
            let (a2, a3) = tile[2].zip_in_blocks::<16>(tile[3]);
            let (a4, a5) = tile[4].zip_in_blocks::<16>(tile[5]);
            let (a6, a7) = tile[6].zip_in_blocks::<16>(tile[7]);
            let ((b0, b1), (b2, b3)) = (a0.zip_in_blocks::<32>(a2), a1.zip_in_blocks::<32>(a3));
            let ((b4, b5), (b6, b7)) = (a4.zip_in_blocks::<32>(a6), a5.zip_in_blocks::<32>(a7));
            (tile[0], tile[1]) = b0.zip_in_blocks::<64>(b4);
            (tile[2], tile[3]) = b1.zip_in_blocks::<64>(b5);
            (tile[4], tile[5]) = b2.zip_in_blocks::<64>(b6);
            (tile[6], tile[7]) = b3.zip_in_blocks::<64>(b7);
        }
    }

    /// The eight cells that `lane` has in `tile`.
    #[inline(always)]
    fn block(&self, lane: usize, tile: usize) -> &[u16] {
        &self.cells[tile * 8 + lane % 8].as_slice()[lane % V::LEN / 8 * 8..][..8]
    }

    #[inline(always)]
    fn block_mut(&mut self, lane: usize, tile: usize) -> &mut [u16] {
        &mut self.cells[tile * 8 + lane % 8].as_mut_slice()[lane % V::LEN / 8 * 8..][..8]
    }

    #[inline(always)]
    fn cell_mut(&mut self, lane: usize, cell: usize) -> &mut u16 {
        let (vector, element) = match cell {
            LAST_CELL => (LAST_CELL, lane),
            _ => (cell / 8 * 8 + lane % 8, lane / 8 * 8 + cell % 8),
        };
        &mut self.cells[vector][element % V::LEN]
    }

    /// Puts a node into `lane`.
    #[inline(always)]
    pub fn restore(&mut self, lane: usize, node: &Node) {
        for tile in 0..TILES {
            self.block_mut(lane, tile).copy_from_slice(&node.cells[tile * 8..][..8]);
        }
        *self.cell_mut(lane, LAST_CELL) = node.cells[LAST_CELL];
    }

    /// Copies out the node in `lane`.
    #[inline(always)]
    pub fn save(&self, lane: usize, node: &mut Node) {
        for tile in 0..TILES {
            node.cells[tile * 8..][..8].copy_from_slice(self.block(lane, tile));
        }
        node.cells[LAST_CELL] = self.cells[LAST_CELL][lane % V::LEN];
    }

    /// What the usual rule would ask in a stalled lane.
    #[inline(always)]
    pub fn question(&self, lane: usize) -> Question {
        self.choices.question(lane % V::LEN)
    }

    #[cold]
    pub fn triads_of(&self, lane: usize) -> Triads<u16> {
        self.triads
            .each_ref()
            .map(|chute| chute.each_ref().map(|lines| lines.each_ref().map(|triad| triad[lane])))
    }

    /// Makes a guess in a stalled lane. The side that places the digit stays in the lane, and the
    /// other side is written to `sibling`.
    #[inline(always)]
    pub fn guess(&mut self, lane: usize, question: Question, sibling: &mut Node) {
        let lane = lane % V::LEN;
        self.save(lane, sibling);
        sibling.asked = question;
        let Branch { digit, triad, rest_of_box } = Branch::new(&self.triads, lane, question);
        for cell in triad {
            sibling.cells[usize::from(cell)] &= !digit;
        }
        for cell in rest_of_box {
            *self.cell_mut(lane, cell.into()) &= !digit;
        }
    }

    /// Puts the root of a puzzle's search into `lane`.
    #[inline(always)]
    pub fn load(&mut self, lane: usize, puzzle: &Sudoku) {
        const LOW_BYTE: [u8; 16] = [255, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];
        const HIGH_BYTE: [u8; 16] = [1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0];
        let simd = self.cells[0].token();
        for pair in 0..TILES / 2 {
            let values = u8x16::from_slice(simd, &puzzle.0[pair * 16..][..16]);
            let (low, high) = (look_up(LOW_BYTE, values), look_up(HIGH_BYTE, values));
            let (left, right) = if cfg!(target_endian = "little") {
                low.interleave(high)
            } else {
                high.interleave(low)
            };
            left.bitcast::<u16x8<V::Token>>().store_slice(self.block_mut(lane, 2 * pair));
            right.bitcast::<u16x8<V::Token>>().store_slice(self.block_mut(lane, 2 * pair + 1));
        }
        let value = usize::from(puzzle.0[LAST_CELL] % 16);
        *self.cell_mut(lane, LAST_CELL) = u16::from_le_bytes([LOW_BYTE[value], HIGH_BYTE[value]]);
    }

    /// Writes out the grid in a solved lane.
    #[inline(always)]
    pub fn read_solution(&self, lane: usize, solution: &mut [u8]) {
        // Narrowed with saturation, the mask of a nine becomes 0xff.
        const LOW_NIBBLE: [u8; 16] = [0, 1, 2, 0, 3, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 9];
        const HIGH_NIBBLE: [u8; 16] = [0, 5, 6, 0, 7, 0, 0, 0, 8, 0, 0, 0, 0, 0, 0, 0];
        let simd = self.cells[0].token();
        for pair in 0..TILES / 2 {
            let left = u16x8::from_slice(simd, self.block(lane, 2 * pair));
            let masks =
                left.saturating_narrow(u16x8::from_slice(simd, self.block(lane, 2 * pair + 1)));
            let digits = look_up(LOW_NIBBLE, masks & 15) | look_up(HIGH_NIBBLE, masks >> 4);
            digits.store_slice(&mut solution[pair * 16..][..16]);
        }
        solution[LAST_CELL] = self.cells[LAST_CELL][lane % V::LEN].trailing_zeros() as u8 + 1;
    }
}

#[inline(always)]
fn look_up<S: Simd>(table: [u8; 16], indices: u8x16<S>) -> u8x16<S> {
    u8x16::simd_from(indices.simd, table).swizzle_dyn_within_blocks(indices)
}
