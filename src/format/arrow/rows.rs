//! The rows of one batch: their puzzles, and their columns as text if those are asked for.

use std::any::Any;
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use arrow_array::cast::AsArray;
use arrow_array::types::UInt8Type;
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_cast::cast;
use arrow_schema::DataType;
use arrow_select::interleave::interleave_record_batch;

use super::arrays::{Lists, for_each_string, rows_of};
use super::changed::with_grids_changed;
use super::text::{RawBytes, json_of};
use crate::format::batch::{Changes, Objection, TypedRows};
use crate::format::cells::Cells;
use crate::format::columns::is_called;
use crate::format::error::Refusal;
use crate::format::fields::{ColumnKey, Field, Written};
use crate::format::hints::Hints;
use crate::format::json_paths::{find, path_called};
use crate::format::notation::Notation;
use crate::format::records::{Place, Records};
use crate::format::slices::Slices;
use crate::grid::{Symbols, first_unsound};

/// What the opening of a table has shown. The keys count the columns that are read.
pub(super) struct Known {
    pub hints: Hints,
    /// The full names of all its leaves, be they read or not.
    pub leaves: Vec<String>,
    /// `None` if its rows are not read as puzzles.
    pub puzzles: Option<ColumnKey>,
    pub solutions: Vec<ColumnKey>,
    /// Every column, or run of columns, that holds grids of any kind.
    pub grids: Vec<ColumnKey>,
}

pub(super) struct Rows {
    pub table: RecordBatch,
    known: Arc<Known>,
    /// The JSON of each column that has been asked for.
    json: Vec<OnceLock<Slices>>,
}

impl Rows {
    pub fn new(table: RecordBatch, known: Arc<Known>) -> Self {
        Self { json: vec![OnceLock::new(); table.num_columns()], table, known }
    }

    /// Adds a record for each row.
    pub fn push_records(&self, first_line: u64, notation: &Notation, records: &mut Records) {
        let (mut lines, mut cells) = (first_line.., Cells::default());
        let Some(key) = &self.known.puzzles else {
            return lines
                .take(self.table.num_rows())
                .for_each(|line| records.push_valid(Place::of_row(line)));
        };
        let is_whole_column = key.name.is_empty() && key.cells.len() == 1;
        let read_string = |text: Option<&[u8]>| {
            records.push_row(
                lines.next().unwrap_or_default(),
                notation,
                text.unwrap_or_default(),
                &mut cells,
            );
        };
        if is_whole_column && for_each_string(self.table.column(key.cells.start), read_string) {
            return;
        }
        let (size, width) = (notation.shape.size(), notation.shape.cells());
        let are_values = |symbols: &Symbols| {
            symbols.iter().zip(1..).all(|(symbol, value)| symbol.parse() == Ok(value))
        };
        let values = (key.name.is_empty() && are_values(notation.symbols()))
            .then(|| self.values(key, width))
            .flatten();
        for (row, line) in (0..self.table.num_rows()).zip(lines) {
            match values.as_ref().map(|all| &all[row * width..][..width]) {
                Some(own) if first_unsound(own, size).is_none() => {
                    records.push_values(Place::of_row(line), notation, own)
                }
                _ => records.push_row(line, notation, &self.column(row, key), &mut cells),
            }
        }
    }

    /// The numbers of all rows, if each has `width` of them and a byte holds every one.
    fn values(&self, key: &ColumnKey, width: usize) -> Option<Vec<u8>> {
        let columns = &self.table.columns()[key.cells.clone()];
        if let [lists] = columns {
            return bytes_of(&flattened(lists)?).filter(|all| all.len() == lists.len() * width);
        }
        let columns: Vec<Vec<u8>> = columns.iter().map(bytes_of).collect::<Option<_>>()?;
        let cells = (0..self.table.num_rows())
            .flat_map(|row| columns.iter().map(move |column| column[row]));
        (columns.len() == width).then(|| cells.collect())
    }

