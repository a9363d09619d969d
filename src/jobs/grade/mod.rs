//! `grade` as a job.

mod predictions;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Write;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use self::predictions::{Lines, PredictionFile};
use super::answers::{Objection, Results, refuse};
use super::computed::{Facts, Named};
use super::counts::Counts;
use super::csv_row::CsvRows;
use super::job::{Job, Outlet, Output};
use crate::batch::{Batch, Error, Turn};
use crate::corpus::{Grade, GradeResult, Grader, Score};
use crate::format::{
    Added, Chunk, Format, Heading, Hints, Input, Layout, OutputFormat, ReadError, Record, Records,
    RowWriter, Type, push_text_cell,
};

const CSV_HEADER: &[u8] =
    b"file,line,result,blanks,blanks_right,cells_right,clues_changed,answer\n";

const APPENDED: [Added; 6] = [
    Added::new("ninefold_result", Type::Text),
    Added::new("ninefold_blanks", Type::Integer),
    Added::new("ninefold_blanks_right", Type::Integer),
    Added::new("ninefold_cells_right", Type::Integer),
    Added::new("ninefold_clues_changed", Type::Integer),
    Added::new("ninefold_answer", Type::Text),
];

/// Where the predictions are.
pub struct Predictions<'a>(Place<'a>);

enum Place<'a> {
    Column(String),
    File(Mutex<PredictionFile<'a>>),
}

impl<'a> Predictions<'a> {
    /// In each record.
    pub fn in_column(name: &str) -> Self {
        Self(Place::Column(name.into()))
    }

    /// On the lines of `input`, or in the rows of its array. `hints` are those of the puzzles.
    pub fn in_file(input: Input<'a>, hints: &Hints) -> Result<Self, ReadError> {
        PredictionFile::open(input, hints).map(|file| Self(Place::File(file.into())))
    }
}

/// The scores so far.
#[derive(Default)]
pub struct Graded {
    /// Of all records.
    pub all: Score,
    /// Of the valid ones, by their value in a column.
    pub groups: BTreeMap<Vec<u8>, Score>,
}

/// What `ninefold grade` does.
pub struct GradeJob<'a> {
    /// What is graded.
    pub predictions: Predictions<'a>,
    /// The column that groups the scores.
    pub by: Option<String>,
    /// Whether it writes the CSV.
    pub csv: bool,
    /// Whether it answers with the input's own columns and the grade.
    pub appends: bool,
    /// The form of those rows, if it is not the input's.
    pub form: Option<OutputFormat>,
    /// It fills this.
    pub graded: Mutex<Graded>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job for GradeJob<'_> {
    fn run(&self, mut batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        if let Place::Column(name) = &self.predictions.0 {
            batch.hints.prediction_column = Some(name.clone());
        }
        let csv = if self.csv { CSV_HEADER } else { b"" };
        sink(Output { csv, ..Output::only(b"", &Counts::default()) }).map_err(Error::Stopped)?;
        let new_worker = || {
            let (grader, facts, lines, answers) = Default::default();
            let mut worker = Worker { job: self, grader, facts, lines, answers };
            move |chunk: &Chunk, records: &Records, turn: &mut Turn<'_, '_, Results>| {
                worker.work(chunk, records, turn)
            }
        };
        let counts = batch.answer(self, new_worker, sink)?;
        if let Place::File(file) = &self.predictions.0 {
            locked(file).finish()?;
        }
        Ok(counts)
    }

    fn heading(&self, layout: &Arc<dyn Layout>) -> Heading {
        match self.appends {
            true => RowWriter::new(layout, self.form).heading(&APPENDED, false),
            false => Heading::default(),
        }
    }

    fn takes_every_chunk(&self) -> bool {
        matches!(self.predictions.0, Place::File(_))
    }
}

struct Worker<'j, 'a> {
    job: &'j GradeJob<'a>,
    grader: Grader,
    facts: Facts,
    lines: Lines,
    /// The grid that was read for each valid record of the chunk. It is empty if there was none.
    answers: Vec<Vec<u8>>,
}

/// A valid record, and its index among all records of its chunk.
type Valid<'r> = (usize, &'r Record);

impl Worker<'_, '_> {
    fn work(
        &mut self,
        chunk: &Chunk,
        records: &Records,
        turn: &mut Turn<'_, '_, Results>,
    ) -> ControlFlow<()> {
        if let Place::File(file) = &self.job.predictions.0 {
            match turn.in_order(|| locked(file).read(records.iter().count(), &mut self.lines)) {
                Some(Ok(true)) => {}
                // The records are only counted, for the message at the end.
                Some(Ok(false)) => return Continue(()),
                Some(Err(why)) => return refuse(turn, &chunk.input_name, why.to_string()),
                None => return Break(()),
            }
        }
        let valid: Vec<Valid<'_>> = records
            .iter()
            .enumerate()
            .filter(|(_, (_, it))| it.is_ok())
            .map(|(at, (it, _))| (at, it))
            .collect();
        let mut grade = || {
            let grades = self.grades(chunk, records, &valid)?;
            self.score(chunk, records, &valid, &grades)?;
            self.write(chunk, records, &grades, &mut turn.output)
        };
        match grade() {
            Ok(()) => Continue(()),
            Err(why) => refuse(turn, &chunk.input_name, why),
        }
    }

