//! Reading and writing puzzles as text.
//!
//! ```text
//! bytes -> decode -> chunker -----------> chunk -> records
//!                      |       ^   pieces            ^
//!                  recognise -> Layout: cutter, parse
//! ```
//!
//! A [`Chunker`] has each of the `layouts` try an input's opening. The [`Layout`] that accepts then
//! cuts the text into pieces, which is cheap and sequential. [`Chunk::parse`] reads the pieces, on
//! any thread. No decision depends on where a read or a chunk happens to end.
//!
//! Each module uses only those after it in this list: `parse`, `chunker`, `chunk`, `blocks`,
//! `recognise`, `foreign`, `layouts`, `columns`, `sizes`, `layout`, `records`, `write`, `notation`, `hodoku`,
//! `cells`, `alphabet`, `csv_cell`, `decode`, `json_text`, `text`, `hints`, `error`.

mod alphabet;
mod blocks;
mod cells;
mod chunk;
mod chunker;
mod columns;
mod csv_cell;
mod decode;
mod error;
mod foreign;
mod hints;
mod hodoku;
mod json_text;
mod layout;
mod layouts;
mod notation;
mod parse;
mod recognise;
mod records;
mod sizes;
#[cfg(test)]
mod tests;
mod text;
mod write;

pub use blocks::{ReadAt, read_at};
pub use chunk::Chunk;
pub use chunker::{Chunker, Input};
#[cfg(feature = "bench")]
pub use csv_cell::defused;
pub use csv_cell::push_text_cell;
pub use decode::text_length;
pub use error::{Foreign, Gaps, InputFormat, ParseError, ParseErrorKind, ReadError, Refusal};
pub use hints::Hints;
pub use json_text::push_json;
pub(crate) use layout::Added;
pub use layout::Layout;
pub(crate) use notation::Notation;
pub use parse::parse_one;
pub use records::{Fault, Record, Records};
pub(crate) use write::Walls;
pub use write::{Format, push_line, push_sudoku, push_values};
