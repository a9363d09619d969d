//! `convert`.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use ninefold::{Content, Conversion, Job, OutputFormat, Packer, Sink};
use pyo3::prelude::*;

use crate::errors::{stream_error, value_error};
use crate::hints::one_called;
use crate::sets::{Set, Source};
use crate::workers::{self, Budget, Effort};

/// The attributes of `_convert.Order`.
#[derive(FromPyObject)]
pub struct Order {
    to: Option<String>,
    add: Vec<String>,
    filters: Vec<String>,
    sample: Option<u64>,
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
        conversion.by.clone_from(&self.by);
        conversion.seed = self.seed;
        conversion.blank = self.blank;
        conversion.timeout = self.budget.timeout();
        conversion.max_nodes = self.budget.max_nodes;
        Ok(conversion)
    }
}

/// Writes `set` to the file `target`, and returns the number of records written.
#[pyfunction]
pub fn convert(
    py: Python<'_>,
    set: Set<'_>,
    target: PathBuf,
    order: Order,
    threads: Option<usize>,
) -> PyResult<u64> {
    let mut conversion = order.conversion(OutputFormat::of_name(&target))?;
    let content = conversion.to.map_or(Content::Text, Content::Form);
    let name = target.file_name().unwrap_or_default().display();
    content
        .check_name(&target)
        .map_err(|why| value_error(format!("cannot write {name}: {why}")))?;
    let source = set.source()?;
    if !matches!(source, Source::File(..)) {
        let has_columns = !conversion.add.is_empty() || matches!(source, Source::Table(..));
        conversion.to.get_or_insert(if has_columns {
            OutputFormat::Csv
        } else {
            OutputFormat::Line
        });
    }
    conversion.check().map_err(value_error)?;
    workers::run(py, Effort::ALL_THREADS, threads, |workers| {
        let (mut file, mut packer) = (File::create(&target)?, Packer::for_name(&target));
        let mut failure = None;
        let sink = Sink::new(|output| {
            let fault = output.messages.lines().next().filter(|_| order.stops_at_fault);
            let written = match (fault, &mut packer) {
                (Some(fault), _) => Err(io::Error::other(value_error(fault))),
                (None, Some(packer)) => {
                    packer.pack(output.answers).and_then(|it| file.write_all(&it))
                }
                (None, None) => file.write_all(output.answers),
            };
            written.map_err(|error| {
                let kind = error.kind();
                failure = Some(PyErr::from(error));
                kind.into()
            })
        });
        let result = conversion.run(source.open(workers), sink);
        let counts = result.map_err(|error| failure.unwrap_or_else(|| stream_error(error)))?;
        if let Some(packer) = packer {
            file.write_all(&packer.finish()?)?;
        }
        if file.metadata()?.is_file() {
            file.sync_all()?;
        }
        Ok(counts.kept)
    })
}
