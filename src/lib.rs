//! Solves whole Sudoku corpora, with one puzzle in each SIMD lane.
//!
//! ```
//! use ninefold::{Solver, Status, Sudoku};
//!
//! let puzzle: Sudoku =
//!     "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79".parse()?;
//! let outcome = Solver::default().solve(&puzzle);
//! assert!(outcome.solution().is_some_and(|solution| solution.solves(&puzzle)));
//!
//! // A slice keeps every lane of every core busy.
//! let outcomes = Solver::default().solve_parallel(&vec![puzzle; 10_000]);
//! assert!(outcomes.iter().all(|outcome| outcome.status() == Status::Unique));
//! # Ok::<(), ninefold::ParseError>(())
//! ```
//!
//! | For | See |
//! |---|---|
//! | Streaming a file through the solver, or any other job | [`Reader`], [`Hints`], [`CsvWriter`] |
//! | Any command's work, written in any form or given as typed columns | [`jobs`], [`Sink`] |
//! | The strategy, the [`Mode`], a budget and cancelling | [`Options`], [`Cancel`] |
//! | Batches in buffers of your own | [`Solver::solve_digits`], [`Solver::solve_candidates`] |
//! | Other sizes and shapes, and pencilmarks | [`Grid`], [`Shape`] |
//! | An algorithm of your own | [`Strategy`], and `Bench` with the feature `bench` |
//! | Making and cleaning data sets | [`Generator`], [`Audit`], [`Rating`], [`canonical`], [`shuffle`] |
//! | Training and scoring models | [`Conversion`], [`jobs::Split`], [`Grade`], [`Score`], [`Trace`] |
//! | Hunting for hard or sparse puzzles | [`hunt`], [`Pattern`] |
//! | Comparing outside solvers, and stored runs | `lab`, with the feature `bench` |
//! | Number Hooks | [`Hooks`] |
//!
//! The default features `cli` and `serve` build the `ninefold` command, and `parquet` reads and
//! writes Parquet and Arrow. A library user can turn them off.

// The command is a client of the library, and names its items as any other program would.
#[cfg(feature = "cli")]
extern crate self as ninefold;

mod batch;
#[cfg(feature = "bench")]
mod bench;
#[cfg(feature = "cli")]
pub mod cli;
mod corpus;
mod format;
#[cfg(feature = "serve")]
mod game;
mod grid;
mod hooks;
mod human;
pub mod hunt;
pub mod jobs;
#[cfg(feature = "bench")]
pub mod lab;
mod solver;
mod stream;
#[cfg(test)]
mod testing;
mod trials;
#[cfg(feature = "cli")]
mod watch;

#[cfg(feature = "bench")]
pub use bench::{Bench, BenchError, BenchReport};
pub use corpus::{
    Apart, Audit, AuditSummary, Finding, FindingKind, GenerateError, GenerateErrorKind, Generator,
    Grade, GradeResult, Passes, Pattern, Score, Symmetry, canonical, canonical_grid, shuffle,
    shuffle_grid,
};
pub use format::{
    AnswerTag, AnswerTagError, Column, Content, Foreign, Gaps, GridRef, Hints, InputFormat,
    OtherRules, OutputFormat, Packer, ParseError, ParseErrorKind, Record, Refusal, StreamError,
    StreamErrorKind, TextEncoding, Value, push_text_cell,
};
pub use grid::{
    Conflict, Grid, GridError, Isomorphism, Pos, Random, Rules, Shape, Sudoku, Symbols, Unit,
};
pub use hooks::Hooks;
pub use human::{Candidate, ExplainerRating, Lesson, Link, RateError, Rating, Step, Trace, rate};
pub use jobs::computed::{Computed, ConversionError};
pub use jobs::convert::Conversion;
pub use jobs::filter::Filter;
pub use jobs::solve::CsvWriter;
pub use solver::{
    Cancel, Event, Mode, Options, OptionsError, Outcome, Search, SimdLevel, Solver, Status, Stop,
    Strategy, Timing, UnsupportedShape, follow, strategies, strategy_summaries, write_dimacs,
};
pub use stream::{Job, Output, Reader, Sink, StreamSummary};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/library.md")]
struct ManualExamples;
