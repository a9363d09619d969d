//! The batch job that solves each record.

use std::ops::ControlFlow;

use super::answers::{Results, flush_if_large, refuse, verdict};
use super::append::{self, Column};
use super::counts::Counts;
use super::csv_row::{self, CsvRows};
use super::job::{Batch, Job, Outlet, Output};
use super::pipeline::{self, Error};
use super::turns::Turn;
use super::written::Written;
use crate::format::{Chunk, Format, Layout, Notation, ParseError, Record, Records};
use crate::hooks::Hooks;
use crate::solver::{Outcome, Reach, Solver, Status};

const APPENDED: [Column; 6] = [
    Column::text("ninefold_status"),
    Column::number("ninefold_solutions"),
    Column::text("ninefold_solution"),
    Column::number("ninefold_nodes"),
    Column::number("ninefold_guesses"),
    Column::number("ninefold_time_ns"),
];

/// What `ninefold solve` and `ninefold hooks` do.
pub struct SolveJob {
    /// Each thread works with a clone of it.
    pub solver: Solver,
    /// What is printed for a record. `None` prints nothing.
    pub answer: Option<Answer>,
    /// `None` answers each record in the form that it came in.
    pub format: Option<Format>,
    /// Whether to write the per-puzzle CSV.
    pub csv: bool,
    /// Makes a Number Hooks puzzle of each line, in a batch whose hints ask for lines.
    pub read_hooks: Option<ReadHooks>,
}

type ReadHooks = fn(&str) -> Result<Hooks, ParseError>;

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

impl Job for SolveJob {
    fn run(&self, batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        if self.csv {
            let (csv, counts) = (csv_row::HEADER.as_bytes(), &Counts::default());
            sink(Output { answers: b"", csv, messages: "", counts }).map_err(Error::Stopped)?;
        }
        // The workers count inside a pool, where one long count can take the
        // threads that the others leave idle.
        // Idle threads of a pool keep looking for work, so it is no larger than the machine.
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let pool = (batch.threads > 1 && self.solver.is_counting())
            .then(|| pipeline::pool(batch.threads.min(cores().max(2))))
            .transpose()?;
        let new_worker = || {
            let (mut solver, pool) = (self.solver.clone(), pool.as_ref());
            let (mut of_sudokus, mut of_grids) = (Vec::new(), Vec::new());
            move |chunk: &Chunk, records: &Records, turn: &mut Turn<'_, '_, Results>| {
                let notation = chunk.layout.notation();
                let mut worker =
                    Worker { job: self, pool, solver: &mut solver, chunk, notation, records };
                if let Some(read) = self.read_hooks {
                    let (records, puzzles) = &records.read_lines(chunk.text(), read);
                    Worker { records, ..worker }.work(puzzles, &mut of_grids, turn)
                } else if records.is_plain() {
                    worker.work(records.sudokus(), &mut of_sudokus, turn)
                } else {
                    worker.work(records.grids(), &mut of_grids, turn)
                }
            }
        };
        batch.answer(self, new_worker, sink)
    }

    fn header(&self, layout: &dyn Layout) -> Option<Vec<u8>> {
        (self.answer == Some(Answer::Appended))
            .then(|| layout.header(&append::filled(&APPENDED, Vec::new())))?
    }

    fn signature(&self, layout: &dyn Layout) -> Option<String> {
        (self.answer == Some(Answer::Appended)).then(|| layout.columns())
    }

    fn format(&self, own: Format) -> Format {
        match self.answer {
            Some(Answer::Verdict | Answer::All) => self.format.unwrap_or(own),
            _ => Format::Line,
        }
    }
}

/// One thread at work on one chunk.
struct Worker<'a> {
    job: &'a SolveJob,
    pool: Option<&'a rayon::ThreadPool>,
    solver: &'a mut Solver,
    chunk: &'a Chunk,
    notation: &'a Notation,
    records: &'a Records,
}

