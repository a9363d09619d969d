//! The SIMD engine: one search node in each lane. `docs/engine.md` explains it.
//!
//! ```text
//! each round:                                                            (schedule/)
//!     propagate in all lanes                                             (the kernel)
//!     solved:   record the solution, then go on as if dead
//!     dead:     pop the puzzle's stack; if it is empty, the lane is free
//!     stalled:  guess, and push the other side of the guess              (the kernel, pace.rs)
//!     give the free lanes new puzzles, or nodes from the stacks          (tiles.rs)
//! ```
//!
//! The three strategies differ in that last line: see [`Sharing`]. There are two kernels: `classic` for the
//! usual 9x9, and `units` for every other shape of up to 16 digits.

mod classic;
mod kernel;
mod pace;
mod schedule;
mod spread;
mod tiles;
mod units;
mod vector;
mod work;

use std::time::{Duration, Instant};

use fearless_simd::{Fallback, Level, u16x8};

use self::classic::Classic;
use self::kernel::Kernel;
use self::schedule::Engine;
use self::units::{MOST_DIGITS, Units};
use self::vector::{MAX_LANES, Vector};
use self::work::{LANES_NAME, Places, Roots, Sharing, WIDE_NAME, Work};
use super::goal::{End, Goal, Helpers, Tally, Visit};
use super::search::{BatchStrategy, Feed};
use super::shaped::{Results, Shaped};
use super::simd::Available;
use super::{Outcome, Registered, Timing};
use crate::grid::{Shape, Sudoku};

pub(super) const LANES: Registered = Registered {
    name: LANES_NAME,
    summary: "One puzzle per SIMD lane",
    vectorised: true,
    takes: |shape, _| takes(shape),
    build: |simd| build(simd, Sharing::Never),
};

pub(super) const WIDE: Registered = Registered {
    name: WIDE_NAME,
    summary: "One puzzle at a time, its search tree spread over the lanes",
    vectorised: true,
    takes: |shape, _| takes(shape),
    build: |simd| build(simd, Sharing::Always),
};

/// Whether the engine can solve puzzles of `shape`.
pub(crate) fn takes(shape: &Shape) -> bool {
    shape.size() <= MOST_DIGITS
}

/// The engine as `auto` runs it: as `lanes`, and as `wide` once no puzzle is waiting.
pub(super) fn for_auto(simd: Available) -> Box<dyn BatchStrategy> {
    build(simd, Sharing::InTail)
}

/// Up to so many puzzles, `auto` is quicker taking one after another than with most lanes idle.
const MOST_TAKEN_SINGLY: usize = 4;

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
    classic: Engine<Classic<V>>,
    /// The engine for the last other shape.
    other: Option<Engine<Units<V>>>,
    runs: Runs,
}

/// What the runs on either kernel have in common.
struct Runs {
    sharing: Sharing,
    /// For each puzzle of a batch, the rounds for which it occupied a lane.
    lane_rounds: Vec<u64>,
}

impl<V: Vector> Lanes<V> {
    fn boxed(simd: V::Token, sharing: Sharing) -> Box<dyn BatchStrategy> {
        let runs = Runs { sharing, lane_rounds: Vec::new() };
        Box::new(Self { classic: Engine::new(Classic::new(simd)), other: None, runs })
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
        self.runs.run(
            &mut self.classic,
            Roots::Sudokus(puzzles),
            goal,
            Places::Classic(outcomes),
            &mut visit,
        );
    }

    fn solve_shaped(
        &mut self,
        puzzles: Shaped<'_>,
        goal: &Goal,
        results: Results<'_>,
        visit: &mut Visit<'_>,
    ) {
        let (shape, places) = (puzzles.shape, Places::Flat(results));
        if shape.is_classic() {
            let roots = puzzles.as_sudokus().map_or(Roots::Cells(puzzles.cells), Roots::Sudokus);
            return self.runs.run(&mut self.classic, roots, goal, places, visit);
        }
        let simd = self.classic.kernel.simd();
        self.other.take_if(|engine| engine.kernel.shape() != shape);
        let engine = self.other.get_or_insert_with(|| Engine::new(Units::new(simd, shape)));
        self.runs.run(engine, Roots::Cells(puzzles.cells), goal, places, visit);
    }

