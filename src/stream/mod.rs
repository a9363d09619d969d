//! Reader, solver, sink: any file through any job, with typed records and results.

mod csv;
mod error;
mod reader;
mod record;

pub use self::csv::CsvWriter;
pub use error::{StreamError, StreamErrorKind};
pub use reader::{Reader, StreamSummary};
pub use record::{GridRef, Record};
