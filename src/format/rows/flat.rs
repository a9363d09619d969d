//! Rows of JSON as a table. A nested key is a column such as `metadata.level`, and a list stays JSON.

use std::borrow::Cow;
use std::io;

use crate::format::csv_cell::{Guard, Guarded, push_row};
use crate::format::fields::Value;
use crate::format::json_scan::members;
use crate::format::json_types::Type;
use crate::format::notation::Notation;
use crate::format::spool::{Emit, Spool};

type Columns = [(String, Type)];

pub(super) fn write(
    rows: Spool,
    columns: &Columns,
    notation: &Notation,
    delimiter: u8,
    emit: Emit<'_>,
) -> io::Result<Guarded> {
    let mut out = Vec::new();
    let mut guarded = push_row(&mut out, names(columns), delimiter, Guard::Formulas);
    emit(&out)?;
    rows.replay_lines(&mut |text| {
        let mut cells = Vec::new();
        out.clear();
        for row in str::from_utf8(text).map_err(io::Error::other)?.lines() {
            push_cells(&mut cells, row, columns);
            guarded += notation.push_row(&mut out, cells.drain(..), delimiter, Guard::Formulas);
        }
        emit(&out)
    })?;
    Ok(guarded)
}

fn inner_columns(kind: &Type) -> Option<&Columns> {
    match kind {
        Type::Object(inner) if !inner.is_empty() => Some(inner),
        _ => None,
    }
}

fn names(columns: &Columns) -> Vec<String> {
    let names_of = |(name, kind): &(String, Type)| match inner_columns(kind) {
        Some(inner) => names(inner).iter().map(|key| format!("{name}.{key}")).collect(),
        None => vec![name.clone()],
    };
    columns.iter().flat_map(names_of).collect()
}

fn push_cells<'t>(cells: &mut Vec<Cow<'t, [u8]>>, object: &'t str, columns: &Columns) {
    let mut in_order = members(object).peekable();
    for (name, kind) in columns {
        let is_it = |(key, _): &(Cow<'_, str>, &str)| key == name;
        let found = in_order.next_if(is_it).or_else(|| members(object).find(is_it));
        let value = found.map_or("null", |(_, value)| value);
        match inner_columns(kind) {
            Some(inner) => push_cells(cells, value, inner),
            None => cells.push(Value::Json(value.into()).into_text()),
        }
    }
}
