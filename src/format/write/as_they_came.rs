//! Writing records in the layout of their input, with or without further columns.

use std::borrow::Cow;

use crate::format::csv_cell::{Guarded, fitted_cells, push_row, split_row};
use crate::format::fields::{Field, INPUT, Written, push_object, set_fields};
use crate::format::json_text::push_on_one_line;
use crate::format::origin::{Origin, Style};
use crate::format::output_format::OutputFormat;
use crate::format::record::Record;
use crate::format::results::Column;
use crate::format::text::{DELIMITERS, trimmed};

/// A table's delimiter, its width, and the names in its header.
type TableStyle<'a> = (u8, usize, Option<Vec<Cow<'a, [u8]>>>);

/// The form that is written.
pub(super) fn form(origin: &Origin, has_added: bool) -> OutputFormat {
    match origin.style {
        Style::Table { delimiter, .. } if has_added || DELIMITERS.contains(&delimiter) => {
            origin.form
        }
        Style::Json | Style::Typed => OutputFormat::Jsonl,
        _ if has_added => OutputFormat::Csv,
        _ => OutputFormat::Line,
    }
}

/// Whether the records of both have their puzzles, and all other columns, in the same places.
pub(super) fn are_alike(own: &Origin, other: &Origin) -> bool {
    fn table(origin: &Origin) -> Option<TableStyle<'_>> {
        let Style::Table { delimiter, width, ref header, .. } = origin.style else { return None };
        Some((
            delimiter,
            width,
            header.as_ref().map(|it| split_row(it, delimiter, usize::MAX).cells),
        ))
    }

    own.puzzles == other.puzzles && table(own) == table(other)
}

pub(super) fn push_header(out: &mut Vec<u8>, origin: &Origin, added: &[Column]) -> Guarded {
    let name_of = |it: &Column| Field {
        name: it.name.into(),
        value: Written::Text(it.name.as_bytes().into()),
    };
    let names: Vec<Field<'_>> = added.iter().map(name_of).collect();
    match &origin.style {
        Style::Table { header: Some(header), .. } => push_table_row(out, origin, header, &names),
        Style::Lines if !added.is_empty() => push_row(
            out,
            [INPUT].into_iter().chain(added.iter().map(|it| it.name)),
            b',',
            origin.guard(),
        ),
        _ => 0,
    }
}

/// Appends `record`, the `added` columns if there are any, and a line feed. `own` is its text.
pub(super) fn push_record(
    out: &mut Vec<u8>,
    record: Record<'_>,
    own: &[u8],
    added: &[Field<'_>],
) -> Guarded {
    let origin = &*record.batch.origin;
    match (&origin.style, added) {
        (Style::Table { .. }, _) => return push_table_row(out, origin, own, added),
        (Style::Lines, []) => out.extend_from_slice(own),
        (Style::Lines, _) => {
            let values = added.iter().map(|field| field.value.borrowed().into_text());
            return origin.notation.push_row(
                out,
                [own.into()].into_iter().chain(values),
                b',',
                origin.guard(),
            );
        }
        (_, []) => push_on_one_line(out, trimmed(own)),
        (_, _) => {
            let mut fields = Vec::new();
            record.fields(own, &mut fields);
            if let [whole] = &mut fields[..]
                && (matches!(whole.value, Written::Text(_)) || !trimmed(own).starts_with(b"{"))
            {
                whole.name = INPUT.into();
            }
            set_fields(&mut fields, added);
            push_object(out, &fields);
        }
    }
    out.push(b'\n');
    0
}

/// An added column that the header has already takes that column's place.
fn push_table_row(out: &mut Vec<u8>, origin: &Origin, own: &[u8], added: &[Field<'_>]) -> Guarded {
    let Style::Table { delimiter, width, ref result_columns, .. } = origin.style else { return 0 };
    if added.is_empty() {
        let cells = split_row(own, delimiter, usize::MAX).cells;
        if cells.iter().any(|cell| origin.guard().applies_to(cell)) {
            return origin.notation.push_row(out, cells, delimiter, origin.guard());
        }
        out.extend_from_slice(own);
        out.push(b'\n');
        return 0;
    }
    let mut cells = fitted_cells(own, delimiter, width);
    for Field { name, value } in added {
        let cell = value.borrowed().into_text();
        match result_columns.iter().find(|(_, own)| own == name) {
            Some(&(column, _)) => cells[column] = cell,
            None => cells.push(cell),
        }
    }
    let delimiter = if DELIMITERS.contains(&delimiter) { delimiter } else { b',' };
    origin.notation.push_row(out, cells, delimiter, origin.guard())
}
