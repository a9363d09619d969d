//! `trace` as a job.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use super::answers::{Results, flush_if_large};
use super::counts::Counts;
use super::job::{Job, Outlet};
use crate::batch::{Batch, Error, Turn};
use crate::format::{Chunk, Encoding, Heading, Layout, Records, push_json};
use crate::human::Trace;
use crate::solver::Solver;

/// What `ninefold trace` does.
pub struct TraceJob {
    /// Whether each step places exactly one value.
    pub is_by_placement: bool,
    /// A longer path is cut.
    pub most_steps: usize,
    /// Whether the objects make one JSON array, and do not stand on their own.
    pub is_array: bool,
}

impl Job for TraceJob {
    fn run(&self, batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        let new_worker = || {
            let mut solver = Solver::default();
            move |chunk: &Chunk, records: &Records, turn: &mut Turn<'_, '_, Results>| {
                for (_, content) in records.iter_grids() {
                    let results = &mut turn.output;
                    match content {
                        Ok(puzzle) => {
                            let trace = Trace::with_solver(&puzzle, self.most_steps, &mut solver);
                            results.counts.count_status(trace.status());
                            let trace =
                                if self.is_by_placement { trace.by_placement() } else { trace };
                            results.push_line(&trace.to_string());
                        }
                        Err(fault) => {
                            results.note_fault(&chunk.input_name, fault);
                            results.answers.extend(b"{\"puzzle\": ");
                            push_json(&mut results.answers, &&*fault.excerpt);
                            results.push_line(r#", "status": "invalid", "steps": []}"#);
                        }
                    }
                    flush_if_large(turn)?;
                }
                Continue(())
            }
        };
        batch.answer(self, new_worker, sink)
    }

    fn heading(&self, layout: &Arc<dyn Layout>) -> Heading {
        Heading {
            encoding: self.is_array.then(|| Encoding::of_json_array(layout)),
            ..Heading::default()
        }
    }
}
