//! Tests of the real binary.

mod answers;
#[cfg(unix)]
mod bench;
mod csv_rows;
mod files;
mod formats;
mod shapes;
mod streaming;
mod support;
