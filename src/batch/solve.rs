//! The batch job that solves each record, and words its answer.

use std::io;
use std::ops::ControlFlow;

use super::counts::Counts;
use super::csv_row::{self, CsvRows};
use super::inputs::Inputs;
use super::pipeline::{self, Error};
use super::turns::{Reusable, Turn};
use crate::format::{Chunk, Format, Input, ReadError, Records, push_grid};
use crate::grid::Sudoku;
use crate::solver::{Outcome, Solver, Status};

/// What `ninefold solve` does.
pub struct SolveJob {
    /// Each thread works with a clone of it.
    pub solver: Solver,
    /// What is printed for a record. `None` prints nothing.
    pub answer: Option<Answer>,
    /// `None` answers each record in the form that it came in.
    pub format: Option<Format>,
    /// Whether to write the per-puzzle CSV.
    pub csv: bool,
    /// How many threads work.
    pub threads: usize,
}

/// What is printed for a record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    /// The solution, or why there is not exactly one.
    Verdict,
    /// The number of solutions.
    Count,
    /// Every solution, and then an empty line.
    All,
}

/// A stretch of a job's results.
pub struct Output<'a> {
    /// For standard output.
    pub answers: &'a [u8],
    /// For the CSV file.
    pub csv: &'a [u8],
    /// `file:line: cause` for each invalid record.
    pub messages: &'a str,
    /// The records so far, these included.
    pub counts: &'a Counts,
}

impl SolveJob {
    /// Solves every record of `inputs`, and gives the results to `sink` in order.
    ///
    /// # Errors
    /// If an input or the sink fails. A malformed record is a result, not an error.
    pub fn run<'a>(
        &self,
        inputs: impl Iterator<Item = Result<Input<'a>, ReadError>> + Send,
        mut sink: impl FnMut(Output<'_>) -> io::Result<()> + Send,
    ) -> Result<Counts, Error> {
        let (mut counts, mut last_format) = (Counts::default(), None);
        let mut emit = |answers: &[u8], csv: &[u8], messages: &str, counts: &Counts| {
            sink(Output { answers, csv, messages, counts })
        };
        if self.csv {
            emit(b"", csv_row::HEADER.as_bytes(), "", &counts).map_err(Error::Write)?;
        }
        let mut write = |results: &Results| {
            if let Some((first, last)) = results.formats
                && last_format.replace(last).is_some_and(|previous| is_set_apart(previous, first))
            {
                emit(b"\n", b"", "", &counts)?;
            }
            counts.add(&results.counts);
            emit(&results.answers, &results.csv, &results.messages, &counts)
        };
        // The workers count inside a pool of their own size, where one long count can take the
        // threads that the others leave idle.
        let pool = (self.threads > 1 && self.solver.is_counting())
            .then(|| pipeline::pool(self.threads))
            .transpose()?;
        let new_worker = || {
            let mut worker = Worker {
                job: self,
                pool: pool.as_ref(),
                solver: self.solver.clone(),
                outcomes: Vec::new(),
            };
            let mut records = Records::default();
            move |chunk: &Chunk, turn: &mut Turn<'_, '_, Results>| {
                records.parse(chunk.text(), chunk.first_line);
                let _ = worker.answer(&records, &chunk.input_name, turn);
            }
        };
        pipeline::run(self.threads, Inputs::new(inputs), new_worker, &mut write)?;
        Ok(counts)
    }
}

/// Whether an empty line goes between two answers.
fn is_set_apart(previous: Format, next: Format) -> bool {
    previous != Format::Line || next != Format::Line
}

#[derive(Default)]
struct Results {
    answers: Vec<u8>,
    csv: Vec<u8>,
    messages: String,
    counts: Counts,
    /// The formats of the first and the last answer that begin here.
    formats: Option<(Format, Format)>,
}

impl Reusable for Results {
    fn clear(&mut self) {
        self.answers.clear();
        self.csv.clear();
        self.messages.clear();
        (self.counts, self.formats) = (Counts::default(), None);
    }
}

impl Results {
    /// A full chunk's results stay below this, unless it has many solutions or many faults.
    const LARGE: usize = 3 << 19;

    #[inline]
    fn begin_answer(&mut self, format: Format) {
        let (first, previous) = self.formats.unzip();
        if previous.is_some_and(|previous| is_set_apart(previous, format)) {
            self.answers.push(b'\n');
        }
        self.formats = Some((first.unwrap_or(format), format));
    }

