//! The SIMD engine: one search node in each lane. `docs/engine.md` explains it.
//!
//! ```text
//! each round:                                                            (schedule/)
//!     propagate in all lanes                                             (sweep.rs, rules.rs)
//!     solved:   record the solution, then go on as if dead
//!     dead:     pop the puzzle's stack; if it is empty, the lane is free
//!     stalled:  guess, and push the other side of the guess              (branch.rs, pace.rs)
//!     give the free lanes new puzzles, or nodes from the stacks          (board.rs)
//! ```
//!
//! The three strategies differ in that last line: see [`Sharing`]. Before it gets a lane, a puzzle
//! of a batch has had its opening (`opening.rs`), and a lone one its first guesses (`solo.rs`).

mod board;
mod branch;
mod node;
mod opening;
mod pace;
mod rules;
mod schedule;
mod solo;
mod spread;
mod sweep;
mod vector;
mod work;

use std::time::{Duration, Instant};

use fearless_simd::{Fallback, Level, u16x8};

use self::node::Masks;
use self::schedule::{Engine, MAX_LANES};
use self::vector::Vector;
use self::work::{Roots, Work};
use super::goal::{End, Goal, Helpers, Tally, Visit};
use super::outcome::Values;
use super::search::{BatchStrategy, Feed};
use super::simd::Available;
use super::{Outcome, Registered, Timing};
use crate::grid::{Grid, Sudoku};

pub(super) const LANES: Registered = Registered {
    name: "lanes",
    summary: "One puzzle per SIMD lane",
    vectorised: true,
    takes: |grid| grid.shape().is_classic(),
    build: |simd| build(simd, Sharing::Never),
};

pub(super) const WIDE: Registered = Registered {
    name: "wide",
    summary: "One puzzle at a time, its search tree spread over the lanes",
    vectorised: true,
    takes: |grid| grid.shape().is_classic(),
    build: |simd| build(simd, Sharing::Always),
};

/// The engine as `auto` runs it: as `lanes`, and as `wide` once no puzzle is waiting.
pub(super) fn for_auto(simd: Available) -> Box<dyn BatchStrategy> {
    build(simd, Sharing::InTail)
}

/// Up to so many puzzles, `auto` is quicker taking one after another than with most lanes idle.
const MOST_TAKEN_SINGLY: usize = 4;

/// When several lanes work on one puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sharing {
    /// Nothing in a lane then depends on its neighbours, so the solution found and the node counts
    /// are the same at every vector width, chunk size and thread count.
    Never,
    /// Once no puzzle is waiting for a lane.
    InTail,
    /// The next puzzle only starts when this one is done.
    Always,
}

fn build(simd: Available, sharing: Sharing) -> Box<dyn BatchStrategy> {
    match simd.token() {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(simd) => Lanes::<fearless_simd::u16x32<_>>::boxed(simd, sharing),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(simd) => Lanes::<fearless_simd::u16x16<_>>::boxed(simd, sharing),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse4_2(simd) => Lanes::<u16x8<_>>::boxed(simd, sharing),
        #[cfg(target_arch = "aarch64")]
        Level::Neon(simd) => Lanes::<u16x8<_>>::boxed(simd, sharing),
        _ => Lanes::<u16x8<_>>::boxed(Fallback::new(), sharing),
    }
}

/// The engine at the width of AVX-512, for testing it on a CPU that has only AVX2.
#[cfg(test)]
pub(super) const AT_32_LANES: [Registered; 3] = {
    fn build_32(simd: Available, sharing: Sharing) -> Box<dyn BatchStrategy> {
        match simd.token() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(simd) => Lanes::<fearless_simd::u16x32<_>>::boxed(simd, sharing),
            _ => build(simd, sharing),
        }
    }
    [
        Registered { build: |simd| build_32(simd, Sharing::Never), ..LANES },
        Registered { build: |simd| build_32(simd, Sharing::Always), ..WIDE },
        Registered {
            build: |simd| build_32(simd, Sharing::InTail),
            name: "auto at 32 lanes",
            ..LANES
        },
    ]
};

struct Lanes<V: Vector> {
    engine: Engine<V>,
    sharing: Sharing,
    /// For each puzzle of a batch, the rounds for which it occupied a lane.
    lane_rounds: Vec<u64>,
}

impl<V: Vector> Lanes<V> {
    fn boxed(simd: V::Token, sharing: Sharing) -> Box<dyn BatchStrategy> {
        Box::new(Self { engine: Engine::new(simd), sharing, lane_rounds: Vec::new() })
    }

    /// `auto` does not share where that would change an answer from run to run: under a node
    /// budget, and where a batch asks for any one solution.
    fn sharing_for(&self, goal: &Goal) -> Sharing {
        let would_vary =
            goal.has_node_budget() || (goal.solutions == 1 && goal.helpers != Helpers::AllLanes);
        if self.sharing == Sharing::InTail && would_vary { Sharing::Never } else { self.sharing }
    }
}

