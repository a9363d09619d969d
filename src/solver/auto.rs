//! The strategy that picks a strategy.
//!
//! The engine is by far the quickest at each node, but it does not learn. So outside classic grids, it hands
//! a search that grows long to `learn`, which also takes all grids that are too large for it.

use super::goal::{End, Goal, Tally, Visit};
use super::learn::Learner;
use super::patience::{LONG_TRIAL, Patience};
use super::search::{BatchStrategy, Feed};
use super::shaped::{Cells, Results, Shaped};
use super::unused_digits::put_in_order;
use super::{Outcome, Registered, lanes};
use crate::grid::Sudoku;

pub(super) const AUTO: Registered = Registered {
    name: "auto",
    summary: "The fastest for the input",
    vectorised: true,
    takes: |_, _| true,
    build: |simd| {
        Box::new(Auto {
            engine: lanes::for_auto(simd),
            learner: Learner::default(),
            patience: Patience::NEW,
        })
    },
};

struct Auto {
    engine: Box<dyn BatchStrategy>,
    learner: Learner,
    patience: Patience,
}

impl BatchStrategy for Auto {
    fn solve(
        &mut self,
        puzzles: &[Sudoku],
        goal: &Goal,
        outcomes: &mut [Outcome],
        visit: Visit<'_>,
    ) {
        self.engine.solve(puzzles, goal, outcomes, visit);
    }

    fn solve_shaped(
        &mut self,
        puzzles: Shaped<'_>,
        goal: &Goal,
        mut results: Results<'_>,
        visit: &mut Visit<'_>,
    ) {
        if !lanes::takes(puzzles.shape) {
            return self.learner.solve_shaped(puzzles, goal, results, visit);
        }
        if puzzles.shape.is_classic() || goal.is_trial {
            return self.engine.solve_shaped(puzzles, goal, results, visit);
        }
        // Where it shows which strategy has answered, that must not depend on the puzzles before.
        let must_repeat = goal.has_node_budget() || goal.solutions == 1 || visit.is_some();
        let (count, mut start) = (results.outcomes.len(), 0);
        while start < count {
            let (most, nodes) =
                if must_repeat { (count, LONG_TRIAL) } else { self.patience.next_piece() };
            let piece = start..count.min(start + most);
            // The trial seeks only a verdict. If it finds two solutions quickly, more are likely to come quickly too.
            let trial = Goal {
                max_nodes: goal.max_nodes.min(nodes),
                is_trial: !goal.has_node_budget(),
                ..goal.up_to_two()
            };
            self.engine.solve_shaped(
                puzzles.part(piece.clone()),
                &trial,
                results.part(piece.clone()),
                &mut None,
            );
            if !must_repeat {
                self.patience.note(&results.outcomes[piece.clone()]);
            }
            start = piece.end;
            for index in piece {
                self.follow_up(puzzles, index, goal, &mut results, visit);
            }
        }
    }

    fn solve_feed(&mut self, feed: &mut dyn Feed, goal: &Goal) {
        self.engine.solve_feed(feed, goal);
    }
}

impl Auto {
    /// Searches the puzzle with this index again, unless its trial has met `goal`.
    #[inline]
    fn follow_up(
        &mut self,
        puzzles: Shaped<'_>,
        index: usize,
        goal: &Goal,
        results: &mut Results<'_>,
        visit: &mut Visit<'_>,
    ) {
        let trial = results.outcomes[index];
        let is_long = trial.end == End::OutOfNodes && trial.nodes() < goal.max_nodes;
        let wants_more = trial.end == End::Enough && goal.is_count();
        if !(is_long || wants_more || visit.is_some()) {
            return;
        }
        let timeout = goal.timeout.map(|timeout| timeout.saturating_sub(trial.time()));
        let (puzzle, own) = (puzzles.part(index..index + 1), results.part(index..index + 1));
        if is_long {
            let rest = Goal { timeout, max_nodes: goal.max_nodes - trial.nodes(), ..goal.clone() };
            self.learn(puzzle, &rest, own, visit);
            results.outcomes[index].tally.nodes += trial.nodes();
            results.outcomes[index].tally.guesses += trial.guesses();
        } else {
            self.engine.solve_shaped(puzzle, &Goal { timeout, ..goal.clone() }, own, visit);
        }
        results.outcomes[index].time_ns += trial.time_ns;
    }

    fn learn(
        &mut self,
        puzzle: Shaped<'_>,
        goal: &Goal,
        mut results: Results<'_>,
        visit: &mut Visit<'_>,
    ) {
        let mut masks = puzzle.grid(0).masks().to_vec();
        if goal.is_count() || visit.is_some() || !put_in_order(puzzle.shape, &mut masks) {
            return self.learner.solve_shaped(puzzle, goal, results, visit);
        }
        let narrowed = Shaped { cells: Cells::Candidates(&masks), ..puzzle };
        self.learner.solve_shaped(
            narrowed,
            &Goal { solutions: 1, ..goal.clone() },
            results.all(),
            visit,
        );
        let outcome = &mut results.outcomes[0];
        if outcome.end == End::Enough {
            outcome.conclude(
                outcome.strategy,
                Tally { solutions: goal.solutions, ..outcome.tally },
                End::Enough,
            );
        }
    }
}
