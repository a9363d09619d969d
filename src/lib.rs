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
//! | The strategy, the [`Mode`] and a budget | [`Options`] |
//! | Other sizes and shapes, and pencilmarks | [`Grid`], [`Shape`] |
//! | Making and cleaning data sets | [`Generator`], [`Audit`], [`rate`], [`canonical`], [`shuffle`] |
//! | Number Hooks | [`Hooks`] |
//!
//! The default features `cli` and `serve` build the `ninefold` command. A library user can turn
//! them off.

mod batch;
#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
mod cli;
mod corpus;
mod format;
#[cfg(feature = "serve")]
mod game;
mod grid;
mod hooks;
mod solver;
#[cfg(feature = "cli")]
mod watch;

pub use corpus::{
    Audit, Finding, FindingKind, GenerateError, Generator, Rating, Symmetry, canonical, rate,
    shuffle,
};
pub use format::ParseError;
pub use grid::{Conflict, Grid, GridError, Pos, Shape, Sudoku, Symbols};
pub use hooks::Hooks;
pub use solver::{
    Mode, Options, OptionsError, Outcome, SimdLevel, Solver, Status, Timing, UnsupportedShape,
    strategies,
};

/// What this package's own binary, benchmarks and tools need. It is not part of the public API,
/// and changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::batch::{Answer, Batch, Counts, Job, Output, SolveJob};
    #[cfg(feature = "cli")]
    pub use crate::cli::main;
    pub use crate::format::{
        Chunk, Chunker, Format, Gaps, Hints, Input, InputFormat, ReadError, Records, Refusal,
        push_sudoku,
    };
    pub use crate::grid::{Isomorphism, Random};
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
