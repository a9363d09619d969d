//! `split`.

use std::path::PathBuf;

use ninefold::jobs::{Part, PartSize, Split, SplitError};
use ninefold::{Apart, OutputFormat, Sink};
use pyo3::prelude::*;

use crate::errors::{stream_error, value_error};
use crate::files::{OutputFile, refuse_faults};
use crate::hints::one_called;
use crate::sets::Set;
use crate::workers::{self, Budget, Effort};

/// The attributes of `_split.Request`.
#[derive(FromPyObject)]
pub struct Request {
    by: Option<String>,
    apart: String,
    seed: u64,
    budget: Budget,
    stops_at_fault: bool,
}

/// The values of the column that is mixed, and for each part its records, those that it wanted, and its mix.
type Outcome = (Vec<String>, Vec<(u64, u64, Vec<u64>)>);

/// Each of `parts` has its name, the path to write it to, and its size.
#[pyfunction]
pub fn split(
    py: Python<'_>,
    set: Set<'_>,
    parts: Vec<(String, PathBuf, String)>,
    request: Request,
    threads: Option<usize>,
) -> PyResult<Outcome> {
    let (source, apart) = (set.source()?, one_called("apart", &request.apart, &Apart::ALL)?);
    workers::run(py, Effort::ALL_THREADS, threads, |workers| {
        let mut job = Split::new(&workers.options(request.budget)).map_err(value_error)?;
        job.by.clone_from(&request.by);
        job.apart = apart;
        job.seed = request.seed;
        let mut files = Vec::new();
        for (name, path, size) in &parts {
            let form = OutputFormat::of_name(path).or(source.usual_form(false));
            let size: PartSize = size.parse().map_err(value_error)?;
            files.push((name, size, form, OutputFile::create(path, form)?));
        }
        let mut all = Vec::new();
        for (name, size, form, file) in &mut files {
            all.push(Part::new(
                name,
                *size,
                Sink::new(|output| file.write(output.answers)).form(*form),
            ));
        }
        let done = job
            .run(source.open(workers), all, |output| refuse_faults(&output, request.stops_at_fault))
            .map_err(split_error)?;
        files.into_iter().try_for_each(|(.., file)| file.finish())?;
        Ok((
            done.values,
            done.parts.into_iter().map(|it| (it.records, it.wanted, it.mix)).collect(),
        ))
    })
}

fn split_error(error: SplitError) -> PyErr {
    match error {
        SplitError::Stream(error) => stream_error(error),
        SplitError::TooFewGroups { detail, would_work: Some(level) } => {
            value_error(format!("{detail}; apart=\"{level}\" would work"))
        }
        SplitError::TooFewGroups { detail, .. } => {
            value_error(format!("{detail}; no level of apart would work, so ask for larger parts"))
        }
        other => value_error(other),
    }
}
