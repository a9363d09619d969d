//! Probing a long search: each candidate is assumed in a lane of its own, and goes if a few sweeps refute it.
//!
//! Some puzzles make the rule for guesses ask about everything but the one thing that matters. A probe asks about everything at once, and costs as
//! much as a few hundred nodes.
//!
//! It works on the union of the nodes that are still to be searched, and then narrows each of them. It only removes what is in none of their
//! solutions. So nothing is restarted, and counts stay exact.

use fearless_simd_macros::simd;

use super::board::Board;
use super::node::{Masks, Node};
use crate::grid::{CELLS, values_in};
use crate::solver::lanes::vector::{LaneSet, MAX_LANES, Vector, each_lane};

/// When the probes of one search are due.
#[derive(Clone, Copy, Default)]
pub(super) struct Schedule {
    /// The dead ends since the last probe or solution.
    failures: u32,
    /// The wait before the next probe, which doubles each time that one has not been of use.
    wait: u32,
}

/// The dead ends between two probes that are of use.
const SHORTEST_WAIT: u32 = 150;

impl Schedule {
    pub const AT_ONCE: Self = Self { failures: 0, wait: 0 };

    /// Returns whether a probe is due.
    #[inline(always)]
    pub fn note_failure(&mut self) -> bool {
        self.failures += 1;
        self.failures > self.wait
    }

    #[inline(always)]
    pub fn note_solution(&mut self) {
        *self = Self { failures: 0, wait: self.wait.max(SHORTEST_WAIT) };
    }

    pub fn note_probe(&mut self, was_of_use: bool) {
        let wait = if was_of_use { 0 } else { self.wait.saturating_mul(2) };
        *self = Self { failures: 0, wait: wait.clamp(SHORTEST_WAIT, u32::MAX / 2) };
    }
}

/// The trials that start from the same candidates. It is the same at every width, so that the results are too. One more lane assumes nothing.
const TRIALS_PER_GROUP: usize = MAX_LANES - 1;

/// A round is two sweeps. With fewer rounds, a climb soon finds puzzles whose refutations are too long.
const ROUNDS_PER_TRIAL: usize = 3;

/// Once only so many percent of the open places are left, the search does the rest sooner.
const PERCENT_LEFT: usize = 66;

/// A digit, as a set, that is assumed for a cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Trial {
    pub cell: u16,
    pub digit: u16,
}

/// Returns `node` without what the probe removes, and whether that is enough to make the search short. `marks` are its pencilmarks.
#[inline(never)]
#[simd]
pub(super) fn probe<V: Vector>(simd: V::Token, mut node: Node, mut marks: Masks) -> (Node, bool) {
    let (mut board, mut trials) = (Board::<V>::new(simd), [Trial::default(); MAX_LANES]);
    let at_first = node.open_places();
    // The next cell to try, and the cells that have been tried since the last refutation.
    let (mut cell, mut in_vain) = (0, 0);
    while in_vain < CELLS {
        let mut count = 1;
        while in_vain < CELLS {
            let digits = node.open_digits_of(cell) & marks[cell];
            if count + digits.count_ones() as usize > 1 + TRIALS_PER_GROUP {
                break;
            }
            for digit in values_in(digits.into()) {
                trials[count] = Trial { cell: cell as u16, digit: 1 << digit };
                count += 1;
            }
            (cell, in_vain) = ((cell + 1) % CELLS, in_vain + 1);
        }
        let refuted = try_group(simd, &mut board, (&mut node, &marks), &trials[..count]);
        if refuted & 1 == 1 {
            return (Node::DEAD, true);
        }
        for Trial { cell, digit } in each_lane(refuted).map(|lane| trials[lane]) {
            marks[usize::from(cell)] &= !digit;
            in_vain = 0;
        }
        if node.open_places() * 100 <= at_first * PERCENT_LEFT {
            return (node, true);
        }
    }
    (node, false)
}

/// Returns which of `trials` are refuted. The first assumes nothing, and `node` becomes what that leaves.
#[inline(always)]
fn try_group<V: Vector>(
    simd: V::Token,
    board: &mut Board<V>,
    (node, marks): (&mut Node, &Masks),
    trials: &[Trial],
) -> LaneSet {
    let (start, mut refuted) = (*node, 0);
    for (number, trials) in trials.chunks(V::LEN).enumerate() {
        board.spread(&start, marks, trials);
        for _ in 0..ROUNDS_PER_TRIAL {
            refuted |= board.propagate::<true>(simd).dead << (number * V::LEN);
        }
        if number == 0 {
            *node = board.first_node();
        }
    }
    refuted & LaneSet::MAX >> (MAX_LANES - trials.len())
}
