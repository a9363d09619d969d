//! The input's own rows, written back with the results after them.

use std::borrow::Cow;

use crate::format::{Container, Format, Layout, push_copied_cell};
use crate::solver::Outcome;

/// The prefix keeps them apart from the input's own, such as `solution`.
const COLUMNS: [&str; 6] = [
    "ninefold_status",
    "ninefold_solutions",
    "ninefold_solution",
    "ninefold_nodes",
    "ninefold_guesses",
    "ninefold_time_ns",
];

/// The header of the output, unless the input is a table without one, or JSON Lines.
pub(super) fn header(layout: &Layout) -> Option<Vec<u8>> {
    let own = match &layout.container {
        Container::Text { .. } => b"input",
        Container::Table(table) => &table.header.as_ref()?[..],
        Container::Json(_) => return None,
    };
    let mut out = Vec::new();
    push_table_row(&mut out, layout, own, COLUMNS.map(|name| name.as_bytes().to_vec()));
    Some(out)
}

/// Appends the record whose text is `own`. An invalid one has no outcome.
pub(super) fn push_row<S: AsRef<[u8]>>(
    out: &mut Vec<u8>,
    layout: &Layout,
    own: &[u8],
    outcome: Option<&Outcome<S>>,
) {
    let mut solution = Vec::new();
    outcome
        .and_then(Outcome::solution)
        .inspect(|values| layout.push_grid(&mut solution, values.as_ref(), Format::Line));
    solution.pop();
    let number = |count: fn(&Outcome<S>) -> u64| {
        outcome.map_or(Vec::new(), |outcome| count(outcome).to_string().into())
    };
    let status = outcome.map_or("invalid", |outcome| outcome.status().name()).into();
    let results = [
        status,
        number(Outcome::solutions),
        solution,
        number(Outcome::nodes),
        number(Outcome::guesses),
        number(Outcome::time_ns),
    ];
    match layout.container {
        Container::Json(_) => push_object(out, &String::from_utf8_lossy(own), results),
        _ => push_table_row(out, layout, own, results),
    }
}

/// A row is padded or folded to the table's width, so that the results keep to their columns.
fn push_table_row(out: &mut Vec<u8>, layout: &Layout, own: &[u8], results: [Vec<u8>; 6]) {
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
    cells.extend(results.map(Cow::Owned));
    for cell in cells {
        push_copied_cell(out, &cell, delimiter);
        out.push(delimiter);
    }
    out.pop();
    out.push(b'\n');
}

/// A line that is no object is kept as a string, under `input`.
fn push_object(out: &mut Vec<u8>, own: &str, results: [Vec<u8>; 6]) {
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
    for ((name, value), is_text) in
        COLUMNS.iter().zip(&results).zip([true, false, true, false, false, false])
    {
        let value = match String::from_utf8_lossy(value) {
            empty if empty.is_empty() => "null".into(),
            text if is_text => quoted(&text),
            number => number.into(),
        };
        members.push(format!("\"{name}\": {value}"));
    }
    out.extend_from_slice(format!("{{{}}}\n", members.join(", ")).as_bytes());
}
