//! Dealing out the rows of a table in batches, while the threads decode its next slices.

use std::collections::VecDeque;
use std::io;
use std::iter::Peekable;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{
    ArrayRef, Int64Array, RecordBatch, RecordBatchOptions, RecordBatchReader, StringArray,
};
use arrow_schema::{DataType, Field, Schema, SchemaRef};

use super::arrays::{weight, weight_of};
use super::choice::Survey;
use super::ipc::IpcFile;
use super::pandas::{self, RangeIndex};
use super::parquet::ParquetFile;
use super::rows::{Known, Rows};
use super::rules;
use super::slices::{Result, Slice, SlicedTable, Slices, Stream, guarded};
use crate::batch::{Errand, errands_ahead};
use crate::format::batch::{ALL, Batch, Source, TypedRows};
use crate::format::columns::{Choice, is_called, notation_before_any};
use crate::format::error::{InputFormat, ReadError, Refusal};
use crate::format::fields::ColumnKey;
use crate::format::folder::{Constant, Partition};
use crate::format::hints::Hints;
use crate::format::origin::{Identity, Origin, Style};
use crate::format::output_format::OutputFormat;
use crate::format::records::Records;
use crate::format::seekable::Seekable;

/// The puzzles of a table may be null for so many rows, or for as many as take so many bytes.
const MOST_OPENING_ROWS: usize = 1 << 20;
const MOST_OPENING_BYTES: usize = 128 << 20;

fn kind_of(format: InputFormat) -> &'static str {
    if format == InputFormat::Parquet { "Parquet file" } else { "Arrow data" }
}

pub(in crate::format) fn rows_in(format: InputFormat, file: Seekable) -> io::Result<u64> {
    guarded(kind_of(format), || match format {
        InputFormat::Parquet => Ok(ParquetFile::open(file)?.rows()),
        _ => IpcFile::open(file)?.rows(),
    })
}

/// Only the `wanted` rows are decoded ahead.
pub(in crate::format) fn open(
    format: InputFormat,
    file: Seekable,
    identity: Identity,
    wanted: Range<u64>,
    partition: Partition,
) -> io::Result<Box<dyn Source>> {
    let table = guarded(kind_of(format), || -> Result<Box<dyn SlicedTable>> {
        Ok(if format == InputFormat::Parquet {
            Box::new(ParquetFile::open(file)?)
        } else {
            Box::new(IpcFile::open(file)?)
        })
    })?;
    Ok(Box::new(TableSource::new(&*table, format, identity, wanted, partition)?))
}

pub(in crate::format) fn of_batches(
    batches: Box<dyn RecordBatchReader + Send>,
    identity: Identity,
) -> io::Result<Box<dyn Source>> {
    Ok(Box::new(TableSource::new(
        &Stream::new(batches),
        InputFormat::Arrow,
        identity,
        ALL,
        Vec::new(),
    )?))
}

/// The columns that a job gets, and where each comes from.
#[derive(Clone)]
struct View {
    schema: SchemaRef,
    picks: Vec<Pick>,
}

#[derive(Clone)]
enum Pick {
    /// The file's column with this index.
    Own(usize),
    Constant(Constant),
    Index(RangeIndex),
}

impl View {
    /// All columns of a file and of its `partition`. If they are those of `order`, they come in that order.
    fn of_all(schema: &Schema, partition: Partition, order: &[String]) -> Self {
        let own = schema
            .fields()
            .iter()
            .enumerate()
            .map(|(index, field)| (field.clone(), Pick::Own(index)));
        let new = partition.into_iter().filter(|(name, _)| schema.index_of(name).is_err());
        let constants = new.map(|(name, constant)| {
            let kind = if matches!(constant, Constant::Integer(_)) {
                DataType::Int64
            } else {
                DataType::Utf8
            };
            (Arc::new(Field::new(name, kind, true)), Pick::Constant(constant))
        });
        let (mut all, mut metadata) = (own.collect::<Vec<_>>(), schema.metadata().clone());
        if let Some((index, note)) = RangeIndex::of(schema) {
            metadata.insert(pandas::KEY, note);
            all.push((
                Arc::new(Field::new(&index.name, DataType::Int64, true)),
                Pick::Index(index),
            ));
        }
        all.extend(constants);
        if all.len() == order.len() && all.iter().all(|(field, _)| order.contains(field.name())) {
            all.sort_by_cached_key(|(field, _)| order.iter().position(|name| name == field.name()));
        }
        let (fields, picks): (Vec<_>, _) = all.into_iter().unzip();
        Self { schema: Schema::new_with_metadata(fields, metadata).into(), picks }
    }

    fn with_only(&self, columns: &[usize]) -> Result<Self> {
        let picks = columns.iter().map(|&index| self.picks[index].clone()).collect();
        Ok(Self { schema: self.schema.project(columns)?.into(), picks })
    }

