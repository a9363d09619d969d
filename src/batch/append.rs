//! The input's own rows, written back with the results after them.

use std::borrow::Cow;

use crate::format::{Container, Layout, push_copied_cell};

/// A column of results.
pub(crate) struct Column {
    name: &'static str,
    is_text: bool,
}

impl Column {
    pub const fn text(name: &'static str) -> Self {
        Self { name, is_text: true }
    }

    pub const fn number(name: &'static str) -> Self {
        Self { name, is_text: false }
    }

    /// The prefix keeps it apart from the input's own, such as `solution`.
    fn full_name(&self) -> String {
        format!("ninefold_{}", self.name)
    }
}

/// The header of the output, unless the input is a table without one, or JSON Lines.
pub(crate) fn header(layout: &Layout, columns: &[Column]) -> Option<Vec<u8>> {
    let own = match &layout.container {
        Container::Text { .. } | Container::Lines => b"input",
        Container::Table(table) => &table.header.as_ref()?[..],
        Container::Json { .. } => return None,
    };
    let mut out = Vec::new();
    push_table_row(
        &mut out,
        layout,
        own,
        &columns.iter().map(Column::full_name).collect::<Vec<_>>(),
    );
    Some(out)
}

/// Appends the record whose text is `own`. `results` may end early, or have empty ones.
pub(crate) fn push_row(
    out: &mut Vec<u8>,
    layout: &Layout,
    own: &[u8],
    columns: &[Column],
    mut results: Vec<String>,
) {
    results.resize(columns.len(), String::new());
    match layout.container {
        Container::Json { .. } => push_object(out, &String::from_utf8_lossy(own), columns, results),
        _ => push_table_row(out, layout, own, &results),
    }
}

/// A row is padded or folded to the table's width, so that the results keep to their columns.
fn push_table_row(out: &mut Vec<u8>, layout: &Layout, own: &[u8], results: &[String]) {
    let (delimiter, mut cells): (u8, Vec<Cow<'_, [u8]>>) = match &layout.container {
        Container::Table(table) => {
            let mut cells: Vec<_> = table.fields(own).collect();
            if cells.len() > table.width {
                let surplus = cells.split_off(table.width - 1).join(&table.delimiter);
                cells.push(surplus.into());
            }
            cells.resize(table.width, Cow::Borrowed(b""));
            (if b";\t".contains(&table.delimiter) { table.delimiter } else { b',' }, cells)
        }
        _ => (b',', vec![own.into()]),
    };
    cells.extend(results.iter().map(|result| result.as_bytes().into()));
    for cell in cells {
        push_copied_cell(out, &cell, delimiter);
        out.push(delimiter);
    }
    out.pop();
    out.push(b'\n');
}

/// A line that is no object is kept as a string, under `input`.
fn push_object(out: &mut Vec<u8>, own: &str, columns: &[Column], results: Vec<String>) {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let is_json = serde_json::from_str::<&serde_json::value::RawValue>(own).is_ok();
    let members =
        own.trim().strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).filter(|_| is_json);
    let mut members =
        vec![members.map_or_else(
            || format!("\"input\": {}", quoted(own)),
            |members| members.trim().into(),
        )];
    members.retain(|own| !own.is_empty());
    for (column, value) in columns.iter().zip(results) {
        let value = match value {
            empty if empty.is_empty() => "null".into(),
            text if column.is_text => quoted(&text),
            number => number,
        };
        members.push(format!("\"{}\": {value}", column.full_name()));
    }
    out.extend_from_slice(format!("{{{}}}\n", members.join(", ")).as_bytes());
}
