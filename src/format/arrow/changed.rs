//! Changing the grids in typed columns by isomorphisms.
//!
//! Each value is changed as JSON, by the same rules as a record of JSON Lines. The leaves that differ are
//! then put back in their own types, and all others stay untouched.

use std::borrow::Cow;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{
    Array, ArrayRef, BinaryArray, BooleanArray, RecordBatch, StringArray, StructArray, make_array,
};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{ArrowError, DataType, Field, FieldRef, Schema};
use arrow_select::zip::zip;

use super::arrays::{Lists, without_dictionary};
use super::rows::Known;
use super::slices::Result as ArrowResult;
use super::text::{RawBytes, json_of};
use crate::format::batch::Objection;
use crate::format::changes::{Change, ColumnChoices, JsonRoles};
use crate::format::fields::ColumnKey;
use crate::format::json_paths::joined;
use crate::format::json_scan::{items, values_called};
use crate::format::json_text::contents;
use crate::format::slices::Slices;

/// `changes` has one for each valid row. A dropped column is left out.
pub(super) fn with_grids_changed(
    table: RecordBatch,
    known: &Known,
    changes: &[Option<Change<'_>>],
    choices: &ColumnChoices,
) -> Result<RecordBatch, Objection> {
    let fields = table.schema_ref().fields();
    let name_of = |key: &ColumnKey| match &*key.name {
        "" => fields[key.cells.start].name().clone(),
        path => joined(fields[key.cells.start].name(), path),
    };
    let puzzles = known.puzzles.as_ref().map(name_of).unwrap_or_default();
    let solutions: Vec<String> = known.solutions.iter().map(name_of).collect();
    let roles = JsonRoles { puzzles: &puzzles, solutions: &solutions, hints: &known.hints };

    let (mut columns, mut start) = (Vec::new(), 0);
    while start < fields.len() {
        let run = known.grids.iter().find(|key| key.cells.start == start);
        let (own, name) =
            (run.map_or(start..start + 1, |key| key.cells.clone()), fields[start].name());
        start = own.end;
        let holds_puzzles = known.puzzles.as_ref().is_some_and(|key| key.cells == own);
        if choices.drops(name) && !holds_puzzles {
            continue;
        }
        let old: Vec<Slices> = own
            .clone()
            .map(|at| json_of(&fields[at], table.column(at), RawBytes::AreLeftOut))
            .collect();
        let mut new = Vec::with_capacity(changes.len());
        for (row, change) in changes.iter().enumerate() {
            let value = value_of(&old, row);
            let changed = change
                .as_ref()
                .map(|change| roles.changed(&value, name, change).map(Cow::into_owned));
            new.push(
                changed
                    .transpose()
                    .map_err(|why| Objection::Row(row, why))?
                    .unwrap_or_else(|| value.into()),
            );
        }
        let cells: Vec<Vec<&str>> = new
            .iter()
            .map(|value| if own.len() == 1 { vec![&**value] } else { items(value).collect() })
            .collect();
        for (offset, at) in own.enumerate() {
            let values: Vec<&str> =
                cells.iter().map(|row| row.get(offset).copied().unwrap_or("null")).collect();
            let column =
                rebuilt(&fields[at], table.column(at), &values, Some((fields[at].name(), choices)));
            columns.push(column.map_err(|error| {
                Objection::Unsuited(format!(
                    "the changed grids do not fit the type of its column {name:?}: {error}"
                ))
            })?);
        }
    }
    let (fields, arrays): (Vec<FieldRef>, _) = columns.into_iter().unzip();
    let schema = Schema::new_with_metadata(fields, table.schema().metadata().clone());
    RecordBatch::try_new(schema.into(), arrays)
        .map_err(|error| Objection::Unsuited(error.to_string()))
}

/// The JSON of one row of a column. For a grid with a column for each cell, that is a list.
fn value_of(columns: &[Slices], row: usize) -> Cow<'_, str> {
    let mut cells = columns.iter().map(|column| String::from_utf8_lossy(column.get(row)));
    match columns.len() {
        1 => cells.next().unwrap_or_default(),
        _ => format!("[{}]", cells.collect::<Vec<_>>().join(",")).into(),
    }
}

