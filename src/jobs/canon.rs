//! `canon` as a job.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use super::answers::{Results, refuse};
use super::computed::{Computed, minlex_form};
use super::counts::Counts;
use super::job::{Job, Outlet};
use crate::batch::{Batch, Error, Turn};
use crate::corpus::Forms;
use crate::format::{
    Chunk, Format, Heading, Layout, OutputFormat, PATTERN_MARKS, Records, RowWriter,
};

/// What `ninefold canon` does.
pub struct CanonJob {
    /// Whether the form is that of the clues' pattern.
    pub is_of_pattern: bool,
    /// Whether a form that has been written is left out.
    pub is_unique: bool,
    /// Whether the input's own columns go before the form.
    pub appends: bool,
    /// An array, or a form with columns if it appends.
    pub form: Option<OutputFormat>,
}

impl CanonJob {
    fn form_of(
        &self,
        forms: &mut Forms,
        records: &Records,
        index: usize,
    ) -> Result<Vec<u8>, String> {
        if !self.is_of_pattern {
            return minlex_form(forms, records, index);
        }
        let puzzle = records.classic_at(index);
        let puzzle = puzzle.map_err(|kind| {
            format!("only classic 9x9 clues have a pattern's form, not {kind} puzzles")
        })?;
        Ok(forms.of_pattern(&puzzle).0.into())
    }

    fn write_form(&self, values: &[u8], text: &mut String) {
        let before_one = if self.is_of_pattern { b'x' - 1 } else { b'0' };
        let mut bytes = std::mem::take(text).into_bytes();
        bytes.clear();
        bytes.extend(values.iter().map(|&it| if it == 0 { b'.' } else { before_one + it }));
        *text = String::from_utf8(bytes).unwrap_or_default();
    }

    /// An `x` is a blank in some files and a clue in others. Read the wrong way, a record has no clue, or
    /// no blank.
    fn doubt(&self, form: &[u8], record: &[u8]) -> Option<&'static str> {
        let is_uniform =
            !form.is_empty() && form.iter().all(|&it| it == u8::from(self.is_of_pattern));
        let has = |signs: &[u8]| record.iter().any(|byte| signs.contains(byte));
        match self.is_of_pattern {
            _ if !is_uniform || !has(PATTERN_MARKS) => None,
            true => has(b"123456789").then_some(
                "its x or * was read as a clue, so the pattern is full; write blanks as dots",
            ),
            false => Some(
                "its x or * was read as a blank, so the grid is empty; if it is a pattern, give --pattern",
            ),
        }
    }
}

impl Job for CanonJob {
    fn run(&self, mut batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        if self.is_of_pattern {
            batch.hints = batch.hints.for_patterns();
        }
        let new_worker = || {
            let (mut forms, mut added) = (Forms::default(), [Computed::Canon.column(true)]);
            move |chunk: &Chunk, records: &Records, turn: &mut Turn<'_, '_, Results>| {
                let (notation, rows) =
                    (chunk.layout.notation(), RowWriter::new(&chunk.layout, self.form));
                for (record, content) in records.iter() {
                    let index = content.ok();
                    let values = match index.map(|it| self.form_of(&mut forms, records, it)) {
                        Some(Err(why)) => return refuse(turn, &chunk.input_name, why),
                        Some(Ok(values)) => values,
                        None => Vec::new(),
                    };
                    self.write_form(&values, &mut added[0].value);
                    let (results, form) = (&mut turn.output, added[0].value.as_str());
                    if let Some(doubt) = self.doubt(&values, &chunk.text()[record.span.clone()]) {
                        results.messages +=
                            &format!("{}:{}: {doubt}\n", chunk.input_name, record.line);
                    }
                    let start = results.answers.len();
                    match content {
                        _ if self.appends => {
                            let pushed =
                                results.push_row(&rows, (chunk, records), (record, index), &added);
                            if let Err(why) = pushed {
                                return refuse(turn, &chunk.input_name, why);
                            }
                        }
                        Err(_) => results.push_line("INVALID"),
                        // An array is made from lines in the input's symbols.
                        Ok(_) if self.form.is_some() => {
                            notation.push_grid(&mut results.answers, &values, Format::Line);
                        }
                        Ok(_) => results.push_line(form),
                    }
                    match content {
                        Ok(_) => results.counts.unsearched += 1,
                        Err(fault) => results.note_fault(&chunk.input_name, fault),
                    }
                    if self.is_unique && content.is_ok() {
                        results
                            .keyed
                            .push((xxh3_128(form.as_bytes()), start..results.answers.len()));
                    }
                }
                Continue(())
            }
        };
        batch.answer(self, new_worker, sink)
    }

    fn heading(&self, layout: &Arc<dyn Layout>) -> Heading {
        let rows = RowWriter::new(layout, self.form);
        match (self.appends, self.form) {
            (true, _) => rows.heading(&[Computed::Canon.column(true)], false),
            (false, Some(_)) => rows.heading(&[], false),
            (false, None) => Heading::default(),
        }
    }
}
