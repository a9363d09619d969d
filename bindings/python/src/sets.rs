//! A whole data set as the input of a job.

use std::path::PathBuf;

use ninefold::{OutputFormat, Reader};
use pyo3::prelude::*;

use crate::arrow::Table;
use crate::hints::Hints;
use crate::rows::{Batch, Rows};
use crate::workers::Workers;

/// A data set: a file with its hints, puzzles in memory with a name, or a table with both.
#[derive(FromPyObject)]
pub enum Set<'py> {
    File(PathBuf, Bound<'py, Hints>),
    Puzzles(String, Batch<'py>),
    Table(String, (Bound<'py, Table>, Bound<'py, Hints>)),
}

/// A [`Set`] without a tie to the GIL.
pub enum Source<'a> {
    File(&'a PathBuf, &'a Hints),
    Puzzles(&'a str, Rows<'a>),
    Table(&'a str, &'a Table, &'a Hints),
}

impl Set<'_> {
    pub fn source(&self) -> PyResult<Source<'_>> {
        Ok(match self {
            Self::File(path, hints) => Source::File(path, hints.get()),
            Self::Puzzles(name, batch) => Source::Puzzles(name, batch.rows()?),
            Self::Table(name, (table, hints)) => Source::Table(name, table.get(), hints.get()),
        })
    }
}

impl<'a> Source<'a> {
    /// The form of an output whose name chooses none. A file keeps its own.
    pub fn usual_form(&self, adds_columns: bool) -> Option<OutputFormat> {
        match self {
            Self::File(..) => None,
            Self::Puzzles(..) if !adds_columns => Some(OutputFormat::Line),
            _ => Some(OutputFormat::Csv),
        }
    }

    /// In memory, the line of each record is its row plus one.
    pub fn open(&self, workers: &Workers) -> Reader<'a> {
        /// So many batches for each thread even out the load of a few slow puzzles.
        const BATCHES_PER_THREAD: usize = 4;

        workers.applied_to(match self {
            Self::File(path, hints) => Reader::open(path).hints(hints.0.clone()),
            Self::Table(name, table, hints) => table.reader(name).hints(hints.0.clone()),
            Self::Puzzles(name, rows) => {
                let batches =
                    if workers.threads == 1 { 1 } else { BATCHES_PER_THREAD * workers.threads };
                Reader::of_values(name, rows.values, &rows.empty, rows.width)
                    .batch_size(rows.len().div_ceil(batches))
            }
        })
    }
}
