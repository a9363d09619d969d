//! Running a job: batches come from a reader, go through the job on any thread, and reach a sink in order.
//!
//! `inputs` deals out the batches, and `drive` is the loop that every job shares. `run` adds the writing, and `parts` writes
//! to several sinks.

mod drive;
mod inputs;
mod parts;
mod reader;
mod rereadable;
mod run;
mod sink;
mod skipped;
mod summary;

pub(crate) use drive::{Done, Totals};
pub(crate) use inputs::{Dealt, Inputs, Inspector, Neighbours};
pub(crate) use parts::write_parts;
pub use reader::Reader;
pub(crate) use run::{Out, Run, Task};
pub(crate) use sink::Wants;
pub use sink::{Job, Output, Sink};
pub use summary::StreamSummary;
