//! Reading and writing puzzles as text.
//!
//! Reading has two steps. A [`Chunker`] cuts an input between records, which is cheap and
//! sequential. [`Records::parse`] then reads one chunk, on any thread.

mod chunker;
mod csv_cell;
mod error;
mod line;
mod records;
mod rows;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use chunker::Chunker;
pub use chunker::{Chunk, Input, ReadError};
#[cfg(feature = "cli")]
pub(crate) use csv_cell::defused;
pub(crate) use csv_cell::push_text_cell;
pub use error::ParseError;
pub(crate) use records::Fault;
pub use records::Records;
pub use write::{Format, push_grid};

/// The longest line, without its line end. A longer one is an invalid record.
const MAX_LINE: usize = 1 << 20;