    fn grades(
        &mut self,
        chunk: &Chunk,
        records: &Records,
        valid: &[Valid<'_>],
    ) -> Result<Vec<Grade>, String> {
        let (layout, notation) = (&*chunk.layout, chunk.layout.notation());
        let key = match &self.job.predictions.0 {
            Place::Column(name) if chunk.has_own_layout => {
                Some(layout.named().locate(name).map_err(|why| why.to_string())?)
            }
            _ => None,
        };
        self.answers.resize_with(self.answers.len().max(valid.len()), Vec::new);
        let own = |index: usize| records.text_of(chunk.text(), valid[index].1);
        let prediction = &mut |index: usize, values: &mut Vec<u8>| {
            let text = key.as_ref().map(|key| layout.named().column(own(index), key));
            let text = text.or_else(|| self.lines.get(valid[index].0).map(Cow::from));
            let puzzle = records.values(index);
            let is_read = text.is_some_and(|text| notation.read_answer(&text, &puzzle, values));
            if self.job.csv || self.job.appends {
                self.answers[index].clear();
                self.answers[index].extend(values.iter().filter(|_| is_read));
            }
            is_read
        };
        // A grid that merely stands beside the puzzle may be the prediction itself.
        let has_labels = key.is_none() || layout.solution_column().is_some();
        let label = &mut |index: usize, values: &mut Vec<u8>| {
            has_labels
                && layout
                    .solution(own(index))
                    .is_some_and(|it| notation.read_solution(&it, values).is_ok())
        };
        Ok(match records.is_plain() {
            true => self.grader.of_sudokus(records.sudokus(), prediction, label),
            false => self.grader.of_grids(records.grids(), prediction, label),
        })
    }

    fn score(
        &mut self,
        chunk: &Chunk,
        records: &Records,
        valid: &[Valid<'_>],
        grades: &[Grade],
    ) -> Result<(), String> {
        let mut own = Graded::default();
        records.iter().for_each(|(_, content)| {
            own.all.add(content.map_or(&Grade::INVALID, |it| &grades[it]))
        });
        if let Some(name) = self.job.by.as_ref().filter(|_| !valid.is_empty()) {
            let kept: Vec<_> =
                valid.iter().enumerate().map(|(index, &(_, it))| (it, Some(index))).collect();
            let mut grades = grades.iter();
            self.facts.begin(chunk.layout.notation());
            let column = Named::in_layout(name, &*chunk.layout)?;
            self.facts.each_value(&column, (chunk, records), &kept, |value| {
                let Some(grade) = grades.next() else { return };
                match own.groups.get_mut(value.trim_ascii()) {
                    Some(score) => score.add(grade),
                    None => own.groups.entry(value.trim_ascii().into()).or_default().add(grade),
                }
            })?;
        }
        let mut graded = locked(&self.job.graded);
        graded.all.merge(&own.all);
        own.groups
            .into_iter()
            .for_each(|(value, it)| graded.groups.entry(value).or_default().merge(&it));
        Ok(())
    }

    fn write(
        &self,
        chunk: &Chunk,
        records: &Records,
        grades: &[Grade],
        results: &mut Results,
    ) -> Result<(), Objection> {
        let (file, rows) = (&chunk.input_name, RowWriter::new(&chunk.layout, self.job.form));
        let (file_cell, mut added, mut digits) =
            (CsvRows::file_cell(file), APPENDED, itoa::Buffer::new());
        for (record, content) in records.iter() {
            let grade = content.map_or(&Grade::INVALID, |index| &grades[index]);
            match content {
                Err(fault) => results.note_fault(file, fault),
                Ok(_) if grade.result == GradeResult::Invalid => {
                    results.counts.invalid += 1;
                    results.messages +=
                        &format!("{file}:{}: the puzzle has no solution\n", record.line);
                }
                Ok(_) => results.counts.unsearched += 1,
            }
            let mut answer = Vec::new();
            if let Some(values) =
                content.ok().map(|it| &self.answers[it]).filter(|it| !it.is_empty())
            {
                chunk.layout.notation().push_grid(&mut answer, values, Format::Line);
            }
            let answer = String::from_utf8_lossy(answer.trim_ascii_end());
            if self.job.csv {
                results.csv.extend_from_slice(&file_cell);
                let _ = write!(results.csv, ",{},{}", record.line, grade.result.name());
                for count in grade.counts() {
                    results.csv.push(b',');
                    results
                        .csv
                        .extend_from_slice(count.map_or("", |it| digits.format(it)).as_bytes());
                }
                results.csv.push(b',');
                push_text_cell(&mut results.csv, &answer);
                results.csv.push(b'\n');
            }
            if self.job.appends {
                grade.result.name().clone_into(&mut added[0].value);
                for (added, count) in added[1..].iter_mut().zip(grade.counts()) {
                    count.map_or("", |it| digits.format(it)).clone_into(&mut added.value);
                }
                added[5].value = answer.into();
                results.push_row(&rows, (chunk, records), (record, content.ok()), &added)?;
            }
        }
        Ok(())
    }
}
