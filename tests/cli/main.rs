//! Tests of the real binary.

mod answers;
#[cfg(unix)]
mod bench;
mod carried_data;
#[cfg(target_os = "linux")]
mod cluster;
mod convert;
mod corpus;
mod csv_rows;
#[cfg(target_os = "linux")]
mod endings;
mod explainer;
mod files;
mod formats;
mod grade;
mod hooks;
mod hunt;
mod independence;
mod labels;
mod lessons;
mod misreads;
mod named_outputs;
mod places;
mod refusals;
mod released;
mod replies;
mod rules;
mod samples;
mod shapes;
mod shards;
mod split;
mod streaming;
mod support;
mod tables;
mod threads;
mod top;
mod training_sets;
mod watch;
