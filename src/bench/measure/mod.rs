//! Running the contestants. This step writes raw samples and draws no conclusion.

#[cfg(unix)]
mod child;
mod contest;
mod contestant;
mod corpus;
mod counter;
mod culprits;
#[cfg(unix)]
mod dialect;
#[cfg(unix)]
mod engine;
mod fingerprint;
mod grids;
#[cfg(unix)]
pub mod host;
mod judge;
#[cfg(unix)]
mod library;
mod machine;
mod own_program;
mod probes;
mod schedule;
#[cfg(unix)]
mod scorer;
mod strategy;

pub use contestant::Contestant;
pub use corpus::Corpus;
pub use grids::Takes;
pub use own_program::OwnProgram;
pub use schedule::{Overtime, Plan, measure};
pub use strategy::{STRATEGY_HOST, solve_for_counter};
#[cfg(unix)]
pub use {
    child::kill_all_children, dialect::Dialect, engine::Engine, library::Library,
    scorer::LibraryScorer,
};