impl Worker<'_> {
    /// Breaks if the batch has stopped.
    fn work<P: Written>(
        &mut self,
        puzzles: &[P],
        outcomes: &mut Vec<Outcome<P::Solution>>,
        turn: &mut Turn<'_, '_, Results>,
    ) -> ControlFlow<()> {
        let (SolveJob { answer, csv, .. }, Chunk { input_name: file, layout, .. }) =
            (self.job, self.chunk);
        if let Err(unsupported) = puzzles.iter().try_for_each(|puzzle| puzzle.suits(self.solver)) {
            return refuse(turn, file, unsupported);
        }
        match self.pool {
            _ if *answer == Some(Answer::All) => {
                P::solve(puzzles, self.solver, Reach::Screen, outcomes)
            }
            Some(pool) => pool.install(|| P::solve(puzzles, self.solver, Reach::Pool, outcomes)),
            None => P::solve(puzzles, self.solver, Reach::Batch, outcomes),
        }
        let csv = csv.then(|| CsvRows::new(file, self.notation));
        for (record, content) in self.records.iter() {
            if *answer == Some(Answer::Appended) {
                let own = self.chunk.text_as_row(self.records, record, content.ok());
                let results = content.map_or(vec!["invalid".into()], |index| {
                    appended(&puzzles[index], self.notation, &outcomes[index])
                });
                layout.push_record(
                    &mut turn.output.answers,
                    &own,
                    &append::filled(&APPENDED, results),
                );
            } else if let Some(answer) = *answer {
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
                    results.note_fault(file, fault);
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
    fn push_answer<P: Written>(
        &mut self,
        answer: Answer,
        record: &Record,
        solved: Option<(&P, &mut Outcome<P::Solution>)>,
        turn: &mut Turn<'_, '_, Results>,
    ) {
        let notation = self.notation;
        let format = self.job.format(record.format);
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
                (_, Some(solution)) => puzzle.push_solution(
                    &mut turn.output.answers,
                    notation,
                    solution.as_ref(),
                    format,
                ),
                (Answer::All, None) if outcome.solutions() > 0 => {
                    *outcome = push_all(self.solver, puzzle, notation, format, turn)
                }
                (_, None) => turn.output.push_line(verdict(outcome.status())),
            },
        }
        if answer == Answer::All {
            turn.output.answers.push(b'\n');
        }
    }
}

fn appended<P: Written>(
    puzzle: &P,
    notation: &Notation,
    outcome: &Outcome<P::Solution>,
) -> Vec<String> {
    vec![
        outcome.status().to_string(),
        outcome.solutions().to_string(),
        outcome
            .solution()
            .map(|values| puzzle.solution_line(notation, values.as_ref()))
            .unwrap_or_default(),
        outcome.nodes().to_string(),
        outcome.guesses().to_string(),
        outcome.time_ns().to_string(),
    ]
}

/// Searches `puzzle` alone, and streams its solutions.
fn push_all<P: Written>(
    solver: &mut Solver,
    puzzle: &P,
    notation: &Notation,
    format: Format,
    turn: &mut Turn<'_, '_, Results>,
) -> Outcome<P::Solution> {
    let (mut gap, mut outcomes): (&[u8], _) = (b"", Vec::new());
    let mut print = |solution: &[u8]| {
        turn.output.answers.extend_from_slice(gap);
        puzzle.push_solution(&mut turn.output.answers, notation, solution, format);
        gap = if format == Format::Line { b"" } else { b"\n" };
        flush_if_large(turn)
    };
    P::solve(std::slice::from_ref(puzzle), solver, Reach::Alone(Some(&mut print)), &mut outcomes);
    if outcomes[0].status() == Status::LimitReached {
        turn.output.answers.extend_from_slice(gap);
        turn.output.push_line(verdict(Status::LimitReached));
    }
    outcomes.swap_remove(0)
}
