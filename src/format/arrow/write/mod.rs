//! Writing Parquet and Arrow files.
//!
//! Tables of any length come in, and are gathered into row groups, which the threads encode. Where a group ends
//! depends only on the rows, so the same rows give the same bytes.

mod categories;
mod schema;
mod tables;

use std::collections::VecDeque;
use std::io::Write;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_ipc::writer::{DictionaryHandling, FileWriter, IpcWriteOptions};
use arrow_schema::{ArrowError, FieldRef, Schema, SchemaRef};
use arrow_select::concat::concat;
use bytes::Bytes;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::basic::Compression;
use parquet::column::writer::ColumnCloseResult;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::SchemaDescPtr;

use self::categories::Categories;
pub(in crate::format) use self::tables::{table_of_text, table_with};
use super::arrays::weight;
use super::slices::Result;
use crate::batch::{Errand, errands_ahead};
use crate::format::failure::StreamError;
use crate::format::origin::Origin;
use crate::format::output_format::OutputFormat;

/// A row group ends with the row that takes it past so many bytes of values.
const GROUP_BYTES: usize = 16 << 20;

/// A column with more different values than fit in here gains nothing from a dictionary.
const DICTIONARY_BYTES: usize = 128 << 10;

fn failed(error: impl Into<ArrowError>) -> StreamError {
    StreamError::unsuited(format!("cannot write the columns: {}", error.into()))
}

pub(in crate::format) struct TableWriter {
    schema: SchemaRef,
    /// The name of the first input, and the columns that it has given.
    first: (Arc<str>, SchemaRef),
    /// The columns of the last table that were found to fit those.
    last_fitting: SchemaRef,
    /// For each column that is a dictionary of strings, its labels so far.
    categories: Vec<Option<Categories>>,
    /// The rows of the next group, and their weight.
    waiting: Vec<RecordBatch>,
    weight: usize,
    groups: VecDeque<Errand<Result<Group>>>,
    file: File,
}

/// Each writes into a buffer, which is emptied after every group.
enum File {
    Parquet(Box<SerializedFileWriter<Vec<u8>>>, Arc<ArrowRowGroupWriterFactory>),
    Ipc(Box<FileWriter<Vec<u8>>>),
}

enum Group {
    Chunks(Vec<Chunk>),
    Table(RecordBatch),
}

/// One leaf column of a row group of Parquet.
enum Chunk {
    Values(ArrowColumnChunk),
    Categories(Bytes, ColumnCloseResult),
}

impl TableWriter {
    /// The file gets the columns of `first`, and the rules of `origin`.
    pub fn new(
        form: OutputFormat,
        origin: &Origin,
        first: &RecordBatch,
    ) -> std::result::Result<Self, StreamError> {
        let schema = Arc::new(schema::for_output(first.schema_ref(), form, origin));
        let union = schema.fields().iter().find(|field| schema::has_union(field));
        if let Some(field) = union.filter(|_| form == OutputFormat::Parquet) {
            let name = field.name();
            return Err(origin.unsuited(format!(
                "its column {name:?} holds a union, which Parquet cannot; write arrow"
            )));
        }
        let file =
            if form == OutputFormat::Parquet { File::parquet(&schema) } else { File::ipc(&schema) };
        Ok(Self {
            first: (origin.name.clone(), first.schema()),
            last_fitting: first.schema(),
            categories: schema.fields().iter().map(|field| Categories::of(field)).collect(),
            waiting: Vec::new(),
            weight: 0,
            groups: VecDeque::new(),
            file: file.map_err(failed)?,
            schema,
        })
    }

    /// `table` is from the input `origin`.
    pub fn push(
        &mut self,
        table: RecordBatch,
        origin: &Origin,
        out: &mut dyn Write,
    ) -> std::result::Result<(), StreamError> {
        let (first_name, first_schema) = self.first.clone();
        let misfit = |why: String| {
            origin.unsuited(format!(
                "{why} of {first_name}, and one output cannot hold both; give it a run of its own"
            ))
        };
        if table.schema() != self.last_fitting {
            schema::check_joins(table.schema_ref(), &first_schema).map_err(misfit)?;
            self.last_fitting = table.schema();
        }
        let mut columns = Vec::new();
        for (column, categories) in table.columns().iter().zip(&mut self.categories) {
            columns.push(
                categories
                    .as_mut()
                    .map_or(Ok(column.clone()), |it| it.codes_of(column))
                    .map_err(misfit)?,
            );
        }
        let mut rest =
            RecordBatch::try_from_iter(columns.into_iter().map(|it| ("", it))).map_err(failed)?;
        while self.weight + weight(&rest) >= GROUP_BYTES {
            let rows = rows_to_reach(&rest, GROUP_BYTES - self.weight);
            self.waiting.push(rest.slice(0, rows));
            rest = rest.slice(rows, rest.num_rows() - rows);
            self.end_group();
            self.write_groups(errands_ahead(), out)?;
        }
        self.weight += weight(&rest);
        self.waiting.extend((rest.num_rows() > 0).then_some(rest));
        self.write_groups(errands_ahead(), out)
    }

    pub fn finish(mut self, out: &mut dyn Write) -> std::result::Result<(), StreamError> {
        if !self.waiting.is_empty() {
            self.end_group();
        }
        self.write_groups(0, out)?;
        let rest = match self.file {
            File::Parquet(file, _) => file.into_inner().map_err(failed)?,
            File::Ipc(file) => file.into_inner().map_err(failed)?,
        };
        out.write_all(&rest).map_err(StreamError::of_sink)
    }

