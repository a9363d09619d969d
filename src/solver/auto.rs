//! The strategy that picks a strategy.

use super::dlx::Dlx;
use super::goal::{End, Goal, Visit};
use super::outcome::Values;
use super::search::{BatchStrategy, Feed};
use super::{Outcome, Registered, lanes, race, sat};
use crate::grid::{Grid, Sudoku};

pub(super) const AUTO: Registered = Registered {
    name: "auto",
    summary: "The fastest for the input",
    vectorised: true,
    takes: |_| true,
    build: |simd| {
        Box::new(Auto {
            engine: lanes::for_auto(simd),
            dlx: Dlx::default(),
            sat: (sat::SAT.build)(simd),
        })
    },
};

struct Auto {
    engine: Box<dyn BatchStrategy>,
    dlx: Dlx,
    sat: Box<dyn BatchStrategy>,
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

    fn solve_grids(
        &mut self,
        grids: &[Grid],
        goal: &Goal,
        visit: &mut Visit<'_>,
    ) -> Vec<Outcome<Values>> {
        if grids.iter().all(lanes::LANES.takes) {
            return self.engine.solve_grids(grids, goal, visit);
        }
        grids.chunks(1).flat_map(|grid| self.solve_other_shape(grid, goal, visit)).collect()
    }

    fn solve_feed(&mut self, feed: &mut dyn Feed, goal: &Goal) {
        self.engine.solve_feed(feed, goal);
    }
}

impl Auto {
    /// Dancing links is quicker on a small grid and at listing solutions, but it can stall where
    /// SAT does not. So it gets a short trial, and the whole search only if that goes well.
    fn solve_other_shape(
        &mut self,
        grid: &[Grid],
        goal: &Goal,
        visit: &mut Visit<'_>,
    ) -> Vec<Outcome<Values>> {
        const TRIAL_NODES_PER_CELL: u64 = 50;

        /// With more clues, dancing links is seldom much quicker than SAT at a verdict.
        const MOST_SPARSE_PERCENT: usize = 31;

        let (shape, is_counting) = (grid[0].shape(), goal.is_count());
        if shape.size() > 10 && !is_counting {
            let is_sparse = grid[0].clues() * 100 <= shape.cells() * MOST_SPARSE_PERCENT;
            if is_sparse && visit.is_none() && grid[0].conflict().is_none() {
                return vec![race::solve(&mut self.dlx, &grid[0], goal)];
            }
            return self.sat.solve_grids(grid, goal, visit);
        }
        let max_nodes = goal.max_nodes.min(TRIAL_NODES_PER_CELL * shape.cells() as u64);
        let trial = self.dlx.solve_grids(grid, &Goal { max_nodes, ..goal.clone() }, &mut None);
        let is_cut_short = trial[0].end == End::OutOfNodes && max_nodes < goal.max_nodes;
        if !is_cut_short && visit.is_none() {
            return trial;
        }
        let goal = Goal {
            timeout: goal.timeout.map(|timeout| timeout.saturating_sub(trial[0].time())),
            ..goal.clone()
        };
        let is_going_well = !is_cut_short || (is_counting && trial[0].solution_count() > 1);
        let mut outcome = if is_going_well {
            self.dlx.solve_grids(grid, &goal, visit)
        } else {
            self.sat.solve_grids(grid, &goal, visit)
        };
        outcome[0].time_ns += trial[0].time_ns;
        outcome
    }
}
