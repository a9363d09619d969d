//! The records of an input as the puzzles that a hunt starts from.

use std::borrow::Cow;
use std::io;

use crate::batch::{Batch, Error, Parsed, Reusable, Turn};
use crate::format::Records;
use crate::grid::Sudoku;
use crate::hunt::HuntError;
use crate::jobs::answers::{Objection, Results};
use crate::jobs::counts::Counts;
use crate::jobs::job::Outlet;
use crate::jobs::joiner::Joiner;
use crate::solver::{Solver, Status};

/// The valid records, or why a hunt cannot take their kind.
pub(super) fn classic(records: &Records) -> Result<Cow<'_, [Sudoku]>, String> {
    records
        .as_classic()
        .map_err(|kind| format!("hunting takes classic 9x9 clues, not {kind} puzzles"))
}

/// What a chunk gives to a run whose answers do not go by record: some items, and its counts and messages.
pub(super) struct Yield<T> {
    pub items: Vec<T>,
    pub results: Results,
}

impl<T> Default for Yield<T> {
    fn default() -> Self {
        Self { items: Vec::new(), results: Results::default() }
    }
}

impl<T: Send> Reusable for Yield<T> {
    fn clear(&mut self) {
        self.items.clear();
        self.results.clear();
    }
}

impl<T> Yield<T> {
    /// Notes the chunk's invalid records, and gives `take` each other one with its line. It notes a
    /// refusal if they are not classic.
    pub fn read(
        &mut self,
        Parsed { chunk, records }: &Parsed,
        mut take: impl FnMut(&mut Self, &Sudoku, u64),
    ) {
        self.results.counts.skipped.note(&chunk.input_name, records.skipped());
        let puzzles = match classic(records) {
            Ok(puzzles) => puzzles,
            Err(why) => {
                return self.results.refusal =
                    Some(Objection::from(why).in_file(&chunk.input_name));
            }
        };
        for (record, content) in records.iter() {
            match content {
                Ok(index) => take(self, &puzzles[index], record.line),
                Err(fault) => self.results.note_fault(&chunk.input_name, fault),
            }
        }
    }

    /// Adds what `admit` makes of each valid record and its status. One that it refuses gets a message.
    pub fn read_seeds(
        &mut self,
        parsed: &Parsed,
        solver: &mut Solver,
        admit: impl Fn(&Sudoku, Status) -> Result<T, HuntError>,
    ) {
        let puzzles = classic(&parsed.records).unwrap_or_default();
        let mut outcomes = solver.solve_batch(&puzzles).into_iter();
        self.read(parsed, |Self { items, results }, puzzle, line| {
            let mut status = outcomes.next().map_or(Status::LimitReached, |it| it.status());
            match admit(puzzle, status) {
                Ok(item) => items.push(item),
                Err(why) => {
                    if matches!(why, HuntError::TooManyBases { .. }) {
                        status = Status::LimitReached;
                    }
                    results.note_left_out(&parsed.chunk.input_name, line, why);
                }
            }
            results.counts.count_status(status);
        });
    }
}

/// Gives each chunk of `batch` to a worker, and the items that they make to `keep`, in order.
pub(super) fn gather<T: Send, W: FnMut(&Parsed, &mut Yield<T>)>(
    batch: Batch<'_>,
    new_worker: impl Fn() -> W + Sync,
    mut keep: impl FnMut(&[T]) + Send,
    sink: Outlet<'_>,
) -> Result<Counts, Error> {
    let new_worker = || {
        let mut worker = new_worker();
        move |parsed: &mut Parsed, turn: &mut Turn<'_, '_, Yield<T>>| {
            worker(parsed, &mut turn.output)
        }
    };
    let mut joiner = Joiner::default();
    batch.work(new_worker, &mut |found: &mut Yield<T>| -> io::Result<()> {
        keep(&found.items);
        joiner.write(&mut found.results, sink)
    })?;
    Ok(joiner.counts)
}

/// The puzzles of `batch` that have one solution. `sink` gets a message for each other record.
///
/// # Errors
/// As [`Job::run`](crate::jobs::Job::run).
pub fn read_seeds(batch: Batch<'_>, sink: Outlet<'_>) -> Result<(Vec<Sudoku>, Counts), Error> {
    let admit = |puzzle: &Sudoku, status| HuntError::of_status(status).map_or(Ok(*puzzle), Err);
    let new_worker = || {
        let mut solver = Solver::default();
        move |parsed: &Parsed, found: &mut Yield<Sudoku>| {
            found.read_seeds(parsed, &mut solver, admit)
        }
    };
    let mut seeds = Vec::new();
    let counts = gather(batch, new_worker, |some| seeds.extend_from_slice(some), sink)?;
    Ok((seeds, counts))
}
