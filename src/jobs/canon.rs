//! `canon` as a job.

use std::sync::Mutex;

use xxhash_rust::xxh3::xxh3_128;

use super::computed::Computed;
use super::facts::{in_digits, minlex_form};
use crate::batch::locked;
use crate::corpus::{ByHash, Forms};
use crate::format::{
    Batch, Column, Kind, Origin, PATTERN_MARKS, Record, Slices, StreamError, Value,
};
use crate::stream::{Job, Out, Reader, Run, Sink, StreamSummary, Task, Wants};

/// Gives each puzzle's minlex form. Its column is `ninefold_canon`, which a typed sink gets as grids.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Canon {
    /// Whether the form is that of the cells that hold clues. In the input, `x` and `*` then mark a clue.
    pub is_of_pattern: bool,
    /// Whether a record is left out if an earlier one has its form.
    pub is_unique: bool,
}

impl Canon {
    /// The form of each valid record.
    fn forms_of(self, batch: &Batch, forms: &mut Forms) -> Result<Slices, String> {
        let mut all = Slices::default();
        if self.is_of_pattern {
            let refusal =
                |kind| format!("only classic 9x9 clues have a pattern's form, not {kind} puzzles");
            batch
                .records
                .puzzles
                .as_classic()
                .map_err(refusal)?
                .iter()
                .for_each(|it| all.push(&forms.of_pattern(it).0));
            return Ok(all);
        }
        for index in batch.iter().filter_map(|record| record.index()) {
            all.push(&minlex_form(forms, &batch.records.puzzles, index)?);
        }
        Ok(all)
    }

    /// An `x` is a blank in some files and a clue in others. Read the wrong way, a record has no clue, or
    /// no blank.
    fn doubt(self, form: &[u8], record: Record<'_>) -> Option<&'static str> {
        let is_uniform = form.iter().all(|&it| it == u8::from(self.is_of_pattern));
        let has = |signs: &[u8]| record.bytes().iter().any(|byte| signs.contains(byte));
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

    fn give(
        self,
        record: Record<'_>,
        form: Option<&[u8]>,
        out: &mut Out<'_, '_, '_>,
    ) -> Result<(), StreamError> {
        if let Some(doubt) = form.and_then(|form| self.doubt(form, record)) {
            out.note(record, doubt);
        }
        let text = form
            .map(in_digits)
            .map(|text| if self.is_of_pattern { text.replace('1', "x") } else { text });
        let value = if out.wants_values() {
            form.map(Value::Grid)
        } else {
            text.as_deref().map(Value::Text)
        };
        match value {
            _ if !out.wants_answers => out.row(record, value),
            Some(value) => out.answer(record, value)?,
            None => out.answer_verdict(record, None)?,
        }
        Ok(())
    }
}

impl Job for Canon {
    fn run(&self, mut reader: Reader<'_>, sink: Sink<'_>) -> Result<StreamSummary, StreamError> {
        if self.is_of_pattern {
            reader.hints = reader.hints.for_patterns();
        }
        let kind = if sink.wants == Wants::Columns { Kind::Grid } else { Kind::Text };
        let columns = |_: &Origin| vec![Column::new(Computed::Canon.name(true), kind)];
        // Among a billion forms, the chance that any two share their 128 bits is about 1 in 10^21.
        let seen = &Mutex::new(ByHash::default());
        Run::all(Task { columns: Some(&columns), ..Task::default() }, reader, sink, || {
            let mut forms = Forms::default();
            move |batch: &Batch, out: &mut Out<'_, '_, '_>| {
                let own =
                    self.forms_of(batch, &mut forms).map_err(|why| batch.origin.unsuited(why))?;
                let are_new: Vec<bool> = match self.is_unique {
                    true => out.in_order(|| {
                        own.iter().map(|form| locked(seen).insert(xxh3_128(form))).collect()
                    })?,
                    false => vec![true; own.len()],
                };
                let mut wanted =
                    batch.iter().filter(|record| record.index().is_none_or(|index| are_new[index]));
                wanted.try_for_each(|record| {
                    self.give(record, record.index().map(|index| own.get(index)), out)
                })
            }
        })
    }
}
