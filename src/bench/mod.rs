//! The benchmark lab. Each step only knows the data of the one before it:
//!
//! ```text
//! measure -> Run <-> store (the folder)
//!             |-> summary -> report (terminal, Markdown, HTML)
//!             |-> baseline
//!             '-> diff -> history
//! ```

mod api;
pub mod baseline;
pub mod diff;
#[cfg(test)]
mod fixture;
pub mod history;
pub mod measure;
mod meta;
mod ranking;
pub mod report;
pub mod run;
mod stats;
pub mod store;
pub mod summary;
pub mod verdict;

pub use api::{Bench, BenchError, BenchReport};
