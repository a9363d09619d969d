//! One puzzle in each SIMD lane.
//!
//! A solver that takes one puzzle at a time waits on long chains of dependent steps and on
//! mispredicted branches. Here a round of propagation runs on all lanes with neither, and only
//! the lanes that need something are then attended to:
//!
//! ```text
//! while a lane is busy:
//!     propagate in all lanes                                             (sweep.rs)
//!     solved:   record the solution, then go on as if dead
//!     dead:     pop the lane's own stack; if it is empty, the puzzle is done
//!     stalled:  guess, and push the other side of the guess              (branch.rs)
//!     load the next puzzles into the free lanes                          (board.rs)
//! ```
//!
//! Nothing that happens in a lane depends on its neighbours, so the solution found and the node
//! counts are the same at every vector width, chunk size and thread count.

mod board;
mod branch;
mod sweep;
mod vector;

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use fearless_simd::{Fallback, Level, Simd, u16x8};

use self::board::{Board, Node};
use self::vector::{LaneSet, Vector, each_lane};
use super::search::{End, Goal, Strategy, Tally, Visit};
use super::{Outcome, Registered, Timing};
use crate::grid::Sudoku;

pub(super) const STRATEGY: Registered = Registered {
    name: "lanes",
    summary: "One puzzle per SIMD lane",
    vectorised: true,
    build: |simd| match simd.token() {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(simd) => Lanes::<fearless_simd::u16x32<_>>::boxed(simd),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(simd) => Lanes::<fearless_simd::u16x16<_>>::boxed(simd),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse4_2(simd) => Lanes::<u16x8<_>>::boxed(simd),
        #[cfg(target_arch = "aarch64")]
        Level::Neon(simd) => Lanes::<u16x8<_>>::boxed(simd),
        _ => Lanes::<u16x8<_>>::boxed(Fallback::new()),
    },
};

/// The engine at the width of AVX-512, for testing it on a CPU that has only AVX2.
#[cfg(test)]
pub(super) const AT_32_LANES: Registered = Registered {
    build: |simd| match simd.token() {
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(simd) => Lanes::<fearless_simd::u16x32<_>>::boxed(simd),
        _ => (STRATEGY.build)(simd),
    },
    ..STRATEGY
};

const MAX_LANES: usize = LaneSet::BITS as usize;

/// Reading the clock costs a twentieth of a round.
const ROUNDS_PER_CLOCK_READING: u64 = 32;

/// The search that occupies a lane.
struct Slot {
    puzzle: usize,
    tally: Tally,
    first_round: u64,
    /// When the clock was first read during this search.
    seen_at: Option<Instant>,
    /// The untried sides of the guesses that lead to the lane's node, up to `depth`. Each of those
    /// guesses tied a digit to one row or one column of a box, so there are at most 9 * 9 * 2.
    stack: Vec<Node>,
    depth: usize,
}

struct Lanes<V: Vector> {
    simd: V::Token,
    board: Board<V>,
    slots: [Slot; MAX_LANES],
}

impl<V: Vector> Strategy for Lanes<V> {
    fn solve(
        &mut self,
        puzzles: &[Sudoku],
        goal: &Goal,
        outcomes: &mut [Outcome],
        mut visit: Visit<'_>,
    ) {
        let started = Instant::now();
        let (board, slots, visit) = (&mut self.board, &mut self.slots, &mut visit);
        self.simd.vectorize(
            #[inline(always)]
            || Batch { board, slots, goal, outcomes, visit, busy: 0, round: 0 }.run(puzzles),
        );
        share_time(outcomes, started.elapsed());
    }
}

impl<V: Vector> Lanes<V> {
    fn boxed(simd: V::Token) -> Box<dyn Strategy> {
        let slot = |_| Slot {
            puzzle: 0,
            tally: Tally::ROOT,
            first_round: 0,
            seen_at: None,
            stack: Vec::new(),
            depth: 0,
        };
        Box::new(Self { simd, board: Board::new(simd), slots: std::array::from_fn(slot) })
    }
}

/// One call of [`Strategy::solve`].
struct Batch<'a, 'v, V> {
    board: &'a mut Board<V>,
    slots: &'a mut [Slot; MAX_LANES],
    goal: &'a Goal,
    outcomes: &'a mut [Outcome],
    visit: &'a mut Visit<'v>,
    busy: LaneSet,
    round: u64,
}

