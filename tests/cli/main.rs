//! Tests of the real binary.

mod answers;
#[cfg(unix)]
mod bench;
mod csv_rows;
mod files;
mod streaming;
mod support;
