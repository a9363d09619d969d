//! Encoding the answers or the records of one batch. Any thread does this.

use fearless_simd::{Level, dispatch};

use super::as_they_came;
use super::plan::{Encoded, NewPuzzles, Plan, Subject, Way};
use super::staged::Staged;
use crate::format::arrow;
use crate::format::batch::Batch;
use crate::format::csv_cell::push_text_cell;
use crate::format::error::Refusal;
use crate::format::failure::StreamError;
use crate::format::fields::{Field, Written, push_object, set_fields};
use crate::format::grid_text::{Format, push_line};
use crate::format::origin::Style;
use crate::format::output_format::OutputFormat;
use crate::format::record::Record;
use crate::format::results::{Column, Results, Value};
use crate::format::slices::Slices;
use crate::grid::{CELLS, Symbols};

impl Plan {
    /// Adds an answer to `record`. A text has no line feed at its end.
    #[inline]
    pub fn push_answer(&self, out: &mut Encoded, record: Record<'_>, answer: Value<'_>) {
        match answer {
            Value::Grid(values) if self.is_array() => out.array.push_grid(values),
            _ if self.is_array() => out.array.push_filler(record.index().is_some()),
            Value::Grid(values) => {
                let format = self.format(record.format());
                out.begin_answer(format);
                record.notation().push_grid(&mut out.text, values, format);
            }
            _ => {
                out.begin_answer(self.format(record.format()));
                answer.push_text(&mut out.text, &self.origin.notation);
                out.text.push(b'\n');
            }
        }
    }

    /// Whether each answer to `batch` is a line.
    pub fn answers_in_lines(&self, batch: &Batch) -> bool {
        self.form.is_none_or(|form| form == OutputFormat::Line) && batch.records.are_valid_lines()
    }

