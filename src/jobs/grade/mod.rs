//! `grade` as a job.

mod predictions;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

pub use self::predictions::Predictions;
use self::predictions::{OfBatch, Place, Reading};
use super::computed::Computed;
use super::facts::{Facts, Named, cores_for};
use crate::batch::locked;
use crate::corpus::{Grade, GradeResult, Grader, Passes, Score};
use crate::format::{
    AnswerTag, Batch, Column, Kind, OnlyColumns, Origin, Record, Slices, StreamError, Subject,
    Value, Writing,
};
use crate::solver::{Options, OptionsError, Solver, Status};
use crate::stream::{Job, Out, Reader, Run, Sink, StreamSummary, Task, Wants};

const REPORT: &str = "result,blanks,blanks_right,cells_right,clues_changed,answer";

/// Only a typed sink gets the number of each sample. Any other can tell it from the record beside it.
fn columns(is_typed: bool) -> Vec<Column> {
    let mut columns = vec![
        Column::new("ninefold_result", Kind::Text),
        Column::new("ninefold_blanks", Kind::Integer),
        Column::new("ninefold_blanks_right", Kind::Integer),
        Column::new("ninefold_cells_right", Kind::Integer),
        Column::new("ninefold_clues_changed", Kind::Integer),
        Column::new("ninefold_answer", Kind::Grid),
    ];
    columns.extend(is_typed.then(|| Column::new("ninefold_sample", Kind::Integer)));
    columns
}

/// The totals of a [`Grading`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scores {
    /// Of all records.
    pub all: Tally,
    /// Of the valid ones, by the text of their value in a column.
    pub groups: BTreeMap<Vec<u8>, Tally>,
}

/// The totals of some records.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tally {
    /// It counts each sample of a valid puzzle, and each invalid puzzle once.
    pub score: Score,
    /// It counts each valid puzzle once.
    pub passes: Passes,
}

impl Tally {
    /// `grades` are those of the samples of one record.
    fn add(&mut self, grades: &[Grade]) {
        if is_invalid(grades) {
            return self.score.add(&Grade::INVALID);
        }
        grades.iter().for_each(|grade| self.score.add(grade));
        let correct = grades.iter().filter(|grade| grade.result == GradeResult::Correct).count();
        self.passes.add(grades.len() as u64, correct as u64);
    }

    fn merge(&mut self, other: &Self) {
        self.score.merge(&other.score);
        self.passes.merge(&other.passes);
    }
}

fn is_invalid(grades: &[Grade]) -> bool {
    grades[0].result == GradeResult::Invalid
}

/// Grades a prediction for each puzzle. It has no bare answers. Its columns are `ninefold_result`, `_blanks`,
/// `_blanks_right`, `_cells_right`, `_clues_changed` and `_answer`.
///
/// A prediction that is a list of samples gets a row for each. A typed sink also gets `ninefold_sample`, which numbers
/// them from 0, and is missing for a prediction that is no list.
#[derive(Debug)]
#[non_exhaustive]
pub struct Grading<'a> {
    /// What a wrong prediction's cells are compared with, in place of the input's own solutions.
    pub labels: Option<Predictions<'a>>,
    /// The column that groups the scores. It may be a computed one.
    pub by: Option<String>,
    /// The tag that each answer must stand in. A reply without it, closed, is unreadable.
    pub answer_tag: Option<AnswerTag>,
    /// Whether a text that is a list of replies counts as samples, which is the default. If not, it is one reply.
    pub takes_samples: bool,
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
        Ok(Self {
            labels: None,
            by: None,
            answer_tag: None,
            takes_samples: true,
            predictions,
            solver,
            scores: Mutex::default(),
        })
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
        if self.answer_tag.is_some() && matches!(self.predictions.0, Place::Values(..)) {
            return Err(StreamError::unsuited("an array of numbers has no answer tag"));
        }
        let is_typed = sink.wants == Wants::Columns;
        let names = self.places().filter_map(Place::column).chain(&self.by).cloned().collect();
        let task = Task {
            writing: Writing { subject: Subject::Appended, ..Writing::default() },
            columns: Some(&|_: &Origin| columns(is_typed)),
            report: Some(REPORT),
            reads: OnlyColumns { names, has_solutions: true },
            ..Task::default()
        };
        let cores = &cores_for(&mut reader, self.by.as_deref().and_then(Computed::named));
        let summary = Run::all(task, reader, sink, || {
            let (grader, facts) = (Grader(self.solver.clone()), Facts::new(&self.solver, cores));
            let mut worker =
                Worker { job: self, grader, facts, answers: Slices::default(), lists: Vec::new() };
            move |batch: &Batch, out: &mut Out<'_, '_, '_>| worker.work(batch, out)
        })?;
        self.places().try_for_each(Place::finish).map(|()| summary)
    }
}

struct Worker<'j, 'a> {
    job: &'j Grading<'a>,
    grader: Grader,
    facts: Facts,
    /// The grid that was read from each sample in the batch. It is empty if there was none.
    answers: Slices,
    /// For each valid record: where its samples are among those, and whether they came as a list.
    lists: Vec<(Range<usize>, bool)>,
}

