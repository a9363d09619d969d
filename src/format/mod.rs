//! Reading and writing puzzles.
//!
//! ```text
//! input -> decode -+- text -> chunker --+                       +-> lines, tables, JSON
//!                  +- .npy -> npy ------+-> Batch -> ... -> write -> npy
//!                  '- Parquet -> arrow -'                       '-> arrow
//! ```
//!
//! Each of the three sources frames a [`Batch`], which is cheap and sequential. [`Batch::decode`] then reads
//! it, on any thread.
//!
//! For text, a chunker has each of the `layouts` try the input's opening. The layout that accepts then cuts
//! the text into pieces. No decision depends on where a read or a batch happens to end.

mod alphabet;
mod archive;
#[cfg(feature = "parquet")]
mod arrow;
#[cfg(not(feature = "parquet"))]
#[path = "no_arrow.rs"]
mod arrow;
mod batch;
mod blocks;
mod cells;
mod changes;
mod chunk;
mod chunker;
mod columns;
mod csv_cell;
mod decode;
mod error;
mod failure;
mod fields;
mod finder;
mod folder;
mod foreign;
mod grid_text;
mod hints;
mod hodoku;
mod input;
mod json_paths;
mod json_scan;
mod json_text;
mod json_types;
mod layout;
mod layouts;
mod notation;
mod npy;
mod origin;
mod output_format;
mod parse;
mod recognise;
mod record;
mod records;
mod replies;
mod results;
mod seekable;
mod sizes;
mod slices;
mod spool;
#[cfg(test)]
mod tests;
mod text;
mod tokens;
mod variety;
mod write;

pub use archive::Packer;
pub(crate) use batch::{ALL, Batch, Source};
pub(crate) use changes::ColumnChoices;
#[cfg(feature = "bench")]
pub(crate) use csv_cell::defused;
pub use csv_cell::push_text_cell;
pub(crate) use error::ReadError;
pub use error::{Foreign, Gaps, InputFormat, OtherRules, ParseError, ParseErrorKind, Refusal};
pub use failure::{StreamError, StreamErrorKind};
pub(crate) use fields::ColumnKey;
#[cfg(feature = "bench")]
pub(crate) use grid_text::push_sudoku;
pub(crate) use grid_text::{Format, Walls, push_line};
pub(crate) use hints::OnlyColumns;
pub use hints::{Hints, TextEncoding};
pub(crate) use input::{Input, Opened, Reopener};
pub(crate) use json_text::push_json;
pub(crate) use notation::Notation;
pub(crate) use origin::Origin;
pub use output_format::{Content, OutputFormat};
pub use record::{GridRef, Record};
pub(crate) use records::{Fault, SkippedLines};
pub use replies::{AnswerTag, AnswerTagError};
pub use results::{Column, Value};
pub(crate) use results::{Kind, Results};
pub(crate) use slices::Slices;
pub(crate) use text::{MAX_LINE, PATTERN_MARKS};
pub(crate) use write::{Encoded, OrderedWriter, Plan, Subject, Writing, push_report_row};
