//! `grade` as a job.

mod predictions;

use std::collections::BTreeMap;
use std::sync::Mutex;

pub use self::predictions::Predictions;
use self::predictions::{OfBatch, Place};
use super::computed::Computed;
use super::facts::{Facts, Named};
use crate::batch::locked;
use crate::corpus::{Grade, GradeResult, Grader, Score};
use crate::format::{
    Batch, Column, Kind, OnlyColumns, Origin, Record, StreamError, Subject, Value, Writing,
};
use crate::human::Cores;
use crate::solver::{Options, OptionsError, Solver, Status};
use crate::stream::{Job, Out, Reader, Run, Sink, StreamSummary, Task};

const REPORT: &str = "result,blanks,blanks_right,cells_right,clues_changed,answer";

fn columns(_: &Origin) -> Vec<Column> {
    vec![
        Column::new("ninefold_result", Kind::Text),
        Column::new("ninefold_blanks", Kind::Integer),
        Column::new("ninefold_blanks_right", Kind::Integer),
        Column::new("ninefold_cells_right", Kind::Integer),
        Column::new("ninefold_clues_changed", Kind::Integer),
        Column::new("ninefold_answer", Kind::Grid),
    ]
}

/// The totals of a [`Grading`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scores {
    /// Of all records.
    pub all: Score,
    /// Of the valid ones, by the text of their value in a column.
    pub groups: BTreeMap<Vec<u8>, Score>,
}

/// Grades a prediction for each puzzle. It has no bare answers. Its columns are `ninefold_result`, `_blanks`,
/// `_blanks_right`, `_cells_right`, `_clues_changed` and `_answer`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Grading<'a> {
    /// What a wrong prediction's cells are compared with, in place of the input's own solutions.
    pub labels: Option<Predictions<'a>>,
    /// The column that groups the scores. It may be a computed one.
    pub by: Option<String>,
    predictions: Predictions<'a>,
    solver: Solver,
    scores: Mutex<Scores>,
}

impl<'a> Grading<'a> {
    /// A puzzle is solved within the budget of `options`, if its prediction is wrong and it has no sound label.
    ///
    /// # Errors
    /// As [`Solver::new`].
    pub fn new(predictions: Predictions<'a>, options: &Options) -> Result<Self, OptionsError> {
        let solver = Solver::proving_uniqueness(options)?;
        Ok(Self { labels: None, by: None, predictions, solver, scores: Mutex::default() })
    }

    /// The totals of all that it has graded.
    pub fn into_scores(self) -> Scores {
        std::mem::take(&mut locked(&self.scores))
    }

    fn places(&self) -> impl Iterator<Item = &Place<'a>> + Clone {
        [&self.predictions].into_iter().chain(&self.labels).map(|it| &it.0)
    }
}

impl Job for Grading<'_> {
    fn run(&self, mut reader: Reader<'_>, sink: Sink<'_>) -> Result<StreamSummary, StreamError> {
        reader.hints.prediction_column = self.predictions.0.column().cloned();
        reader.needs_numbers = self.places().any(Place::needs_numbers);
        if usize::from(reader.needs_numbers) + self.places().filter(|it| it.is_file()).count() > 1 {
            return Err(StreamError::unsuited(
                "predictions or labels in a file only go with others in a column",
            ));
        }
        let names = self.places().filter_map(Place::column).chain(&self.by).cloned().collect();
        let task = Task {
            writing: Writing { subject: Subject::Appended, ..Writing::default() },
            columns: Some(&columns),
            report: Some(REPORT),
            reads: OnlyColumns { names, has_solutions: true },
            ..Task::default()
        };
        reader.has_slow_records =
            self.by.as_deref().and_then(Computed::named).is_some_and(Computed::is_slow);
        let cores = &Cores::new(reader.thread_count());
        let summary = Run::all(task, reader, sink, || {
            let (grader, facts) = (Grader(self.solver.clone()), Facts::new(&self.solver, cores));
            let mut worker = Worker { job: self, grader, facts, answers: Vec::new() };
            move |batch: &Batch, out: &mut Out<'_, '_, '_>| worker.work(batch, out)
        })?;
        self.places().try_for_each(Place::finish).map(|()| summary)
    }
}

struct Worker<'j, 'a> {
    job: &'j Grading<'a>,
    grader: Grader,
    facts: Facts,
    /// The grid that was read for each valid record of the batch. It is empty if there was none.
    answers: Vec<Vec<u8>>,
}

