//! Writing records with their columns in another form than that of their input.
//!
//! Workers write each record as text: in CSV if its columns are known beforehand, as a bare grid for
//! an array, and otherwise as JSON. An [`Encoder`] then turns the ordered text into the file.

mod encoder;
mod flat;

use std::sync::Arc;

pub use self::encoder::{Encoder, Encoding};
use super::columns::is_called;
use super::csv_cell::{Guarded, push_row};
use super::error::Refusal;
use super::fields::{Added, Value, push_object, with_added};
use super::layout::Layout;
use super::output_format::OutputFormat;

/// What a job's output has for one input, besides its answers.
#[derive(Clone, Default)]
pub struct Heading {
    /// The line that stands above them.
    pub line: Option<Vec<u8>>,
    /// The cells of that line that got an apostrophe.
    pub guarded: Guarded,
    /// What must be equal for all inputs.
    pub signature: Option<String>,
    /// What is still to be done with them.
    pub encoding: Option<Encoding>,
}

/// Writes the records of one input in a form, or else as they came.
pub struct RowWriter<'a> {
    layout: &'a Arc<dyn Layout>,
    form: Option<OutputFormat>,
    /// Whether a record is rewritten even if it has that form already.
    is_converting: bool,
    /// That of a table whose columns are known beforehand.
    delimiter: Option<u8>,
    /// Whether the names of the columns are UTF-8.
    has_text_for_names: bool,
    dropped: &'a [String],
    /// Whether a puzzle that is a string stays as it is, even if it is given anew.
    pub keeps_strings: bool,
}

impl<'a> RowWriter<'a> {
    /// With a form without columns, only [`RowWriter::heading`] is of use.
    pub fn new(layout: &'a Arc<dyn Layout>, form: Option<OutputFormat>) -> Self {
        let is_text = |name: &Vec<u8>| str::from_utf8(name).is_ok();
        Self {
            layout,
            form,
            is_converting: false,
            delimiter: form.and_then(OutputFormat::delimiter).filter(|_| layout.named().is_flat()),
            has_text_for_names: form.is_none()
                || layout.named().written_names().iter().all(is_text),
            dropped: &[],
            keeps_strings: false,
        }
    }

    /// A writer that gives every input the usual delimiter and header of `form`.
    pub fn converting(layout: &'a Arc<dyn Layout>, form: Option<OutputFormat>) -> Self {
        Self { is_converting: true, ..Self::new(layout, form) }
    }

    /// A writer that leaves out the `dropped` columns of a table or of a Parquet file.
    pub fn without(
        layout: &'a Arc<dyn Layout>,
        form: Option<OutputFormat>,
        dropped: &'a [String],
    ) -> Self {
        if dropped.is_empty() {
            return Self::new(layout, form);
        }
        let own_table = Some(layout.form()).filter(|own| own.delimiter().is_some());
        Self { dropped, ..Self::converting(layout, form.or(own_table)) }
    }

    /// The form that the records are turned into. `None` if their own layout writes them.
    fn new_form(&self, added: &[Added]) -> Option<OutputFormat> {
        self.form.filter(|&form| self.is_converting || form != self.layout.written_form(added))
    }

    fn is_written(&self, name: &str) -> bool {
        !self.dropped.iter().any(|dropped| is_called(name, dropped))
    }

    /// For records with the columns `added`, whose puzzles are perhaps written anew.
    pub fn heading(&self, added: &[Added], has_new_puzzles: bool) -> Heading {
        let (layout, notation, mut line) = (self.layout, self.layout.notation(), Vec::new());
        let Some(form) = self.new_form(added) else {
            let signature = if added.is_empty() { layout.signature() } else { layout.columns() };
            let guarded = layout.push_header(&mut line, added);
            let line = Some(line).filter(|line| !line.is_empty());
            return Heading { line, guarded, signature: Some(signature), encoding: None };
        };
        let mut names = layout.named().written_names();
        names.retain(|name| self.is_written(&String::from_utf8_lossy(name)));
        let guarded = self.delimiter.map_or(0, |delimiter| {
            let new = added.iter().map(|it| it.name.as_bytes());
            let new = new.filter(|name| !names.iter().any(|own| own == name));
            push_row(
                &mut line,
                names.iter().map(Vec::as_slice).chain(new),
                delimiter,
                layout.guard(),
            )
        });
        let is_encoded = match form {
            OutputFormat::Csv | OutputFormat::Tsv => self.delimiter.is_none(),
            form => form.is_binary() || form == OutputFormat::Json,
        };
        // The keys of JSON may differ from record to record anyway.
        let schema = layout.named().schema().filter(|_| form == OutputFormat::Parquet);
        names.retain(|_| self.delimiter.is_some() || schema.is_some());
        let encoding = || Encoding::new(form, layout, added, has_new_puzzles).without(self.dropped);
        Heading {
            line: self.delimiter.map(|_| line),
            guarded,
            signature: Some(format!(
                "{:?}",
                (form, &notation.shape, notation.symbols(), names, schema)
            )),
            encoding: is_encoded.then(encoding),
        }
    }

    /// Appends the record `own`, with `puzzle` in place of its own if that is given.
    ///
    /// # Errors
    /// If it would pass through JSON, and has bytes that are not text.
    pub fn push(
        &self,
        out: &mut Vec<u8>,
        own: &[u8],
        puzzle: Option<&[u8]>,
        added: &[Added],
    ) -> Result<Guarded, Refusal> {
        let (layout, form) = (self.layout, self.new_form(added));
        let needs_text = match form {
            Some(_) => self.delimiter.is_none(),
            None => !added.is_empty() && layout.written_form(added) == OutputFormat::Jsonl,
        };
        if needs_text && !(self.has_text_for_names && str::from_utf8(own).is_ok()) {
            return Err(Refusal::NotText);
        }
        if form.is_none() {
            return Ok(layout.push_record(out, own, added));
        }
        let mut fields = Vec::with_capacity(8);
        layout.named().fields(own, &mut fields);
        fields.retain(|field| self.is_written(&field.name));
        let own_values = fields.iter().map(|field| {
            let is_new = field.is_puzzle && !(self.keeps_strings && field.value.is_string());
            let puzzle = puzzle.filter(|_| is_new).map(|text| Value::Text(text.into()));
            (&*field.name, puzzle.unwrap_or_else(|| field.value.borrowed()))
        });
        let values = with_added(own_values, added);
        let Some(delimiter) = self.delimiter else {
            push_object(out, values);
            return Ok(0);
        };
        let cells = values.map(|(_, value)| value.into_text());
        Ok(layout.notation().push_row(out, cells, delimiter, layout.guard()))
    }
}
