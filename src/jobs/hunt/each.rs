//! The hunting commands that answer each record, and the puzzles that a search starts from.

use std::borrow::Cow;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Mutex;

use crate::batch::locked;
use crate::format::{Batch, Column, Kind, Origin, Record, StreamError, Value};
use crate::grid::{Shape, Sudoku};
use crate::hunt::{CellSet, HuntError, Hunter, uniquely_solved, with_singles};
use crate::solver::{Interrupted, Options, OptionsError, Solver, Status};
use crate::stream::{Job, Out, Reader, Run, Sink, StreamSummary, Task};

/// What a [`Hunt`] makes of each puzzle.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum HuntStep {
    /// The clues that can each go. A typed sink gets them as a grid.
    Redundant,
    /// The puzzle with its singles.
    Expand,
    /// One minimal puzzle.
    Minimize {
        /// It chooses which.
        seed: u64,
    },
    /// Each minimal puzzle, and then an empty line.
    AllMinimal {
        /// The most for one record. A puzzle with over 40 redundant clues needs one.
        limit: Option<u64>,
    },
}

/// Works on the clues of each classic puzzle that has one solution. Its column is `ninefold_puzzle`.
#[derive(Debug)]
pub struct Hunt {
    step: HuntStep,
    solver: Solver,
}

impl Hunt {
    /// Without a limit, no puzzle with more redundant clues has its minimal ones listed. Each such clue
    /// adds about half to their number, which is then in the millions.
    const MOST_REDUNDANT: usize = 40;

    /// The proof that a puzzle has one solution has the budget of `options`.
    ///
    /// # Errors
    /// As [`Solver::new`].
    pub fn new(step: HuntStep, options: &Options) -> Result<Self, OptionsError> {
        Ok(Self { step, solver: Solver::proving_uniqueness(options)? })
    }

    fn work(
        &self,
        batch: &Batch,
        solver: &mut Solver,
        hunter: &mut Hunter,
        out: &mut Out<'_, '_, '_>,
    ) -> Result<(), StreamError> {
        let all = classic(batch)?;
        let outcomes = solver.solve_batch(&all);
        let solved = uniquely_solved(&all, &outcomes);
        let mut puzzles: Vec<Sudoku> = solved.clone().map(|(puzzle, _)| *puzzle).collect();
        let mut redundant = vec![CellSet::NONE; puzzles.len()];
        match self.step {
            HuntStep::Expand => puzzles.iter_mut().for_each(|it| *it = with_singles(it)),
            HuntStep::Minimize { seed } => {
                puzzles = hunter.minimize_each(&puzzles, seed).map_err(cancelled)?
            }
            _ => redundant = hunter.redundant_in(solved).map_err(cancelled)?,
        }

        let mut answers = puzzles.iter().zip(redundant);
        for record in batch.iter() {
            let mut status = record.index().map(|index| outcomes[index].status());
            match ((status == Some(Status::Unique)).then(|| answers.next()).flatten(), self.step) {
                (Some((_, redundant)), HuntStep::AllMinimal { limit: None })
                    if redundant.count() > Self::MOST_REDUNDANT =>
                {
                    let count = redundant.count();
                    out.note(record, format!("left out: with {count} redundant clues, it has too many minimal puzzles to list without a limit"));
                    status = Some(Status::LimitReached);
                    give_verdict(record, status, out)?;
                }
                (Some((puzzle, _)), HuntStep::AllMinimal { limit }) => {
                    give_minimals(record, puzzle, limit, hunter, out)?
                }
                (Some((_, redundant)), HuntStep::Redundant) if out.wants_answers => {
                    let names: Vec<String> =
                        redundant.map(|cell| Shape::classic().pos(cell).to_string()).collect();
                    out.answer(
                        record,
                        Value::Text(&if names.is_empty() {
                            "MINIMAL".into()
                        } else {
                            names.join(" ")
                        }),
                    )?;
                }
                (Some((puzzle, redundant)), HuntStep::Redundant) => {
                    give(record, &redundant.part_of(puzzle), out)?
                }
                (Some((puzzle, _)), _) => give(record, puzzle, out)?,
                (None, _) => give_verdict(record, status, out)?,
            }
            status.into_iter().for_each(|status| out.summary().count_status(status));
            if matches!(self.step, HuntStep::AllMinimal { .. }) && out.wants_answers {
                out.end_list();
            }
        }
        Ok(())
    }
}

