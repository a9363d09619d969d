//! What the jobs that search for solutions share: the search of a chunk, and its text.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::answers::{Results, flush_if_large, refuse, verdict};
use super::counts::Counts;
use super::csv_row::{self, CsvRows};
use super::job::{Outlet, Output};
use super::written::Written;
use crate::batch::{Error, Turn};
use crate::format::{
    Added, Chunk, Format, Heading, Layout, Notation, OutputFormat, Record, Records, RowWriter, Type,
};
use crate::solver::{CountingPool, Goal, Helpers, Outcome, Status};

const APPENDED: [Added; 6] = [
    Added::new("ninefold_status", Type::Text),
    Added::new("ninefold_solutions", Type::Integer),
    Added::new("ninefold_solution", Type::Text),
    Added::new("ninefold_nodes", Type::Integer),
    Added::new("ninefold_guesses", Type::Integer),
    Added::new("ninefold_time_ns", Type::Integer),
];

/// What a job writes about each record.
#[derive(Clone, Copy)]
pub struct Printing {
    /// `None` prints no answer.
    pub answer: Option<Answer>,
    /// `None` answers each record in the form that it came in.
    pub format: Option<Format>,
    /// An array of solutions on lines, or a form with columns for [`Answer::Appended`].
    pub form: Option<OutputFormat>,
    /// Whether to write the per-puzzle CSV.
    pub csv: bool,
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

impl Printing {
    /// Writes what comes before any record.
    pub(super) fn begin(&self, sink: Outlet<'_>) -> Result<(), Error> {
        let csv = if self.csv { csv_row::HEADER.as_bytes() } else { b"" };
        sink(Output { answers: b"", csv, messages: "", counts: &Counts::default() })
            .map_err(Error::Stopped)
    }

    fn is_plain_verdicts(&self) -> bool {
        self.answer == Some(Answer::Verdict)
            && self.format(Format::Line) == Format::Line
            && !self.csv
    }

    pub(super) fn heading(&self, layout: &Arc<dyn Layout>) -> Heading {
        let rows = RowWriter::new(layout, self.form);
        match (self.answer, self.form) {
            (Some(Answer::Appended), _) => rows.heading(&APPENDED, false),
            (_, Some(_)) => rows.heading(&[], false),
            (_, None) => Heading::default(),
        }
    }

    pub(super) fn format(&self, own: Format) -> Format {
        match self.answer {
            Some(Answer::Verdict | Answer::All) => self.format.unwrap_or(own),
            _ => Format::Line,
        }
    }
}

/// One thread at work on one chunk.
pub(super) struct Worker<'a> {
    pub printing: Printing,
    pub goal: &'a Goal,
    pub pool: &'a CountingPool,
    pub chunk: &'a Chunk,
    pub records: &'a Records,
}

impl Worker<'_> {
    /// Breaks if the batch has stopped. The `rivals` only add rows to the CSV.
    pub fn work<P: Written>(
        &self,
        puzzles: &[P],
        (solver, rivals): (&mut P::Solver, &mut [P::Solver]),
        outcomes: &mut Vec<Outcome<P::Solution>>,
        turn: &mut Turn<'_, '_, Results>,
    ) -> ControlFlow<()> {
        let Self { printing, goal, chunk, records, .. } = *self;
        let (file, notation) = (&chunk.input_name, chunk.layout.notation());
        let takes_all =
            |solver: &P::Solver| puzzles.iter().try_for_each(|puzzle| puzzle.suits(solver));
        if let Err(unsupported) =
            takes_all(solver).and_then(|()| rivals.iter().try_for_each(takes_all))
        {
            return refuse(turn, file, unsupported.to_string());
        }
        if printing.answer == Some(Answer::All) {
            // This tells, at the speed of a batch, which puzzles have solutions to list.
            P::solve(puzzles, solver, &goal.up_to_two(), None, outcomes);
        } else {
            self.pool.run(|| P::solve(puzzles, solver, goal, None, outcomes));
        }
        if P::IS_CLASSIC && printing.is_plain_verdicts() && records.are_valid_lines() {
            turn.output.push_verdicts(outcomes);
            return flush_if_large(turn);
        }
        let solve_with = |rival: &mut P::Solver| {
            let mut outcomes = Vec::new();
            self.pool.run(|| P::solve(puzzles, rival, goal, None, &mut outcomes));
            outcomes
        };
        let of_rivals: Vec<Vec<Outcome<P::Solution>>> = rivals.iter_mut().map(solve_with).collect();
        let rows = RowWriter::new(&chunk.layout, printing.form);
        let file_cell = CsvRows::file_cell(file);
        let csv = printing.csv.then(|| CsvRows::new(&file_cell, notation));
        for (record, content) in records.iter() {
            match printing.answer {
                Some(Answer::Appended) => {
                    let results = match content {
                        Ok(index) => appended(&puzzles[index], notation, &outcomes[index]),
                        Err(_) => vec!["invalid".into()],
                    };
                    let mut added = APPENDED;
                    added.iter_mut().zip(results).for_each(|(added, value)| added.value = value);
                    let row = (record, content.ok());
                    if let Err(why) = turn.output.push_row(&rows, (chunk, records), row, &added) {
                        return refuse(turn, file, why);
                    }
                }
                Some(answer) => {
                    let solved = content.ok().map(|index| (&puzzles[index], &mut outcomes[index]));
                    self.push_answer(answer, record, notation, solved, solver, turn);
                }
                None => {}
            }
            let results = &mut turn.output;
            let all_outcomes = |index: usize| {
                [&outcomes[index]].into_iter().chain(of_rivals.iter().map(move |it| &it[index]))
            };
            match content {
                Ok(index) => results.counts.count_worst(all_outcomes(index)),
                Err(fault) => results.note_fault(file, fault),
            }
            match (&csv, content) {
                (Some(rows), Ok(index)) => all_outcomes(index).for_each(|outcome| {
                    rows.push_outcome(&mut results.csv, record.line, &puzzles[index], outcome);
                }),
                (Some(rows), Err(fault)) => rows.push_fault(&mut results.csv, record.line, fault),
                (None, _) => {}
            }
            flush_if_large(turn)?;
        }
        ControlFlow::Continue(())
    }

    /// An invalid record has no puzzle and no outcome.
    #[inline]
    fn push_answer<P: Written>(
        &self,
        answer: Answer,
        record: &Record,
        notation: &Notation,
        solved: Option<(&P, &mut Outcome<P::Solution>)>,
        solver: &mut P::Solver,
        turn: &mut Turn<'_, '_, Results>,
    ) {
        let format = self.printing.format(record.format);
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
                    *outcome = push_all(solver, self.goal, puzzle, notation, format, turn)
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
    solver: &mut P::Solver,
    goal: &Goal,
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
    P::solve(
        std::slice::from_ref(puzzle),
        solver,
        &goal.with_helpers(Helpers::AllLanes),
        Some(&mut print),
        &mut outcomes,
    );
    if outcomes[0].status() == Status::LimitReached {
        turn.output.answers.extend_from_slice(gap);
        turn.output.push_line(verdict(Status::LimitReached));
    }
    outcomes.swap_remove(0)
}
