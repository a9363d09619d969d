//! Tests of the real binary.

mod answers;
mod csv_rows;
mod files;
mod streaming;
mod support;
