//! `trace` as a job.

use super::computed::Computed;
use super::explanations::classic_for_explainer;
use super::facts::{Facts, Named, cores_for};
use super::filter::Filter;
use crate::format::{
    Batch, Column, Fault, Kind, OnlyColumns, Origin, OutputFormat, Record, StreamError, Subject,
    Value, Writing, push_json,
};
use crate::human::{Explainer, Trace};
use crate::solver::{Options, OptionsError, Solver, Status};
use crate::stream::{Job, Out, Reader, Run, Sink, StreamSummary, Task};

/// How a [`Tracing`] writes each path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TraceForm {
    /// As a JSON object. A typed sink gets it in the column `ninefold_trace`.
    #[default]
    Json,
    /// As the input's columns, and the [text of its lesson](crate::Lesson::text) in the column `text`.
    Text,
    /// As the input's columns, and the two parts of its [`Lesson`](crate::Lesson) in the columns `prompt` and
    /// `completion`. Each is a list with one chat message.
    Chat,
}

impl TraceForm {
    /// The form for the flags `--text` and `--chat`. A chat is text too, so both may be given.
    pub fn of_flags(is_text: bool, is_chat: bool) -> Self {
        match (is_text, is_chat) {
            (_, true) => Self::Chat,
            (true, _) => Self::Text,
            _ => Self::Json,
        }
    }

    /// The format to write it in: the one that is `wanted` if that can hold it, or else JSON Lines.
    pub fn output_format(self, wanted: Option<OutputFormat>) -> OutputFormat {
        let can_hold = |format: &OutputFormat| match self {
            Self::Json => *format == OutputFormat::Json,
            Self::Text | Self::Chat => format.has_columns(),
        };
        wanted.filter(can_hold).unwrap_or(OutputFormat::Jsonl)
    }
}

/// Gives the [`Trace`] of each puzzle. As text or chat, a puzzle whose path does not end in a solution is reported and left out.
#[derive(Debug)]
#[non_exhaustive]
pub struct Tracing {
    /// Whether each step places exactly one value.
    pub is_by_placement: bool,
    /// Whether the steps are [Sudoku Explainer's](Trace::of_explainer). Other shapes than the classic are then refused.
    pub is_of_explainer: bool,
    /// A longer path is cut.
    pub most_steps: usize,
    /// How each path is written.
    pub form: TraceForm,
    /// A record is kept if it passes all of them. They may also test the number of its `steps`, and the `length` in
    /// characters of its JSON, or of its text.
    pub filters: Vec<Filter>,
    solver: Solver,
}

/// What a filter can test of a trace. An input's column with such a name cannot be tested.
const STEPS: &str = "steps";
const LENGTH: &str = "length";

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
            form: TraceForm::default(),
            filters: Vec::new(),
            solver: Solver::proving_uniqueness(options)?,
        })
    }

    /// They get `ninefold_` in front if the input has one of their names.
    fn columns(&self, origin: &Origin) -> Vec<Column> {
        let has = |name| origin.has_column(name);
        let (names, kind): (&[&str], _) = match self.form {
            TraceForm::Json => (&["ninefold_trace"], Kind::Text),
            TraceForm::Text if has("text") => (&["ninefold_text"], Kind::Text),
            TraceForm::Text => (&["text"], Kind::Text),
            TraceForm::Chat if has("prompt") || has("completion") => {
                (&["ninefold_prompt", "ninefold_completion"], Kind::Messages)
            }
            TraceForm::Chat => (&["prompt", "completion"], Kind::Messages),
        };
        names.iter().map(|name| Column::new(name, kind)).collect()
    }
}

impl Job for Tracing {
    fn run(&self, mut reader: Reader<'_>, sink: Sink<'_>) -> Result<StreamSummary, StreamError> {
        let is_of_trace = |filter: &Filter| [STEPS, LENGTH].contains(&&*filter.column);
        let (of_traces, of_records): (Vec<_>, Vec<_>) =
            self.filters.iter().cloned().partition(is_of_trace);
        of_traces.iter().try_for_each(Filter::suits_numbers).map_err(StreamError::unsuited)?;
        let names: Vec<String> = of_records.iter().map(|filter| filter.column.clone()).collect();
        let computed = names.iter().filter_map(|name| Computed::named(name));
        let cores =
            &cores_for(&mut reader, computed.chain(self.is_of_explainer.then_some(Computed::Se)));

        let is_json = self.form == TraceForm::Json;
        reader.hints.needs_all_grids = !is_json && reader.hints.column.is_none();
        let subject = if is_json { Subject::Answers } else { Subject::Converted };
        let task = Task {
            writing: Writing { subject, ..Writing::default() },
            columns: Some(&|origin| self.columns(origin)),
            reads: OnlyColumns { names, has_solutions: false },
            answers_in_json: true,
            ..Task::default()
        };
        Run::all(task, reader, sink, || {
            let mut worker = Worker {
                job: self,
                of_records: &of_records,
                of_traces: &of_traces,
                facts: Facts::new(&self.solver, cores),
                solver: self.solver.clone(),
                explainer: Explainer::on(cores),
            };
            move |batch: &Batch, out: &mut Out<'_, '_, '_>| worker.work(batch, out)
        })
    }
}

