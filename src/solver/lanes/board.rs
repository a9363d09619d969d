//! The search nodes that are in the lanes, and how they get in and out.
//!
//! Propagation wants one word of every lane in a vector. Pushing and popping want many words of
//! one lane side by side. So the board is transposed before and after each round, in tiles of
//! eight words by eight lanes:
//!
//! ```text
//!                  during a round                       between rounds
//! vector 8t + i    word 8t + i of lanes 0, 1, 2 ...     words 8t .. 8t + 8 of lanes i, 8 + i ...
//! ```
//!
//! A tile is one 128-bit block wide, because shuffles within a block are the cheap ones.

use fearless_simd::prelude::*;
use fearless_simd::u16x8;

use super::branch::{Choices, Soles, choose};
use super::node::{
    self, ByBox, GUESS_DIGIT, GUESS_TRIAD, Guess, Masks, Node, TILES, WORDS, triads_in,
};
use super::rules::Square;
use super::sweep::{Verdicts, propagate};
use super::vector::{LaneSet, Vector, align_frame};
use crate::grid::ALL_DIGITS;

/// What is left to guess in the lanes.
pub(super) struct Openness {
    pub has_guess: LaneSet,
    /// Only two digits are open, each in one chute. If the lane has stalled, they share all the open
    /// cells, and each has two ways through the chute. So it has exactly two solutions.
    pub has_last_pair: LaneSet,
}

/// Only `words` is ever transposed.
pub(super) struct Board<V> {
    words: [V; WORDS],
    soles: ByBox<Soles<V>>,
    /// The triads and the digits of the lanes' guesses.
    guesses: (V, V),
    /// Clues need none, since the triads hold all that they say.
    marks: ByBox<Square<V>>,
}

impl<V: Vector> Board<V> {
    pub fn new(simd: V::Token) -> Self {
        let blank = V::splat(simd, ALL_DIGITS);
        Self {
            words: [blank; WORDS],
            soles: [[[[blank; 2]; 2]; 3]; 3],
            guesses: (blank, blank),
            marks: [[[[blank; 3]; 3]; 3]; 3],
        }
    }

    /// The board must be as it is during a round. The code is long, so it exists only once.
    #[inline(never)]
    pub fn propagate<const PENCILMARKS: bool>(&mut self) -> Verdicts {
        self.words[0].token().vectorize(
            #[inline(always)]
            move || {
                align_frame::<V>(self.words[0]);
                let marks = PENCILMARKS.then_some(&self.marks);
                propagate(triads_in(&mut self.words), marks, &mut self.soles)
            },
        )
    }

    /// Likewise. It gives each lane its guess.
    #[inline(never)]
    pub fn choose_guesses<const PENCILMARKS: bool>(&mut self) -> Openness {
        self.words[0].token().vectorize(
            #[inline(always)]
            move || {
                let Choices { triad, digit, open_count } =
                    choose::<PENCILMARKS, V>(triads_in(&mut self.words), &self.soles);
                self.words[GUESS_TRIAD] = triad;
                self.words[GUESS_DIGIT] = digit;
                self.guesses = (triad, digit);
                Openness {
                    has_guess: !digit.lanes_equal_to(0),
                    has_last_pair: open_count.lanes_equal_to(2),
                }
            },
        )
    }

    #[inline(always)]
    pub fn transpose(&mut self) {
        transpose(&mut self.words);
    }

    /// Puts a node into `lane`.
    #[inline(always)]
    pub fn restore(&mut self, lane: usize, node: &Node) {
        for tile in 0..TILES {
            block_mut(&mut self.words, lane, tile).copy_from_slice(&node.0[tile * 8..][..8]);
        }
    }

    /// Copies out the node in `lane`.
    #[inline(always)]
    pub fn save(&self, lane: usize, node: &mut Node) {
        for tile in 0..TILES {
            node.0[tile * 8..][..8].copy_from_slice(block(&self.words, lane, tile));
        }
    }

