//! Probing a long search: each answer to each possible guess is tried in a lane of its own, and goes if a few sweeps refute it.
//!
//! Some puzzles make the rule for guesses ask about everything but the one thing that matters. A probe asks about everything at once, and costs as
//! much as a few hundred nodes.
//!
//! It works on the union of the nodes that are still to be searched, and then narrows each of them. It only removes what is in none of their
//! solutions. So nothing is restarted, and counts stay exact.

use fearless_simd_macros::simd;

use super::board::Board;
use super::node::{Guess, Masks, Node, TRIADS};
use crate::grid::values_in;
use crate::solver::lanes::vector::{MAX_LANES, Vector, each_lane};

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

    /// A search that finds solutions is not stuck.
    #[inline(always)]
    pub fn note_solution(&mut self) {
        *self = Self { failures: 0, wait: self.wait.max(SHORTEST_WAIT) };
    }

    pub fn note_probe(&mut self, was_of_use: bool) {
        let wait = if was_of_use { 0 } else { self.wait.saturating_mul(2) };
        *self = Self { failures: 0, wait: wait.clamp(SHORTEST_WAIT, u32::MAX / 2) };
    }
}

/// The trials that start from the same node. It is the same at every width, so that the results are too. One more lane only sweeps that node.
const TRIALS_PER_GROUP: usize = MAX_LANES - 1;

/// The rounds that a trial gets, of two sweeps each.
const ROUNDS_PER_TRIAL: usize = 2;

/// Once only so many percent of the open places are left, the search does the rest sooner.
const PERCENT_LEFT: usize = 66;

/// Returns `node` without what the probe removes, and whether that is enough to make the search short. `marks` are its pencilmarks.
pub(super) fn probe<V: Vector>(
    simd: V::Token,
    mut node: Node,
    marks: Option<&Masks>,
) -> (Node, bool) {
    let mut board = Board::<V>::new(simd);
    if let Some(marks) = marks {
        (0..V::LEN).for_each(|lane| board.set_marks(lane, marks));
    }
    let (at_first, mut trials) = (node.open_places(), Vec::with_capacity(MAX_LANES));
    // The next triad to try, and the triads that have been tried since the last refutation.
    let (mut triad, mut in_vain) = (0, 0);
    while in_vain < TRIADS {
        trials.clear();
        trials.push(Guess::default());
        loop {
            let digits = node.open_digits_of(triad);
            if trials.len() + digits.count_ones() as usize > 1 + TRIALS_PER_GROUP
                || in_vain == TRIADS
            {
                break;
            }
            trials.extend(
                values_in(digits.into())
                    .map(|digit| Guess { triad: triad as u16, digit: 1 << digit }),
            );
            (triad, in_vain) = ((triad + 1) % TRIADS, in_vain + 1);
        }
        match try_group(simd, &mut board, &mut node, &trials, marks.is_some()) {
            None => return (Node::DEAD, true),
            Some(0) => {}
            Some(_) => in_vain = 0,
        }
        if node.open_places() * 100 <= at_first * PERCENT_LEFT {
            return (node, true);
        }
    }
    (node, false)
}

/// Removes from `node` the `trials` that are refuted, and returns their number. `None` if the first is, which assumes nothing.
#[inline(never)]
#[simd]
fn try_group<V: Vector>(
    simd: V::Token,
    board: &mut Board<V>,
    node: &mut Node,
    trials: &[Guess],
    has_marks: bool,
) -> Option<u32> {
    let (start, mut refuted) = (*node, 0);
    for (number, trials) in trials.chunks(V::LEN).enumerate() {
        board.spread(&start, trials);
        let mut dead = 0;
        for _ in 0..ROUNDS_PER_TRIAL {
            dead |= if has_marks {
                board.propagate::<true>(simd)
            } else {
                board.propagate::<false>(simd)
            }
            .dead;
        }
        if number == 0 {
            *node = board.first_node();
        }
        refuted |= dead << (number * V::LEN);
    }
    refuted &= u32::MAX >> (MAX_LANES - trials.len());
    for trial in each_lane(refuted).map(|lane| trials[lane]) {
        node.0[usize::from(trial.triad)] &= !trial.digit;
    }
    (refuted & 1 == 0).then_some(refuted.count_ones())
}
