//! Writing records with their columns in another form than that of their input.
//!
//! Workers write each record as text: in CSV if its columns are known beforehand, as a bare grid for
//! an array, and otherwise as JSON. An [`Encoder`] then turns the ordered text into the file.

mod encoder;
mod flat;

use std::sync::Arc;

pub use self::encoder::{Encoder, Encoding};
use super::csv_cell::push_row;
use super::fields::{Added, Value};
use super::json_text::push_string;
use super::layout::Layout;
use super::output_format::OutputFormat;

/// What a job's output has for one input, besides its answers.
#[derive(Clone, Default)]
pub struct Heading {
    /// The line that stands above them.
    pub line: Option<Vec<u8>>,
    /// What must be equal for all inputs.
    pub signature: Option<String>,
    /// What is still to be done with them.
    pub encoding: Option<Encoding>,
}

/// Writes the records of one input in `form`, or else as they came.
pub struct RowWriter<'a> {
    layout: &'a Arc<dyn Layout>,
    form: Option<OutputFormat>,
    /// That of a table whose columns are known beforehand.
    delimiter: Option<u8>,
    /// Whether a puzzle that is a string stays as it is, even if it is given anew.
    pub keeps_strings: bool,
}

impl<'a> RowWriter<'a> {
    /// With a form without columns, only [`RowWriter::heading`] is of use.
    pub fn new(layout: &'a Arc<dyn Layout>, form: Option<OutputFormat>) -> Self {
        let delimiter = form.and_then(OutputFormat::delimiter).filter(|_| layout.named().is_flat());
        Self { layout, form, delimiter, keeps_strings: false }
    }

    /// For records with the columns `added`, whose puzzles are perhaps written anew.
    pub fn heading(&self, added: &[Added], has_new_puzzles: bool) -> Heading {
        let (layout, notation) = (self.layout, self.layout.notation());
        let Some(form) = self.form else {
            let signature = if added.is_empty() { layout.signature() } else { layout.columns() };
            return Heading {
                line: layout.header(added),
                signature: Some(signature),
                encoding: None,
            };
        };
        let mut names = layout.named().names();
        let line = self.delimiter.map(|delimiter| {
            let new =
                added.iter().map(|it| it.name).filter(|name| !names.iter().any(|it| it == name));
            let mut line = Vec::new();
            push_row(&mut line, names.iter().map(String::as_str).chain(new), delimiter);
            line
        });
        let is_encoded = form.is_binary() || (form.delimiter().is_some() && line.is_none());
        // The keys of JSON may differ from record to record anyway.
        let schema = layout.named().schema().filter(|_| form == OutputFormat::Parquet);
        names.retain(|_| line.is_some() || schema.is_some());
        Heading {
            signature: Some(format!(
                "{:?}",
                (form, &notation.shape, notation.symbols(), names, schema)
            )),
            encoding: is_encoded.then(|| Encoding::new(form, layout, added, has_new_puzzles)),
            line,
        }
    }

    /// Appends the record `own`, with `puzzle` in place of its own if that is given.
    pub fn push(&self, out: &mut Vec<u8>, own: &[u8], puzzle: Option<&[u8]>, added: &[Added]) {
        if self.form.is_none() {
            return self.layout.push_record(out, own, added);
        }
        let mut fields = Vec::with_capacity(8);
        self.layout.named().fields(own, &mut fields);
        let is_in_place = |added: &Added| fields.iter().any(|field| field.name == added.name);
        let own_values = fields.iter().map(|field| {
            let newer = added.iter().find(|added| added.name == field.name).map(Added::as_value);
            let is_new = field.is_puzzle && !(self.keeps_strings && field.value.is_string());
            let puzzle = puzzle.filter(|_| is_new).map(|text| Value::Text(text.into()));
            (&*field.name, newer.or(puzzle).unwrap_or_else(|| field.value.borrowed()))
        });
        let new_values =
            added.iter().filter(|it| !is_in_place(it)).map(|it| (it.name, it.as_value()));
        let values = own_values.chain(new_values);
        match self.delimiter {
            Some(delimiter) => self.layout.notation().push_row(
                out,
                values.map(|(_, it)| it.into_text()),
                delimiter,
            ),
            None => push_object(out, values),
        }
    }
}

fn push_object<'v>(out: &mut Vec<u8>, members: impl Iterator<Item = (&'v str, Value<'v>)>) {
    out.push(b'{');
    for (index, (name, value)) in members.enumerate() {
        if index > 0 {
            out.extend(b", ");
        }
        push_string(out, name.as_bytes());
        out.extend(b": ");
        match value {
            Value::Text(text) => push_string(out, &text),
            // No JSON string has a line end in it, so this changes no value.
            Value::Json(json) if memchr::memchr2(b'\n', b'\r', json.as_bytes()).is_some() => {
                out.extend(json.lines().map(str::trim).collect::<Vec<_>>().join(" ").bytes())
            }
            Value::Json(json) => out.extend_from_slice(json.as_bytes()),
        }
    }
    out.extend(b"}\n");
}
