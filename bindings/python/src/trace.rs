//! `trace`.

use std::path::PathBuf;

use ninefold::OutputFormat;
use ninefold::jobs::{TraceForm, Tracing};
use pyo3::prelude::*;

use crate::columns::Columns;
use crate::errors::value_error;
use crate::files;
use crate::rows::Batch;
use crate::sets::{Set, Source};
use crate::workers::{self, Budget, Effort, Workers};

/// The attributes of `_trace.Request`.
#[derive(FromPyObject)]
pub struct Request {
    is_by_placement: bool,
    is_of_explainer: bool,
    is_text: bool,
    is_chat: bool,
    filters: Vec<String>,
    most_steps: usize,
    budget: Budget,
    stops_at_fault: bool,
}

impl Request {
    fn job(&self, workers: &Workers) -> PyResult<Tracing> {
        let mut job = Tracing::new(&workers.options(self.budget)).map_err(value_error)?;
        job.is_by_placement = self.is_by_placement;
        job.is_of_explainer = self.is_of_explainer;
        job.most_steps = self.most_steps;
        job.form = TraceForm::of_flags(self.is_text, self.is_chat);
        for filter in &self.filters {
            job.filters.push(filter.parse().map_err(value_error)?);
        }
        Ok(job)
    }
}

/// The JSON of each trace, for puzzles in memory.
#[pyfunction]
pub fn trace(
    py: Python<'_>,
    batch: Batch<'_>,
    request: Request,
    threads: Option<usize>,
) -> PyResult<Columns> {
    let rows = batch.rows()?;
    workers::run(py, Effort::Open { threads: rows.len() }, threads, |workers| {
        Columns::of(&request.job(workers)?, Source::Puzzles("puzzles", rows).open(workers))
    })
}

/// Writes the traces of `set` to the file `target`, and returns their number.
#[pyfunction]
pub fn write_traces(
    py: Python<'_>,
    set: Set<'_>,
    target: PathBuf,
    request: Request,
    threads: Option<usize>,
) -> PyResult<u64> {
    let source = set.source()?;
    workers::run(py, Effort::ALL_THREADS, threads, |workers| {
        let job = request.job(workers)?;
        let form = Some(job.form.output_format(OutputFormat::of_name(&target)));
        Ok(files::write(&job, source.open(workers), (&target, form), request.stops_at_fault)?.kept)
    })
}
