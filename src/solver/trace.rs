//! Following `dlx` and `bitboard` move by move.
//!
//! A strategy is generic over its tracer and makes each event in a closure, so the tracer `()`
//! compiles to nothing.
#![cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `watch` reads events"))]

use std::ops::ControlFlow::Continue;

use super::dlx::Dlx;
use super::outcome::Values;
use super::search::Goal;
use super::{Outcome, bitboard};
use crate::grid::Grid;

/// Digits count from 0. Constraints are the 81 cells, and then nine digits for each row, column and box.
pub(crate) enum Event {
    /// A single is placed, before any search.
    Single {
        cell: usize,
        digit: usize,
    },
    /// The search takes a candidate for this constraint.
    Take {
        cell: usize,
        digit: usize,
        constraint: usize,
    },
    /// It gives back the last that it took.
    Untake,
    /// A constraint has no candidate left. Singles do not say which.
    DeadEnd(Option<usize>),
    Solution,
}

pub(crate) trait Tracer {
    fn note(&mut self, event: impl FnOnce() -> Event);
}

impl Tracer for () {
    #[inline(always)]
    fn note(&mut self, _: impl FnOnce() -> Event) {}
}

/// Runs `dlx` on a classic grid, or `bitboard` on classic clues, until it knows whether the solution
/// is unique or has entered `max_nodes`.
pub(crate) fn run(
    puzzle: &Grid,
    is_bitboard: bool,
    max_nodes: u64,
    tracer: &mut impl Tracer,
) -> Outcome<Values> {
    Goal { max_nodes, ..Goal::UNIQUE }.pursue(
        "traced",
        puzzle.shape().cells(),
        &mut None,
        |search| match puzzle.to_sudoku().filter(|_| is_bitboard) {
            _ if puzzle.conflict().is_some() => Continue(()),
            Some(clues) => bitboard::explore(&mut Dlx::with_blame(), &clues, search, tracer),
            None => Dlx::default().cover(puzzle.shape(), puzzle.masks(), search, tracer),
        },
    )
}
