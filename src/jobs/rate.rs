//! `rate` as a job.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use super::answers::{Results, verdict};
use super::computed::{Computed, Facts};
use super::counts::Counts;
use super::job::{Job, Outlet};
use crate::batch::{Batch, Error, Turn};
use crate::format::{Chunk, Heading, Layout, OutputFormat, Records, RowWriter};
use crate::solver::Status;

/// What `ninefold rate` does.
pub struct RateJob {
    /// Whether the input's own columns go before the results.
    pub appends: bool,
    /// The form of those rows, if it is not the input's.
    pub form: Option<OutputFormat>,
}

const COLUMNS: [Computed; 4] =
    [Computed::Status, Computed::Rating, Computed::Technique, Computed::Level];

impl Job for RateJob {
    fn run(&self, batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        let new_worker = || {
            let (mut facts, mut added) = (Facts::default(), COLUMNS.map(|it| it.column(true)));
            move |chunk: &Chunk, records: &Records, turn: &mut Turn<'_, '_, Results>| {
                let (notation, results) = (chunk.layout.notation(), &mut turn.output);
                let rows = RowWriter::new(&chunk.layout, self.form);
                facts.begin(notation);
                facts.learn(Computed::Rating, records, &records.indices());
                for (record, content) in records.iter() {
                    let status = content.map(|index| facts.status(index));
                    match status {
                        Ok(status) => results.counts.count_status(status),
                        Err(fault) => results.note_fault(&chunk.input_name, fault),
                    }
                    // Only a minlex form can fail.
                    let _ = facts.fill(&mut added, &COLUMNS, (records, notation), content.ok());
                    match status {
                        _ if self.appends => {
                            let own = chunk.text_as_row(records, record, content.ok());
                            rows.push(&mut results.answers, &own, None, &added);
                        }
                        Ok(Status::Unique) => {
                            for (added, end) in added[1..].iter().zip(b"\t\t\n") {
                                results.answers.extend_from_slice(added.value.as_bytes());
                                results.answers.push(*end);
                            }
                        }
                        Ok(status) => results.push_line(verdict(status)),
                        Err(_) => results.push_line("INVALID"),
                    }
                }
                Continue(())
            }
        };
        batch.answer(self, new_worker, sink)
    }

    fn heading(&self, layout: &Arc<dyn Layout>) -> Heading {
        match self.appends {
            true => {
                RowWriter::new(layout, self.form).heading(&COLUMNS.map(|it| it.column(true)), false)
            }
            false => Heading::default(),
        }
    }
}
