//! Parquet files, as one JSON object for each row.
//!
//! A file stores each *leaf* of its schema as a column of its own. Beside each value, a *definition
//! level* tells how much of the path to it is not null, and a *repetition level* tells in which list
//! it is a new item. `read` puts the rows together from these, and `write` takes them apart.

mod leaf;
mod read;
mod schema;
mod write;

pub(super) use read::open;
pub use schema::Schema;
pub(in crate::format) use write::ParquetWriter;

/// Some rows of one leaf.
#[derive(Default)]
struct Column {
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    /// The JSON of the values that are not null, end to end.
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl Column {
    fn clear(&mut self) {
        self.definitions.clear();
        self.repetitions.clear();
        self.text.clear();
        self.ends.clear();
    }

    fn value(&self, index: usize) -> Option<&[u8]> {
        let start = index.checked_sub(1).map_or(Some(&0), |before| self.ends.get(before))?;
        Some(&self.text[*start..*self.ends.get(index)?])
    }
}
