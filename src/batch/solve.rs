//! The batch job that solves each record.

use std::io;
use std::ops::ControlFlow;

use super::answers::{Results, flush_if_large, is_set_apart};
use super::append;
use super::counts::Counts;
use super::csv_row::{self, CsvRows, InCsv};
use super::inputs::Inputs;
use super::pipeline::{self, Error};
use super::turns::Turn;
use crate::format::{Chunk, Format, Hints, Input, Layout, ReadError, Record, Records};
use crate::solver::{Outcome, Puzzle, Reach, Solver, Status};

/// What `ninefold solve` does.
pub struct SolveJob {
    /// Each thread works with a clone of it.
    pub solver: Solver,
    /// What the user has said about the inputs.
    pub hints: Hints,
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
    /// The record's own columns, and then the results.
    Appended,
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
    /// If an input or the sink fails, or the strategy cannot take an input's shape. A malformed
    /// record is a result, not an error.
    pub fn run<'a>(
        &self,
        inputs: impl Iterator<Item = Result<Input<'a>, ReadError>> + Send,
        mut sink: impl FnMut(Output<'_>) -> io::Result<()> + Send,
    ) -> Result<Counts, Error> {
        let (mut counts, mut last_format, mut last_header) = (Counts::default(), None, None);
        let mut emit = |answers: &[u8], csv: &[u8], messages: &str, counts: &Counts| {
            sink(Output { answers, csv, messages, counts })
        };
        if self.csv {
            emit(b"", csv_row::HEADER.as_bytes(), "", &counts).map_err(Error::Stopped)?;
        }
        let mut write = |results: &Results| {
            if let Some(why) = &results.refusal {
                return Err(io::Error::other(why.clone()));
            }
            if let Some(header) = results.header.as_ref().filter(|_| results.header != last_header)
            {
                emit(last_header.insert(header.clone()), b"", "", &counts)?;
            }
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
            let (mut solver, mut records, pool) =
                (self.solver.clone(), Records::default(), pool.as_ref());
            let (mut of_sudokus, mut of_grids) = (Vec::new(), Vec::new());
            move |chunk: &Chunk, turn: &mut Turn<'_, '_, Results>| {
                records.parse(chunk);
                let mut worker =
                    Worker { job: self, pool, solver: &mut solver, chunk, records: &records };
                let _ = if chunk.layout.is_plain {
                    worker.work(records.sudokus(), &mut of_sudokus, turn)
                } else {
                    worker.work(records.grids(), &mut of_grids, turn)
                };
            }
        };
        pipeline::run(
            self.threads,
            Inputs::new(inputs, self.hints.clone()),
            new_worker,
            &mut write,
        )?;
        Ok(counts)
    }
}

/// One thread at work on one chunk.
struct Worker<'a> {
    job: &'a SolveJob,
    pool: Option<&'a rayon::ThreadPool>,
    solver: &'a mut Solver,
    chunk: &'a Chunk,
    records: &'a Records,
}

impl Worker<'_> {
    /// Breaks if the batch has stopped.
    fn work<P: Puzzle + InCsv>(
        &mut self,
        puzzles: &[P],
        outcomes: &mut Vec<Outcome<P::Solution>>,
        turn: &mut Turn<'_, '_, Results>,
    ) -> ControlFlow<()> {
        let (SolveJob { answer, csv, .. }, Chunk { input_name: file, layout, .. }) =
            (self.job, self.chunk);
        if let Err(unsupported) = puzzles.iter().try_for_each(|puzzle| puzzle.suits(self.solver)) {
            turn.output.refusal = Some(format!("{file}: {unsupported}"));
            return turn.flush();
        }
        match self.pool {
            _ if *answer == Some(Answer::All) => {
                P::solve(puzzles, self.solver, Reach::Screen, outcomes)
            }
            Some(pool) => pool.install(|| P::solve(puzzles, self.solver, Reach::Pool, outcomes)),
            None => P::solve(puzzles, self.solver, Reach::Batch, outcomes),
        }
        turn.output.header = append::header(layout).filter(|_| *answer == Some(Answer::Appended));
        let csv = csv.then(|| CsvRows::new(file, layout));
        for (record, content) in self.records.iter() {
            if let Some(answer) = *answer {
                self.push_answer(
                    answer,
                    record,
                    content.ok().map(|index| (&puzzles[index], &mut outcomes[index])),
                    turn,
                );
            }
            let results = &mut turn.output;
            match content {
                Ok(index) => {
                    results.counts.count(&outcomes[index]);
                    csv.iter().for_each(|rows| {
                        rows.push_outcome(
                            &mut results.csv,
                            record.line,
                            &puzzles[index],
                            &outcomes[index],
                        )
                    });
                }
                Err(fault) => {
                    results.counts.invalid += 1;
                    results.messages += &fault.message(file);
                    csv.iter()
                        .for_each(|rows| rows.push_fault(&mut results.csv, record.line, fault));
                }
            }
            flush_if_large(turn)?;
        }
        ControlFlow::Continue(())
    }

    /// An invalid record has no puzzle and no outcome.
    #[inline]
    fn push_answer<P: Puzzle>(
        &mut self,
        answer: Answer,
        record: &Record,
        solved: Option<(&P, &mut Outcome<P::Solution>)>,
        turn: &mut Turn<'_, '_, Results>,
    ) {
        let layout = &*self.chunk.layout;
        if answer == Answer::Appended {
            let own = &self.chunk.text()[record.span.clone()];
            return append::push_row(
                &mut turn.output.answers,
                layout,
                own,
                solved.map(|(_, outcome)| &*outcome),
            );
        }
        let format = if answer == Answer::Count {
            Format::Line
        } else {
            self.job.format.unwrap_or(record.format)
        };
        turn.output.begin_answer(format);
        match solved {
            None => turn.output.push_line("INVALID"),
            Some((puzzle, outcome)) => match (answer, outcome.solution()) {
                (Answer::Count, _) if outcome.status() != Status::LimitReached => {
                    turn.output.answers.extend_from_slice(
                        itoa::Buffer::new().format(outcome.solutions()).as_bytes(),
                    );
                    turn.output.push_line(if outcome.is_exhaustive() { "" } else { "+" });
                }
                (_, Some(solution)) => {
                    layout.push_grid(&mut turn.output.answers, solution.as_ref(), format)
                }
                (Answer::All, None) if outcome.solutions() > 0 => {
                    *outcome = push_all(self.solver, puzzle, layout, format, turn)
                }
                (_, None) => turn.output.push_verdict(outcome.status()),
            },
        }
        if answer == Answer::All {
            turn.output.answers.push(b'\n');
        }
    }
}

/// Searches `puzzle` alone, and streams its solutions.
fn push_all<P: Puzzle>(
    solver: &mut Solver,
    puzzle: &P,
    layout: &Layout,
    format: Format,
    turn: &mut Turn<'_, '_, Results>,
) -> Outcome<P::Solution> {
    let (mut gap, mut outcomes): (&[u8], _) = (b"", Vec::new());
    let mut print = |solution: &[u8]| {
        turn.output.answers.extend_from_slice(gap);
        layout.push_grid(&mut turn.output.answers, solution, format);
        gap = if format == Format::Line { b"" } else { b"\n" };
        flush_if_large(turn)
    };
    P::solve(std::slice::from_ref(puzzle), solver, Reach::Alone(Some(&mut print)), &mut outcomes);
    if outcomes[0].status() == Status::LimitReached {
        turn.output.answers.extend_from_slice(gap);
        turn.output.push_verdict(Status::LimitReached);
    }
    outcomes.swap_remove(0)
}
