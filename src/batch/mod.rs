//! Streams of records in, results out in the same order, on all threads. It knows no particular job.

mod inputs;
pub(crate) mod pipeline;
mod skipped;
mod turns;

pub use inputs::{Batch, Inspector};
pub(crate) use inputs::{Neighbours, Next, Parsed};
pub use pipeline::Error;
pub(crate) use pipeline::Unsuited;
pub use skipped::Skipped;
pub(crate) use turns::{Reusable, Turn};
