//! Making the typed columns of an output: from those of the input, from a job's results, or from text.

use std::any::Any;
use std::io;
use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, Float64Array, Int64Array, ListArray, RecordBatch, StringArray,
    StructArray,
};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, Field, FieldRef, Schema};

use crate::format::arrow::arrays::rows_of;
use crate::format::arrow::rows::Rows;
use crate::format::arrow::slices::Result;
use crate::format::batch::Batch;
use crate::format::failure::StreamError;
use crate::format::json_scan::{items, values_called};
use crate::format::json_text::contents;
use crate::format::json_types::Type;
use crate::format::results::{Results, Values};
use crate::format::slices::Slices;

/// The typed rows of `batch` that `results` name, with their columns. `puzzles` take the place of those that
/// the valid rows have.
pub(in crate::format) fn table_with(
    batch: &Batch,
    results: &Results,
    puzzles: Option<Slices>,
) -> std::result::Result<RecordBatch, StreamError> {
    let typed = batch.typed.as_deref().and_then(|typed| (typed as &dyn Any).downcast_ref::<Rows>());
    let all = &typed.ok_or_else(|| batch.origin.unsuited("it has no typed columns"))?.table;
    let build = || {
        let is_whole = results.rows.iter().copied().eq(0..all.num_rows());
        let table = if is_whole { all.clone() } else { rows_of(all, &results.rows)? };
        let mut columns: Vec<(FieldRef, ArrayRef)> =
            table.schema().fields().iter().cloned().zip(table.columns().iter().cloned()).collect();
        if let Some((puzzles, name)) = puzzles.zip(batch.origin.bare_column.as_ref()) {
            let own = table.column(table.schema().index_of(name)?);
            let mut texts = Slices::default();
            for (record, new) in
                results.rows.iter().map(|&row| batch.record(row)).zip(puzzles.iter())
            {
                match batch.origin.puzzles.as_ref().filter(|_| record.index().is_none()) {
                    Some(key) => texts.push(&record.text_of(key)),
                    None => texts.push(new),
                }
            }
            set_column(&mut columns, name, strings(texts, own.logical_nulls())?);
        }
        for column in &results.columns {
            let array: ArrayRef = match &column.values {
                Values::Integers(numbers) => Arc::new(numbers.iter().collect::<Int64Array>()),
                Values::Decimals(numbers, _) => Arc::new(numbers.iter().collect::<Float64Array>()),
                Values::Texts(_) | Values::Grids(_) => {
                    let texts = column.texts(results.rows.iter().map(|&row| batch.record(row)));
                    let are_present = texts.iter().map(|text| !text.is_empty()).collect();
                    strings(texts, Some(are_present))?
                }
                Values::Messages(texts) => array_of_cells(&Type::of_messages(), texts)?,
            };
            set_column(&mut columns, column.name, array);
        }
        let (fields, arrays): (Vec<FieldRef>, _) = columns.into_iter().unzip();
        RecordBatch::try_new(
            Schema::new_with_metadata(fields, table.schema().metadata().clone()).into(),
            arrays,
        )
    };
    build().map_err(|error| batch.origin.unsuited(error))
}

/// Puts `array` in the place of the column `name`, or else after the last.
fn set_column(columns: &mut Vec<(FieldRef, ArrayRef)>, name: &str, array: ArrayRef) {
    let column = (field_for(name, &array), array);
    match columns.iter_mut().find(|(field, _)| field.name() == name) {
        Some(own) => *own = column,
        None => columns.push(column),
    }
}

fn field_for(name: &str, array: &ArrayRef) -> FieldRef {
    Field::new(name, array.data_type().clone(), true).into()
}

fn strings(texts: Slices, are_present: Option<NullBuffer>) -> Result<ArrayRef> {
    let too_long = |_| ArrowError::OffsetOverflowError(texts.bytes.len());
    i32::try_from(texts.bytes.len()).map_err(too_long)?;
    let offsets = [0].into_iter().chain(texts.ends.iter().map(|&end| end as i32)).collect();
    let nulls = are_present.filter(|nulls| nulls.null_count() > 0);
    Ok(Arc::new(StringArray::try_new(OffsetBuffer::new(offsets), texts.bytes.into(), nulls)?))
}

/// A table with these `columns`. `cells` has the text of each, and whether each row has a value. A string is
/// there as its contents, and any other value as JSON.
pub(in crate::format) fn table_of_text(
    columns: &[(String, Type)],
    cells: Vec<(Slices, Vec<bool>)>,
) -> io::Result<RecordBatch> {
    let column = |((name, kind), (texts, are_present)): (&(String, Type), (Slices, Vec<bool>))| {
        let array = if is_text(kind) {
            strings(texts, Some(are_present.into()))?
        } else {
            array_of_cells(kind, &texts)?
        };
        Ok((name.clone(), array, true))
    };
    let columns: Result<Vec<_>> = columns.iter().zip(cells).map(column).collect();
    columns.and_then(RecordBatch::try_from_iter_with_nullable).map_err(io::Error::other)
}

/// Parquet has no object without members, so that stays JSON.
fn is_text(kind: &Type) -> bool {
    matches!(kind, Type::Text | Type::Unknown) || *kind == Type::Object(Vec::new())
}

/// Each of `cells` is empty, or JSON of the type `kind`.
fn array_of_cells(kind: &Type, cells: &Slices) -> Result<ArrayRef> {
    let json_of = |cell| str::from_utf8(cell).ok().filter(|it| !it.is_empty()).unwrap_or("null");
    array_of_json(kind, &cells.iter().map(json_of).collect::<Vec<_>>())
}

/// Each of `values` is `null`, or has the type `kind`.
fn array_of_json(kind: &Type, values: &[&str]) -> Result<ArrayRef> {
    let are_present = || Some(values.iter().map(|&json| json != "null").collect::<NullBuffer>());
    Ok(match kind {
        Type::Boolean => {
            Arc::new(values.iter().map(|json| json.parse().ok()).collect::<BooleanArray>())
        }
        Type::Integer | Type::LongInteger => {
            Arc::new(values.iter().map(|json| json.parse().ok()).collect::<Int64Array>())
        }
        Type::Float => {
            Arc::new(values.iter().map(|json| json.parse().ok()).collect::<Float64Array>())
        }
        Type::List(item) => {
            let all = array_of_json(
                item,
                &values.iter().flat_map(|list| items(list)).collect::<Vec<_>>(),
            )?;
            let offsets = OffsetBuffer::from_lengths(values.iter().map(|list| items(list).count()));
            Arc::new(ListArray::try_new(field_for("element", &all), offsets, all, are_present())?)
        }
        Type::Object(members) if !members.is_empty() => {
            let names = || members.iter().map(|(name, _)| &**name);
            let cells: Vec<&str> =
                values.iter().flat_map(|object| values_called(object, names())).collect();
            let member = |(index, (_, kind)): (usize, &(String, Type))| {
                array_of_json(
                    kind,
                    &cells.iter().copied().skip(index).step_by(members.len()).collect::<Vec<_>>(),
                )
            };
            let arrays: Vec<ArrayRef> =
                members.iter().enumerate().map(member).collect::<Result<_>>()?;
            let fields = names().zip(&arrays).map(|(name, array)| field_for(name, array)).collect();
            Arc::new(StructArray::try_new(fields, arrays, are_present())?)
        }
        _ => {
            let mut texts = Slices::default();
            values
                .iter()
                .for_each(|&json| texts.push(&contents(if json == "null" { "" } else { json })));
            strings(texts, are_present())?
        }
    })
}
