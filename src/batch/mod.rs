//! Streams of records in, results out in the same order, on all threads.

mod answers;
mod append;
mod counts;
mod csv_row;
mod inputs;
mod pipeline;
mod solve;
mod turns;

pub use counts::Counts;
pub use solve::{Answer, Output, SolveJob};
