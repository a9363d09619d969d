//! Dancing links and SAT in turns, for a verdict on a large, sparse grid.
//!
//! On such a grid either may be a hundred times as fast as the other, and nothing tells which
//! beforehand. The turns are counted in nodes and not in time, so the result is repeatable.

use std::ops::ControlFlow::{self, Break, Continue};

use super::dlx::{self, Dlx};
use super::goal::{End, Goal};
use super::outcome::{Outcome, Values};
use super::sat::{self, DefaultRun};
use super::search::{Search, run_search};
use super::trace::{Event, Tracer};
use crate::grid::Grid;

/// So many nodes of dancing links take about as long as SAT does with an allowance of one.
const NODES_PER_DECISION: u64 = 64;

/// The nodes for each cell before SAT starts. Encoding the grid takes about twice as long as they do.
const HEAD_START: u64 = 192;

/// In decisions for each cell. SAT starts again from the root in each turn, so turns grow to this.
const LONGEST_TURN: u64 = 8;

/// Returns the outcome of the one that ends first.
pub(super) fn solve(dlx: &mut Dlx, grid: &Grid, goal: &Goal) -> Outcome<Values> {
    let cells = grid.shape().cells();
    let mut winner = None;
    let of_sat = run_search(goal, sat::SAT.name, cells, &mut None, |search| {
        let mut rival = Rival::new(grid, search);
        let of_dlx = run_search(goal, dlx::STRATEGY.name, cells, &mut None, |search| {
            dlx.cover(grid.shape(), grid.masks(), search, &mut rival)
        });
        match rival.end {
            Some(end) => Break(end),
            None if of_dlx.end == End::OutOfNodes => loop {
                rival.take_turn()?;
            },
            None => {
                winner = Some(of_dlx);
                Continue(())
            }
        }
    });
    winner.unwrap_or(of_sat)
}

/// The SAT search, which dancing links gives its turns.
struct Rival<'a, 's, 'v> {
    grid: &'a Grid,
    search: &'a mut Search<'s, 'v>,
    /// Encoding takes long, so it waits for the first turn.
    run: Option<DefaultRun>,
    /// The decisions of the next turn.
    turn: u64,
    nodes_until_turn: u64,
    end: Option<End>,
}

impl<'a, 's, 'v> Rival<'a, 's, 'v> {
    fn new(grid: &'a Grid, search: &'a mut Search<'s, 'v>) -> Self {
        let turn = grid.shape().cells() as u64;
        Self { grid, search, run: None, turn, nodes_until_turn: turn * HEAD_START, end: None }
    }

    #[cold]
    fn take_turn(&mut self) -> ControlFlow<End> {
        let run = match &mut self.run {
            Some(run) => run,
            none => none.insert(DefaultRun::start(self.grid, self.search)?),
        };
        run.advance(self.search, self.turn)?;
        self.turn = (2 * self.turn).min(LONGEST_TURN * self.grid.shape().cells() as u64);
        self.nodes_until_turn = self.turn * NODES_PER_DECISION;
        Continue(())
    }
}

impl Tracer for Rival<'_, '_, '_> {
    fn note(&mut self, _: impl FnOnce() -> Event) {}

    fn before_node(&mut self) -> ControlFlow<End> {
        self.nodes_until_turn -= 1;
        if self.nodes_until_turn == 0 {
            self.end = self.take_turn().break_value();
        }
        self.end.map_or(Continue(()), Break)
    }
}
