//! One long count on all threads.
//!
//! A task searches some subtrees for a fixed number of rounds. What it has not finished by then, it
//! deals into two new tasks, which idle threads steal. So the work divides however lopsided the
//! tree is.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::kernel::Kernel;
use super::schedule::{Engine, Unfinished};
use super::work::{Places, Roots, Sharing, WIDE_NAME, Work};
use crate::solver::Outcome;
use crate::solver::goal::{End, Goal, Helpers, Tally};
use crate::solver::shaped::{Cells, Results};

/// A few milliseconds: long beside the cost of a task, short beside a count worth spreading.
pub(super) const ROUNDS_PER_TASK: u64 = 4096;

/// Whether `goal` is a count that may use the threads of the current rayon pool.
pub(super) fn suits(goal: &Goal) -> bool {
    goal.helpers == Helpers::Pool
        && goal.is_count()
        && !goal.has_node_budget()
        && rayon::current_num_threads() > 1
}

/// Finishes a `search` that `kernel` has begun for `work`, and concludes its outcome.
pub(super) fn finish<K: Kernel>(
    kernel: &K,
    search: Unfinished<K::Node>,
    work: &mut Work<'_, '_, '_>,
) {
    let Unfinished { puzzle, slot, tally, spent, nodes, .. } = search;
    let (goal, has_sudokus) = (work.goal, work.has_sudokus());
    let total = Mutex::new(Total {
        tally,
        spent,
        end: End::Exhausted,
        first: work.places.solution(puzzle),
    });
    let count = Count { kernel, slot, has_sudokus, goal, total };
    rayon::scope(|scope| count.task(scope, nodes));
    let Total { tally, end, .. } = count.total.into_inner().unwrap_or_else(PoisonError::into_inner);
    work.places.conclude(puzzle, WIDE_NAME, tally, end);
}

struct Total<'a> {
    tally: Tally,
    /// The time that it has been charged. It shares the threads with other counts.
    spent: Duration,
    /// `Exhausted` until something stops the count.
    end: End,
    /// The first solution, once there is one.
    first: &'a mut [u8],
}

struct Count<'a, K> {
    kernel: &'a K,
    slot: usize,
    has_sudokus: bool,
    goal: &'a Goal,
    total: Mutex<Total<'a>>,
}

impl<'a, K: Kernel> Count<'a, K> {
    fn total(&self) -> MutexGuard<'_, Total<'a>> {
        self.total.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn task<'s>(&'s self, scope: &rayon::Scope<'s>, nodes: Vec<K::Node>) {
        if nodes.is_empty() || self.total().end != End::Exhausted {
            return;
        }
        let mut engine = Engine::new(self.kernel.helper(self.slot));
        let (mut outcome, mut first) = ([Outcome::default()], vec![0; self.kernel.cells()]);
        let began = Instant::now();
        engine.resume(nodes);
        engine.run(&mut Work {
            puzzles: if self.has_sudokus {
                Roots::Sudokus(&[])
            } else {
                Roots::Cells(Cells::Clues(&[]))
            },
            waiting: 0..0,
            lane_rounds: &mut [0],
            goal: &Goal { solutions: u64::MAX, ..Goal::UNIQUE },
            places: Places::Flat(Results::new(&mut outcome, &mut first)),
            visit: &mut None,
            sharing: Sharing::Always,
            pause_after: ROUNDS_PER_TASK,
        });
        let (tally, left) = engine
            .take_unfinished()
            .map_or((outcome[0].tally, Vec::new()), |left| (left.tally, left.nodes));
        self.add(tally, &first, began.elapsed());
        // The task spawned last runs next on this thread. It gets the deep nodes, which keeps the
        // queue as short as a stack, and leaves the large subtrees to be stolen.
        let (shallow, deep) = left.split_at(left.len() / 2);
        for half in [shallow.to_vec(), deep.to_vec()] {
            scope.spawn(move |scope| self.task(scope, half));
        }
    }

    fn add(&self, tally: Tally, first: &[u8], time: Duration) {
        let total = &mut *self.total();
        if total.tally.solutions == 0 {
            total.first.copy_from_slice(first);
        }
        total.tally.solutions =
            total.tally.solutions.saturating_add(tally.solutions).min(self.goal.solutions);
        total.tally.nodes += tally.nodes;
        total.tally.guesses += tally.guesses;
        total.spent += time / rayon::current_num_threads() as u32;
        if total.tally.solutions == self.goal.solutions {
            total.end = End::Enough;
        } else if let Some(end) = self.goal.check_time(total.spent, Instant::now()).break_value() {
            total.end = end;
        }
    }
}
