//! Following `dlx` and `bitboard` move by move.
//!
//! A strategy is generic over its tracer and makes each event in a closure, so the tracer `()`
//! compiles to nothing.

use std::ops::ControlFlow;

use super::goal::End;

/// Digits count from 0. Constraints are the 81 cells, and then nine digits for each row, column and box.
#[expect(missing_docs, reason = "it is for the dancing-links page alone")]
pub enum Event {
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

/// What follows a search.
pub trait Tracer {
    /// Hears of one move.
    fn note(&mut self, event: impl FnOnce() -> Event);

    /// Dancing links calls it before each node, and ends the search if it breaks.
    #[inline(always)]
    #[expect(private_interfaces, reason = "only the library's own tracers end a search")]
    fn before_node(&mut self) -> ControlFlow<End> {
        ControlFlow::Continue(())
    }
}

impl Tracer for () {
    #[inline(always)]
    fn note(&mut self, _: impl FnOnce() -> Event) {}
}