    fn push_line(&mut self, text: &str) {
        self.answers.extend_from_slice(text.as_bytes());
        self.answers.push(b'\n');
    }

    /// The answer to a search that yields no grid.
    fn push_verdict(&mut self, status: Status) {
        self.push_line(match status {
            Status::LimitReached => "LIMIT REACHED",
            Status::Multiple => "MULTIPLE SOLUTIONS",
            _ => "NO SOLUTION",
        });
    }
}

#[inline]
fn flush_if_large(turn: &mut Turn<'_, '_, Results>) -> ControlFlow<()> {
    let Results { answers, csv, messages, .. } = &turn.output;
    if answers.len() + csv.len() + messages.len() > Results::LARGE {
        turn.flush()
    } else {
        ControlFlow::Continue(())
    }
}

struct Worker<'j> {
    job: &'j SolveJob,
    pool: Option<&'j rayon::ThreadPool>,
    solver: Solver,
    outcomes: Vec<Outcome>,
}

impl Worker<'_> {
    /// Breaks if the batch has stopped.
    fn answer(
        &mut self,
        records: &Records,
        file: &str,
        turn: &mut Turn<'_, '_, Results>,
    ) -> ControlFlow<()> {
        let SolveJob { answer, format, csv, .. } = *self.job;
        let puzzles = records.puzzles();
        if answer == Some(Answer::All) {
            self.solver.screen_into(puzzles, &mut self.outcomes);
        } else if let Some(pool) = self.pool {
            self.solver.count_into(pool, puzzles, &mut self.outcomes);
        } else {
            self.solver.solve_into(puzzles, &mut self.outcomes);
        }
        let csv = csv.then(|| CsvRows::new(file));
        for (record, content) in records.iter() {
            let format = if answer == Some(Answer::Count) {
                Format::Line
            } else {
                format.unwrap_or(record.format)
            };
            if let Some(answer) = answer {
                turn.output.begin_answer(format);
                match content {
                    Ok(index) => self.push_answer(answer, format, &puzzles[index], index, turn),
                    Err(_) => turn.output.push_line("INVALID"),
                }
                if answer == Answer::All {
                    turn.output.answers.push(b'\n');
                }
            }
            let results = &mut turn.output;
            match content {
                Ok(index) => results.counts.count(&self.outcomes[index]),
                Err(fault) => {
                    results.counts.invalid += 1;
                    results.messages += &fault.message(file);
                }
            }
            match (&csv, content) {
                (Some(rows), Ok(index)) => rows.push_outcome(
                    &mut results.csv,
                    record.line,
                    &puzzles[index],
                    &self.outcomes[index],
                ),
                (Some(rows), Err(fault)) => rows.push_fault(&mut results.csv, record.line, fault),
                (None, _) => {}
            }
            flush_if_large(turn)?;
        }
        ControlFlow::Continue(())
    }

    #[inline]
    fn push_answer(
        &mut self,
        answer: Answer,
        format: Format,
        puzzle: &Sudoku,
        index: usize,
        turn: &mut Turn<'_, '_, Results>,
    ) {
        let outcome = &mut self.outcomes[index];
        match (answer, outcome.solution()) {
            (Answer::Count, _) if outcome.status() != Status::LimitReached => {
                turn.output
                    .answers
                    .extend_from_slice(itoa::Buffer::new().format(outcome.solutions()).as_bytes());
                turn.output.push_line(if outcome.is_exhaustive() { "" } else { "+" });
            }
            (_, Some(solution)) => push_grid(&mut turn.output.answers, solution, format),
            (Answer::All, None) if outcome.solutions() > 0 => {
                *outcome = push_all(&mut self.solver, puzzle, format, turn)
            }
            (_, None) => turn.output.push_verdict(outcome.status()),
        }
    }
}

/// Searches `puzzle` alone, and streams its solutions.
fn push_all(
    solver: &mut Solver,
    puzzle: &Sudoku,
    format: Format,
    turn: &mut Turn<'_, '_, Results>,
) -> Outcome {
    let mut gap: &[u8] = b"";
    let outcome = solver.for_each_solution(puzzle, |solution| {
        turn.output.answers.extend_from_slice(gap);
        push_grid(&mut turn.output.answers, solution, format);
        gap = if format == Format::Line { b"" } else { b"\n" };
        flush_if_large(turn)
    });
    if outcome.status() == Status::LimitReached {
        turn.output.answers.extend_from_slice(gap);
        turn.output.push_verdict(Status::LimitReached);
    }
    outcome
}
