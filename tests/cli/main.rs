//! Tests of the real binary.

mod answers;
#[cfg(unix)]
mod bench;
mod convert;
mod corpus;
mod csv_rows;
#[cfg(target_os = "linux")]
mod endings;
mod files;
mod formats;
mod grade;
mod hooks;
mod hunt;
mod misreads;
mod refusals;
mod released;
mod shapes;
mod shards;
mod streaming;
mod support;
mod tables;
mod threads;
mod training_sets;
mod watch;
