//! Reading and writing puzzles as text.
//!
//! ```text
//! bytes -> decode -> chunker -> records -> puzzles
//!                      |  ^        |
//!                    infer -> Layout: text.rs, table.rs or json.rs, with a Notation for the cells
//! ```
//!
//! A [`Chunker`] infers an input's [`Layout`] from its opening, and then cuts it between records,
//! which is cheap and sequential. [`Records::parse`] reads one chunk, on any thread.

mod alphabet;
mod chunker;
mod csv_cell;
mod decode;
mod error;
mod grid_rows;
mod infer;
mod json;
mod label;
mod layout;
mod notation;
mod parse;
mod records;
#[cfg(feature = "cli")]
mod rewrite;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod write;

pub use chunker::{Chunk, Chunker, Input};
#[cfg(feature = "cli")]
pub(crate) use csv_cell::defused;
pub(crate) use csv_cell::{push_copied_cell, push_text_cell};
#[cfg(feature = "cli")]
pub(crate) use decode::text_length;
pub use error::{ParseError, ReadError};
#[cfg(feature = "cli")]
pub(crate) use infer::shape_of;
pub use layout::Hints;
pub(crate) use layout::{Container, Layout};
pub use records::Records;
pub(crate) use records::{Fault, Record};
pub use write::{Format, push_sudoku};
pub(crate) use write::{Walls, push_line};

/// The longest line, without its line end. A longer one is an invalid record.
const MAX_LINE: usize = 1 << 20;

/// Splits off the first line of `text`, and drops its line end.
#[inline]
fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    let (line, rest) =
        memchr::memchr(b'\n', text).map_or((text, &[][..]), |end| (&text[..end], &text[end + 1..]));
    (line.strip_suffix(b"\r").unwrap_or(line), rest)
}

/// The lines of `text`, each with the offset at which it starts.
fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let (start, line);
        (start, (line, rest)) =
            (text.len() - rest.len(), Some(rest).filter(|rest| !rest.is_empty()).map(split_line)?);
        Some((start, line))
    })
}
