//! A job at work between a reader and a sink. It hands its results to an [`Out`], and knows no format.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use super::drive::{Done, Totals, drive};
use super::inputs::{Dealt, Inputs, Neighbours};
use super::reader::Reader;
use super::sink::{Output, Sink, Wants};
use super::summary::StreamSummary;
use crate::batch::{Reusable, Turn, pipeline};
use crate::format::{
    Batch, Column, Encoded, Format, Hints, OnlyColumns, OrderedWriter, Origin, OutputFormat, Plan,
    Record, Results, StreamError, Subject, Value, Writing, push_report_row, push_text_cell,
};
use crate::grid::{Stored, Sudoku};
use crate::solver::{Outcomes, Status};

const LATE_HEADER: &str = "a table's header for these records depends on all of them, so shards of it \
    could not be joined; write the shards as jsonl, and convert those";

/// The answer to a search that yields no grid.
fn verdict(status: Status) -> &'static str {
    match status {
        Status::LimitReached => "LIMIT REACHED",
        Status::Multiple => "MULTIPLE SOLUTIONS",
        _ => "NO SOLUTION",
    }
}

/// It gives the empty columns that a job has for an input.
type ColumnsFor<'j> = &'j (dyn Fn(&Origin) -> Vec<Column> + Sync);

/// What a job says about itself.
#[derive(Default)]
pub(crate) struct Task<'j> {
    pub writing: Writing,
    /// The columns that it adds to the records of an input.
    pub columns: Option<ColumnsFor<'j>>,
    /// The header of its report, after the file and the line.
    pub report: Option<&'static str>,
    /// The columns of the input that it looks at.
    pub reads: OnlyColumns,
    /// Whether its answers are JSON, so that a form of JSON needs no columns.
    pub answers_in_json: bool,
}

impl Task<'_> {
    fn plan(&self, origin: &Arc<Origin>) -> Plan {
        Plan::new(&self.writing, origin, self.columns_for(origin))
    }

    fn columns_for(&self, origin: &Origin) -> Vec<Column> {
        self.columns.map(|columns| columns(origin)).unwrap_or_default()
    }
}

/// What a worker has made of a batch.
#[derive(Default)]
struct Made {
    encoded: Encoded,
    report: Vec<u8>,
    columns: Vec<Column>,
}

impl Reusable for Made {
    fn clear(&mut self) {
        self.encoded.clear();
        self.report.clear();
        self.columns.clear();
    }
}

pub(crate) struct Run<'j, 's> {
    task: Task<'j>,
    sink: Sink<'s>,
    writer: OrderedWriter,
    totals: Totals,
    neighbours: Arc<Neighbours>,
    hints: Hints,
    threads: usize,
    is_split: bool,
}

impl<'j, 's> Run<'j, 's> {
    /// Runs a job from start to end. Each thread calls `new_worker` once, and gives the worker its batches.
    pub fn all<W: Worker>(
        task: Task<'j>,
        reader: Reader<'_>,
        sink: Sink<'s>,
        new_worker: impl Fn() -> W + Sync,
    ) -> Result<StreamSummary, StreamError> {
        Self::start(task, reader, sink, new_worker)?.finish()
    }

    /// Works through `reader`, and leaves the output open.
    pub fn start<W: Worker>(
        mut task: Task<'j>,
        mut reader: Reader<'_>,
        mut sink: Sink<'s>,
        new_worker: impl Fn() -> W + Sync,
    ) -> Result<Self, StreamError> {
        let writing = &mut task.writing;
        writing.form = writing.form.or(sink.form);
        writing.prefers_text = sink.prefers_text;
        let has_columns = sink.appends || writing.form.is_some_and(OutputFormat::has_columns);
        if writing.subject == Subject::Answers && has_columns && !task.answers_in_json {
            writing.subject = Subject::Appended;
        }
        if !(sink.wants == Wants::Bytes && writing.has_columns()) {
            reader.hints.only_columns = Some(task.reads.clone());
        }
        sink.has_report &= task.report.is_some();

        let mut run = Self {
            writer: OrderedWriter::default(),
            totals: Totals { cancel: reader.cancel.clone(), ..Totals::default() },
            neighbours: Arc::default(),
            hints: reader.hints.clone(),
            threads: reader.thread_count(),
            is_split: reader.shard.is_some_and(|(_, count)| count > 1),
            task,
            sink,
        };
        let (neighbours, needs_numbers) = (run.neighbours.clone(), reader.needs_numbers);
        let inputs = Inputs::new(reader, &neighbours, run.totals.bytes_read.clone())?;
        if let Some(names) = run.task.report.filter(|_| run.sink.has_report) {
            run.sink.give(Output {
                report: format!("file,line,{names}\n").as_bytes(),
                ..run.totals.output()
            })?;
        }
        run.work(inputs, needs_numbers, new_worker).map(|()| run)
    }

