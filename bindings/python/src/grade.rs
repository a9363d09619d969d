//! `grade`.

use ninefold::Score;
use ninefold::jobs::{Grading, Predictions};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::columns::Columns;
use crate::errors::value_error;
use crate::sets::{Set, Source};
use crate::workers::{self, Budget, Effort};

/// A prediction or a label for each puzzle, or the column of a table that has them.
#[derive(FromPyObject)]
pub enum Answers<'py> {
    Values(PyReadonlyArray2<'py, u8>),
    Column(String),
    Texts(Vec<PyBackedStr>),
}

/// [`Answers`] without a tie to the GIL.
enum Place<'a> {
    Values(&'a [u8]),
    Column(&'a str),
    Texts(Vec<&'a str>),
}

impl Answers<'_> {
    fn place(&self) -> PyResult<Place<'_>> {
        Ok(match self {
            Self::Values(array) => Place::Values(array.as_slice()?),
            Self::Column(name) => Place::Column(name),
            Self::Texts(texts) => Place::Texts(texts.iter().map(|text| &**text).collect()),
        })
    }
}

impl Place<'_> {
    fn predictions(&self) -> Predictions<'_> {
        match self {
            Self::Values(values) => Predictions::in_values(values),
            Self::Column(name) => Predictions::in_column(name),
            Self::Texts(texts) => Predictions::in_texts(texts),
        }
    }
}

#[pyfunction]
pub fn grade(
    py: Python<'_>,
    set: Set<'_>,
    predictions: Answers<'_>,
    labels: Option<Answers<'_>>,
    budget: Budget,
    threads: Option<usize>,
) -> PyResult<Columns> {
    /// Even if all must be solved, so many take about a millisecond.
    const PER_THREAD: usize = 1024;

    let (source, predictions) = (set.source()?, predictions.place()?);
    let labels = labels.as_ref().map(Answers::place).transpose()?;
    let effort = match &source {
        Source::Puzzles(_, rows) if rows.width == rows.cells() && rows.empty.size() <= 9 => {
            Effort::Bounded { rows: rows.len(), per_thread: PER_THREAD }
        }
        _ => Effort::ALL_THREADS,
    };
    workers::run(py, effort, threads, |workers| {
        let mut job = Grading::new(predictions.predictions(), &workers.options(budget))
            .map_err(value_error)?;
        job.labels = labels.as_ref().map(Place::predictions);
        Columns::of(&job, source.open(workers))
    })
}

/// The 95% interval for an accuracy, if anything was graded.
#[pyfunction]
pub fn interval(correct: u64, graded: u64) -> Option<(f64, f64)> {
    Score::interval_for(correct, graded).map(|range| range.into_inner())
}