impl Worker<'_, '_> {
    fn work(&mut self, batch: &Batch, out: &mut Out<'_, '_, '_>) -> Result<(), StreamError> {
        // Once a file has run out, the records are only counted, for the message at the end.
        let Some(predictions) = self.job.predictions.0.of_batch(batch, out)? else { return Ok(()) };
        let labels =
            self.job.labels.as_ref().map(|it| it.0.of_batch(batch, out)).transpose()?.flatten();
        let valid: Vec<Record<'_>> = batch.valid().collect();
        self.read(&valid, &predictions);
        let grades = self.grades(batch, &valid, labels.as_ref());
        self.score(batch, &valid, &grades)?;
        for record in batch.iter() {
            let Some((samples, is_list)) = record.index().map(|index| self.lists[index].clone())
            else {
                give(record, &Grade::INVALID, &[], None, out);
                continue;
            };
            report_faults(record, &grades[samples.clone()], out);
            for (number, at) in samples.enumerate() {
                give(record, &grades[at], self.answers.get(at), is_list.then_some(number), out);
            }
            if is_list {
                out.flush_rows_if_large(batch)?;
            }
        }
        Ok(())
    }

    fn read(&mut self, valid: &[Record<'_>], predictions: &OfBatch<'_>) {
        let reading =
            Reading { tag: self.job.answer_tag.as_ref(), takes_samples: self.job.takes_samples };
        let mut buffer = Vec::new();
        self.answers.clear();
        self.lists.clear();
        for &record in valid {
            let start = self.answers.len();
            let is_list = predictions.read(record, reading, &mut self.answers, &mut buffer);
            self.lists.push((start..self.answers.len(), is_list));
        }
    }

    /// One for each of the answers.
    fn grades(
        &mut self,
        batch: &Batch,
        valid: &[Record<'_>],
        labels: Option<&OfBatch<'_>>,
    ) -> Vec<Grade> {
        let of_record = |(index, (samples, _)): (usize, &(Range<usize>, bool))| {
            std::iter::repeat_n(index, samples.len())
        };
        let indices: Vec<usize> = self.lists.iter().enumerate().flat_map(of_record).collect();
        let prediction = &mut |at: usize, values: &mut Vec<u8>| {
            self.answers.get(at).clone_into(values);
            !values.is_empty()
        };
        // A grid that merely stands beside the puzzle may be the prediction itself.
        let has_own_labels =
            self.job.predictions.0.column().is_none() || batch.origin.solutions.is_some();
        let mut given = Slices::default();
        let label = &mut |index: usize, values: &mut Vec<u8>| match (labels, valid[index]) {
            (Some(labels), record) => {
                given.clear();
                labels.read(record, Reading::default(), &mut given, values);
                given.get(0).clone_into(values);
                !values.is_empty()
            }
            (None, record) => {
                has_own_labels
                    && record
                        .solution()
                        .is_some_and(|it| record.notation().read_solution(&it, values).is_ok())
            }
        };
        self.grader.grade(&batch.records.puzzles, &indices, prediction, label)
    }

    fn score(
        &mut self,
        batch: &Batch,
        valid: &[Record<'_>],
        grades: &[Grade],
    ) -> Result<(), StreamError> {
        let mut own = Scores::default();
        let mut of_records = self.lists.iter().map(|(samples, _)| &grades[samples.clone()]);
        of_records.clone().for_each(|grades| own.all.add(grades));
        batch.records.faults().iter().for_each(|_| own.all.add(&[Grade::INVALID]));
        if let Some(name) = self.job.by.as_ref().filter(|_| !valid.is_empty()) {
            self.facts.begin();
            self.facts.each_text(
                (&Named::in_batch(name, batch)?, None),
                batch,
                valid,
                |value| {
                    let Some(grades) = of_records.next() else { return };
                    match own.groups.get_mut(value.trim_ascii()) {
                        Some(tally) => tally.add(grades),
                        None => {
                            own.groups.entry(value.trim_ascii().into()).or_default().add(grades)
                        }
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
}

/// `grades` are those of the samples of a valid `record`.
fn report_faults(record: Record<'_>, grades: &[Grade], out: &mut Out<'_, '_, '_>) {
    if is_invalid(grades) {
        out.summary().invalid += 1;
        out.note(record, "the puzzle has no solution");
    } else if grades.iter().any(|grade| grade.blanks_right.is_none()) {
        out.summary().count_status(Status::LimitReached);
        out.note(record, "the budget ran out, so the cells of this prediction are not counted");
    }
}

/// `answer` is the grid that was read, and `sample` its number in a list.
fn give(
    record: Record<'_>,
    grade: &Grade,
    answer: &[u8],
    sample: Option<usize>,
    out: &mut Out<'_, '_, '_>,
) {
    let count = |count: Option<usize>| count.map_or(Value::Missing, Value::count);
    let [blanks, blanks_right, cells_right, clues_changed] = grade.counts().map(count);
    let answer = if answer.is_empty() { Value::Missing } else { Value::Grid(answer) };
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
        out.row(record, values.into_iter().chain([count(sample)]));
    }
}
