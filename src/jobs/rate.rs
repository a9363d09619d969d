//! `rate` as a job.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use super::answers::{Results, refuse, verdict};
use super::computed::{Computed, Facts};
use super::counts::Counts;
use super::job::{Job, Outlet};
use crate::batch::{Batch, Error, Turn};
use crate::format::{Added, Chunk, Heading, Layout, OutputFormat, Records, RowWriter};
use crate::solver::Status;

/// What `ninefold rate` does.
pub struct RateJob {
    /// The one column to give, in place of a technique's three.
    pub scale: Option<Computed>,
    /// Whether the input's own columns go before the results.
    pub appends: bool,
    /// The form of those rows, if it is not the input's.
    pub form: Option<OutputFormat>,
}

impl RateJob {
    /// The status, and then those of the scale.
    fn columns(&self) -> Vec<Computed> {
        match self.scale {
            Some(scale) => vec![Computed::Status, scale],
            None => vec![Computed::Status, Computed::Rating, Computed::Technique, Computed::Level],
        }
    }

    fn added(&self) -> Vec<Added> {
        self.columns().into_iter().map(|column| column.column(true)).collect()
    }
}

impl Job for RateJob {
    fn run(&self, mut batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        batch.has_slow_records = self.scale == Some(Computed::Depth);
        let columns = &self.columns();
        let new_worker = || {
            let (mut facts, mut added) = (Facts::default(), self.added());
            move |chunk: &Chunk, records: &Records, turn: &mut Turn<'_, '_, Results>| {
                let notation = chunk.layout.notation();
                let rows = RowWriter::new(&chunk.layout, self.form);
                facts.begin(notation);
                facts.learn(columns[1], records, &records.indices());
                for (record, content) in records.iter() {
                    let filled = facts.fill(&mut added, columns, (records, notation), content.ok());
                    if let Err(why) = filled {
                        return refuse(turn, &chunk.input_name, why);
                    }
                    let (results, status) = (&mut turn.output, content.map(|it| facts.status(it)));
                    match status {
                        Ok(status) => results.counts.count_status(status),
                        Err(fault) => results.note_fault(&chunk.input_name, fault),
                    }
                    match status {
                        _ if self.appends => {
                            let row = (record, content.ok());
                            if let Err(why) = results.push_row(&rows, (chunk, records), row, &added)
                            {
                                return refuse(turn, &chunk.input_name, why);
                            }
                        }
                        Ok(Status::Unique) => {
                            for added in &added[1..] {
                                results.answers.extend_from_slice(added.value.as_bytes());
                                results.answers.push(b'\t');
                            }
                            results.answers.pop();
                            results.answers.push(b'\n');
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
            true => RowWriter::new(layout, self.form).heading(&self.added(), false),
            false => Heading::default(),
        }
    }
}
