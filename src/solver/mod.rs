//! The solving strategies, and the [`Solver`] that runs any of them.

mod auto;
mod backtrack;
mod bitboard;
mod blame;
mod cancel;
mod custom;
mod dlx;
mod exact_cover;
mod follow;
mod goal;
mod lanes;
mod options;
mod outcome;
mod pool;
mod probe;
mod puzzle;
mod race;
mod registry;
mod runner;
mod sat;
mod search;
mod simd;
#[cfg(test)]
mod tests;
mod trace;

pub use cancel::Cancel;
pub use custom::{Stop, Strategy};
pub use follow::follow;
pub(crate) use goal::{End, Goal, Helpers, Visit};
pub use options::{Mode, Options, OptionsError};
pub use outcome::{Outcome, Status, Timing};
pub(crate) use pool::CountingPool;
pub(crate) use probe::{Interrupted, Prober, Probes};
pub(crate) use puzzle::Puzzle;
use registry::Registered;
pub use registry::{UnsupportedShape, strategies, strategy_summaries};
pub use runner::Solver;
pub use sat::write_dimacs;
pub use search::Search;
pub(crate) use search::run_search;
pub use simd::SimdLevel;
pub use trace::Event;