impl<V: Vector> Batch<'_, '_, V> {
    #[inline(always)]
    fn run(mut self, puzzles: &[Sudoku]) {
        let all_lanes = LaneSet::MAX >> (MAX_LANES - V::LEN);
        let mut waiting = puzzles.iter().enumerate();
        loop {
            for (lane, (index, puzzle)) in each_lane(all_lanes & !self.busy).zip(&mut waiting) {
                self.start(lane, index, puzzle);
            }
            if self.busy == 0 {
                return;
            }
            self.round += 1;
            let verdicts = self.board.round(self.busy);
            for lane in each_lane(verdicts.solved) {
                let flow = self.record_solution(lane);
                self.finish_on_break(lane, flow);
            }
            for lane in each_lane((verdicts.dead | verdicts.solved) & self.busy) {
                let flow = self.backtrack(lane);
                self.finish_on_break(lane, flow);
            }
            for lane in each_lane(verdicts.stalled) {
                let flow = self.guess(lane);
                self.finish_on_break(lane, flow);
            }
            if self.goal.watches_clock() && self.round.is_multiple_of(ROUNDS_PER_CLOCK_READING) {
                self.evict_overdue();
            }
        }
    }

    #[inline(always)]
    fn start(&mut self, lane: usize, index: usize, puzzle: &Sudoku) {
        let slot = &mut self.slots[lane];
        (slot.puzzle, slot.tally, slot.depth) = (index, Tally::ROOT, 0);
        (slot.first_round, slot.seen_at) = (self.round, None);
        self.board.load(lane, puzzle);
        self.busy |= 1 << lane;
    }

    #[inline(always)]
    fn record_solution(&mut self, lane: usize) -> ControlFlow<End> {
        let slot = &mut self.slots[lane];
        slot.tally.record(
            self.goal,
            &mut self.outcomes[slot.puzzle].first,
            self.visit,
            #[inline(always)]
            |solution| self.board.read_solution(lane, solution),
        )
    }

    #[inline(always)]
    fn backtrack(&mut self, lane: usize) -> ControlFlow<End> {
        let slot = &mut self.slots[lane];
        if slot.depth == 0 {
            return Break(End::Exhausted);
        }
        slot.tally.enter_node(self.goal)?;
        slot.depth -= 1;
        self.board.restore(lane, &slot.stack[slot.depth]);
        Continue(())
    }

    #[inline(always)]
    fn guess(&mut self, lane: usize) -> ControlFlow<End> {
        let slot = &mut self.slots[lane];
        slot.tally.enter_node(self.goal)?;
        slot.tally.guesses += 1;
        if slot.depth == slot.stack.len() {
            slot.stack.push(Node::BLANK);
        }
        self.board.guess(lane, &mut slot.stack[slot.depth]);
        slot.depth += 1;
        Continue(())
    }

    /// Frees the lane if its search has ended. Until [`share_time`], an outcome's time holds the
    /// rounds that the search took.
    #[inline(always)]
    fn finish_on_break(&mut self, lane: usize, flow: ControlFlow<End>) {
        if let Break(end) = flow {
            let slot = &self.slots[lane];
            let outcome = &mut self.outcomes[slot.puzzle];
            outcome.conclude(slot.tally, end);
            outcome.time_ns = self.round - slot.first_round;
            self.busy &= !(1 << lane);
        }
    }

    #[inline(always)]
    fn evict_overdue(&mut self) {
        let now = Instant::now();
        for lane in each_lane(self.busy) {
            if self.goal.is_overdue(*self.slots[lane].seen_at.get_or_insert(now), now) {
                self.finish_on_break(lane, Break(End::OutOfTime));
            }
        }
    }
}

/// Replaces each outcome's rounds by its share of `elapsed`. Rounding the running total, and not
/// each share, makes the shares add up.
fn share_time(outcomes: &mut [Outcome], elapsed: Duration) {
    let timing = if outcomes.len() == 1 { Timing::Exact } else { Timing::Shared };
    let all_rounds: u64 = outcomes.iter().map(|outcome| outcome.time_ns).sum();
    let per_round = elapsed.as_nanos() as f64 / all_rounds as f64;
    let (mut rounds, mut given) = (0, 0);
    for outcome in outcomes {
        rounds += outcome.time_ns as i64;
        let due = (rounds as f64 * per_round + 0.5) as i64;
        (outcome.time_ns, outcome.timing) = ((due - given) as u64, timing);
        given = due;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_follow_the_rounds_and_add_up_to_the_measured_time() {
        let mut outcomes = [1, 1, 1, 3].map(|time_ns| Outcome { time_ns, ..Outcome::PENDING });
        share_time(&mut outcomes, Duration::from_nanos(1000));
        assert_eq!(outcomes.map(|outcome| outcome.time_ns), [167, 166, 167, 500]);
        assert!(outcomes.iter().all(|outcome| outcome.timing == Timing::Shared));
    }
}
