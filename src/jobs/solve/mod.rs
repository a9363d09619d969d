//! `solve` and `hooks` as jobs.

mod report;
mod searched;

use std::ops::ControlFlow;

pub use self::report::CsvWriter;
use self::report::{REPORT, fault_row, outcome_row};
use self::searched::Searched;
use crate::format::{Batch, Column, Format, Kind, Origin, Record, StreamError, Value, Writing};
use crate::hooks::Hooks;
use crate::solver::{CountingPool, Goal, Options, OptionsError, Outcome, Outcomes, Solver, Status};
use crate::stream::{Job, Out, Reader, Run, Sink, StreamSummary, Task};

/// What a search gives as its bare answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// The solution, or why there is not exactly one.
    #[default]
    Verdict,
    /// The number of solutions, with `+` if there may be more.
    Count,
    /// Every solution, and then an empty line.
    All,
}

/// Solves each puzzle. Its columns are `ninefold_status`, `_solutions`, `_solution`, `_nodes`, `_guesses` and
/// `_time_ns`.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Solve {
    /// Each thread works with a clone of it.
    pub solver: Solver,
    /// They solve each puzzle too, in the same mode, and only add rows to the report.
    pub rivals: Vec<Solver>,
    /// It should suit the solver's mode.
    pub answer: Answer,
}

impl Job for Solve {
    fn run(&self, reader: Reader<'_>, sink: Sink<'_>) -> Result<StreamSummary, StreamError> {
        let mut goal = self.solver.goal.clone();
        let pool = &CountingPool::new(reader.thread_count(), &mut goal)?;
        let search = &Search { answer: self.answer, goal, pool };
        Run::all(task(self.answer, &|_| columns(Kind::Grid)), reader, sink, || {
            let mut solvers: Vec<Solver> =
                [&self.solver].into_iter().chain(&self.rivals).cloned().collect();
            let mut outcomes = Vec::new();
            move |batch: &Batch, out: &mut Out<'_, '_, '_>| {
                search.work(batch, &batch.records.puzzles, &mut solvers, &mut outcomes, out)
            }
        })
    }
}

/// Solves the Number Hooks puzzle on each line, with the answers and the columns of [`Solve`].
#[derive(Debug)]
#[non_exhaustive]
pub struct SolveHooks {
    /// Whether each hook may lie in any corner of the square that the larger ones leave.
    pub has_free_nesting: bool,
    /// It should suit the mode.
    pub answer: Answer,
    options: Options,
}

impl SolveHooks {
    /// It takes the mode and the budget of `options`.
    ///
    /// # Errors
    /// If a count or the nodes are limited to 0.
    pub fn new(options: &Options) -> Result<Self, OptionsError> {
        options.goal().map(|_| Self {
            has_free_nesting: false,
            answer: Answer::Verdict,
            options: options.clone(),
        })
    }
}

impl Job for SolveHooks {
    fn run(&self, mut reader: Reader<'_>, sink: Sink<'_>) -> Result<StreamSummary, StreamError> {
        reader.hints.line_check = Some(|line| line.parse::<Hooks>().map(drop));
        reader.inspector = None;
        let mut goal = self.options.goal().map_err(StreamError::unsuited)?;
        // Its search cannot be shared among threads.
        let pool = &CountingPool::new(1, &mut goal)?;
        let search = &Search { answer: self.answer, goal, pool };
        let work = |batch: &Batch, out: &mut Out<'_, '_, '_>| {
            let puzzles = batch.valid().flat_map(|record| record.text().parse::<Hooks>());
            let puzzles: Vec<Hooks> = puzzles
                .map(|it| if self.has_free_nesting { it.with_free_nesting() } else { it })
                .collect();
            search.work(batch, &puzzles, &mut [()], &mut Vec::new(), out)
        };
        Run::all(task(self.answer, &|_| columns(Kind::Text)), reader, sink, || work)
    }
}

fn task(answer: Answer, columns: &(dyn Fn(&Origin) -> Vec<Column> + Sync)) -> Task<'_> {
    let writing = Writing { answers_in_kind: answer != Answer::Count, ..Writing::default() };
    Task { writing, columns: Some(columns), report: Some(REPORT), ..Task::default() }
}

fn columns(of_solution: Kind) -> Vec<Column> {
    vec![
        Column::new("ninefold_status", Kind::Text),
        Column::new("ninefold_solutions", Kind::Integer),
        Column::new("ninefold_solution", of_solution),
        Column::new("ninefold_nodes", Kind::Integer),
        Column::new("ninefold_guesses", Kind::Integer),
        Column::new("ninefold_time_ns", Kind::Integer),
    ]
}

/// The search of a batch, whatever its type of puzzle.
struct Search<'a> {
    answer: Answer,
    goal: Goal,
    pool: &'a CountingPool,
}

