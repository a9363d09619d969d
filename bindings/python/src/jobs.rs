//! `rate`, `canon` and the steps of `hunt`, which are jobs of the library on puzzles in memory.

use ninefold::jobs::{Canon, Hunt, HuntStep, Rate};
use ninefold::{Computed, Job, OptionsError};
use pyo3::prelude::*;

use crate::columns::Columns;
use crate::errors::value_error;
use crate::rows::{Batch, Rows};
use crate::sets::Source;
use crate::workers::{self, Budget, Effort, Workers};

fn run<J: Job>(
    py: Python<'_>,
    rows: Rows<'_>,
    (effort, threads): (Effort, Option<usize>),
    new_job: impl FnOnce(&Workers) -> Result<J, OptionsError> + Send,
) -> PyResult<Columns> {
    workers::run(py, effort, threads, |workers| {
        Columns::of(
            &new_job(workers).map_err(value_error)?,
            Source::Puzzles("puzzles", rows).open(workers),
        )
    })
}

/// Without a `scale`, it rates by technique.
#[pyfunction]
pub fn rate(
    py: Python<'_>,
    batch: Batch<'_>,
    scale: Option<&str>,
    budget: Budget,
    threads: Option<usize>,
) -> PyResult<Columns> {
    /// The hardest classic puzzles take some milliseconds each. On Sudoku Explainer's scale they take seconds.
    const PER_THREAD: usize = 4;

    let (rows, scale) =
        (batch.rows()?, scale.map(str::parse::<Computed>).transpose().map_err(value_error)?);
    let effort = match rows.are_classic() && scale != Some(Computed::Se) {
        true => Effort::Bounded { rows: rows.len(), per_thread: PER_THREAD },
        false => Effort::Open { threads: rows.len() },
    };
    run(py, rows, (effort, threads), |workers| Rate::new(scale, &workers.options(budget)))
}

#[pyfunction]
pub fn canon(
    py: Python<'_>,
    batch: Batch<'_>,
    is_of_pattern: bool,
    is_unique: bool,
    threads: Option<usize>,
) -> PyResult<Columns> {
    /// A form takes from microseconds to, for a 6x6, a millisecond or two.
    const PER_THREAD: usize = 16;

    let (rows, mut job) = (batch.rows()?, Canon::default());
    job.is_of_pattern = is_of_pattern;
    job.is_unique = is_unique;
    let effort = Effort::Bounded { rows: rows.len(), per_thread: PER_THREAD };
    run(py, rows, (effort, threads), |_| Ok(job))
}

/// `number` is the seed of `minimize`, or the limit of `all_minimal`.
#[pyfunction]
pub fn hunt(
    py: Python<'_>,
    batch: Batch<'_>,
    step: &str,
    number: Option<u64>,
    threads: Option<usize>,
) -> PyResult<Columns> {
    /// So many fill the lanes, and take some milliseconds.
    const PER_THREAD: usize = 256;

    let rows = batch.rows()?;
    let bounded = Effort::Bounded { rows: rows.len(), per_thread: PER_THREAD };
    let (step, effort) = match step {
        "redundant" => (HuntStep::Redundant, bounded),
        "expand" => (HuntStep::Expand, bounded),
        "minimize" => (HuntStep::Minimize { seed: number.unwrap_or_default() }, bounded),
        _ => (HuntStep::AllMinimal { limit: number }, Effort::Open { threads: rows.len() }),
    };
    run(py, rows, (effort, threads), |workers| Hunt::new(step, &workers.options(Budget::default())))
}