struct Worker<'j> {
    job: &'j Tracing,
    /// The filters that are tested before a trace is made, and after.
    of_records: &'j [Filter],
    of_traces: &'j [Filter],
    facts: Facts,
    solver: Solver,
    explainer: Explainer,
}

impl Worker<'_> {
    fn work(&mut self, batch: &Batch, out: &mut Out<'_, '_, '_>) -> Result<(), StreamError> {
        let keeps_faults = self.job.form == TraceForm::Json && self.job.filters.is_empty();
        let records = batch.iter().filter(|it| keeps_faults || it.index().is_some()).collect();
        self.facts.begin();
        let named = |name: &str| Named::in_batch(name, batch);
        let records = self.facts.passing(self.of_records, named, batch, records)?;
        (0..self.facts.limited()).for_each(|_| out.summary().count_status(Status::LimitReached));
        for record in records {
            let texts = match record.content() {
                Ok(index) => {
                    let trace =
                        self.trace(batch, index).map_err(|why| batch.origin.unsuited(why))?;
                    self.texts_of(&trace, record, out)
                }
                Err(fault) => Some(vec![json_of_invalid(fault)]),
            };
            match texts {
                None => {}
                Some(texts) if out.wants_answers => {
                    out.summary().kept += 1;
                    out.answer(record, Value::Text(&texts[0]))?;
                }
                Some(texts) => out.row(record, texts.iter().map(|text| Value::Text(text))),
            }
        }
        Ok(())
    }

    fn trace(&mut self, batch: &Batch, index: usize) -> Result<Trace, String> {
        let (puzzle, most_steps) = (batch.records.puzzles.grid(index), self.job.most_steps);
        let trace = if self.job.is_of_explainer {
            let puzzle = classic_for_explainer(&puzzle)?;
            Trace::with_explainer(&puzzle, most_steps, &mut self.solver, &mut self.explainer)
        } else {
            Trace::with_solver(&puzzle, most_steps, &mut self.solver)
        };
        Ok(if self.job.is_by_placement { trace.by_placement() } else { trace })
    }

    /// A text for each of the job's columns. `None` if the record is left out.
    fn texts_of(
        &self,
        trace: &Trace,
        record: Record<'_>,
        out: &mut Out<'_, '_, '_>,
    ) -> Option<Vec<String>> {
        let (length, texts) = match self.job.form {
            TraceForm::Json => {
                let json = trace.to_string();
                (json.chars().count(), vec![json])
            }
            form => {
                let Some(lesson) = trace.lesson() else {
                    report_unsolved(trace.status(), record, out);
                    return None;
                };
                let text = lesson.text();
                let chat =
                    || vec![chat("user", &lesson.prompt), chat("assistant", &lesson.completion)];
                (text.chars().count(), if form == TraceForm::Chat { chat() } else { vec![text] })
            }
        };
        out.summary().count_status(trace.status());
        let passes = |filter: &Filter| {
            let value = if filter.column == STEPS { trace.steps().len() } else { length };
            filter.passes(value.to_string().as_bytes())
        };
        self.of_traces.iter().all(passes).then_some(texts)
    }
}

fn report_unsolved(status: Status, record: Record<'_>, out: &mut Out<'_, '_, '_>) {
    let why = match status {
        Status::LimitReached => "its path was cut short",
        Status::NoSolution | Status::Conflict => "the puzzle has no solution",
        Status::Multiple => "the puzzle has several solutions",
        Status::Unique | Status::Solved => "no technique solves the puzzle",
    };
    out.note(record, format_args!("{why}, so it is left out"));
    match status {
        Status::LimitReached => out.summary().count_status(status),
        _ => out.summary().invalid += 1,
    }
}

fn json_of(text: &str) -> String {
    let mut json = Vec::new();
    push_json(&mut json, &text);
    String::from_utf8_lossy(&json).into()
}

/// The JSON of a list with one message.
fn chat(role: &str, content: &str) -> String {
    format!(r#"[{{"role": "{role}", "content": {}}}]"#, json_of(content))
}

fn json_of_invalid(fault: &Fault) -> String {
    format!(r#"{{"puzzle": {}, "status": "invalid", "steps": []}}"#, json_of(&fault.excerpt))
}
