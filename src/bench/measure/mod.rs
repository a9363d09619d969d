//! Running the contestants. This step writes raw samples and draws no conclusion.

#[cfg(unix)]
mod child;
mod contestant;
mod corpus;
#[cfg(unix)]
mod engine;
#[cfg(unix)]
pub mod host;
mod judge;
#[cfg(unix)]
mod library;
mod machine;
mod schedule;
mod strategy;

#[cfg(unix)]
pub use child::kill_all_children;
pub use contestant::Contestant;
pub use corpus::Corpus;
pub use schedule::{Plan, measure};