impl Search<'_> {
    /// The first of `solvers` gives the answers. `outcomes` is only a buffer for those of each.
    fn work<P: Searched>(
        &self,
        batch: &Batch,
        puzzles: &P,
        solvers: &mut [P::Solver],
        outcomes: &mut Vec<Outcomes>,
        out: &mut Out<'_, '_, '_>,
    ) -> Result<(), StreamError> {
        let is_listing = self.answer == Answer::All && out.wants_answers;
        outcomes.resize_with(solvers.len(), Outcomes::default);
        for (solver, outcomes) in solvers.iter_mut().zip(&mut *outcomes) {
            let solved = match is_listing {
                // This tells, at the speed of a batch, which puzzles have solutions to list.
                true => puzzles.solve(solver, &self.goal.up_to_two(), outcomes),
                false => self.pool.run(|| puzzles.solve(solver, &self.goal, outcomes)),
            };
            solved.map_err(|why| batch.origin.unsuited(why))?;
        }
        if self.answer == Answer::Verdict
            && solvers.len() == 1
            && out.answer_in_lines(batch, &outcomes[0])
        {
            return Ok(());
        }
        let mut text = Vec::new();
        for record in batch.iter() {
            let index = match record.content() {
                Ok(index) => index,
                Err(fault) => {
                    give_invalid(record, is_listing, out)?;
                    if out.has_report {
                        fault_row(record, fault, |values| out.report(record, values));
                    }
                    continue;
                }
            };
            let (puzzle, mut outcome, listed) =
                ((puzzles, index), outcomes[0].get(index), &mut None);
            if is_listing && outcome.solution().is_none() && outcome.solution_count() > 0 {
                outcome = listed
                    .insert(self.list(record, puzzle, &mut solvers[0], out)?)
                    .view(|values| &values[..]);
            } else if out.wants_answers {
                self.give_answer(record, puzzle, &outcome, &mut text, out)?;
            } else if out.wants_rows() {
                let solution = outcome
                    .solution()
                    .map(|it| puzzles.solution(index, it, Format::Line, &mut text));
                let [count, nodes, guesses, time] = [
                    outcome.solution_count(),
                    outcome.nodes(),
                    outcome.guesses(),
                    outcome.time_ns(),
                ]
                .map(Value::count);
                let status = Value::Text(outcome.status().name());
                out.row(
                    record,
                    [status, count, solution.unwrap_or(Value::Missing), nodes, guesses, time],
                );
            }
            if is_listing {
                out.end_list();
            }
            let all = [outcome]
                .into_iter()
                .chain(outcomes[1..].iter().map(|outcomes| outcomes.get(index)));
            out.summary().count_outcomes(all.clone());
            for outcome in all.take(if out.has_report { usize::MAX } else { 0 }) {
                outcome_row(puzzle, &outcome, |values| out.report(record, values));
            }
        }
        Ok(())
    }

    #[inline]
    fn give_answer<P: Searched>(
        &self,
        record: Record<'_>,
        (puzzles, index): (&P, usize),
        outcome: &Outcome<&[u8]>,
        text: &mut Vec<u8>,
        out: &mut Out<'_, '_, '_>,
    ) -> Result<(), StreamError> {
        let count = outcome.solution_count();
        match (self.answer, outcome.solution()) {
            (Answer::Count, _) if outcome.status() != Status::LimitReached => {
                match outcome.is_exhaustive() {
                    true => out.answer(record, Value::count(count)),
                    false => out.answer(record, Value::Text(&format!("{count}+"))),
                }
            }
            (_, Some(solution)) => {
                out.answer(record, puzzles.solution(index, solution, out.format(record), text))
            }
            (_, None) => out.answer_verdict(record, Some(outcome.status())),
        }
    }

    /// Searches one puzzle alone, and streams its solutions.
    fn list<P: Searched>(
        &self,
        record: Record<'_>,
        (puzzles, index): (&P, usize),
        solver: &mut P::Solver,
        out: &mut Out<'_, '_, '_>,
    ) -> Result<Outcome<Vec<u8>>, StreamError> {
        let (format, mut text, mut given) = (out.format(record), Vec::new(), Ok(()));
        let mut give = |solution: &[u8]| {
            given = out.answer(record, puzzles.solution(index, solution, format, &mut text));
            if given.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let outcome = puzzles.list(index, solver, &self.goal, Some(&mut give));
        given?;
        if outcome.status() == Status::LimitReached {
            out.answer_verdict(record, Some(Status::LimitReached))?;
        }
        Ok(outcome)
    }
}

fn give_invalid(
    record: Record<'_>,
    is_listing: bool,
    out: &mut Out<'_, '_, '_>,
) -> Result<(), StreamError> {
    if out.wants_answers {
        out.answer_verdict(record, None)?;
    } else if out.wants_rows() {
        out.row(record, [Value::Text("invalid")]);
    }
    if is_listing {
        out.end_list();
    }
    Ok(())
}
