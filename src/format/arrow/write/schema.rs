//! The columns of an output, and which inputs can share them.

use std::cell::Cell;
use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef, Schema, TimeUnit};
use serde_json::Value;

use crate::format::arrow::rules;
use crate::format::origin::Origin;
use crate::format::output_format::OutputFormat;

/// The notes on a column that give its values their meaning: its extension type, and the labels of polars.
const MEANINGS: [&str; 3] =
    ["ARROW:extension:name", "ARROW:extension:metadata", "_PL_ENUM_VALUES2"];

/// The schema of an output in `form` whose first rows have the columns `first`.
pub(super) fn for_output(first: &Schema, form: OutputFormat, origin: &Origin) -> Schema {
    let field = |field: &FieldRef| match field.data_type() {
        _ if form != OutputFormat::Parquet => field.clone(),
        DataType::Dictionary(_, labels) if labels.is_string() => field.clone(),
        _ => changed(field, &storable),
    };
    let mut metadata = first.metadata().clone();
    if let Some(note) = rules::note_for(origin) {
        metadata.insert(rules::KEY, note);
    }
    Schema::new_with_metadata(first.fields().iter().map(field).collect::<Vec<_>>(), metadata)
}

/// Whether `field` is a union, or has one in it. Parquet has none.
pub(super) fn has_union(field: &FieldRef) -> bool {
    let is_found = Cell::new(false);
    changed(field, &|inner| {
        is_found.set(is_found.get() || matches!(inner.data_type(), DataType::Union(..)));
        inner
    });
    is_found.get()
}

/// `field` in a type that Parquet has. Only the categories at the top of a table keep their order, so no
/// other dictionary claims one.
fn storable(field: Field) -> Field {
    match field.data_type().clone() {
        DataType::Timestamp(TimeUnit::Second, zone) => {
            field.with_data_type(DataType::Timestamp(TimeUnit::Millisecond, zone))
        }
        DataType::Time32(TimeUnit::Second) => {
            field.with_data_type(DataType::Time32(TimeUnit::Millisecond))
        }
        DataType::Date64 => field.with_data_type(DataType::Date32),
        _ => field.with_dict_is_ordered(false),
    }
}

/// `field` with `change` applied to it, and to all that is nested in it.
fn changed(field: &FieldRef, change: &dyn Fn(Field) -> Field) -> FieldRef {
    let kind = match field.data_type() {
        DataType::List(item) => DataType::List(changed(item, change)),
        DataType::LargeList(item) => DataType::LargeList(changed(item, change)),
        DataType::FixedSizeList(item, length) => {
            DataType::FixedSizeList(changed(item, change), *length)
        }
        DataType::Map(entry, is_sorted) => DataType::Map(changed(entry, change), *is_sorted),
        DataType::Struct(members) => {
            DataType::Struct(members.iter().map(|it| changed(it, change)).collect())
        }
        other => other.clone(),
    };
    Arc::new(change(Field::clone(field).with_data_type(kind)))
}

/// What is left of `field` without the choices in which the programs that write a file differ.
fn essence(field: Field) -> Field {
    let unnamed = |item: &FieldRef| Arc::new(Field::clone(item).with_name(""));
    let kind = match field.data_type() {
        DataType::Dictionary(_, values) if !values.is_string() => DataType::clone(values),
        DataType::Dictionary(..) | DataType::LargeUtf8 | DataType::Utf8View => DataType::Utf8,
        DataType::LargeBinary | DataType::BinaryView => DataType::Binary,
        DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
            DataType::List(unnamed(item))
        }
        DataType::Map(entry, _) => DataType::Map(unnamed(entry), false),
        DataType::Timestamp(unit, Some(zone)) if &**zone == "+00:00" => {
            DataType::Timestamp(*unit, Some("UTC".into()))
        }
        other => other.clone(),
    };
    let mut notes = field.metadata().clone();
    notes.retain(|key, value| MEANINGS.contains(&&**key) && !value.is_empty());
    if field.dict_is_ordered() == Some(true) {
        notes.insert("ordered", "true");
    }
    Field::new(field.name(), kind, true).with_metadata(notes)
}

/// Fails unless the values of `own` would mean the same in the columns of `first`. The error is the start of a
/// sentence that goes on with the first input's name.
pub(super) fn check_joins(own: &Schema, first: &Schema) -> Result<(), String> {
    let names = |schema: &Schema| {
        schema.fields().iter().map(|field| field.name().clone()).collect::<Vec<_>>()
    };
    if names(own) != names(first) {
        return Err("its columns differ from those".into());
    }
    let (own_features, first_features) = (features(own), features(first));
    for (field, other) in own.fields().iter().zip(first.fields()) {
        let (name, [own_essence, first_essence]) =
            (field.name(), [field, other].map(|it| changed(it, &essence)));
        if own_essence.data_type() != first_essence.data_type() {
            return Err(format!(
                "its column {name:?} is {}, unlike the {} column",
                field.data_type(),
                other.data_type()
            ));
        }
        if own_essence != first_essence
            || class_labels(&own_features[name]) != class_labels(&first_features[name])
        {
            return Err(format!(
                "the labels or the meaning of its column {name:?} differ from those"
            ));
        }
    }
    Ok(())
}

/// What `datasets` has noted about each column.
fn features(schema: &Schema) -> Value {
    let note = schema
        .metadata()
        .get("huggingface")
        .and_then(|note| serde_json::from_str::<Value>(note).ok());
    note.map_or(Value::Null, |note| note["info"]["features"].clone())
}

/// The names of the classes of `feature`, and of each that is nested in it.
fn class_labels(feature: &Value) -> Vec<&Value> {
    match feature {
        Value::Object(_) if feature["_type"] == "ClassLabel" => vec![&feature["names"]],
        Value::Object(members) => members.values().flat_map(class_labels).collect(),
        Value::Array(items) => items.iter().flat_map(class_labels).collect(),
        _ => Vec::new(),
    }
}
