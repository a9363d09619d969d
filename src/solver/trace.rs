//! Following `dlx` and `bitboard` move by move.
//!
//! A strategy is generic over its tracer and makes each event in a closure, so the tracer `()`
//! compiles to nothing.

/// One move of a search that is [followed](crate::follow).
///
/// Cells and digits count from 0. Constraints are the 81 cells, and then nine digits for each row, column and box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A single is placed, before any search.
    Single {
        /// Where it is placed.
        cell: usize,
        /// What is placed.
        digit: usize,
    },
    /// The search takes a candidate.
    Take {
        /// The candidate's cell.
        cell: usize,
        /// The candidate's digit.
        digit: usize,
        /// The constraint that it was chosen to meet.
        constraint: usize,
    },
    /// It gives back the last that it took.
    Untake,
    /// A constraint has no candidate left. Singles do not say which.
    DeadEnd(Option<usize>),
    /// Every constraint is met.
    Solution,
}

/// What follows a search.
pub(crate) trait Tracer {
    /// Hears of one move.
    fn note(&mut self, event: impl FnOnce() -> Event);
}

impl Tracer for () {
    #[inline(always)]
    fn note(&mut self, _: impl FnOnce() -> Event) {}
}