impl Job for Hunt {
    fn run(&self, mut reader: Reader<'_>, sink: Sink<'_>) -> Result<StreamSummary, StreamError> {
        reader.has_slow_records = matches!(self.step, HuntStep::AllMinimal { .. });
        let columns = |_: &Origin| vec![Column::new("ninefold_puzzle", Kind::Grid)];
        Run::all(Task { columns: Some(&columns), ..Task::default() }, reader, sink, || {
            let mut solver = self.solver.clone();
            let mut hunter = self.solver.goal.cancel.iter().fold(Hunter::new(), Hunter::cancel);
            move |batch: &Batch, out: &mut Out<'_, '_, '_>| {
                self.work(batch, &mut solver, &mut hunter, out)
            }
        })
    }
}

/// The message about a record that no hunt starts from.
pub(super) fn why_left_out(why: &HuntError) -> String {
    match why {
        // A run that is really cancelled writes nothing more.
        HuntError::Cancelled => "left out: its budget ran out".into(),
        _ => format!("left out: {why}"),
    }
}

fn cancelled(_: Interrupted) -> StreamError {
    StreamError::cancelled()
}

/// The puzzles of `batch`. It fails if they are not classic clues.
pub(super) fn classic(batch: &Batch) -> Result<Cow<'_, [Sudoku]>, StreamError> {
    let refusal = |kind| {
        batch.origin.unsuited(format!("hunting takes classic 9x9 clues, not {kind} puzzles"))
    };
    batch.records.puzzles.as_classic().map_err(refusal)
}

fn give(record: Record<'_>, puzzle: &Sudoku, out: &mut Out<'_, '_, '_>) -> Result<(), StreamError> {
    if out.wants_answers {
        return out.answer(record, Value::Grid(&puzzle.0));
    }
    out.row(record, [Value::Grid(&puzzle.0)]);
    Ok(())
}

fn give_verdict(
    record: Record<'_>,
    status: Option<Status>,
    out: &mut Out<'_, '_, '_>,
) -> Result<(), StreamError> {
    if out.wants_answers {
        return out.answer_verdict(record, status);
    }
    out.row(record, []);
    Ok(())
}

fn give_minimals(
    record: Record<'_>,
    puzzle: &Sudoku,
    limit: Option<u64>,
    hunter: &mut Hunter,
    out: &mut Out<'_, '_, '_>,
) -> Result<(), StreamError> {
    /// They come some thousands a second, so a reader never waits long for this many.
    const MINIMALS_PER_WRITE: u64 = 256;

    let (mut count, mut given) = (0, Ok(()));
    let visited = hunter.visit_minimals(puzzle, &mut |minimal| {
        count += 1;
        let is_due = count % MINIMALS_PER_WRITE == 0 && out.is_first();
        given = give(record, minimal, out).and_then(|()| if is_due { out.flush() } else { Ok(()) });
        if Some(count) == limit || given.is_err() { Break(()) } else { Continue(()) }
    });
    visited.map_err(cancelled).and(given)
}

/// The classic puzzles of `reader` that have one solution, for a [`Climb`](crate::hunt::Climb) to start from. `sink`
/// gets a message for each other record, such as one that has met the budget of `options`.
///
/// # Errors
/// As [`Job::run`].
pub fn read_seeds(
    reader: Reader<'_>,
    sink: Sink<'_>,
    options: &Options,
) -> Result<(Vec<Sudoku>, StreamSummary), StreamError> {
    let solver = Solver::proving_uniqueness(options).map_err(StreamError::unsuited)?;
    let seeds = &Mutex::new(Vec::new());
    let summary = Run::all(Task::default(), reader, sink.without_answers(), || {
        let mut solver = solver.clone();
        move |batch: &Batch, out: &mut Out<'_, '_, '_>| {
            let puzzles = classic(batch)?;
            let outcomes = solver.solve_batch(&puzzles);
            for (record, outcome) in batch.valid().zip(&outcomes) {
                out.summary().count_status(outcome.status());
                HuntError::of_status(outcome.status())
                    .iter()
                    .for_each(|why| out.note(record, why_left_out(why)));
            }
            out.in_order(|| {
                locked(seeds)
                    .extend(uniquely_solved(&puzzles, &outcomes).map(|(puzzle, _)| *puzzle))
            })
        }
    })?;
    Ok((std::mem::take(&mut locked(seeds)), summary))
}