    /// Works through `batches` that the job has kept back.
    pub fn resume<W: Worker>(
        &mut self,
        batches: Vec<Batch>,
        new_worker: impl Fn() -> W + Sync,
    ) -> Result<(), StreamError> {
        self.work(KeptBack(batches.into_iter()), false, new_worker)
    }

    fn work<W: Worker>(
        &mut self,
        source: impl pipeline::Source<Piece = Dealt, Error = StreamError>,
        needs_numbers: bool,
        new_worker: impl Fn() -> W + Sync,
    ) -> Result<(), StreamError> {
        let Self { task, sink, writer, totals, neighbours, threads, is_split, .. } = self;
        let (task, wants, has_report, is_split) = (&*task, sink.wants, sink.has_report, *is_split);
        let new_worker = || {
            let (mut worker, mut prepared) = (new_worker(), None::<Prepared>);
            move |batch: &mut Batch, turn: &mut Turn<'_, '_, Done<Made>>| {
                prepared.take_if(|it| !Arc::ptr_eq(&it.plan.origin, &batch.origin));
                let prepared = prepared.get_or_insert_with(|| Prepared::new(task, &batch.origin));
                if is_split && wants == Wants::Bytes && prepared.plan.has_late_header() {
                    return Err(batch.origin.unsuited(LATE_HEADER));
                }
                turn.output.output.encoded.plan =
                    (wants == Wants::Bytes).then(|| prepared.plan.clone());
                let wants_answers =
                    wants == Wants::Bytes && task.writing.subject == Subject::Answers;
                let mut out = Out { turn, prepared, wants, wants_answers, has_report };
                worker(batch, &mut out).and_then(|()| out.finish(batch))
            }
        };
        drive(source, (*threads, needs_numbers), new_worker, |done| {
            let messages = &totals.add(done)?;
            let Made { encoded, report, columns } = &mut done.output;
            sink.give(Output { report, messages, columns, ..totals.output() })?;
            if let Some(plan) = encoded
                .plan
                .as_ref()
                .filter(|_| !writer.has_begun() && neighbours.has_earlier.load(SeqCst))
            {
                writer.resume(plan);
            }
            writer.push(encoded, &mut Answers(sink, totals))?;
            totals.summary.kept += encoded.records;
            totals.summary.guarded += encoded.guarded;
            Ok(())
        })
    }

    /// Writes what ends the output.
    pub fn finish(self) -> Result<StreamSummary, StreamError> {
        let Self { task, mut sink, mut writer, mut totals, neighbours, hints, threads, .. } = self;
        if sink.wants == Wants::Bytes {
            let out = &mut Answers(&mut sink, &totals);
            let (mut guarded, mut origin) = (0, Arc::new(Origin::of_nothing(&hints)));
            if let Some((next, format)) = neighbours.next.get() {
                guarded += writer.lead_up_to_next_shard(task.plan(next).into(), *format, out)?;
                origin = next.clone();
            }
            totals.summary.guarded += guarded + writer.finish(&task.plan(&origin), threads, out)?;
        }
        Ok(totals.summary)
    }
}