    fn end_group(&mut self) {
        let (tables, schema, categories) =
            (std::mem::take(&mut self.waiting), self.schema.clone(), self.categories.clone());
        self.weight = 0;
        let parquet = match &self.file {
            File::Parquet(file, factory) => {
                Some((factory.clone(), Arc::new(file.schema_descr().clone())))
            }
            File::Ipc(_) => None,
        };
        self.groups.push_back(Errand::post(move || {
            let columns = joined(tables, &schema, &categories)?;
            match parquet {
                Some((factory, leaves)) => {
                    encoded(columns, &schema, &categories, &factory, &leaves)
                }
                None => as_table(columns, schema, &categories),
            }
        }));
    }

    /// Writes the groups that are done, and waits until at most `most_left` are not.
    fn write_groups(
        &mut self,
        most_left: usize,
        out: &mut dyn Write,
    ) -> std::result::Result<(), StreamError> {
        while self.groups.len() > most_left || self.groups.front().is_some_and(Errand::is_done) {
            let Some(group) = self.groups.pop_front() else { break };
            let bytes =
                group.into_result().and_then(|group| self.file.append(group)).map_err(failed)?;
            out.write_all(bytes).map_err(StreamError::of_sink)?;
            bytes.clear();
        }
        Ok(())
    }
}

impl File {
    fn parquet(schema: &SchemaRef) -> Result<Self> {
        // Some readers only look for the metadata here, and not in the Arrow schema that is stored too.
        let notes =
            schema.metadata().iter().map(|(key, value)| KeyValue::new(key.clone(), value.clone()));
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_dictionary_page_size_limit(DICTIONARY_BYTES)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true)
            .set_key_value_metadata(Some(notes.collect()));
        let writer = ArrowWriter::try_new(Vec::new(), schema.clone(), Some(properties.build()))?;
        let (file, factory) = writer.into_serialized_writer()?;
        Ok(Self::Parquet(file.into(), factory.into()))
    }

    fn ipc(schema: &Schema) -> Result<Self> {
        let options =
            IpcWriteOptions::default().with_dictionary_handling(DictionaryHandling::Delta);
        FileWriter::try_new_with_options(Vec::new(), schema, options)
            .map(|file| Self::Ipc(file.into()))
    }

    /// Returns the buffer.
    fn append(&mut self, group: Group) -> Result<&mut Vec<u8>> {
        match (self, group) {
            (Self::Parquet(file, _), Group::Chunks(chunks)) => {
                let mut group = file.next_row_group()?;
                for chunk in chunks {
                    match chunk {
                        Chunk::Values(chunk) => chunk.append_to_row_group(&mut group)?,
                        Chunk::Categories(pages, about) => group.append_column(&pages, about)?,
                    }
                }
                group.close()?;
                Ok(file.inner_mut())
            }
            (Self::Ipc(file), Group::Table(table)) => file.write(&table).map(|()| file.get_mut()),
            _ => unreachable!("a group is encoded for its file"),
        }
    }
}

/// The fewest first rows of `table` that weigh at least `bytes`. All of them do.
fn rows_to_reach(table: &RecordBatch, bytes: usize) -> usize {
    let (mut too_few, mut enough) = (0, table.num_rows());
    while too_few + 1 < enough {
        let middle = too_few.midpoint(enough);
        if weight(&table.slice(0, middle)) >= bytes { enough = middle } else { too_few = middle }
    }
    enough
}

/// Each column of `tables` as one array, in the type that `schema` gives it. Categories stay codes.
fn joined(
    tables: Vec<RecordBatch>,
    schema: &Schema,
    categories: &[Option<Categories>],
) -> Result<Vec<ArrayRef>> {
    let exactly = CastOptions { safe: false, ..CastOptions::default() };
    let column = |(index, field): (usize, &FieldRef)| {
        let parts =
            tables.iter().map(|table| table.column(index)).map(|part| match categories[index] {
                Some(_) => Ok(part.clone()),
                None => cast_with_options(part, field.data_type(), &exactly),
            });
        let parts: Vec<ArrayRef> = parts.collect::<Result<_>>()?;
        let column = concat(&parts.iter().map(AsRef::as_ref).collect::<Vec<_>>())?;
        if column.null_count() > 0 && !field.is_nullable() {
            let why = format!(
                "the column {:?} has nulls, which the first input does not allow",
                field.name()
            );
            return Err(ArrowError::SchemaError(why));
        }
        Ok(column)
    };
    schema.fields().iter().enumerate().map(column).collect()
}

fn encoded(
    columns: Vec<ArrayRef>,
    schema: &Schema,
    categories: &[Option<Categories>],
    factory: &ArrowRowGroupWriterFactory,
    leaves: &SchemaDescPtr,
) -> Result<Group> {
    let (mut writers, mut chunks) = (factory.create_column_writers(0)?.into_iter(), Vec::new());
    for ((field, column), categories) in schema.fields().iter().zip(columns).zip(categories) {
        if let Some(categories) = categories {
            writers.next();
            let (pages, about) = categories.column_chunk(&column, leaves.column(chunks.len()))?;
            chunks.push(Chunk::Categories(pages, about));
            continue;
        }
        for (leaf, mut writer) in compute_leaves(field, &column)?.into_iter().zip(&mut writers) {
            writer.write(&leaf)?;
            chunks.push(Chunk::Values(writer.close()?));
        }
    }
    Ok(Group::Chunks(chunks))
}

fn as_table(
    mut columns: Vec<ArrayRef>,
    schema: SchemaRef,
    categories: &[Option<Categories>],
) -> Result<Group> {
    for ((column, categories), field) in columns.iter_mut().zip(categories).zip(schema.fields()) {
        if let Some(categories) = categories {
            *column = categories.dictionary_array(column, field.data_type())?;
        }
    }
    RecordBatch::try_new(schema, columns).map(Group::Table)
}
