//! Parquet and Arrow, whose columns have types. They come out as they went in.
//!
//! `parquet` and `ipc` cut a file into slices that any thread can decode, and `source` deals those out.
//! `choice` finds the columns with the grids, and `rows` reads them. A column only becomes `text` when a job
//! or an output needs that.

mod arrays;
mod changed;
mod choice;
mod ipc;
mod pandas;
mod parquet;
mod rows;
mod rules;
mod slices;
mod source;
mod text;
mod write;

pub(super) use arrow_array::RecordBatch as Table;

pub(super) use self::source::{of_batches, open, rows_in};
pub(super) use self::write::{TableWriter, table_of_text, table_with};