    /// Adds a line for each of the solved grids, which are written in `symbols`, or of the verdicts.
    #[inline]
    pub fn push_lines<'g>(
        &self,
        out: &mut Encoded,
        symbols: &Symbols,
        answers: impl Iterator<Item = Result<&'g [u8], &'g str>>,
    ) {
        out.begin_answer(Format::Line);
        for answer in answers {
            match answer {
                Ok(values) => push_line(&mut out.text, symbols, values),
                Err(verdict) => out.text.extend(verdict.bytes().chain([b'\n'])),
            }
        }
    }

    /// [`Plan::push_lines`] for classic grids in digits, in vector code.
    #[inline]
    pub fn push_classic_lines<'g>(
        &self,
        out: &mut Encoded,
        answers: impl ExactSizeIterator<Item = Result<&'g [u8; CELLS], &'g str>>,
    ) {
        out.begin_answer(Format::Line);
        let text = &mut out.text;
        text.reserve(answers.len() * (CELLS + 1));
        dispatch!(Level::new(), _ => {
            for answer in answers {
                let mut line = [b'\n'; CELLS + 1];
                match answer {
                    Ok(digits) => {
                        line.iter_mut().zip(digits).for_each(|(symbol, digit)| *symbol = b'0' + digit);
                        text.extend_from_slice(&line);
                    }
                    Err(verdict) => {
                        text.extend_from_slice(verdict.as_bytes());
                        text.push(b'\n');
                    }
                }
            }
        });
    }

    /// Adds the records of `batch` that `results` name, with their columns.
    pub fn push_records(
        &self,
        out: &mut Encoded,
        batch: &Batch,
        results: &Results,
    ) -> Result<(), StreamError> {
        if !self.has_place_for_records() {
            return Ok(());
        }
        let records = results.rows.iter().map(|&row| batch.record(row));
        let puzzles = self.new_puzzles(records.clone())?;
        out.records += results.rows.len() as u64;
        match self.way {
            Way::Bare => records.for_each(|record| self.push_puzzle(out, record)),
            Way::Typed => out.tables.push(arrow::table_with(batch, results, puzzles)?),
            _ => {
                let texts: Vec<Slices> =
                    results.columns.iter().map(|it| it.texts(records.clone())).collect();
                out.staged.extend((self.way == Way::Staged).then(|| Staged::new(self)));
                let mut added = Vec::new();
                for (at, record) in records.enumerate() {
                    added.clear();
                    added.extend(
                        results
                            .columns
                            .iter()
                            .zip(&texts)
                            .map(|(it, texts)| field_of(it, texts.get(at))),
                    );
                    let puzzle = puzzles.as_ref().map(|it| it.get(at)).filter(|it| !it.is_empty());
                    self.push_record(out, record, puzzle, &added)
                        .map_err(|why| record.refused(why))?;
                }
            }
        }
        Ok(())
    }

    fn push_puzzle(&self, out: &mut Encoded, record: Record<'_>) {
        let start = out.text.len();
        match record.values() {
            Some(values) => {
                self.push_answer(out, record, Value::Grid(&values));
                self.set_blanks(&mut out.text, start);
            }
            None => self.push_answer(out, record, Value::Text("INVALID")),
        }
    }

    /// Writes the blanks of the grid that starts at `start` as was asked.
    fn set_blanks(&self, text: &mut Vec<u8>, start: usize) {
        match self.writing.blank {
            Some(blank) if blank.is_ascii() => text[start..]
                .iter_mut()
                .for_each(|it| *it = if *it == b'.' { blank as u8 } else { *it }),
            Some(blank) => {
                let grid = text.split_off(start);
                text.extend(
                    String::from_utf8_lossy(&grid).replace('.', &blank.to_string()).bytes(),
                );
            }
            None => {}
        }
    }

    /// The puzzle of each of `records` on one line, if those are written anew. An invalid one has nothing.
    fn new_puzzles<'r>(
        &self,
        records: impl Iterator<Item = Record<'r>>,
    ) -> Result<Option<Slices>, StreamError> {
        let origin = &self.origin;
        if let Some(blank) = self.writing.blank.filter(|_| origin.is_known && !self.is_array()) {
            if origin
                .notation
                .symbols()
                .iter()
                .any(|it| it.eq_ignore_ascii_case(&blank.to_string()))
            {
                return Err(origin.unsuited(format!(
                    "{blank:?} is one of its symbols, so it cannot stand for a blank"
                )));
            }
            if self.way != Way::Bare && origin.bare_column.is_none() {
                let why = "its puzzles are nested or stand in other text, so their blanks cannot be changed";
                return Err(origin.unsuited(why));
            }
        }
        // The cells of a table are all strings.
        let has_only_strings = matches!(origin.style, Style::Table { .. });
        match self.new_puzzles {
            NewPuzzles::None => return Ok(None),
            NewPuzzles::Lists if has_only_strings => return Ok(None),
            _ if self.way == Way::Bare => return Ok(None),
            _ => {}
        }
        let mut puzzles = Slices::default();
        for record in records {
            puzzles.push_with(|text| {
                let start = text.len();
                record
                    .values()
                    .iter()
                    .for_each(|it| Value::Grid(it).push_text(text, &record.notation()));
                self.set_blanks(text, start);
            });
        }
        Ok(Some(puzzles))
    }

    /// It fails if the record would pass through JSON or into typed columns, and has bytes that are not text.
    fn push_record(
        &self,
        out: &mut Encoded,
        record: Record<'_>,
        puzzle: Option<&[u8]>,
        added: &[Field<'_>],
    ) -> Result<(), Refusal> {
        let (origin, format) = (&self.origin, self.format(record.format()));
        out.begin_answer(format);
        if self.writing.subject == Subject::Records
            && self.writing.form.is_none()
            && record.index().is_none()
        {
            out.text.extend_from_slice(b"INVALID\n");
            return Ok(());
        }
        let own = if format == Format::Grid { record.bytes() } else { record.line_of_text() };
        let needs_text = match self.way {
            Way::AsTheyCame => origin.style == Style::Json && !added.is_empty(),
            way => !matches!(way, Way::Table(_)),
        };
        if needs_text
            && !(origin.raw_names.is_empty() && (own.is_ascii() || str::from_utf8(&own).is_ok()))
        {
            return Err(Refusal::NotText);
        }
        if self.way == Way::AsTheyCame {
            out.guarded += as_they_came::push_record(&mut out.text, record, &own, added);
            return Ok(());
        }

        let mut fields = Vec::with_capacity(8);
        record.fields(&own, &mut fields);
        fields.retain(|field| self.is_written(&field.name));
        if let Some(puzzle) = puzzle
            && let Some(field) =
                fields.iter_mut().find(|it| origin.bare_column.as_deref() == Some(&it.name))
            && (self.new_puzzles == NewPuzzles::All || !field.value.is_string())
        {
            field.value = Written::Text(puzzle.into());
        }
        set_fields(&mut fields, added);
        match (self.way, out.staged.last_mut()) {
            (Way::Staged, Some(staged)) => staged.push(fields),
            (Way::Table(delimiter), _) => {
                let cells = fields.into_iter().map(|field| field.value.into_text());
                out.guarded +=
                    origin.notation.push_row(&mut out.text, cells, delimiter, origin.guard());
            }
            _ => {
                push_object(&mut out.text, &fields);
                out.text.push(b'\n');
            }
        }
        Ok(())
    }
}

fn field_of<'t>(column: &Column, text: &'t [u8]) -> Field<'t> {
    let value = match text {
        [] => Written::NULL,
        _ if column.is_json() => Written::Json(String::from_utf8_lossy(text)),
        _ => Written::Text(text.into()),
    };
    Field { name: column.name.into(), value }
}

/// Appends a row of a report, which is always CSV: the place of `record`, and then `values`. `file` is the
/// cell with the name of its input.
#[inline]
pub(crate) fn push_report_row(
    out: &mut Vec<u8>,
    file: &[u8],
    record: Record<'_>,
    values: &[Value<'_>],
) {
    let notation = record.notation();
    out.extend_from_slice(file);
    for &value in [Value::count(record.line())].iter().chain(values) {
        out.push(b',');
        match value {
            Value::Text(text) => push_text_cell(out, text),
            // Only digits and dots are sure to need no quotes and no guard.
            Value::Grid(_) if !notation.is_plain => {
                let mut text = Vec::new();
                value.push_text(&mut text, &notation);
                push_text_cell(out, &String::from_utf8_lossy(&text));
            }
            _ => value.push_text(out, &notation),
        }
    }
    out.push(b'\n');
}
