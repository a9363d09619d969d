//! What each command does with its records. A [`Job`](crate::Job) runs on a [`Reader`](crate::Reader), and gives
//! its results to a [`Sink`](crate::Sink), as bytes in any form or as typed columns.
//!
//! ```
//! use ninefold::jobs::Canon;
//! use ninefold::{Job, Reader, Sink};
//!
//! let mut forms = Vec::new();
//! Canon::default().run(Reader::new("typed", &b"...............3"[..]), Sink::to(&mut forms))?;
//! assert_eq!(forms, b"...............1\n");
//! # Ok::<(), ninefold::StreamError>(())
//! ```
//!
//! A [`Conversion`](crate::Conversion) is a job too, and an [`Audit`](crate::Audit) and a [`Split`] take the same readers and sinks.

mod canon;
pub(crate) mod computed;
pub(crate) mod convert;
mod explanations;
mod facts;
pub(crate) mod filter;
mod grade;
mod hunt;
mod rate;
mod shuffle;
pub(crate) mod solve;
mod split;
mod trace;

pub use canon::Canon;
pub use grade::{Grading, Predictions, Scores, Tally};
pub use hunt::{Hunt, HuntStep, Near, read_seeds};
pub use rate::Rate;
pub use shuffle::Shuffle;
pub use solve::{Answer, Solve, SolveHooks};
pub use split::{Part, PartSize, PartSummary, Split, SplitError, SplitSummary};
pub use trace::{TraceForm, Tracing};