    #[inline(always)]
    pub fn copy_lane(&mut self, lane: usize, other: &[V; WORDS], other_lane: usize) {
        for tile in 0..TILES {
            let words = block(other, other_lane, tile);
            block_mut(&mut self.words, lane, tile).copy_from_slice(words);
        }
    }

    /// What the usual rule would guess in a stalled lane.
    #[inline(always)]
    pub fn guess(&self, lane: usize) -> Guess {
        Guess { triad: self.guesses.0[lane % V::LEN], digit: self.guesses.1[lane % V::LEN] }
    }

    /// The side of `guess` that places the digit stays in `lane`, and the other is written to `sibling`.
    #[inline(always)]
    pub fn split(&mut self, lane: usize, guess: Guess, sibling: &mut Node) {
        /// For a triad, the other two that may hold the digit. They may be the same one.
        const REST_OF_BOX: [[u8; 2]; 64] = {
            let mut table = [[0; 2]; 64];
            let mut triad = 0;
            while triad < node::TRIADS as u8 {
                table[triad as usize] = [triad + 1, triad / 3 * 3 + 2];
                triad += 1;
            }
            table
        };

        let triad = usize::from(guess.triad);
        let denied = *self.word_mut(lane, triad) & !guess.digit;
        self.save(lane, sibling);
        sibling.0[triad] = denied;
        for other in REST_OF_BOX[triad] {
            *self.word_mut(lane, other.into()) &= !guess.digit;
        }
    }

    /// The same for the guess that has failed most, if any has. Returns the one that it took.
    #[cold]
    pub fn split_by_blame(&mut self, lane: usize, scores: &[f32], sibling: &mut Node) -> Guess {
        self.save(lane, sibling);
        let guess = Guess::most_blamed(scores, sibling).unwrap_or(sibling.guess());
        self.split(lane, guess, sibling);
        sibling.set_guess(guess);
        guess
    }

    #[inline(always)]
    fn word_mut(&mut self, lane: usize, word: usize) -> &mut u16 {
        &mut block_mut(&mut self.words, lane, word / 8)[word % 8]
    }

    #[inline(never)]
    pub fn set_marks(&mut self, lane: usize, masks: &Masks) {
        for (row, masks) in masks.as_chunks::<9>().0.iter().enumerate() {
            for (column, &mask) in masks.iter().enumerate() {
                self.marks[row / 3][column / 3][row % 3][column % 3][lane % V::LEN] = mask;
            }
        }
    }

    /// Writes out the grid in a solved lane.
    #[inline(always)]
    pub fn write_solution(&self, lane: usize, solution: &mut [u8]) {
        write_solution(&self.words, lane, solution);
    }
}

/// Likewise for any transposed nodes.
#[inline(always)]
pub(super) fn write_solution<V: Vector>(words: &[V; WORDS], lane: usize, solution: &mut [u8]) {
    let simd = words[0].token();
    let mut tiles = [u16x8::splat(simd, 0); TILES];
    for (tile, own) in tiles.iter_mut().enumerate() {
        *own = u16x8::from_slice(simd, block(words, lane, tile));
    }
    node::write_solution(tiles, solution);
}

/// The eight words that `lane` has in `tile`, between rounds.
#[inline(always)]
fn block<V: Vector>(vectors: &[V], lane: usize, tile: usize) -> &[u16] {
    &vectors[tile * 8 + lane % 8].as_slice()[lane % V::LEN / 8 * 8..][..8]
}

#[inline(always)]
pub(super) fn block_mut<V: Vector>(vectors: &mut [V], lane: usize, tile: usize) -> &mut [u16] {
    &mut vectors[tile * 8 + lane % 8].as_mut_slice()[lane % V::LEN / 8 * 8..][..8]
}

#[inline(never)]
pub(super) fn transpose<V: Vector>(vectors: &mut [V]) {
    vectors[0].token().vectorize(
        #[inline(always)]
        move || transpose_tiles(vectors),
    );
}

#[inline(always)]
fn transpose_tiles<V: Vector>(vectors: &mut [V]) {
    for tile in vectors.as_chunks_mut::<8>().0 {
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
