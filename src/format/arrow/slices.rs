//! A table as slices of rows, each of which can be decoded on its own.

use std::any::Any;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::{ArrowError, SchemaRef};

use crate::batch::locked;

pub(super) type Result<T> = std::result::Result<T, ArrowError>;

pub(super) struct Slice {
    pub rows: usize,
    pub decode: Box<dyn FnOnce() -> Result<RecordBatch> + Send>,
}

pub(super) type Slices = Box<dyn Iterator<Item = Result<Slice>> + Send>;

pub(super) trait SlicedTable: Send {
    fn schema(&self) -> SchemaRef;

    /// Its first rows, in slices that are quick to decode, with all columns.
    fn opening(&self) -> Slices;

    /// All its rows, with only `columns`, which are in rising order. A row of the opening took about
    /// `row_bytes` in those columns.
    fn slices(&self, columns: &[usize], row_bytes: usize) -> Slices;
}

/// Runs `read`, and words its failure. The `parquet` and `arrow` crates panic on some damaged files.
pub(super) fn guarded<T>(kind: &str, read: impl FnOnce() -> Result<T>) -> io::Result<T> {
    let of_panic = |_: Box<dyn Any + Send>| "its columns do not make whole rows".to_owned();
    let cause = match catch_unwind(AssertUnwindSafe(read)).map_err(of_panic) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(ArrowError::ParquetError(why) | ArrowError::IpcError(why))) => {
            why.replacen("Parquet error: ", "", 1)
        }
        Ok(Err(error)) => error.to_string(),
        Err(why) => why,
    };
    Err(io::Error::other(format!("the {kind} is cut short or corrupt: {cause}")))
}

/// A table in memory, or one that a program makes as it is read. It can only be read once, so the batches
/// of its opening are kept.
pub(super) struct Stream {
    batches: Arc<Mutex<Box<dyn RecordBatchReader + Send>>>,
    opening: Arc<Mutex<Vec<RecordBatch>>>,
}

impl Stream {
    pub fn new(batches: Box<dyn RecordBatchReader + Send>) -> Self {
        Self { batches: Arc::new(batches.into()), opening: Arc::default() }
    }

    fn rest(&self) -> impl Iterator<Item = Result<RecordBatch>> + use<> {
        let batches = self.batches.clone();
        std::iter::from_fn(move || locked(&batches).next())
    }
}

fn ready(batch: RecordBatch) -> Slice {
    Slice { rows: batch.num_rows(), decode: Box::new(|| Ok(batch)) }
}

impl SlicedTable for Stream {
    fn schema(&self) -> SchemaRef {
        locked(&self.batches).schema()
    }

    fn opening(&self) -> Slices {
        let opening = self.opening.clone();
        Box::new(
            self.rest()
                .map(move |batch| batch.inspect(|it| locked(&opening).push(it.clone())).map(ready)),
        )
    }

    fn slices(&self, columns: &[usize], _: usize) -> Slices {
        let (opening, columns) = (std::mem::take(&mut *locked(&self.opening)), columns.to_vec());
        let all = opening.into_iter().map(Ok).chain(self.rest());
        Box::new(all.map(move |batch| batch?.project(&columns).map(ready)))
    }
}
