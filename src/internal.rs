//! What this package's own command, bindings, pages, benchmarks and tests need. It is not part of the
//! public API, and changes without notice.

use std::ops::Range;

pub use crate::batch::{Batch, Error as BatchError, Inspector, Skipped};
pub use crate::corpus::audit::{Checked, objection};
pub use crate::corpus::{
    Example, Forms, Grader, OPENING_PUZZLES, RulesInspector, other_rules, wilson_interval,
};
pub use crate::format::{
    Chunk, Chunker, ColumnChoices, Content, Encoder, Foreign, Format, HAS_PARQUET, Heading, Input,
    Layout, OtherRules, Packer, ReadAt, ReadError, Records, Refusal, Replies, RowWriter, parse_one,
    push_json, push_line, push_sudoku, push_text_cell, push_values, read_at, text_length,
};
pub use crate::grid::{CELLS, ClassicIsomorphism, Isomorphism, Random, is_zero_based, units_of};
pub use crate::human::Rater;
use crate::hunt::{HuntError, Hunter, uniquely_solved};
pub use crate::jobs::{
    Answer, CanonJob, ConvertJob, Counts, GradeJob, Graded, HooksJob, HuntJob, Job, NearJob,
    Outlet, Output, Predictions, Printing, RateJob, ShuffleJob, Signature, SolveJob, TraceJob,
    read_seeds,
};
pub use crate::solver::{Event, Tracer, follow, summaries, write_dimacs};
use crate::{
    Audit, Finding, GenerateError, Generator, Grid, Hints, Shape, SimdLevel, Solver, StreamError,
    Sudoku, Symbols, Trace,
};

/// The benchmark lab's parts.
#[cfg(feature = "bench")]
pub mod lab {
    pub use crate::bench::{
        baseline, diff, history, measure, report, run, store, summary, verdict,
    };
}

/// Every level, be it this CPU's or not.
pub const SIMD_LEVELS: [SimdLevel; 5] = SimdLevel::ALL;

/// The cells of a classic grid's row (0 to 8), column (9 to 17) or box.
pub fn cells_of_unit(unit: usize) -> impl Iterator<Item = usize> {
    Shape::classic().unit(unit)
}

/// Such as `row 1`.
pub fn unit_name(unit: usize) -> String {
    Shape::classic().unit_name(unit)
}

/// A classic grid with these candidates.
pub fn pencilmarks(masks: Vec<u64>) -> Grid {
    Grid::from_masks(Shape::classic(), Symbols::digits(), masks)
}

/// The value of each cell of `grid` or, with pencilmarks, of each cell's place for each value.
pub fn values_of(grid: &Grid) -> Vec<u8> {
    grid.written_values()
}

/// The inverse, in the shape and the symbols of `like`. No value may be above its size.
pub fn with_values(like: &Grid, values: &[u8]) -> Grid {
    like.with_values(values)
}

/// The grid of exactly 81 digits and dots.
#[inline]
pub fn plain_sudoku(symbols: &[u8]) -> Option<Sudoku> {
    Sudoku::from_symbols(symbols)
}

/// Whether `shape` is the 9x9 with plain boxes.
pub fn is_classic(shape: &Shape) -> bool {
    shape.is_classic()
}

/// All that is known of `error`.
pub fn cause_of(error: StreamError) -> BatchError {
    error.0
}

/// The shape that `hints` give to puzzles with `size` rows.
pub fn shape_of(size: usize, hints: &Hints) -> Result<Shape, Refusal> {
    hints.shape_of(size)
}

/// `hints` for an input in which `x` stands for a clue.
pub fn for_patterns(hints: Hints) -> Hints {
    hints.for_patterns()
}

/// [`Hunter::redundant`] for many puzzles that are known to have one solution, each as a grid of those clues.
pub fn redundant_clues(hunter: &mut Hunter, puzzles: &[Sudoku]) -> Result<Vec<Sudoku>, HuntError> {
    let outcomes = hunter.solve_all(puzzles)?;
    let cells = hunter.redundant_in(uniquely_solved(puzzles, &outcomes))?.into_iter();
    Ok(cells.zip(puzzles).map(|(cells, puzzle)| cells.part_of(puzzle)).collect())
}

/// [`Hunter::minimize`] likewise.
pub fn minimize_each(
    hunter: &mut Hunter,
    puzzles: &[Sudoku],
    seed: u64,
) -> Result<Vec<Sudoku>, HuntError> {
    Ok(hunter.minimize_each(puzzles, seed)?)
}

/// Gives `take` the values of a generator's puzzles in order, several at a time.
pub fn generate(
    generator: &Generator,
    shape: &Shape,
    numbers: Range<u64>,
    solver: &Solver,
    threads: usize,
    take: &mut (dyn FnMut(&[u8]) + Send),
) -> Result<(), GenerateError> {
    generator.stream(shape, numbers, solver, threads, take)
}

/// The same for the first `count` that are new to `audit`, or as many as can be found.
pub fn generate_new(
    generator: &Generator,
    shape: &Shape,
    (count, audit): (u64, &mut Audit),
    solver: &Solver,
    threads: usize,
    take: &mut (dyn FnMut(&[u8]) + Send),
) -> Result<(), GenerateError> {
    generator.stream_new(shape, (count, audit), solver, threads, take)
}

/// The path through `puzzle`. The `Cancel` of `solver` ends it.
pub fn trace(puzzle: &Grid, most_steps: usize, solver: &mut Solver) -> Trace {
    Trace::with_solver(puzzle, most_steps, solver)
}

/// Has `audit` index the other sets, and returns the findings on those. `done` hears their records so far.
pub fn learn(
    audit: &mut Audit,
    batch: Batch<'_>,
    done: impl Fn(u64) + Sync,
) -> Result<Vec<Finding>, BatchError> {
    audit.learn(batch, done).map(|()| audit.take_pending())
}

/// Gives `take` the audited records of each chunk, and returns the lines so far that were no records.
pub fn check(
    audit: &mut Audit,
    batch: Batch<'_>,
    take: &mut (dyn FnMut(Vec<Checked<'_>>) -> std::io::Result<()> + Send),
) -> Result<Skipped, BatchError> {
    audit.run(batch, take).map(|()| audit.skipped.clone())
}

/// The 9x9 with plain boxes.
pub fn classic_shape() -> &'static Shape {
    Shape::classic()
}
