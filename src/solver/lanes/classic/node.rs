//! A node of the search, and the guess that led to it.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x8};

use super::rules::Lines;
use crate::grid::{ALL_DIGITS, CELLS, look_up};

/// The digits of a chute's triads, by box and then by line.
pub(super) type Chute<V> = [Lines<V>; 3];

/// The three bands, then the three stacks.
pub(super) type Triads<V> = [Chute<V>; 6];

/// Something of each box, by band and then by stack.
pub(super) type ByBox<T> = [[T; 3]; 3];

pub(super) const TRIADS: usize = 54;

/// A node is its triads in that order, then the triad and the digit of a guess.
pub(super) const WORDS: usize = TRIADS + 2;
pub(super) const GUESS_TRIAD: usize = TRIADS;
pub(super) const GUESS_DIGIT: usize = TRIADS + 1;

/// A node moves in tiles of eight words.
pub(super) const TILES: usize = WORDS / 8;

/// The candidates of each cell.
pub(super) type Masks = [u16; CELLS];

/// A search node outside the lanes. Its guess is the one that it is an answer to.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(in crate::solver::lanes) struct Node(pub [u16; WORDS]);

impl Node {
    /// The root of a search whose pencilmarks say all.
    pub const BLANK: Self = {
        let mut words = [ALL_DIGITS; WORDS];
        words[GUESS_TRIAD] = 0;
        Self(words)
    };

    /// It has no digit anywhere.
    pub const DEAD: Self = Self([0; WORDS]);

    /// The candidates of `cell`, or none if it is solved.
    #[inline(always)]
    pub(super) fn open_digits_of(&self, cell: usize) -> u16 {
        let (row, column) =
            (usize::from(TRIADS_OF_CELL[0][cell]), usize::from(TRIADS_OF_CELL[1][cell]));
        let lines = self.0.as_chunks().0;
        let digits = self.0[row] & self.0[column];
        let movable = open_in(lines[row / 3]) | open_in(lines[column / 3]);
        if digits & !movable == 0 { digits } else { 0 }
    }

    /// Over all boxes, the digits that have no row yet, and those that have no column.
    #[inline(always)]
    pub(super) fn open_places(&self) -> usize {
        self.0.as_chunks().0.iter().map(|&lines| open_in(lines).count_ones() as usize).sum()
    }

    pub(super) fn widen(&mut self, other: &Self) {
        self.0[..TRIADS].iter_mut().zip(other.0).for_each(|(own, other)| *own |= other);
    }

    pub(super) fn narrow(&mut self, other: &Self) {
        self.0[..TRIADS].iter_mut().zip(other.0).for_each(|(own, other)| *own &= other);
    }

    #[inline(always)]
    pub(super) fn guess(&self) -> Guess {
        Guess { triad: self.0[GUESS_TRIAD], digit: self.0[GUESS_DIGIT] }
    }

    #[inline(always)]
    pub(super) fn set_guess(&mut self, guess: Guess) {
        self.0[GUESS_TRIAD] = guess.triad;
        self.0[GUESS_DIGIT] = guess.digit;
    }
}

/// The digits that are in two or all of three parallel triads.
#[inline(always)]
pub(super) fn open_in([a, b, c]: Lines<u16>) -> u16 {
    a & b | a & c | b & c
}

#[inline(always)]
pub(super) fn triads_in<V>(words: &mut [V; WORDS]) -> &mut Triads<V> {
    let chutes = words.as_chunks_mut::<3>().0.as_chunks_mut::<3>().0;
    chutes.first_chunk_mut().expect("a node has six chutes")
}

/// Whether a digit is in one triad, or in the rest of that triad's box. The triad is the first of
/// the box's parallel three that can hold the digit.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub(super) struct Guess {
    /// Its index among a node's words.
    pub triad: u16,
    /// As a set.
    pub digit: u16,
}

impl Guess {
    /// A question is a chute and a digit.
    pub const QUESTIONS: usize = 6 * 9;

    #[inline(always)]
    pub fn question(self) -> usize {
        usize::from(self.triad) / 9 * 9 + self.digit.trailing_zeros() as usize % 9
    }

    /// A guess on the open question with the highest score for its number of answers, if any has a
    /// score. `node` is alive, so it has each digit in each box.
    #[cold]
    pub fn most_blamed(scores: &[f32], node: &Node) -> Option<Self> {
        let (mut best, mut best_score) = (None, 0.0);
        for (question, &score) in scores.iter().enumerate() {
            if score <= best_score {
                continue;
            }
            let (start, bit) = (question / 9 * 9, question % 9);
            let places: u16 = node.0[start..][..9].iter().map(|triad| triad >> bit & 1).sum();
            let choices = f32::from(places.saturating_sub(3));
            if choices > 0.0 && score > best_score * choices {
                best = Some((start, 1 << bit));
                best_score = score / choices;
            }
        }
        let (start, digit) = best?;
        let places = (start..start + 9).filter(|&triad| node.0[triad] & digit != 0);
        let mut neighbours = places.clone().zip(places.skip(1));
        let (triad, _) = neighbours.find(|(triad, next)| triad / 3 == next / 3)?;
        Some(Self { triad: triad as u16, digit })
    }
}

/// For each cell, the index of its row's triad, and that of its column's.
const TRIADS_OF_CELL: [[u8; CELLS]; 2] = {
    let mut table = [[0; CELLS]; 2];
    let mut cell = 0;
    while cell < CELLS {
        let (row, column) = (cell as u8 / 9, cell as u8 % 9);
        table[0][cell] = row / 3 * 9 + column / 3 * 3 + row % 3;
        table[1][cell] = 27 + column / 3 * 9 + row / 3 * 3 + column % 3;
        cell += 1;
    }
    table
};

/// Writes out the grid of a solved node, in which a cell has the one digit that its triads share.
#[inline(always)]
pub(super) fn write_solution<S: Simd>(tiles: [u16x8<S>; TILES], solution: &mut [u8]) {
    // Only the low byte of a triad is read, so a cell that has no digit there holds a nine.
    const LOW_NIBBLE: [u8; 16] = [9, 1, 2, 0, 3, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0];
    const HIGH_NIBBLE: [u8; 16] = [9, 5, 6, 0, 7, 0, 0, 0, 8, 0, 0, 0, 0, 0, 0, 0];

    let [a, b, c, d, e, f, g] = tiles;
    let triads = a.narrow(b).combine(c.narrow(d)).combine(e.narrow(f).combine(g.narrow(g)));
    for (start, length) in [(0, 64), (CELLS - 64, 32)] {
        let rows = u8x64::from_slice(a.simd, &TRIADS_OF_CELL[0][start..][..64]);
        let columns = u8x64::from_slice(a.simd, &TRIADS_OF_CELL[1][start..][..64]);
        let cells = triads.swizzle_dyn(rows) & triads.swizzle_dyn(columns);
        let digits = look_up(LOW_NIBBLE, cells & 15).min(look_up(HIGH_NIBBLE, cells >> 4));
        solution[start + 64 - length..][..length]
            .copy_from_slice(&digits.as_slice()[64 - length..]);
    }
}
