//! `trace` as a job.

use super::explanations::classic_for_explainer;
use crate::format::{Batch, Column, Fault, Kind, Origin, StreamError, Value, push_json};
use crate::grid::Grid;
use crate::human::{Cores, Explainer, Trace};
use crate::solver::{Options, OptionsError, Solver};
use crate::stream::{Job, Out, Reader, Run, Sink, StreamSummary, Task};

/// Gives the [`Trace`] of each puzzle as a JSON object. A typed sink gets it in the column `ninefold_trace`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Tracing {
    /// Whether each step places exactly one value.
    pub is_by_placement: bool,
    /// Whether the steps are [Sudoku Explainer's](Trace::of_explainer). Other shapes than the classic are then refused.
    pub is_of_explainer: bool,
    /// A longer path is cut.
    pub most_steps: usize,
    solver: Solver,
}

impl Tracing {
    /// The search for a second solution has the budget of `options`.
    ///
    /// # Errors
    /// As [`Solver::new`].
    pub fn new(options: &Options) -> Result<Self, OptionsError> {
        Ok(Self {
            is_by_placement: false,
            is_of_explainer: false,
            most_steps: Trace::MOST_STEPS,
            solver: Solver::proving_uniqueness(options)?,
        })
    }

    fn trace(
        &self,
        puzzle: &Grid,
        solver: &mut Solver,
        explainer: &mut Explainer,
    ) -> Result<Trace, String> {
        let trace = if self.is_of_explainer {
            Trace::with_explainer(
                &classic_for_explainer(puzzle)?,
                self.most_steps,
                solver,
                explainer,
            )
        } else {
            Trace::with_solver(puzzle, self.most_steps, solver)
        };
        Ok(if self.is_by_placement { trace.by_placement() } else { trace })
    }
}

impl Job for Tracing {
    fn run(&self, mut reader: Reader<'_>, sink: Sink<'_>) -> Result<StreamSummary, StreamError> {
        reader.has_slow_records = self.is_of_explainer;
        let cores = &Cores::new(reader.thread_count());
        let columns = |_: &Origin| vec![Column::new("ninefold_trace", Kind::Text)];
        Run::all(
            Task { columns: Some(&columns), answers_in_json: true, ..Task::default() },
            reader,
            sink,
            || {
                let (mut solver, mut explainer) = (self.solver.clone(), Explainer::on(cores));
                move |batch: &Batch, out: &mut Out<'_, '_, '_>| {
                    for record in batch.iter() {
                        let json = match record.content() {
                            Ok(index) => {
                                let trace = self
                                    .trace(
                                        &batch.records.puzzles.grid(index),
                                        &mut solver,
                                        &mut explainer,
                                    )
                                    .map_err(|why| batch.origin.unsuited(why))?;
                                out.summary().count_status(trace.status());
                                trace.to_string()
                            }
                            Err(fault) => json_of_invalid(fault),
                        };
                        match out.wants_answers {
                            true => out.answer(record, Value::Text(&json))?,
                            false => out.row(record, [Value::Text(&json)]),
                        }
                    }
                    Ok(())
                }
            },
        )
    }
}

fn json_of_invalid(fault: &Fault) -> String {
    let mut puzzle = Vec::new();
    push_json(&mut puzzle, &&*fault.excerpt);
    format!(
        r#"{{"puzzle": {}, "status": "invalid", "steps": []}}"#,
        String::from_utf8_lossy(&puzzle)
    )
}
