//! `canon` as a job.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use super::answers::{Results, refuse};
use super::computed::{Computed, Facts};
use super::counts::Counts;
use super::job::{Job, Outlet};
use crate::batch::{Batch, Error, Turn};
use crate::format::{Chunk, Format, Heading, Layout, OutputFormat, Records, RowWriter};

/// What `ninefold canon` does.
pub struct CanonJob {
    /// Whether a form that has been written is left out.
    pub is_unique: bool,
    /// Whether the input's own columns go before the form.
    pub appends: bool,
    /// An array, or Parquet if it appends.
    pub form: Option<OutputFormat>,
}

impl Job for CanonJob {
    fn run(&self, batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        let new_worker = || {
            let (mut facts, mut added) = (Facts::default(), [Computed::Canon.column(true)]);
            move |chunk: &Chunk, records: &Records, turn: &mut Turn<'_, '_, Results>| {
                let (notation, rows) =
                    (chunk.layout.notation(), RowWriter::new(&chunk.layout, self.form));
                for (record, content) in records.iter() {
                    let index = content.ok();
                    if let Err(why) =
                        facts.fill(&mut added, &[Computed::Canon], (records, notation), index)
                    {
                        return refuse(turn, &chunk.input_name, why);
                    }
                    let (results, form) = (&mut turn.output, added[0].value.as_str());
                    let start = results.answers.len();
                    match content {
                        _ if self.appends => {
                            let own = chunk.text_as_row(records, record, index);
                            rows.push(&mut results.answers, &own, None, &added);
                        }
                        Err(_) => results.push_line("INVALID"),
                        // An array is made from lines in the input's symbols.
                        Ok(_) if self.form.is_some() => {
                            let values: Vec<u8> =
                                form.bytes().map(|it| it.saturating_sub(b'0')).collect();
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
