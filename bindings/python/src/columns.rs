//! The typed results of a job, and the arrays that Python makes of them.

use std::collections::HashMap;

use ninefold::{Column, Job, Reader, Sink, Value};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::errors::stream_error;

/// A column is named without the `ninefold_` in front.
#[pyclass(frozen, module = "ninefold._native")]
pub struct Columns {
    /// The stretches of all columns, in their order.
    stretches: Vec<Column>,
    /// A line for each record that the job had something to say about.
    #[pyo3(get)]
    messages: String,
}

impl Columns {
    pub fn of(job: &impl Job, reader: Reader<'_>) -> PyResult<Self> {
        let (mut stretches, mut messages) = (Vec::new(), String::new());
        let sink = Sink::new(|output| {
            stretches.extend_from_slice(output.columns);
            messages += output.messages;
            Ok(())
        });
        job.run(reader, sink.typed()).map_err(stream_error)?;
        Ok(Self { stretches, messages })
    }

    fn values(&self, name: &str) -> impl Iterator<Item = Value<'_>> {
        let is_named =
            move |column: &&Column| column.name().strip_prefix("ninefold_") == Some(name);
        self.stretches.iter().filter(is_named).flat_map(Column::iter)
    }
}

#[pymethods]
impl Columns {
    /// With `missing` where a row has none.
    fn integers<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        missing: i64,
    ) -> Bound<'py, PyArray1<i64>> {
        let integer = |value| if let Value::Integer(number) = value { number } else { missing };
        PyArray1::from_iter(py, self.values(name).map(integer))
    }

    /// With NaN where a row has none.
    fn floats<'py>(&self, py: Python<'py>, name: &str) -> Bound<'py, PyArray1<f64>> {
        let float = |value| match value {
            Value::Integer(number) => number as f64,
            Value::Decimal(number, _) => number,
            _ => f64::NAN,
        };
        PyArray1::from_iter(py, self.values(name).map(float))
    }

    /// A missing one is empty.
    fn texts(&self, name: &str) -> Vec<&str> {
        self.values(name).map(text_of).collect()
    }

    /// For texts of which few are different: those, and the index of each row's.
    fn words<'py>(&self, py: Python<'py>, name: &str) -> (Vec<&str>, Bound<'py, PyArray1<i64>>) {
        let (mut words, mut known) = (Vec::new(), HashMap::new());
        let index_of = |word| {
            *known.entry(word).or_insert_with(|| {
                words.push(word);
                words.len() as i64 - 1
            })
        };
        let indices = PyArray1::from_iter(py, self.values(name).map(text_of).map(index_of));
        (words, indices)
    }

    /// Grids of `width` values, end to end. A row without such a grid is all 0.
    fn grids<'py>(&self, py: Python<'py>, name: &str, width: usize) -> Bound<'py, PyArray1<u8>> {
        let mut all = Vec::with_capacity(self.values(name).count() * width);
        for value in self.values(name) {
            match value {
                Value::Grid(values) if values.len() == width => all.extend_from_slice(values),
                _ => all.resize(all.len() + width, 0),
            }
        }
        PyArray1::from_vec(py, all)
    }
}

fn text_of(value: Value<'_>) -> &str {
    if let Value::Text(text) = value { text } else { "" }
}
