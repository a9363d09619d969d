//! The layouts of text, each of which recognises, cuts and parses its own inputs.

mod grids;
mod json;
mod json_lines;
mod lines;
mod table;
mod unread;
mod words;

pub(super) use lines::for_titles;
#[cfg(feature = "parquet")]
pub(super) use table::cell_columns;
pub(super) use unread::recognise as recognise_unread;

use super::error::{InputFormat, Refusal};
use super::layout::{Opening, Verdict};

type Recognise = fn(&Opening<'_>) -> Result<Verdict, Refusal>;

/// In the order in which they are asked. Each has a syntax that those after it would take for mere
/// separators: a row of a table is also a line with a puzzle on it.
pub(super) const LAYOUTS: [(InputFormat, Recognise); 5] = [
    (InputFormat::Json, json::recognise),
    (InputFormat::Jsonl, json_lines::recognise),
    (InputFormat::Table, table::recognise),
    (InputFormat::Grids, grids::recognise),
    (InputFormat::Lines, lines::recognise),
];
