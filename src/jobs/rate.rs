//! `rate` as a job.

use std::ops::ControlFlow::Continue;

use super::answers::{Results, refuse, verdict};
use super::append::{self, Column};
use super::counts::Counts;
use super::job::{Job, Outlet};
use crate::batch::{Batch, Error, Turn};
use crate::corpus::rate::reason;
use crate::format::{Chunk, Layout, Records};
use crate::solver::{Solver, Status};

/// What `ninefold rate` does.
pub struct RateJob {
    /// Whether the input's own columns go before the results.
    pub appends: bool,
}

impl RateJob {
    const COLUMNS: [Column; 4] = [
        Column::text("ninefold_status"),
        Column::number("ninefold_rating"),
        Column::text("ninefold_technique"),
        Column::number("ninefold_level"),
    ];
}

impl Job for RateJob {
    fn run(&self, batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        let new_worker = || {
            let (mut solver, mut outcomes) = (Solver::default(), Vec::new());
            move |chunk: &Chunk, records: &Records, turn: &mut Turn<'_, '_, Results>| {
                let puzzles = match records.as_classic() {
                    Ok(puzzles) => puzzles,
                    Err(kind) => {
                        return refuse(
                            turn,
                            &chunk.input_name,
                            format!("only classic 9x9 clues can be rated, not {kind} puzzles"),
                        );
                    }
                };
                solver.solve_into(&puzzles, &mut outcomes);
                for (record, content) in records.iter() {
                    let results = &mut turn.output;
                    let (mut cells, mut line) = (vec!["invalid".to_owned()], "INVALID".to_owned());
                    match content {
                        Err(fault) => results.note_fault(&chunk.input_name, fault),
                        Ok(index) => {
                            let status = outcomes[index].status();
                            results.counts.count(&outcomes[index]);
                            (cells[0], line) = (status.to_string(), verdict(status).into());
                            if status == Status::Unique {
                                let rating = reason(&puzzles[index], |_, _| {});
                                cells.extend([
                                    format!("{:.1}", rating.score()),
                                    rating.technique().into(),
                                    rating.level().to_string(),
                                ]);
                                line = cells[1..].join("\t");
                            }
                        }
                    }
                    if self.appends {
                        let own = chunk.text_as_row(records, record, content.ok());
                        let added = append::filled(&Self::COLUMNS, cells);
                        chunk.layout.push_record(&mut results.answers, &own, &added);
                    } else {
                        results.push_line(&line);
                    }
                }
                Continue(())
            }
        };
        batch.answer(self, new_worker, sink)
    }

    fn header(&self, layout: &dyn Layout) -> Option<Vec<u8>> {
        self.appends.then(|| layout.header(&append::filled(&Self::COLUMNS, Vec::new())))?
    }

    fn signature(&self, layout: &dyn Layout) -> Option<String> {
        self.appends.then(|| layout.columns())
    }
}
