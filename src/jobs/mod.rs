//! The commands that answer each record with text. Their workers write it, so that scales with the threads.

mod answers;
mod canon;
mod computed;
mod convert;
mod counts;
mod csv_row;
mod grade;
mod hooks;
mod hunt;
mod job;
mod joiner;
mod rate;
mod search;
mod shuffle;
mod solve;
mod trace;
mod written;

pub use answers::Signature;
pub use canon::CanonJob;
pub use computed::Computed;
pub use convert::{Conversion, ConversionError, ConvertJob, Filter};
pub use counts::Counts;
pub(crate) use csv_row::{CsvRows, HEADER as CSV_HEADER};
pub use grade::{GradeJob, Graded, Predictions};
pub use hooks::HooksJob;
pub use hunt::{HuntJob, NearJob, read_seeds};
pub use job::{Job, Outlet, Output};
pub use rate::RateJob;
pub use search::{Answer, Printing};
pub use shuffle::ShuffleJob;
pub use solve::SolveJob;
pub use trace::TraceJob;