/// What works on the batches of one thread. An error ends the run at its batch.
pub(crate) trait Worker:
    FnMut(&Batch, &mut Out<'_, '_, '_>) -> Result<(), StreamError>
{
}

impl<W: FnMut(&Batch, &mut Out<'_, '_, '_>) -> Result<(), StreamError>> Worker for W {}

/// Gives the bytes that it gets to a sink, as its answers.
pub(super) struct Answers<'a, 's>(pub &'a mut Sink<'s>, pub &'a Totals);

impl Write for Answers<'_, '_> {
    fn write(&mut self, answers: &[u8]) -> io::Result<usize> {
        (self.0.take)(Output { answers, ..self.1.output() }).map(|()| answers.len())
    }

    /// Unlike the usual one, it does not try again after a sink that says that it is interrupted.
    fn write_all(&mut self, answers: &[u8]) -> io::Result<()> {
        if answers.is_empty() { Ok(()) } else { self.write(answers).map(drop) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct KeptBack(std::vec::IntoIter<Batch>);

impl pipeline::Source for KeptBack {
    type Piece = Dealt;
    type Error = StreamError;

    fn next(&mut self, _: usize, piece: &mut Dealt) -> Result<bool, StreamError> {
        Ok(self.0.next().map(|batch| *piece = Dealt { batch, wanted: None }).is_some())
    }
}

/// What a worker keeps for the input of its last batch.
struct Prepared {
    plan: Arc<Plan>,
    /// The name of the input, as a cell of the report.
    file_cell: Vec<u8>,
    results: Results,
}

impl Prepared {
    fn new(task: &Task<'_>, origin: &Arc<Origin>) -> Self {
        let mut file_cell = Vec::new();
        push_text_cell(&mut file_cell, &origin.name);
        let results = Results { rows: Vec::new(), columns: task.columns_for(origin) };
        Self { plan: task.plan(origin).into(), file_cell, results }
    }
}

/// Takes a job's results for one batch. It wants bare answers, or rows with columns, or neither.
pub(crate) struct Out<'a, 't, 's> {
    turn: &'a mut Turn<'t, 's, Done<Made>>,
    prepared: &'a mut Prepared,
    wants: Wants,
    pub wants_answers: bool,
    pub has_report: bool,
}

impl Out<'_, '_, '_> {
    /// A full batch's answers stay below this, unless it has many for each record.
    const LARGE: usize = 3 << 19;

    pub fn wants_rows(&self) -> bool {
        self.wants != Wants::Nothing && !self.wants_answers
    }

    /// Whether grids are wanted as their values, and not as text.
    pub fn wants_values(&self) -> bool {
        self.wants == Wants::Columns || self.prepared.plan.is_array()
    }

    /// The format in which `record` is answered.
    pub fn format(&self, record: Record<'_>) -> Format {
        self.prepared.plan.format(record.format())
    }

    pub fn summary(&mut self) -> &mut StreamSummary {
        &mut self.turn.output.summary
    }

    /// Adds a message about `record`.
    pub fn note(&mut self, record: Record<'_>, message: impl Display) {
        self.turn.output.note(record.file(), record.line(), message);
    }

    /// Adds an answer to `record`, which may have several. It fails if the run has stopped.
    #[inline]
    pub fn answer(&mut self, record: Record<'_>, answer: Value<'_>) -> Result<(), StreamError> {
        self.prepared.plan.push_answer(&mut self.turn.output.output.encoded, record, answer);
        self.flush_if_large()
    }

    /// Answers `record` with the verdict for its `status`, or as invalid if it has none.
    #[inline]
    pub fn answer_verdict(
        &mut self,
        record: Record<'_>,
        status: Option<Status>,
    ) -> Result<(), StreamError> {
        self.answer(record, Value::Text(status.map_or("INVALID", verdict)))
    }

    /// Answers and counts all records of `batch` at once, if they have one shape and each takes just a line with a grid
    /// or a verdict. Otherwise it does nothing, and returns `false`.
    pub fn answer_in_lines(&mut self, batch: &Batch, outcomes: &Outcomes) -> bool {
        let (plan, Done { output, summary, .. }) = (&self.prepared.plan, &mut self.turn.output);
        if !self.wants_answers || self.has_report || !plan.answers_in_lines(batch) {
            return false;
        }
        match batch.records.puzzles.stored() {
            Stored::Sudokus([_, ..]) => {
                summary.count_each(outcomes.classic());
                let answers = outcomes.classic().iter().map(|outcome| {
                    outcome.solution().map(Sudoku::digits).ok_or_else(|| verdict(outcome.status()))
                });
                plan.push_classic_lines(&mut output.encoded, answers);
            }
            Stored::Clues(shape, symbols, _) => {
                let (outcomes, solutions) = outcomes.others();
                summary.count_each(outcomes);
                let answers = outcomes.iter().zip(solutions.chunks_exact(shape.cells())).map(
                    |(outcome, values)| {
                        outcome.solution().map(|()| values).ok_or_else(|| verdict(outcome.status()))
                    },
                );
                plan.push_lines(&mut output.encoded, symbols, answers);
            }
            _ => return false,
        }
        true
    }

    /// Ends the answers to a record that may have any number of them.
    pub fn end_list(&mut self) {
        self.turn.output.output.encoded.end_list();
    }

    /// Passes `record` on, with `values` for the job's first columns.
    #[inline]
    pub fn row<'v>(&mut self, record: Record<'_>, values: impl IntoIterator<Item = Value<'v>>) {
        self.prepared.results.push(record.row, values);
    }

    /// Passes on all records of a batch that the job has made, and that has the same input.
    pub fn all_rows_of(&mut self, batch: &Batch) -> Result<(), StreamError> {
        self.prepared.results.rows.extend(0..batch.records.len());
        self.write_rows(batch)
    }

    #[inline]
    pub fn report(&mut self, record: Record<'_>, values: &[Value<'_>]) {
        push_report_row(
            &mut self.turn.output.output.report,
            &self.prepared.file_cell,
            record,
            values,
        );
    }

    /// Runs `work` once it has run for all earlier batches. If one batch calls it, each must, and once.
    pub fn in_order<T>(&self, work: impl FnOnce() -> T) -> Result<T, StreamError> {
        self.turn.in_order(work).ok_or_else(StreamError::cancelled)
    }

    /// Whether all earlier batches have been written, so that [`Out::flush`] would not wait.
    pub fn is_first(&self) -> bool {
        self.turn.is_first()
    }

    /// Waits for this batch's turn, and writes what it has so far. It fails if the run has stopped.
    pub fn flush(&mut self) -> Result<(), StreamError> {
        self.turn.flush().continue_value().ok_or_else(StreamError::cancelled)
    }

    #[inline]
    pub fn flush_if_large(&mut self) -> Result<(), StreamError> {
        if self.turn.output.output.encoded.len() > Self::LARGE { self.flush() } else { Ok(()) }
    }

    /// Writes the rows so far of `batch`, for a job whose rows may be far larger than their records.
    pub fn flush_rows_if_large(&mut self, batch: &Batch) -> Result<(), StreamError> {
        if self.wants == Wants::Bytes && !self.prepared.results.rows.is_empty() {
            self.write_rows(batch)?;
        }
        self.flush_if_large()
    }

    fn write_rows(&mut self, batch: &Batch) -> Result<(), StreamError> {
        let (Prepared { plan, results, .. }, made) =
            (&mut *self.prepared, &mut self.turn.output.output);
        let written = match self.wants {
            Wants::Bytes => plan.push_records(&mut made.encoded, batch, results),
            _ => Ok(()),
        };
        if self.wants == Wants::Columns {
            made.columns.clone_from(&results.columns);
        }
        results.clear();
        written
    }

    fn finish(mut self, batch: &Batch) -> Result<(), StreamError> {
        let (plan, encoded) = (&self.prepared.plan, &self.turn.output.output.encoded);
        // Even without a row, a typed table tells the output its columns.
        let tells_columns = plan.is_typed() && !encoded.has_table();
        if !self.prepared.results.rows.is_empty() || tells_columns {
            self.write_rows(batch)?;
        }
        self.turn.output.output.encoded.end_batch(batch);
        Ok(())
    }
}
