//! The benchmark lab. Each step only knows the data of the one before it:
//!
//! ```text
//! measure -> Run <-> store (the folder)
//!             |-> summary -> report (terminal, Markdown, HTML)
//!             '-> diff
//! ```

pub mod diff;
#[cfg(test)]
mod fixture;
pub mod measure;
pub mod report;
pub mod run;
mod stats;
pub mod store;
pub mod summary;