    fn written(&self, column: usize, row: usize) -> Written<'_> {
        let (field, array) = (self.table.schema_ref().field(column), self.table.column(column));
        let string = match array.data_type() {
            _ if array.is_null(row) => return Written::NULL,
            DataType::Utf8 => array.as_string::<i32>().value(row),
            DataType::LargeUtf8 => array.as_string::<i64>().value(row),
            DataType::Utf8View => array.as_string_view().value(row),
            _ => {
                let json = self.json[column]
                    .get_or_init(|| json_of(field, array, RawBytes::AreCharacters));
                return Written::Json(String::from_utf8_lossy(json.get(row)));
            }
        };
        Written::Text(string.as_bytes().into())
    }
}

/// The innermost items of lists, or of lists of lists, if none is null and all are equally long.
fn flattened(array: &ArrayRef) -> Option<ArrayRef> {
    let Some(Lists { items, bounds, .. }) = Lists::of(array) else { return Some(array.clone()) };
    let is_even =
        bounds.iter().enumerate().all(|(row, &start)| start == row * bounds.get(1).unwrap_or(&0));
    (is_even && array.null_count() == 0).then(|| flattened(&items))?
}

/// The numbers of `array`, if a byte holds each of them exactly.
fn bytes_of(array: &ArrayRef) -> Option<Vec<u8>> {
    let kind = array.data_type();
    let bytes =
        (kind.is_integer() || kind.is_floating()).then(|| cast(array, &DataType::UInt8).ok())??;
    let is_exact = bytes.null_count() == 0
        && (kind.is_integer() || cast(&bytes, kind).is_ok_and(|back| &back == array));
    is_exact.then(|| bytes.as_primitive::<UInt8Type>().values().to_vec())
}

impl TypedRows for Rows {
    fn fields<'a>(&'a self, row: usize, fields: &mut Vec<Field<'a>>) {
        let columns = self.table.schema_ref().fields().iter().enumerate();
        fields.extend(
            columns.map(|(index, it)| Field {
                name: it.name().into(),
                value: self.written(index, row),
            }),
        );
    }

    fn locate(&self, name: &str) -> Result<ColumnKey, Refusal> {
        let path = path_called(&self.known.leaves, name)?;
        let tops = self.table.schema_ref().fields().iter().map(|field| field.name()).enumerate();
        let top = tops
            .filter(|(_, top)| is_called(path, top) && path.starts_with(*top))
            .max_by_key(|(_, top)| top.len());
        let (index, top) = top.ok_or_else(|| Refusal::EmptyColumn(name.into()))?;
        let own = ColumnKey {
            name: path[top.len()..].trim_start_matches('.').into(),
            cells: index..index + 1,
        };
        let run =
            self.known.grids.iter().find(|run| run.cells.len() > 1 && run.cells.start == index);
        Ok(run.cloned().unwrap_or(own))
    }

    fn column(&self, row: usize, key: &ColumnKey) -> Cow<'_, [u8]> {
        if key.cells.len() > 1 {
            let cells: Vec<_> =
                key.cells.clone().map(|column| self.written(column, row).into_text()).collect();
            return cells.join(&b',').into();
        }
        match self.written(key.cells.start, row) {
            Written::Json(Cow::Borrowed(json)) if !key.name.is_empty() => find(json, &key.name)
                .map(|it| Written::Json(it.into()).into_text())
                .unwrap_or_default(),
            whole => whole.into_text(),
        }
    }

    fn select(
        &self,
        rows: &[usize],
        changes: Option<Changes<'_>>,
    ) -> Result<Box<dyn TypedRows>, Objection> {
        let mut table =
            rows_of(&self.table, rows).map_err(|error| Objection::Unsuited(error.to_string()))?;
        if let Some((changes, choices)) = changes {
            table = with_grids_changed(table, &self.known, changes, choices)?;
        }
        Ok(Box::new(Self::new(table, self.known.clone())))
    }

    fn gather(&self, rows: &[(&dyn TypedRows, usize)]) -> Result<Box<dyn TypedRows>, String> {
        let (mut tables, mut indices, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for &(typed, row) in rows {
            let own =
                (typed as &dyn Any).downcast_ref::<Self>().ok_or("it has no typed columns")?;
            let table = *known.entry(std::ptr::from_ref(own)).or_insert_with(|| {
                tables.push(&own.table);
                tables.len() - 1
            });
            indices.push((table, row));
        }
        let table = interleave_record_batch(&tables, &indices).map_err(|why| why.to_string())?;
        Ok(Box::new(Self::new(table, self.known.clone())))
    }
}
