//! One long count on all threads.
//!
//! A task searches some subtrees for a fixed number of rounds. What it has not finished by then, it
//! deals into two new tasks, which idle threads steal. So the work divides however lopsided the
//! tree is.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::node::{Masks, Node};
use super::schedule::{Engine, Unfinished};
use super::vector::Vector;
use super::work::{Roots, Work};
use super::{Sharing, WIDE};
use crate::solver::Outcome;
use crate::solver::goal::{End, Goal, Helpers, Tally};

/// A few milliseconds: long beside the cost of a task, short beside a count worth spreading.
pub(super) const ROUNDS_PER_TASK: u64 = 4096;

/// Whether `goal` is a count that may use the threads of the current rayon pool.
pub(super) fn suits(goal: &Goal) -> bool {
    goal.helpers == Helpers::Pool
        && goal.is_count()
        && !goal.has_node_budget()
        && rayon::current_num_threads() > 1
}

/// Finishes `search`, and concludes `outcome`, which holds its first solution if it has one.
pub(super) fn finish<V: Vector>(
    simd: V::Token,
    search: Unfinished,
    has_pencilmarks: bool,
    goal: &Goal,
    outcome: &mut Outcome,
) {
    let total = Mutex::new(Total {
        tally: search.tally,
        spent: search.spent,
        end: End::Exhausted,
        outcome,
    });
    let count = Count::<V> { simd, marks: search.marks, has_pencilmarks, goal, total };
    rayon::scope(|scope| count.task(scope, search.nodes));
    let Total { tally, end, outcome, .. } = &mut *count.total();
    outcome.conclude(WIDE.name, *tally, *end);
}

struct Total<'a> {
    tally: Tally,
    /// The time that it has been charged. It shares the threads with other counts.
    spent: Duration,
    /// `Exhausted` until something stops the count.
    end: End,
    outcome: &'a mut Outcome,
}

struct Count<'a, V: Vector> {
    simd: V::Token,
    marks: Masks,
    has_pencilmarks: bool,
    goal: &'a Goal,
    total: Mutex<Total<'a>>,
}

impl<'a, V: Vector> Count<'a, V> {
    fn total(&self) -> MutexGuard<'_, Total<'a>> {
        self.total.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn task<'s>(&'s self, scope: &rayon::Scope<'s>, nodes: Vec<Node>) {
        if nodes.is_empty() || self.total().end != End::Exhausted {
            return;
        }
        let (mut engine, mut outcome) = (Engine::<V>::new(self.simd), [Outcome::PENDING]);
        let began = Instant::now();
        engine.resume(nodes, &self.marks);
        let (goal, outcomes, visit) =
            (&Goal { solutions: u64::MAX, ..Goal::UNIQUE }, &mut outcome, &mut None);
        engine.run(&mut Work {
            puzzles: if self.has_pencilmarks { Roots::Candidates(&[]) } else { Roots::Clues(&[]) },
            waiting: 0..0,
            lane_rounds: &mut [0],
            goal,
            outcomes,
            visit,
            sharing: Sharing::Always,
            pause_after: ROUNDS_PER_TASK,
        });
        let (tally, left) = engine
            .take_unfinished()
            .map_or((outcome[0].tally, Vec::new()), |left| (left.tally, left.nodes));
        self.add(tally, &outcome[0], began.elapsed());
        // The task spawned last runs next on this thread. It gets the deep nodes, which keeps the
        // queue as short as a stack, and leaves the large subtrees to be stolen.
        let (shallow, deep) = left.split_at(left.len() / 2);
        for half in [shallow.to_vec(), deep.to_vec()] {
            scope.spawn(move |scope| self.task(scope, half));
        }
    }

    fn add(&self, tally: Tally, part: &Outcome, time: Duration) {
        let total = &mut *self.total();
        if total.tally.solutions == 0 {
            total.outcome.first = part.first;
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
