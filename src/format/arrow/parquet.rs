//! A Parquet file as slices: its row groups, or parts of those that are large.
//!
//! A reader cannot jump into a row group for free: it decodes the dictionary again, and walks the pages before
//! its place. So the slices of a group are dealt to a few readers in turn, and each keeps its place.

use std::collections::HashMap;
use std::io::BufReader;
use std::sync::{Arc, Mutex};

use arrow_array::RecordBatch;
use arrow_cast::base64::{BASE64_STANDARD, Engine};
use arrow_ipc::convert::try_schema_from_ipc_buffer;
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef, TimeUnit};
use bytes::Bytes;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader,
    ParquetRecordBatchReaderBuilder, RowSelection, RowSelectionPolicy,
};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, ProjectionMask};
use parquet::file::reader::{ChunkReader, Length};

use super::slices::{Result, Slice, SlicedTable, Slices};
use crate::batch::{errands_ahead, locked};
use crate::format::seekable::Seekable;

/// About how much memory a slice takes. A reader decodes the pages at both its ends in vain in part, and a
/// page is usually 1 MiB.
const SLICE_BYTES: usize = 6 << 20;

const MOST_ROWS_OF_SLICE: usize = 1 << 17;
const MOST_ROWS_OF_OPENING_SLICE: usize = 256;

impl Length for Seekable {
    fn len(&self) -> u64 {
        self.size
    }
}

impl ChunkReader for Seekable {
    type T = BufReader<Self>;

