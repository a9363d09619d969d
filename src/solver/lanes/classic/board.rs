//! The search nodes that are in the lanes.

use fearless_simd::prelude::*;
use fearless_simd::u16x8;
use fearless_simd_macros::simd;

use super::branch::{Choices, Soles, choose};
use super::node::{
    self, ByBox, GUESS_DIGIT, GUESS_TRIAD, Guess, Masks, Node, TILES, WORDS, triads_in,
};
use super::probe::Trial;
use super::product::{Course, course};
use super::rules::Square;
use super::sweep::propagate;
use crate::grid::ALL_DIGITS;
use crate::solver::lanes::pace::Verdicts;
use crate::solver::lanes::tiles::{self, block, block_mut, transpose};
use crate::solver::lanes::vector::{LaneSet, Vector, align_frame};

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
    #[simd]
    pub fn propagate<const PENCILMARKS: bool>(&mut self, _: V::Token) -> Verdicts {
        align_frame::<V>(self.words[0]);
        let marks = PENCILMARKS.then_some(&self.marks);
        propagate(triads_in(&mut self.words), marks, &mut self.soles)
    }

    /// Gives each lane its guess. The board must be as it is during a round. `favours` are as for [`choose`].
    #[inline(never)]
    #[simd]
    pub fn choose_guesses<const PENCILMARKS: bool>(
        &mut self,
        _: V::Token,
        favours: Option<&[V; 2]>,
    ) -> Openness {
        let Choices { triad, digit, open_count } =
            choose::<PENCILMARKS, V>(triads_in(&mut self.words), &self.soles, favours);
        self.words[GUESS_TRIAD] = triad;
        self.words[GUESS_DIGIT] = digit;
        self.guesses = (triad, digit);
        Openness {
            has_guess: !digit.lanes_equal_to(0),
            has_last_pair: open_count.lanes_equal_to(2),
        }
    }

    /// How the `lanes` that count are to reach a product. The board must be as it is during a round.
    #[inline(always)]
    pub fn course_to_products(&mut self, lanes: LaneSet) -> Course<V> {
        course(self.words[0].token(), triads_in(&mut self.words), lanes)
    }

    #[inline(always)]
    pub fn transpose(&mut self) {
        transpose(&mut self.words);
    }

    /// Gives each lane `node` and `marks`, with one of `trials` assumed. The board is then as it is during a round.
    #[inline(always)]
    pub fn spread(&mut self, node: &Node, marks: &Masks, trials: &[Trial]) {
        for (vector, &word) in self.words.iter_mut().zip(&node.0) {
            *vector = vector.filled(word);
        }
        for (cell, &mask) in marks.iter().enumerate() {
            let vector = self.marks_of(cell);
            *vector = vector.filled(mask);
        }
        for (lane, trial) in trials.iter().enumerate().filter(|(_, trial)| trial.digit != 0) {
            self.marks_of(trial.cell.into())[lane] = trial.digit;
        }
    }

    #[inline(always)]
    fn marks_of(&mut self, cell: usize) -> &mut V {
        let (row, column) = (cell / 9, cell % 9);
        &mut self.marks[row / 3][column / 3][row % 3][column % 3]
    }

    /// The node in lane 0. The board must be as it is during a round.
    #[inline(always)]
    pub fn first_node(&self) -> Node {
        Node(std::array::from_fn(|word| self.words[word][0]))
    }

    /// Puts a node into `lane`.
    #[inline(always)]
    pub fn restore(&mut self, lane: usize, node: &Node) {
        tiles::restore(&mut self.words, lane, &node.0);
    }

    /// Copies out the node in `lane`.
    #[inline(always)]
    pub fn save(&self, lane: usize, node: &mut Node) {
        tiles::save(&self.words, lane, &mut node.0);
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
        /// For a triad, the other two that may hold the digit, each as its tile and its place there. They may be the same one.
        const REST_OF_BOX: [[[u8; 2]; 2]; 64] = {
            let mut table = [[[0; 2]; 2]; 64];
            let mut triad = 0;
            while triad < node::TRIADS as u8 {
                let (next, last) = (triad + 1, triad / 3 * 3 + 2);
                table[triad as usize] = [[next / 8, next % 8], [last / 8, last % 8]];
                triad += 1;
            }
            table
        };

        let triad = usize::from(guess.triad);
        self.save(lane, sibling);
        sibling.0[triad] &= !guess.digit;
        for [tile, place] in REST_OF_BOX[triad] {
            block_mut(&mut self.words, lane, tile.into())[usize::from(place)] &= !guess.digit;
        }
    }

    /// Splits on the guess that has failed most, if any has. Returns the one that it took.
    #[cold]
    pub fn split_by_blame(&mut self, lane: usize, scores: &[f32], sibling: &mut Node) -> Guess {
        self.save(lane, sibling);
        let guess = Guess::most_blamed(scores, sibling).unwrap_or(sibling.guess());
        self.split(lane, guess, sibling);
        sibling.set_guess(guess);
        guess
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

/// Writes out the grid in a solved lane of any transposed nodes.
#[inline(always)]
pub(super) fn write_solution<V: Vector>(words: &[V; WORDS], lane: usize, solution: &mut [u8]) {
    let simd = words[0].token();
    let mut tiles = [u16x8::splat(simd, 0); TILES];
    for (tile, own) in tiles.iter_mut().enumerate() {
        *own = u16x8::from_slice(simd, block(words, lane, tile));
    }
    node::write_solution(tiles, solution);
}
