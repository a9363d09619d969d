//! `grade`.

use std::num::NonZero;

use ninefold::Passes;
use ninefold::jobs::{Grading, Predictions};
use numpy::{PyReadonlyArray2, PyReadonlyArray3, PyUntypedArrayMethods};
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
    /// The second axis has the samples of a puzzle.
    Samples(PyReadonlyArray3<'py, u8>),
    Column(String),
    Texts(Vec<PyBackedStr>),
}

/// [`Answers`] without a tie to the GIL.
enum Place<'a> {
    Values(&'a [u8]),
    Samples(&'a [u8], NonZero<usize>),
    Column(&'a str),
    Texts(Vec<&'a str>),
}

impl Answers<'_> {
    fn place(&self) -> PyResult<Place<'_>> {
        Ok(match self {
            Self::Values(array) => Place::Values(array.as_slice()?),
            Self::Samples(array) => {
                let samples = NonZero::new(array.shape()[1])
                    .ok_or_else(|| value_error("there are no samples"))?;
                Place::Samples(array.as_slice()?, samples)
            }
            Self::Column(name) => Place::Column(name),
            Self::Texts(texts) => Place::Texts(texts.iter().map(|text| &**text).collect()),
        })
    }
}

impl Place<'_> {
    fn predictions(&self) -> Predictions<'_> {
        match self {
            Self::Values(values) => Predictions::in_values(values),
            Self::Samples(values, samples) => Predictions::in_samples(values, *samples),
            Self::Column(name) => Predictions::in_column(name),
            Self::Texts(texts) => Predictions::in_texts(texts),
        }
    }
}

/// `reading` is the answer tag, and whether a text may be a list of samples.
#[pyfunction]
pub fn grade(
    py: Python<'_>,
    set: Set<'_>,
    predictions: Answers<'_>,
    labels: Option<Answers<'_>>,
    reading: (Option<String>, bool),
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
        job.answer_tag = reading.0.as_deref().map(str::parse).transpose().map_err(value_error)?;
        job.takes_samples = reading.1;
        Columns::of(&job, source.open(workers))
    })
}

/// pass@k and the 95% interval of pass@1, for puzzles with so many samples and so many correct ones.
#[pyfunction]
pub fn pass_rates(puzzles: PyReadonlyArray2<'_, u64>, k: u64) -> (Option<f64>, Option<(f64, f64)>) {
    let mut passes = Passes::default();
    puzzles.as_array().rows().into_iter().for_each(|counts| passes.add(counts[0], counts[1]));
    (passes.at(k), passes.interval().map(|range| range.into_inner()))
}
