//! The first rounds of a group of puzzles, which they play in step.
//!
//! No lane guesses or changes its puzzle here, so these rounds need no transposing and no scalar
//! work between them. Most easy puzzles end here. The others wait for a lane of the search.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8};

use super::node::{WORDS, triads_in};
use super::rules::{Lines, Square, columns_of, rows_of};
use super::sweep::propagate_clues;
use crate::grid::{ALL_DIGITS, CELLS, Sudoku};
use crate::solver::lanes::tiles::{block_mut, transpose};
use crate::solver::lanes::vector::{LaneSet, Vector, align_frame, in_any, in_two};

/// About how many rounds of the board an opening costs.
pub(super) const ROUNDS: u64 = 2;

/// It marks a cell without a clue, above the nine digits.
const BLANK: u16 = 1 << 9;

/// All cells but the last, two in each word.
const PAIRS: usize = CELLS / 2;

pub(super) struct Opening<V> {
    /// The nodes, transposed as those of the board are between rounds.
    pub words: [V; WORDS],
    /// The clues, with a byte for each cell.
    clues: [V; PAIRS + 1],
    /// The number of the puzzle in lane 0.
    pub first: usize,
    /// The lanes whose puzzles wait for the search.
    pub open: LaneSet,
}

impl<V: Vector> Opening<V> {
    pub fn new(simd: V::Token) -> Self {
        let none = V::splat(simd, 0);
        Self { words: [none; WORDS], clues: [none; PAIRS + 1], first: 0, open: 0 }
    }

    /// Plays a group with a puzzle for each lane, or fewer. Returns the solved lanes and the dead ones.
    #[inline(always)]
    pub fn play(&mut self, first: usize, puzzles: &[Sudoku]) -> (LaneSet, LaneSet) {
        let used = LaneSet::MAX >> (LaneSet::BITS as usize - puzzles.len());
        align_frame(self.words[0]);
        self.load(puzzles);
        let (solved, dead) = propagate_clues(triads_in(&mut self.words));
        transpose(&mut self.words);
        self.first = first;
        self.open = used & !solved & !dead;
        (solved & used, dead & used)
    }

    #[inline(always)]
    fn load(&mut self, puzzles: &[Sudoku]) {
        let simd = self.words[0].token();
        for (lane, puzzle) in puzzles.iter().enumerate() {
            for (tile, cells) in puzzle.0.as_chunks::<16>().0.iter().enumerate() {
                let pairs: u16x8<_> = u8x16::from_slice(simd, cells).bitcast();
                pairs.store_slice(block_mut(&mut self.clues, lane, tile));
            }
            self.clues[PAIRS][lane % V::LEN] = u16::from_ne_bytes([puzzle.0[CELLS - 1], 0]);
        }
        transpose(&mut self.clues);
        self.load_band::<0>();
        self.load_band::<1>();
        self.load_band::<2>();
    }

    #[inline(always)]
    fn load_band<const BAND: usize>(&mut self) {
        for stack in 0..3 {
            let corner = BAND * 27 + stack * 3;
            let square = [self.row_at(corner), self.row_at(corner + 9), self.row_at(corner + 18)];
            let triads = triads_in(&mut self.words);
            [triads[BAND][stack], triads[3 + stack][BAND]] = triads_of_clues(&square);
        }
    }

    /// The masks of three cells from `start` on.
    #[inline(always)]
    fn row_at(&self, start: usize) -> [V; 3] {
        let [a, b] = masks_of(self.clues[start / 2]);
        let [c, d] = masks_of(self.clues[start / 2 + 1]);
        if start.is_multiple_of(2) { [a, b, c] } else { [b, c, d] }
    }
}

/// From a value in each byte to its digit as a set, or to [`BLANK`].
#[inline(always)]
fn masks_of<V: Vector>(pair: V) -> [V; 2] {
    const LOW_BYTE: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];
    const HIGH_BYTE: [u8; 16] = [2, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0];

    let (low, high) = (pair.look_up_bytes(LOW_BYTE), pair.look_up_bytes(HIGH_BYTE));
    let (lower, upper) = ((low & 0xff) | (high << 8), (low >> 8) | (high & 0xff00));
    if cfg!(target_endian = "little") { [lower, upper] } else { [upper, lower] }
}

/// A triad has its own clues, and if it has a blank, the digits of which the box has no clue. A digit
/// of which the box has two clues gets no triad, so the next sweep finds the lane dead.
#[inline(always)]
fn triads_of_clues<V: Vector>(square: &Square<V>) -> [Lines<V>; 2] {
    let mut lines = [rows_of(square), columns_of(square)];
    let all = square[0][0].filled(ALL_DIGITS);
    let unplaced = all.without(in_any(lines[0]));
    let sound = all.without(in_two(lines[0]) | in_two(lines[1]));
    for triad in lines.as_flattened_mut() {
        *triad = (*triad & sound) | unplaced.where_any(*triad & BLANK);
    }
    lines
}
