//! The start of a lone puzzle's search, with one of its boxes in each lane.
//!
//! A round of the board takes as long for one node as for many. Here a sweep is a single visit to
//! all nine boxes at once, which is about a tenth of that work. A search that turns out to be large
//! goes on with the board.
//!
//! ```text
//! lane    0  1  2  .        the next box of a band is one lane on,
//!         4  5  6  .        and the next box of a stack four lanes on;
//!         8  9 10  .        the other lanes stay blank
//!         .  .  .  .
//! ```

use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::prelude::*;
use fearless_simd::{u16x8, u16x16};

use super::branch::{View, best_offer, count_soles};
use super::node::{self, Masks, Node, TILES};
use super::rules::{self, Health, Lines, SOLVED_WEIGHT, Square, left_by_others, weight_of};
use crate::grid::ALL_DIGITS;
use crate::solver::goal::{End, Goal, Tally};
use crate::solver::lanes::vector::{LaneSet, Vector, rotate_rows, rotate_within_rows};

/// The board is quicker once it has a node for most lanes, which takes it some rounds to reach.
const MOST_GUESSES: u64 = 32;

/// The lanes that hold a box.
const BOXES: LaneSet = 0x777;

/// The triads of all boxes: their rows, then their columns.
type State<S> = [Lines<u16x16<S>>; 2];

pub(super) struct Solo<S: Simd> {
    /// The untried sides of the guesses.
    stack: Vec<State<S>>,
    /// Of the last search.
    pub sweeps: u64,
}

enum Verdict<S: Simd> {
    Dead,
    Solved,
    Stalled(Square<u16x16<S>>),
}

impl<S: Simd> Solo<S> {
    pub fn new() -> Self {
        Self { stack: Vec::new(), sweeps: 0 }
    }

    /// Searches until the end, or else leaves the subtrees that remain in `left`, shallowest first.
    /// `record` gets each solution.
    #[inline(always)]
    pub fn search(
        &mut self,
        simd: S,
        masks: &Masks,
        goal: &Goal,
        tally: &mut Tally,
        left: &mut Vec<Node>,
        mut record: impl FnMut(&mut Tally, &Solution<S>) -> ControlFlow<End>,
    ) -> ControlFlow<End> {
        let marks = marks_of(simd, masks);
        let mut state = [rules::rows_of(&marks), rules::columns_of(&marks)];
        self.stack.clear();
        self.sweeps = 0;
        loop {
            match self.propagate(&mut state, &marks) {
                Verdict::Stalled(cells) => {
                    tally.guesses += 1;
                    let (placed, denied) = guess(&state, &cells);
                    self.stack.extend([denied, placed]);
                }
                Verdict::Solved => record(tally, &Solution(state))?,
                Verdict::Dead => {}
            }
            if tally.guesses >= MOST_GUESSES {
                left.clear();
                left.extend(self.stack.iter().map(node_of));
                return Continue(());
            }
            let Some(next) = self.stack.pop() else { return Break(End::Exhausted) };
            tally.enter_node(goal)?;
            state = next;
        }
    }

    /// A sweep in which nothing changes shows that the boxes agree with each other.
    #[inline(always)]
    fn propagate(&mut self, state: &mut State<S>, marks: &Square<u16x16<S>>) -> Verdict<S> {
        let mut weight = weight_of(state[0], state[1]);
        loop {
            self.sweeps += 1;
            let [rows, columns] = *state;
            let visited = rules::visit::<true, _>(
                left_by_others(rows, along_band::<1, S>(rows), along_band::<2, S>(rows)),
                left_by_others(columns, along_stack::<1, S>(columns), along_stack::<2, S>(columns)),
                Some(marks),
            );
            *state = [visited.rows, visited.columns];
            let mut health = Health::new(weight.simd);
            health.note(&visited);
            if health.dead().any_true() {
                return Verdict::Dead;
            }
            let before = std::mem::replace(&mut weight, weight_of(visited.rows, visited.columns));
            if weight.simd_eq(before).all_true() {
                let is_solved = weight.lanes_equal_to(SOLVED_WEIGHT) == BOXES;
                return if is_solved { Verdict::Solved } else { Verdict::Stalled(visited.cells) };
            }
        }
    }
}

