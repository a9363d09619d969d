//! `rate` as a job.

use super::computed::Computed;
use super::facts::{Facts, cores_for, in_digits};
use crate::format::{Batch, Origin, Record, StreamError, Value};
use crate::solver::{Options, OptionsError, Solver, Status};
use crate::stream::{Job, Out, Reader, Run, Sink, StreamSummary, Task};

/// Rates each puzzle that has one solution. Its columns are `ninefold_status`, and then those of the scale.
#[derive(Debug)]
pub struct Rate {
    /// On the scale [`Computed::Se`], whether an answer is the puzzle and `ED=8.3/1.2/1.2`, as forums write it.
    pub is_for_forum: bool,
    columns: Vec<Computed>,
    solver: Solver,
}

impl Rate {
    /// Without a `scale`, it gives the rating, the technique and the level. With [`Computed::Se`], it gives all four columns of that scale.
    /// It takes the budget of `options`.
    ///
    /// # Errors
    /// As [`Solver::new`].
    pub fn new(scale: Option<Computed>, options: &Options) -> Result<Self, OptionsError> {
        let columns = match scale {
            Some(Computed::Se) => [&[Computed::Status][..], &Computed::OF_EXPLAINER].concat(),
            Some(scale) => vec![Computed::Status, scale],
            None => vec![Computed::Status, Computed::Rating, Computed::Technique, Computed::Level],
        };
        Ok(Self { is_for_forum: false, columns, solver: Solver::proving_uniqueness(options)? })
    }

    /// The values of the scale, with tabs between them. Sudoku Explainer's have their own form.
    fn answer<'t>(&self, facts: &Facts, record: Record<'_>, text: &'t mut Vec<u8>) -> Value<'t> {
        text.clear();
        let explained = facts.explainer_rating(record).filter(|_| self.columns[1] == Computed::Se);
        if let (Some(rating), Some(index)) = (explained, record.index()) {
            if self.is_for_forum {
                text.extend(in_digits(&record.puzzles().values(index)).bytes().chain(*b" ED="));
            }
            text.extend(rating.to_string().bytes());
        } else {
            for &column in &self.columns[1..] {
                facts.value(column, record).push_text(text, &record.notation());
                text.push(b'\t');
            }
        }
        Value::Text(str::from_utf8(text.trim_ascii_end()).unwrap_or_default())
    }
}

impl Job for Rate {
    fn run(&self, mut reader: Reader<'_>, sink: Sink<'_>) -> Result<StreamSummary, StreamError> {
        let cores = &cores_for(&mut reader, self.columns.iter().copied());
        let columns = |_: &Origin| self.columns.iter().map(|column| column.column(true)).collect();
        Run::all(Task { columns: Some(&columns), ..Task::default() }, reader, sink, || {
            let (mut facts, mut text) = (Facts::new(&self.solver, cores), Vec::new());
            move |batch: &Batch, out: &mut Out<'_, '_, '_>| {
                facts.begin();
                facts.learn(&self.columns, batch, &batch.iter().collect::<Vec<_>>())?;
                for record in batch.iter() {
                    let status =
                        facts.status(record).inspect(|&status| out.summary().count_status(status));
                    match status {
                        _ if !out.wants_answers => {
                            out.row(record, self.columns.iter().map(|&it| facts.value(it, record)))
                        }
                        Some(Status::Unique) => {
                            out.answer(record, self.answer(&facts, record, &mut text))?
                        }
                        _ => out.answer_verdict(record, status)?,
                    }
                }
                Ok(())
            }
        })
    }
}
