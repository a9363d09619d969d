//! Reading and writing puzzles.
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
//! Each module uses only those after it in this list: `parse`, `chunker`, `rows`, `chunk`,
//! `recognise`, `foreign`, `layouts`, `changes`, `columns`, `sizes`, `layout`, `fields`, `decode`, `binary`,
//! `blocks`, `records`, `write`, `replies`, `notation`, `finder`, `tokens`, `hodoku`, `cells`, `alphabet`,
//! `csv_cell`, `json_types`, `json_scan`, `json_text`, `spool`, `packer`, `text`, `hints`, `output_format`,
//! `error`. Only `layout` also names a type of `changes`.

mod alphabet;
mod binary;
mod blocks;
mod cells;
mod changes;
mod chunk;
mod chunker;
mod columns;
mod csv_cell;
mod decode;
mod error;
mod fields;
mod finder;
mod foreign;
mod hints;
mod hodoku;
mod json_scan;
mod json_text;
mod json_types;
mod layout;
mod layouts;
mod notation;
mod output_format;
mod packer;
mod parse;
mod recognise;
mod records;
mod replies;
mod rows;
mod sizes;
mod spool;
#[cfg(test)]
mod tests;
mod text;
mod tokens;
mod write;

pub use binary::HAS_PARQUET;
pub use blocks::{ReadAt, read_at};
pub(crate) use changes::Change;
pub use changes::ColumnChoices;
pub use chunk::Chunk;
pub use chunker::{Chunker, Input};
#[cfg(feature = "bench")]
pub use csv_cell::defused;
pub use csv_cell::push_text_cell;
pub use decode::text_length;
pub use error::{
    Foreign, Gaps, InputFormat, OtherRules, ParseError, ParseErrorKind, ReadError, Refusal,
};
pub(crate) use fields::{Added, ColumnKey};
pub use hints::{Hints, TextEncoding};
pub use json_text::push_json;
pub(crate) use json_types::Type;
pub use layout::Layout;
pub(crate) use layouts::for_titles;
pub(crate) use notation::Notation;
pub use output_format::{Content, OutputFormat};
pub use packer::Packer;
pub use parse::parse_one;
pub use records::{Fault, Record, Records, SkippedLines};
pub use replies::Replies;
pub use rows::{Encoder, Encoding, Heading, RowWriter};
pub(crate) use text::{MAX_LINE, PATTERN_MARKS};
pub(crate) use write::Walls;
pub use write::{Format, push_line, push_sudoku, push_values};