impl Worker<'_, '_> {
    fn work(&mut self, batch: &Batch, out: &mut Out<'_, '_, '_>) -> Result<(), StreamError> {
        // Once a file has run out, the records are only counted, for the message at the end.
        let Some(predictions) = self.job.predictions.0.of_batch(batch, out)? else { return Ok(()) };
        let labels =
            self.job.labels.as_ref().map(|it| it.0.of_batch(batch, out)).transpose()?.flatten();
        let valid: Vec<Record<'_>> = batch.valid().collect();
        let grades = self.grades(batch, &valid, &predictions, labels.as_ref());
        self.score(batch, &valid, &grades)?;
        for record in batch.iter() {
            let grade = record.index().map_or(&Grade::INVALID, |index| &grades[index]);
            self.give(record, grade, out);
        }
        Ok(())
    }

    fn grades(
        &mut self,
        batch: &Batch,
        valid: &[Record<'_>],
        predictions: &OfBatch<'_>,
        labels: Option<&OfBatch<'_>>,
    ) -> Vec<Grade> {
        self.answers.resize_with(self.answers.len().max(valid.len()), Vec::new);
        let prediction = &mut |index: usize, values: &mut Vec<u8>| {
            let is_read = predictions.read(valid[index], values);
            self.answers[index].clear();
            self.answers[index].extend_from_slice(if is_read { values } else { &[] });
            is_read
        };
        // A grid that merely stands beside the puzzle may be the prediction itself.
        let has_own_labels =
            self.job.predictions.0.column().is_none() || batch.origin.solutions.is_some();
        let label = &mut |index: usize, values: &mut Vec<u8>| match (labels, valid[index]) {
            (Some(labels), record) => labels.read(record, values),
            (None, record) => {
                has_own_labels
                    && record
                        .solution()
                        .is_some_and(|it| record.notation().read_solution(&it, values).is_ok())
            }
        };
        self.grader.grade(&batch.records.puzzles, prediction, label)
    }

    fn score(
        &mut self,
        batch: &Batch,
        valid: &[Record<'_>],
        grades: &[Grade],
    ) -> Result<(), StreamError> {
        let mut own = Scores::default();
        grades
            .iter()
            .chain(batch.records.faults().iter().map(|_| &Grade::INVALID))
            .for_each(|it| own.all.add(it));
        if let Some(name) = self.job.by.as_ref().filter(|_| !valid.is_empty()) {
            let mut grades = grades.iter();
            self.facts.begin();
            self.facts.each_text(
                (&Named::in_batch(name, batch)?, None),
                batch,
                valid,
                |value| {
                    let Some(grade) = grades.next() else { return };
                    match own.groups.get_mut(value.trim_ascii()) {
                        Some(score) => score.add(grade),
                        None => own.groups.entry(value.trim_ascii().into()).or_default().add(grade),
                    }
                },
            )?;
        }
        let mut scores = locked(&self.job.scores);
        scores.all.merge(&own.all);
        own.groups
            .into_iter()
            .for_each(|(value, it)| scores.groups.entry(value).or_default().merge(&it));
        Ok(())
    }

    fn give(&self, record: Record<'_>, grade: &Grade, out: &mut Out<'_, '_, '_>) {
        match grade.result {
            GradeResult::Invalid if record.index().is_some() => {
                out.summary().invalid += 1;
                out.note(record, "the puzzle has no solution");
            }
            GradeResult::Wrong | GradeResult::Unreadable if grade.blanks_right.is_none() => {
                out.summary().count_status(Status::LimitReached);
                out.note(
                    record,
                    "the budget ran out, so the cells of this prediction are not counted",
                );
            }
            _ => {}
        }
        let [blanks, blanks_right, cells_right, clues_changed] =
            grade.counts().map(|it| it.map_or(Value::Missing, Value::count));
        let answer =
            record.index().map(|index| &self.answers[index][..]).filter(|it| !it.is_empty());
        let answer = answer.map_or(Value::Missing, Value::Grid);
        let values = [
            Value::Text(grade.result.name()),
            blanks,
            blanks_right,
            cells_right,
            clues_changed,
            answer,
        ];
        if out.has_report {
            out.report(record, &values);
        }
        if out.wants_rows() {
            out.row(record, values);
        }
    }
}