/// The triads of the box that is `STEPS` further on in the band.
#[inline(always)]
fn along_band<const STEPS: usize, S: Simd>([a, b, c]: Lines<u16x16<S>>) -> Lines<u16x16<S>> {
    [
        rotate_within_rows::<STEPS, S>(a),
        rotate_within_rows::<STEPS, S>(b),
        rotate_within_rows::<STEPS, S>(c),
    ]
}

#[inline(always)]
fn along_stack<const STEPS: usize, S: Simd>([a, b, c]: Lines<u16x16<S>>) -> Lines<u16x16<S>> {
    [rotate_rows::<STEPS, S>(a), rotate_rows::<STEPS, S>(b), rotate_rows::<STEPS, S>(c)]
}

/// The view from the box that is `STEPS` further on in the band, or else in the stack.
#[inline(always)]
fn view_along<const STEPS: usize, S: Simd>(
    view: View<u16x16<S>>,
    is_band: bool,
) -> View<u16x16<S>> {
    let mut sets = [view.open, view.loose, view.score[0], view.score[1]];
    for set in &mut sets {
        *set = match is_band {
            true => rotate_within_rows::<STEPS, S>(*set),
            false => rotate_rows::<STEPS, S>(*set),
        };
    }
    View { open: sets[0], loose: sets[1], score: [sets[2], sets[3]] }
}

/// The side that places the digit, and the side that denies it. Each box offers the best of its own
/// open digits, for its band and for its stack.
#[inline(always)]
fn guess<S: Simd>(state: &State<S>, cells: &Square<u16x16<S>>) -> (State<S>, State<S>) {
    let simd = cells[0][0].simd;
    let ([rows, columns], soles) = (state, count_soles::<false, _>(cells));
    let views =
        [View::new::<false>(rows, columns, soles[0]), View::new::<false>(columns, rows, soles[1])];
    let lanes = u16x16::from_fn(simd, |lane| lane as u16);
    let is_box = u16x16::from_fn(simd, |lane| (BOXES >> lane & 1) as u16);
    let (mut keys, mut digits) = ([lanes; 2], [lanes; 2]);
    for (side, view) in views.into_iter().enumerate() {
        let chute =
            [view, view_along::<1, S>(view, side == 0), view_along::<2, S>(view, side == 0)];
        let offer = best_offer::<false, _>(chute, view.open.where_any(is_box));
        keys[side] = (offer.worth << 5) | lanes | (side as u16) << 4;
        digits[side] = offer.digits.without(offer.digits.without_lowest());
    }
    let best = keys[0].max(keys[1]).reduce_max();

    let (mut placed, mut denied) = (*state, *state);
    for side in 0..2 {
        let digit = keys[side].simd_eq(best).select(digits[side], lanes.filled(0));
        let (in_first, in_second) = (digit & state[side][0], digit.without(state[side][0]));
        denied[side][0] ^= in_first;
        denied[side][1] ^= in_second;
        placed[side][1] &= !in_first;
        placed[side][2] &= !digit;
    }
    (placed, denied)
}

#[inline(always)]
fn marks_of<S: Simd>(simd: S, masks: &Masks) -> Square<u16x16<S>> {
    let mut marks = [[u16x16::splat(simd, ALL_DIGITS); 3]; 3];
    for (row, masks) in masks.as_chunks::<9>().0.iter().enumerate() {
        for (column, &mask) in masks.iter().enumerate() {
            marks[row % 3][column % 3][row / 3 * 4 + column / 3] = mask;
        }
    }
    marks
}

#[inline(always)]
fn node_of<S: Simd>([rows, columns]: &State<S>) -> Node {
    let mut node = Node::BLANK;
    let triads = node::triads_in(&mut node.0);
    for band in 0..3 {
        for stack in 0..3 {
            for line in 0..3 {
                triads[band][stack][line] = rows[line][band * 4 + stack];
                triads[3 + stack][band][line] = columns[line][band * 4 + stack];
            }
        }
    }
    node
}

pub(super) struct Solution<S: Simd>(State<S>);

impl<S: Simd> Solution<S> {
    #[inline(always)]
    pub fn write(&self, solution: &mut [u8]) {
        let (simd, node) = (self.0[0][0].simd, node_of(&self.0));
        let mut tiles = [u16x8::splat(simd, 0); TILES];
        for (tile, words) in tiles.iter_mut().zip(node.0.as_chunks::<8>().0) {
            *tile = u16x8::from_slice(simd, words);
        }
        node::write_solution(tiles, solution);
    }
}
