//! An index of pandas that is a range of numbers.
//!
//! pandas stores such an index only in the metadata, where it stops being true once a row is left out. If it has a
//! name, it is the rows' id. So it is read as a column, which the metadata then names as the index.

use arrow_array::Int64Array;
use arrow_schema::Schema;
use serde_json::{Value, json};

pub(super) const KEY: &str = "pandas";

#[derive(Clone)]
pub(super) struct RangeIndex {
    pub name: String,
    start: i64,
    step: i64,
}

impl RangeIndex {
    /// The named range of `schema`, and its note on pandas for when that is a column.
    pub fn of(schema: &Schema) -> Option<(Self, String)> {
        let mut note: Value = serde_json::from_str(schema.metadata().get(KEY)?).ok()?;
        let [range] = &note["index_columns"].as_array()?[..] else { return None };
        let name = range["name"].as_str().filter(|name| schema.index_of(name).is_err())?.to_owned();
        let (start, step) = (range["start"].as_i64()?, range["step"].as_i64()?);
        let column = json!({
            "name": name, "field_name": name, "pandas_type": "int64", "numpy_type": "int64", "metadata": null
        });
        note["columns"].as_array_mut()?.push(column);
        note["index_columns"] = json!([name]);
        Some((Self { name, start, step }, note.to_string()))
    }

    /// Its values for so many `rows`, from the one with the index `first`.
    pub fn values(&self, first: u64, rows: usize) -> Int64Array {
        let value = |row: u64| self.start.wrapping_add(self.step.wrapping_mul(row as i64));
        Int64Array::from_iter_values((first..first + rows as u64).map(value))
    }
}