    /// The columns of the file that it shows, in rising order.
    fn own_columns(&self) -> Vec<usize> {
        let own = self
            .picks
            .iter()
            .filter_map(|pick| if let Pick::Own(index) = pick { Some(*index) } else { None });
        let mut own: Vec<usize> = own.collect();
        own.sort_unstable();
        own
    }

    /// `table` has the [`View::own_columns`], from the row with the index `first`.
    fn apply(&self, table: &RecordBatch, first: u64) -> Result<RecordBatch> {
        let (own, rows) = (self.own_columns(), table.num_rows());
        let column = |pick: &Pick| -> ArrayRef {
            match pick {
                Pick::Own(index) => {
                    table.column(own.partition_point(|other| other < index)).clone()
                }
                Pick::Index(index) => Arc::new(index.values(first, rows)),
                Pick::Constant(Constant::Integer(value)) => {
                    Arc::new(Int64Array::from(vec![*value; rows]))
                }
                Pick::Constant(Constant::Text(value)) => {
                    Arc::new(StringArray::from(vec![value.as_deref(); rows]))
                }
            }
        };
        let options = RecordBatchOptions::new().with_row_count(Some(rows));
        RecordBatch::try_new_with_options(
            self.schema.clone(),
            self.picks.iter().map(column).collect(),
            &options,
        )
    }
}

/// A slice that is decoded when it is first needed, if not before.
type Pending = Arc<Errand<std::result::Result<RecordBatch, String>>>;

struct TableSource {
    kind: &'static str,
    origin: Arc<Origin>,
    known: Arc<Known>,
    view: Arc<View>,
    wanted: Range<u64>,
    slices: Peekable<Slices>,
    /// The slices that have been taken from those, each with its rows, and where the last one ends.
    pending: VecDeque<(Range<u64>, Pending)>,
    taken_rows: u64,
    /// The first row of the next batch.
    next: u64,
}

impl TableSource {
    fn new(
        table: &dyn SlicedTable,
        format: InputFormat,
        mut identity: Identity,
        wanted: Range<u64>,
        partition: Partition,
    ) -> io::Result<Self> {
        let (kind, schema) = (kind_of(format), table.schema());
        rules::add_to_hints(schema.metadata(), &mut identity.hints)?;
        let (hints, whole) =
            (&identity.hints, View::of_all(&schema, partition, &identity.hints.column_order));
        let (survey, first, choice) = look_at_opening(table, &whole, format, hints)?;

        let columns = needed_columns(&whole.schema, choice.as_ref(), hints);
        let view = Arc::new(guarded(kind, || whole.with_only(&columns))?);
        let row_bytes = first.map_or(0, |first| {
            columns.iter().map(|&index| weight_of(first.column(index))).sum::<usize>()
                / first.num_rows()
        });
        let narrowed = |key: &ColumnKey| {
            let start = columns.binary_search(&key.cells.start).ok()?;
            Some(ColumnKey { name: key.name.clone(), cells: start..start + key.cells.len() })
        };
        let keys = |all: &[ColumnKey]| all.iter().filter_map(narrowed).collect();
        let known = Known {
            hints: hints.clone(),
            leaves: survey.names(),
            puzzles: choice.as_ref().and_then(|it| narrowed(&it.puzzles)),
            solutions: choice.as_ref().map(|it| keys(&it.solutions)).unwrap_or_default(),
            grids: choice.as_ref().map(|it| keys(&it.grids)).unwrap_or_default(),
        };
        let origin = identity.describe(origin_of(&view.schema, format, choice.as_ref(), &known));

        let mut slices = table.slices(&view.own_columns(), row_bytes).peekable();
        if guarded(kind, || Ok(slices.peek().is_none()))? {
            // An output still gets its columns from a table without rows.
            let empty = guarded(kind, || schema.project(&view.own_columns()))
                .map(|it| RecordBatch::new_empty(it.into()))?;
            let only = Slice { rows: 0, decode: Box::new(|| Ok(empty)) };
            slices = (Box::new([Ok(only)].into_iter()) as Slices).peekable();
        }
        Ok(Self {
            kind,
            origin,
            known: known.into(),
            view,
            wanted,
            slices,
            pending: VecDeque::new(),
            taken_rows: 0,
            next: 0,
        })
    }

    /// A failure waits until the slices before it have been dealt out.
    fn post_errands(&mut self) -> io::Result<()> {
        while self.pending.len() <= errands_ahead() {
            let (kind, may_fail) = (self.kind, self.pending.is_empty());
            let next =
                guarded(kind, || self.slices.next_if(|it| it.is_ok() || may_fail).transpose())?;
            let Some(Slice { rows, decode }) = next else { break };
            let (rows, view) = (self.taken_rows..self.taken_rows + rows as u64, self.view.clone());
            self.taken_rows = rows.end;
            let decode = move || {
                guarded(kind, || view.apply(&decode()?, rows.start))
                    .map_err(|cause| cause.to_string())
            };
            let is_wanted = rows.start < self.wanted.end && self.wanted.start < rows.end;
            let errand = if is_wanted { Errand::post(decode) } else { Errand::on_demand(decode) };
            self.pending.push_back((rows, errand.into()));
        }
        Ok(())
    }
}