impl<V: Vector> BatchStrategy for Lanes<V> {
    fn solve(
        &mut self,
        puzzles: &[Sudoku],
        goal: &Goal,
        outcomes: &mut [Outcome],
        mut visit: Visit<'_>,
    ) {
        self.run(Roots::Clues(puzzles), goal, outcomes, &mut visit);
    }

    fn solve_grids(
        &mut self,
        grids: &[Grid],
        goal: &Goal,
        visit: &mut Visit<'_>,
    ) -> Vec<Outcome<Values>> {
        let masks_of = |grid: &Grid| std::array::from_fn(|cell| grid.masks()[cell] as u16);
        let roots: Vec<Masks> = grids.iter().map(masks_of).collect();
        let mut outcomes = vec![Outcome::PENDING; grids.len()];
        self.run(Roots::Candidates(&roots), goal, &mut outcomes, visit);
        outcomes.into_iter().map(|outcome| outcome.map(|solution| solution.0.into())).collect()
    }

    fn solve_feed(&mut self, feed: &mut dyn Feed, goal: &Goal) {
        let sharing = self.sharing_for(goal);
        self.engine.clear();
        self.engine.run(&mut Work {
            puzzles: Roots::Feed { wants_solutions: feed.wants_solutions(), feed },
            waiting: 0..if goal.check_cancel().is_break() { 0 } else { usize::MAX },
            goal,
            outcomes: &mut [Outcome { timing: Timing::Unmeasured, ..Outcome::PENDING }; MAX_LANES],
            lane_rounds: &mut [0; MAX_LANES],
            visit: &mut None,
            sharing,
            pause_after: u64::MAX,
        });
    }
}

impl<V: Vector> Lanes<V> {
    fn run(
        &mut self,
        puzzles: Roots<'_>,
        goal: &Goal,
        outcomes: &mut [Outcome],
        visit: &mut Visit<'_>,
    ) {
        let (started, mut sharing) = (Instant::now(), self.sharing_for(goal));
        if sharing == Sharing::InTail && outcomes.len() <= MOST_TAKEN_SINGLY {
            sharing = Sharing::Always;
        }
        let may_spread = sharing != Sharing::Never && visit.is_none() && spread::suits(goal);
        self.engine.clear();
        self.lane_rounds.clear();
        self.lane_rounds.resize(outcomes.len(), 0);
        let mut work = Work {
            puzzles,
            waiting: 0..outcomes.len(),
            goal,
            outcomes,
            lane_rounds: &mut self.lane_rounds,
            visit,
            sharing,
            pause_after: if may_spread { spread::ROUNDS_PER_TASK } else { u64::MAX },
        };
        let mut spread_times = Vec::new();
        while !work.waiting.is_empty() && goal.check_cancel().is_continue() {
            self.engine.run(&mut work);
            while let Some(unfinished) = self.engine.take_unfinished() {
                let (index, began) = (unfinished.puzzle, Instant::now());
                work.lane_rounds[index] += unfinished.lane_rounds;
                let (simd, has_pencilmarks) = (self.engine.simd, work.has_pencilmarks());
                spread::finish::<V>(
                    simd,
                    unfinished,
                    has_pencilmarks,
                    goal,
                    &mut work.outcomes[index],
                );
                spread_times.push((index, began.elapsed()));
            }
        }
        let never_started = work.waiting.start;
        for outcome in &mut outcomes[never_started..] {
            outcome.conclude(LANES.name, Tally::ROOT, End::Cancelled);
        }
        let on_all_threads = spread_times.iter().map(|&(_, time)| time).sum();
        share_time(outcomes, &self.lane_rounds, started.elapsed().saturating_sub(on_all_threads));
        for (index, time) in spread_times {
            outcomes[index].time_ns += time.as_nanos() as u64;
        }
    }
}

/// Gives each outcome its share of `elapsed`. Rounding the running total, and not each share, makes
/// the shares add up.
fn share_time(outcomes: &mut [Outcome], lane_rounds: &[u64], elapsed: Duration) {
    let timing = if outcomes.len() == 1 { Timing::Exact } else { Timing::Shared };
    let per_round = elapsed.as_nanos() as f64 / lane_rounds.iter().sum::<u64>() as f64;
    let (mut rounds_so_far, mut given) = (0, 0);
    for (outcome, &rounds) in outcomes.iter_mut().zip(lane_rounds) {
        rounds_so_far += rounds as i64;
        let due = (rounds_so_far as f64 * per_round + 0.5) as i64;
        outcome.time_ns = (due - given) as u64;
        outcome.timing = timing;
        given = due;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_follow_the_rounds_and_add_up_to_the_measured_time() {
        let mut outcomes = [Outcome::PENDING; 4];
        share_time(&mut outcomes, &[1, 1, 1, 3], Duration::from_nanos(1000));
        assert_eq!(outcomes.map(|outcome| outcome.time_ns), [167, 166, 167, 500]);
        assert!(outcomes.iter().all(|outcome| outcome.timing == Timing::Shared));
    }
}