    fn get_read(&self, start: u64) -> parquet::errors::Result<Self::T> {
        Ok(BufReader::new(self.at(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> parquet::errors::Result<Bytes> {
        Ok(self.bytes(start, length)?.into())
    }
}

#[derive(Clone)]
pub(super) struct ParquetFile {
    file: Seekable,
    about: ArrowReaderMetadata,
}

impl ParquetFile {
    pub fn open(file: Seekable) -> Result<Self> {
        let about = ArrowReaderMetadata::load(&file, ArrowReaderOptions::new())?;
        let corrected = corrected_schema(&about).map(|schema| {
            ArrowReaderMetadata::try_new(
                about.metadata().clone(),
                ArrowReaderOptions::new().with_schema(schema),
            )
        });
        Ok(Self { file, about: corrected.unwrap_or(Ok(about))? })
    }

    pub fn rows(&self) -> u64 {
        self.about.metadata().row_groups().iter().map(|group| group.num_rows().max(0) as u64).sum()
    }

    /// `stride` readers share each row group.
    fn cut(
        &self,
        mask: ProjectionMask,
        row_bytes: usize,
        most_rows: usize,
        stride: usize,
    ) -> Slices {
        let file = self.clone();
        let slices_of = move |index: usize| {
            let about = file.about.metadata().row_group(index);
            let rows = about.num_rows().max(0) as usize;
            let read =
                about.columns().iter().enumerate().filter(|(leaf, _)| mask.leaf_included(*leaf));
            let sizes = read.map(|(_, it)| {
                it.uncompressed_size().max(it.unencoded_byte_array_data_bytes().unwrap_or(0))
            });
            let row_bytes =
                row_bytes.max(sizes.fold(0, i64::saturating_add) as usize / rows.max(1));
            let count = rows.div_ceil((SLICE_BYTES / row_bytes.max(1)).clamp(1, most_rows));
            let group = Arc::new(RowGroup {
                file: file.clone(),
                index,
                mask: mask.clone(),
                rows,
                slice_rows: rows.div_ceil(count.max(1)).max(1),
                stride,
                idle: Mutex::default(),
            });
            (0..rows).step_by(group.slice_rows).map(move |start| {
                let (group, rows) = (group.clone(), group.slice_rows.min(rows - start));
                Ok(Slice { rows, decode: Box::new(move || group.decode(start)) })
            })
        };
        Box::new((0..self.about.metadata().num_row_groups()).flat_map(slices_of))
    }
}

impl SlicedTable for ParquetFile {
    fn schema(&self) -> SchemaRef {
        self.about.schema().clone()
    }

    fn opening(&self) -> Slices {
        self.cut(ProjectionMask::all(), 0, MOST_ROWS_OF_OPENING_SLICE, 1)
    }

    fn slices(&self, columns: &[usize], row_bytes: usize) -> Slices {
        let mask = ProjectionMask::roots(self.about.parquet_schema(), columns.iter().copied());
        self.cut(mask, row_bytes, MOST_ROWS_OF_SLICE, errands_ahead())
    }
}

struct RowGroup {
    file: ParquetFile,
    index: usize,
    mask: ProjectionMask,
    rows: usize,
    slice_rows: usize,
    stride: usize,
    /// The readers that are between two of their slices, by the first row of the next.
    idle: Mutex<HashMap<usize, ParquetRecordBatchReader>>,
}

impl RowGroup {
    /// The slice whose first row is `start`.
    fn decode(&self, start: usize) -> Result<RecordBatch> {
        let idle = locked(&self.idle).remove(&start);
        let mut reader = idle.map_or_else(|| self.reader_from(start), Ok)?;
        let batch = reader
            .next()
            .transpose()?
            .filter(|it| it.num_rows() == self.slice_rows.min(self.rows - start));
        let next = start + self.stride * self.slice_rows;
        if next < self.rows {
            locked(&self.idle).insert(next, reader);
        }
        batch.ok_or_else(|| ArrowError::ParquetError("its columns do not make whole rows".into()))
    }

    fn reader_from(&self, start: usize) -> Result<ParquetRecordBatchReader> {
        let ParquetFile { file, about } = self.file.clone();
        let mut builder = ParquetRecordBatchReaderBuilder::new_with_metadata(file, about)
            .with_row_groups(vec![self.index])
            .with_projection(self.mask.clone())
            .with_batch_size(self.slice_rows);
        if start > 0 || self.stride > 1 {
            let starts = (start..self.rows).step_by(self.stride * self.slice_rows);
            let own_rows = starts.map(|start| start..self.rows.min(start + self.slice_rows));
            builder = builder
                .with_row_selection(RowSelection::from_consecutive_ranges(own_rows, self.rows))
                .with_row_selection_policy(RowSelectionPolicy::Selectors);
        }
        Ok(builder.build()?)
    }
}

/// The schema to read with, if the crate's own will not do. Parquet has no seconds, so such time stamps are stored in
/// milliseconds, and the crate then loses their zone. And it cannot decode a dictionary of booleans.
fn corrected_schema(about: &ArrowReaderMetadata) -> Option<SchemaRef> {
    let notes = about.metadata().file_metadata().key_value_metadata()?;
    let note = notes.iter().find(|note| note.key == ARROW_SCHEMA_META_KEY)?.value.as_ref()?;
    let written = try_schema_from_ipc_buffer(&BASE64_STANDARD.decode(note).ok()?).ok()?;
    let restored =
        |(own, written): (&Arc<Field>, &Arc<Field>)| match (own.data_type(), written.data_type()) {
            (
                DataType::Timestamp(unit, _),
                DataType::Timestamp(TimeUnit::Second, zone @ Some(_)),
            ) => {
                Arc::new(Field::clone(own).with_data_type(DataType::Timestamp(*unit, zone.clone())))
            }
            (DataType::Dictionary(_, values), _) if **values == DataType::Boolean => {
                Arc::new(Field::clone(own).with_data_type(DataType::Boolean))
            }
            _ => own.clone(),
        };
    let fields: Vec<_> =
        about.schema().fields().iter().zip(written.fields()).map(restored).collect();
    let schema = Schema::new_with_metadata(fields, about.schema().metadata().clone());
    (schema != **about.schema()).then(|| schema.into())
}