/// `array` with the `new` JSON for each row. `place` is its full name and the choices that may drop its members,
/// unless it lies in a list.
fn rebuilt(
    field: &FieldRef,
    array: &ArrayRef,
    new: &[&str],
    place: Option<(&str, &ColumnChoices)>,
) -> ArrowResult<(FieldRef, ArrayRef)> {
    let array = if let Some(members) = array.as_struct_opt() {
        rebuilt_members(members, new, place)?
    } else if let Some(lists) = Lists::of(array) {
        rebuilt_lists(array, &lists, new)?
    } else {
        rebuilt_leaves(field, array, new)?
    };
    Ok((Field::clone(field).with_data_type(array.data_type().clone()).into(), array))
}

fn rebuilt_members(
    array: &StructArray,
    new: &[&str],
    place: Option<(&str, &ColumnChoices)>,
) -> ArrowResult<ArrayRef> {
    let mut members = Vec::new();
    for (field, column) in array.fields().iter().zip(array.columns()) {
        let name = place.map(|(name, choices)| (joined(name, field.name()), choices));
        if name.as_ref().is_some_and(|(name, choices)| choices.drops(name)) {
            continue;
        }
        let values: Vec<&str> =
            new.iter().flat_map(|it| values_called(it, [&**field.name()].into_iter())).collect();
        members.push(rebuilt(
            field,
            column,
            &values,
            name.as_ref().map(|(name, choices)| (&**name, *choices)),
        )?);
    }
    let (fields, columns): (Vec<FieldRef>, _) = members.into_iter().unzip();
    Ok(Arc::new(StructArray::try_new_with_length(
        fields.into(),
        columns,
        array.nulls().cloned(),
        array.len(),
    )?))
}

/// The lists have been copied, so their items start at the first.
fn rebuilt_lists(array: &ArrayRef, lists: &Lists, new: &[&str]) -> ArrowResult<ArrayRef> {
    let mut new_items = Vec::with_capacity(lists.items.len());
    for (row, list) in new.iter().enumerate() {
        new_items.extend(items(list));
        if *list != "null" && new_items.len() != lists.bounds[row + 1] {
            return Err(ArrowError::ComputeError("a list would change its length".into()));
        }
        new_items.resize(lists.bounds[row + 1], "null");
    }
    let (_, items) = rebuilt(&lists.field, &lists.items, &new_items, None)?;
    Ok(make_array(array.to_data().into_builder().child_data(vec![items.to_data()]).build()?))
}

fn rebuilt_leaves(field: &Field, array: &ArrayRef, new: &[&str]) -> ArrowResult<ArrayRef> {
    let old = json_of(field, array, RawBytes::AreLeftOut);
    let differs: Vec<bool> = old.iter().zip(new).map(|(old, new)| old != new.as_bytes()).collect();
    if !differs.contains(&true) {
        return Ok(array.clone());
    }
    let text_of = |(json, differs): (&&str, &bool)| {
        (*differs && *json != "null").then(|| String::from_utf8_lossy(&contents(json)).into_owned())
    };
    let texts: StringArray = new.iter().zip(&differs).map(text_of).collect();
    let (exactly, values) =
        (CastOptions { safe: false, ..CastOptions::default() }, without_dictionary(array)?);
    // Strings of a fixed length can only be made of bytes.
    let bytes = BinaryArray::from(texts.clone());
    let is_fixed = matches!(values.data_type(), DataType::FixedSizeBinary(_));
    let changed =
        cast_with_options(if is_fixed { &bytes } else { &texts }, values.data_type(), &exactly)?;
    cast_with_options(
        &zip(&BooleanArray::from(differs), &changed, &values)?,
        array.data_type(),
        &exactly,
    )
}
