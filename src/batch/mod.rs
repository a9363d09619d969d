//! Streams of records in, results out in the same order, on all threads.

mod answers;
pub(crate) mod append;
mod counts;
mod csv_row;
mod inputs;
mod job;
pub(crate) mod pipeline;
mod skipped;
mod solve;
mod turns;
mod written;

#[cfg(feature = "cli")]
pub(crate) use answers::{Results, Signature, flush_if_large, refuse, verdict};
pub use counts::Counts;
#[cfg(feature = "cli")]
pub(crate) use job::Outlet;
pub use job::{Batch, Job, Output};
pub(crate) use pipeline::Error;
pub(crate) use skipped::Skipped;
pub use solve::{Answer, SolveJob};
pub(crate) use turns::{Reusable, Turn};
