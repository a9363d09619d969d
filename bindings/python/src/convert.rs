//! `convert`.

use std::path::PathBuf;

use ninefold::{Conversion, OutputFormat};
use pyo3::prelude::*;

use crate::errors::value_error;
use crate::files;
use crate::hints::one_called;
use crate::sets::Set;
use crate::workers::{self, Budget, Effort};

/// The attributes of `_convert.Order`.
#[derive(FromPyObject)]
pub struct Order {
    to: Option<String>,
    add: Vec<String>,
    filters: Vec<String>,
    sample: Option<u64>,
    top: Option<u64>,
    by: Option<String>,
    seed: u64,
    blank: Option<char>,
    budget: Budget,
    stops_at_fault: bool,
}

impl Order {
    /// `by_name` is the form that the output's name asks for.
    fn conversion(&self, by_name: Option<OutputFormat>) -> PyResult<Conversion> {
        use OutputFormat::{Arrow, Csv, Grid, Json, Jsonl, Line, Npy, Parquet, Pretty, Tsv};

        let forms = [Line, Grid, Pretty, Csv, Tsv, Jsonl, Json, Npy, Parquet, Arrow];
        let mut conversion = Conversion::default();
        let to = self.to.as_deref().map(|name| one_called("to", name, &forms));
        conversion.to = to.transpose()?.or(by_name);
        for column in &self.add {
            conversion.add.push(column.parse().map_err(value_error)?);
        }
        for filter in &self.filters {
            conversion.filters.push(filter.parse().map_err(value_error)?);
        }
        conversion.sample = self.sample;
        conversion.top = self.top;
        conversion.by.clone_from(&self.by);
        conversion.seed = self.seed;
        conversion.blank = self.blank;
        conversion.timeout = self.budget.timeout();
        conversion.max_nodes = self.budget.max_nodes;
        Ok(conversion)
    }
}

/// Writes `set` to the file `target`, and returns the number of records written, and a note if a sample is uneven.
#[pyfunction]
pub fn convert(
    py: Python<'_>,
    set: Set<'_>,
    target: PathBuf,
    order: Order,
    threads: Option<usize>,
) -> PyResult<(u64, Option<String>)> {
    let (mut conversion, source) =
        (order.conversion(OutputFormat::of_name(&target))?, set.source()?);
    conversion.to = conversion.to.or(source.usual_form(!conversion.add.is_empty()));
    conversion.check().map_err(value_error)?;
    workers::run(py, Effort::ALL_THREADS, threads, |workers| {
        let output = (&*target, conversion.to);
        let summary =
            files::write(&conversion, source.open(workers), output, order.stops_at_fault)?;
        Ok((summary.kept, summary.uneven_sample))
    })
}
