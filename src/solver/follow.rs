//! Running `dlx` or `bitboard` with a tracer.

use std::ops::ControlFlow::Continue;

use super::bitboard;
use super::dlx::Dlx;
use super::goal::Goal;
use super::search::run_search;
use super::trace::{Event, Tracer};
use crate::grid::Grid;

/// Runs `dlx` on a classic grid, or `bitboard` on classic clues, until it knows whether the solution
/// is unique or has entered `max_nodes`. `hear` gets each move.
pub fn follow(puzzle: &Grid, is_bitboard: bool, max_nodes: u64, hear: &mut dyn FnMut(Event)) {
    let tracer = &mut Listener(hear);
    let goal = Goal { max_nodes, ..Goal::UNIQUE };
    run_search(&goal, "traced", puzzle.shape().cells(), &mut None, |search| {
        match puzzle.to_sudoku().filter(|_| is_bitboard) {
            _ if puzzle.conflict().is_some() => Continue(()),
            Some(clues) => bitboard::explore(&mut Dlx::with_blame(), &clues, search, tracer),
            None => Dlx::default().cover(puzzle.shape(), puzzle.masks(), search, tracer),
        }
    });
}

struct Listener<'a>(&'a mut dyn FnMut(Event));

impl Tracer for Listener<'_> {
    fn note(&mut self, event: impl FnOnce() -> Event) {
        (self.0)(event());
    }
}