    fn solve_feed(&mut self, feed: &mut dyn Feed, goal: &Goal) {
        let unmeasured = Outcome { timing: Timing::Unmeasured, ..Outcome::PENDING };
        self.classic.clear();
        self.classic.run(&mut Work {
            puzzles: Roots::Feed { wants_solutions: feed.wants_solutions(), feed },
            waiting: 0..if goal.check_cancel().is_break() { 0 } else { usize::MAX },
            goal,
            places: Places::Classic(&mut [unmeasured; MAX_LANES]),
            lane_rounds: &mut [0; MAX_LANES],
            visit: &mut None,
            sharing: self.runs.sharing_for(goal),
            pause_after: u64::MAX,
        });
    }
}

impl Runs {
    /// `auto` does not share where that would change an answer from run to run: under a node
    /// budget, and where a batch asks for any one solution.
    fn sharing_for(&self, goal: &Goal) -> Sharing {
        let would_vary =
            goal.has_node_budget() || (goal.solutions == 1 && goal.helpers != Helpers::AllLanes);
        if self.sharing == Sharing::InTail && would_vary { Sharing::Never } else { self.sharing }
    }

    fn run<K: Kernel>(
        &mut self,
        engine: &mut Engine<K>,
        puzzles: Roots<'_>,
        goal: &Goal,
        places: Places<'_>,
        visit: &mut Visit<'_>,
    ) {
        let (started, mut sharing, count) = (Instant::now(), self.sharing_for(goal), places.len());
        if sharing == Sharing::InTail && count <= MOST_TAKEN_SINGLY {
            sharing = Sharing::Always;
        }
        let may_spread = sharing != Sharing::Never && visit.is_none() && spread::suits(goal);
        engine.clear();
        self.lane_rounds.clear();
        self.lane_rounds.resize(count, 0);
        let mut work = Work {
            puzzles,
            waiting: 0..count,
            goal,
            places,
            lane_rounds: &mut self.lane_rounds,
            visit,
            sharing,
            pause_after: if may_spread { spread::ROUNDS_PER_TASK } else { u64::MAX },
        };
        let mut spread_times = Vec::new();
        while !work.waiting.is_empty() && goal.check_cancel().is_continue() {
            engine.run(&mut work);
            while let Some(unfinished) = engine.take_unfinished() {
                let (index, began) = (unfinished.puzzle, Instant::now());
                work.lane_rounds[index] += unfinished.lane_rounds;
                spread::finish(&engine.kernel, unfinished, &mut work);
                spread_times.push((index, began.elapsed()));
            }
        }
        for never_started in work.waiting.start..count {
            work.places.conclude(never_started, LANES_NAME, Tally::ROOT, End::Cancelled);
        }
        let elapsed = started.elapsed();
        match work.places {
            Places::Classic(outcomes) => charge(outcomes, work.lane_rounds, elapsed, &spread_times),
            Places::Flat(results) => {
                charge(results.outcomes, work.lane_rounds, elapsed, &spread_times)
            }
        }
    }
}

/// Divides the time that has `elapsed` among `outcomes`. Some of it was spent on single counts, with all threads.
fn charge<S>(
    outcomes: &mut [Outcome<S>],
    lane_rounds: &[u64],
    elapsed: Duration,
    spread_times: &[(usize, Duration)],
) {
    let on_all_threads = spread_times.iter().map(|&(_, time)| time).sum();
    share_time(outcomes, lane_rounds, elapsed.saturating_sub(on_all_threads));
    for &(index, time) in spread_times {
        outcomes[index].time_ns += time.as_nanos() as u64;
    }
}

/// Gives each outcome its share of `elapsed`. Rounding the running total, and not each share, makes
/// the shares add up.
fn share_time<S>(outcomes: &mut [Outcome<S>], lane_rounds: &[u64], elapsed: Duration) {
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
