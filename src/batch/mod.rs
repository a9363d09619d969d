//! Streams of records in, results out in the same order, on all threads.

mod csv_row;
mod inputs;
mod pipeline;
mod solve;
mod turns;

pub use solve::{Answer, Counts, Output, SolveJob};