impl Source for TableSource {
    fn next(&mut self, records: usize, batch: &mut Batch) -> std::result::Result<bool, ReadError> {
        self.post_errands().map_err(|cause| ReadError::of_io(&self.origin.name, cause))?;
        let Some((own, slice)) = self.pending.front().cloned() else { return Ok(false) };
        let start = self.next;
        self.next = own.end.min(start + records.max(1) as u64);
        if self.next == own.end {
            self.pending.pop_front();
        }
        let (origin, known) = (self.origin.clone(), self.known.clone());
        let decode = move |rows: Range<u64>, records: &mut Records| {
            let table = slice.result().map_err(io::Error::other)?;
            let table =
                table.slice((rows.start - own.start) as usize, (rows.end - rows.start) as usize);
            let typed = Rows::new(table, known.clone());
            typed.push_records(rows.start + 1, &origin.notation, records);
            Ok(Some(Box::new(typed) as Box<dyn TypedRows>))
        };
        batch.frame_rows(&self.origin, start..self.next, Box::new(decode));
        Ok(true)
    }

    fn is_exhausted(&self) -> bool {
        self.pending.is_empty()
    }
}

/// Surveys the table until it shows sound puzzles. It also returns its first slice. There is no choice if it has
/// no rows, or if they are not to be read as puzzles.
fn look_at_opening(
    table: &dyn SlicedTable,
    whole: &View,
    format: InputFormat,
    hints: &Hints,
) -> io::Result<(Survey, Option<RecordBatch>, Option<Choice<ColumnKey>>)> {
    let (mut survey, mut first, mut choice) = (Survey::default(), None, Ok(None));
    let (mut slices, mut rows, mut bytes) = (table.opening(), 0, 0);
    while rows < MOST_OPENING_ROWS && bytes < MOST_OPENING_BYTES && !hints.has_no_puzzles {
        let next =
            || slices.next().map(|slice| whole.apply(&(slice?.decode)()?, rows as u64)).transpose();
        let Some(slice) = guarded(kind_of(format), next)? else { break };
        if slice.num_rows() == 0 {
            continue;
        }
        rows += slice.num_rows();
        bytes += weight(&slice);
        let has_grown = survey.add(&slice, hints)?;
        first.get_or_insert(slice);
        if has_grown {
            choice = survey.choose(hints);
        }
        if matches!(&choice, Ok(Some(it)) if it.has_sound_puzzle) || !survey.has_empty_column() {
            break;
        }
    }
    match choice? {
        None if first.is_some() => Err(Refusal::NotInLayout(format).into()),
        choice => Ok((survey, first, choice)),
    }
}

/// The indices of the columns that are read.
fn needed_columns(
    schema: &Schema,
    choice: Option<&Choice<ColumnKey>>,
    hints: &Hints,
) -> Vec<usize> {
    let all = 0..schema.fields().len();
    let Some((only, choice)) = hints.only_columns.as_ref().zip(choice) else {
        return all.collect();
    };
    let grids = [&choice.puzzles]
        .into_iter()
        .chain(choice.solutions.first().filter(|_| only.has_solutions));
    let names = only.names.iter().chain(&hints.regions_column);
    let is_needed = |index: &usize| {
        grids.clone().any(|key| key.cells.contains(index))
            || names.clone().any(|name| is_called(name, schema.field(*index).name()))
    };
    all.filter(is_needed).collect()
}

fn origin_of(
    schema: &Schema,
    format: InputFormat,
    choice: Option<&Choice<ColumnKey>>,
    known: &Known,
) -> Origin {
    let names: Vec<String> = schema.fields().iter().map(|field| field.name().clone()).collect();
    let notation =
        choice.map_or_else(|| notation_before_any(&known.hints), |it| it.notation.clone());
    let is_bare = |key: &&ColumnKey| {
        key.name.is_empty() && key.cells.len() == 1 && choice.is_some_and(|it| it.is_exact)
    };
    let mut origin = Origin {
        is_known: choice.is_some(),
        form: if format == InputFormat::Parquet {
            OutputFormat::Parquet
        } else {
            OutputFormat::Arrow
        },
        style: Style::Typed,
        is_flat: !schema
            .fields()
            .iter()
            .any(|field| matches!(field.data_type(), DataType::Struct(_))),
        puzzles: known.puzzles.clone(),
        bare_column: known
            .puzzles
            .as_ref()
            .filter(is_bare)
            .map(|key| names[key.cells.start].clone()),
        names,
        ..Origin::of_lines(&notation)
    };
    origin.solutions = known.solutions.first().map(|key| {
        let name = origin.path_of(key).unwrap_or_else(|| origin.names[key.cells.start].clone());
        (key.clone(), format!("{name:?}"))
    });
    origin
}
