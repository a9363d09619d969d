//! A whole data set as the input of a job.

use std::io::Cursor;
use std::path::PathBuf;

use ninefold::InputFormat;
use ninefold::internal::{self, Format, Input};
use pyo3::prelude::*;

use crate::hints::Hints;
use crate::rows::{Batch, Rows};
use crate::workers::Workers;

/// A data set: a file with its hints, or puzzles in memory with a name.
#[derive(FromPyObject)]
pub enum Set<'py> {
    File(PathBuf, Bound<'py, Hints>),
    Puzzles(String, Batch<'py>),
}

/// The same without a tie to the GIL.
pub enum Source<'a> {
    File(&'a PathBuf, &'a Hints),
    Puzzles(&'a str, Rows<'a>),
}

impl Set<'_> {
    pub fn source(&self) -> PyResult<Source<'_>> {
        Ok(match self {
            Self::File(path, hints) => Source::File(path, hints.get()),
            Self::Puzzles(name, batch) => Source::Puzzles(name, batch.rows()?),
        })
    }
}

impl Source<'_> {
    /// Puzzles in memory become lines, so that the line of each is its row plus one.
    pub fn open(&self, workers: &Workers) -> internal::Batch<'static> {
        let (input, hints) = match self {
            Self::File(path, hints) => (Input::open(path), hints.0.clone()),
            Self::Puzzles(name, rows) => {
                let mut text = Vec::new();
                for row in rows.iter().take_while(|_| !workers.is_cancelled()) {
                    rows.push_text(&mut text, row, Format::Line);
                }
                let mut hints = ninefold::Hints::default();
                hints.format = Some(InputFormat::Lines);
                hints.shape = Some(rows.empty.shape().clone());
                hints.symbols = Some(rows.empty.symbols().clone());
                (Ok(Input::new(name, Cursor::new(text))), hints)
            }
        };
        let batch = internal::Batch::on_threads([input].into_iter(), workers.threads);
        internal::Batch { hints, cancel: workers.cancel.clone(), ..batch }
    }
}
