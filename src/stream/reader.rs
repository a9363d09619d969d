//! The inputs of a run, and the ways to run it with a sink of records.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::drive::{Done, Totals, drive};
use super::inputs::{Inputs, Inspector, Neighbours};
use super::summary::StreamSummary;
use crate::batch::{Reusable, Turn};
use crate::format::{Batch, GridRef, Hints, Input, ParseError, Record, StreamError};
use crate::grid::Grid;
use crate::solver::{Cancel, CountingPool, Outcome, Outcomes, Solver};

/// Streams puzzles in [any form that the command reads](crate::Hints) through a job, on all cores and in
/// bounded memory. The sink gets each record once, in input order, one call at a time.
///
/// ```
/// use ninefold::{Reader, Solver, Status};
///
/// let table = "level,puzzle\n\
///     easy,53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79\n\
///     typo,53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..7q\n";
/// let mut seen = Vec::new();
/// Reader::new("table", table.as_bytes()).solve(&Solver::default(), |record, result| {
///     seen.push((record.column("level").unwrap(), result.map(|outcome| outcome.status())));
///     Ok(())
/// })?;
/// assert_eq!(seen[0], ("easy".into(), Ok(Status::Unique)));
/// assert_eq!(seen[1].1.as_ref().unwrap_err().column(), Some(86));
/// # Ok::<(), ninefold::StreamError>(())
/// ```
///
/// The default one has no input. It is also what a [`Job`](crate::Job) runs on.
#[derive(Default)]
#[must_use]
pub struct Reader<'a> {
    pub(super) inputs: Vec<Input<'a>>,
    pub(crate) hints: Hints,
    threads: Option<usize>,
    pub(super) batch_size: Option<usize>,
    pub(crate) cancel: Option<Cancel>,
    /// Its number from 1, and the number of shards.
    pub(super) shard: Option<(u64, u64)>,
    /// What looks at the inputs before any worker does.
    pub(crate) inspector: Option<Box<dyn Inspector + 'a>>,
    /// Whether a record may take so long that even the first few should be shared among the threads.
    pub(crate) has_slow_records: bool,
    /// Whether each batch must know how many records come before it.
    pub(crate) needs_numbers: bool,
}

impl<'a> Reader<'a> {
    fn of(input: Input<'a>) -> Self {
        Self { inputs: vec![input], ..Self::default() }
    }

    /// The file at `path`, or the Parquet or Arrow parts in that folder. It is opened when the run reaches it.
    pub fn open(path: impl AsRef<Path>) -> Self {
        Self::of(Input::at(path.as_ref()))
    }

    /// Any stream of bytes. `name` is what records and errors call it.
    pub fn new(name: &str, data: impl Read + Send + 'a) -> Self {
        Self::of(Input::of_stream(name, data, false))
    }

    /// A stream whose writer may be waiting for an answer, as on a pipe or a terminal. Each record is passed on as
    /// soon as it has arrived.
    pub fn live(name: &str, data: impl Read + Send + 'a) -> Self {
        Self::of(Input::of_stream(name, data, true))
    }

    /// Puzzles as bytes, end to end, in the shape and the symbols of `like`. Each has `width` values, as
    /// [`Grid::to_values`] gives them. A row with a value that cannot stand where it does is an invalid record.
    pub fn of_values(name: &str, values: impl Read + Send + 'a, like: &Grid, width: usize) -> Self {
        Self::of(Input::of_values(name, values, like, width))
    }

    /// A table of the `arrow` crates, which is read like a Parquet file.
    #[cfg(feature = "parquet")]
    pub fn of_arrow(
        name: &str,
        batches: impl arrow_array::RecordBatchReader + Send + 'static,
    ) -> Self {
        Self::of(Input::of_table(name, Box::new(batches)))
    }

    /// Reads the inputs of `next` after these, with the settings of this reader.
    pub fn chain(mut self, next: Self) -> Self {
        self.inputs.extend(next.inputs);
        self
    }

    /// Says what cannot be recognised in the inputs, or should not be.
    pub fn hints(self, hints: Hints) -> Self {
        Self { hints, ..self }
    }

    /// Works on at most so many threads, and not on as many as the current rayon pool has.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// Gives a thread about so many records at a time, and not some thousands. Small batches share slow records
    /// more evenly, but leave the engine's lanes idle. The results are the same.
    pub fn batch_size(self, records: usize) -> Self {
        Self { batch_size: Some(records.max(1)), ..self }
    }

    /// Lets `handle` end the run, and the searches of [`Reader::solve`]. Without one, that has the
    /// solver's own.
    pub fn cancel(self, handle: &Cancel) -> Self {
        Self { cancel: Some(handle.clone()), ..self }
    }

    /// Reads only the part with this `number`, from 1, of `count` equal parts. The inputs must be regular files.
    /// The outputs of all parts, joined in order, are the whole output.
    pub fn shard(self, number: u64, count: u64) -> Self {
        Self { shard: Some((number, count)), ..self }
    }

    /// The paths that [`Reader::open`] would read for `path`: the parts of a folder, or else just that.
    ///
    /// # Errors
    /// If it is a folder that cannot be read, or that does not hold one table.
    pub fn files_at(path: impl AsRef<Path>) -> Result<Vec<PathBuf>, StreamError> {
        let parts = Input::at(path.as_ref()).into_parts()?;
        Ok(parts.iter().filter_map(Input::path).map(Path::to_owned).collect())
    }

    pub(crate) fn thread_count(&self) -> usize {
        self.threads.unwrap_or_else(rayon::current_num_threads)
    }

    #[cfg(feature = "bench")]
    pub(crate) fn first_name(&self) -> Option<&str> {
        self.inputs.first().map(|input| &*input.name)
    }

    /// The name of each input, and a reader for it alone.
    pub(crate) fn into_each(mut self) -> impl Iterator<Item = (String, Self)> {
        let inputs = std::mem::take(&mut self.inputs).into_iter();
        inputs.map(move |input| (input.name.clone(), self.with_inputs(vec![input])))
    }

    /// A reader of other `inputs`, with the settings that the user has given to this one, but for its shard.
    pub(super) fn with_inputs(&self, inputs: Vec<Input<'a>>) -> Self {
        Self {
            inputs,
            hints: self.hints.clone(),
            threads: self.threads,
            batch_size: self.batch_size,
            cancel: self.cancel.clone(),
            ..Self::default()
        }
    }

    /// Its only input, and its hints.
    pub(crate) fn into_input(mut self) -> Option<(Input<'a>, Hints)> {
        self.inputs.pop().filter(|_| self.inputs.is_empty()).map(|input| (input, self.hints))
    }

    /// Gives `sink` each record.
    ///
    /// # Errors
    /// If an input cannot be read, the sink fails, or the run is cancelled.
    pub fn for_each(
        self,
        mut sink: impl FnMut(Record<'_>) -> io::Result<()> + Send,
    ) -> Result<StreamSummary, StreamError> {
        self.give_records(|| |_: &Batch, (): &mut ()| Ok(()), |record, ()| sink(record))
    }

    /// Calls `job` for each puzzle, and gives `sink` each record with its result. Each thread has a
    /// clone of `job`.
    ///
    /// ```
    /// use ninefold::{Reader, canonical};
    ///
    /// let mut classes = std::collections::HashSet::new();
    /// let summary = Reader::open("datasets/hard.txt").map(
    ///     |puzzle| puzzle.to_sudoku().map(|it| canonical(&it)),
    ///     |_, form| {
    ///         classes.extend(form.ok().flatten());
    ///         Ok(())
    ///     },
    /// )?;
    /// assert_eq!(classes.len() as u64, summary.records);
    /// # Ok::<(), ninefold::StreamError>(())
    /// ```
    ///
    /// # Errors
    /// As [`Reader::for_each`].
    pub fn map<T: Send>(
        self,
        job: impl FnMut(GridRef<'_>) -> T + Clone + Sync,
        mut sink: impl FnMut(Record<'_>, Result<T, ParseError>) -> io::Result<()> + Send,
    ) -> Result<StreamSummary, StreamError> {
        let new_worker = || {
            let mut job = job.clone();
            move |batch: &Batch, results: &mut VecDeque<T>| {
                results.clear();
                results.extend(batch.valid().flat_map(|record| record.puzzle()).map(&mut job));
                Ok(())
            }
        };
        self.give_records(new_worker, |record, results| match record.puzzle() {
            Ok(_) => results.pop_front().map_or(Ok(()), |result| sink(record, Ok(result))),
            Err(fault) => sink(record, Err(fault)),
        })
    }

    /// Solves each puzzle, in batches that keep the engine's lanes full, and gives `sink` each record
    /// with its outcome. Each thread has a clone of `solver`.
    ///
    /// # Errors
    /// As [`Reader::for_each`], or if the strategy cannot take an input's kind of puzzle.
    pub fn solve(
        mut self,
        solver: &Solver,
        mut sink: impl FnMut(Record<'_>, Result<Outcome<GridRef<'_>>, ParseError>) -> io::Result<()>
        + Send,
    ) -> Result<StreamSummary, StreamError> {
        let mut goal = solver.goal.clone();
        self.cancel = self.cancel.or(goal.cancel.take());
        goal.cancel.clone_from(&self.cancel);
        let pool = CountingPool::new(self.thread_count(), &mut goal)?;
        let new_worker = || {
            let (mut solver, goal, pool) = (solver.clone(), &goal, &pool);
            move |batch: &Batch, solved: &mut Solved| {
                let (puzzles, Solved { outcomes, with_grids }) = (&batch.records.puzzles, solved);
                pool.run(|| solver.solve_all(puzzles, goal, outcomes))
                    .map_err(|why| batch.origin.unsuited(why))?;
                let with_grid = |(grid, outcome): (&Grid, Outcome<&[u8]>)| {
                    outcome.map(|values| grid.with_values(values))
                };
                *with_grids = puzzles.grids().iter().zip(outcomes.iter()).map(with_grid).collect();
                Ok(())
            }
        };
        self.give_records(new_worker, |record, solved| {
            let outcome =
                record.puzzle().map(|puzzle| match (puzzle, record.index().unwrap_or(0)) {
                    (GridRef::Sudoku(_), index) => {
                        solved.outcomes.classic()[index].view(GridRef::Sudoku)
                    }
                    (GridRef::Grid(_), index) => solved.with_grids[index].view(GridRef::Grid),
                });
            sink(record, outcome)
        })
    }

    /// The records stay where they were decoded: a worker hands in its batch along with its results.
    fn give_records<R: Default + Send, W: FnMut(&Batch, &mut R) -> Result<(), StreamError>>(
        self,
        new_worker: impl Fn() -> W + Sync,
        mut sink: impl FnMut(Record<'_>, &mut R) -> io::Result<()> + Send,
    ) -> Result<StreamSummary, StreamError> {
        let new_worker = || {
            let mut worker = new_worker();
            move |batch: &mut Batch, turn: &mut Turn<'_, '_, Done<Finished<R>>>| {
                let finished = &mut turn.output.output;
                std::mem::swap(batch, &mut finished.batch);
                worker(&finished.batch, &mut finished.results)
            }
        };
        let (threads, neighbours) = (self.thread_count(), Neighbours::default());
        let mut totals = Totals { cancel: self.cancel.clone(), ..Totals::default() };
        let inputs = Inputs::new(self, &neighbours, totals.bytes_read.clone())?;
        drive(inputs, (threads, false), new_worker, |done| {
            totals.add(done)?;
            let Finished { batch, results } = &mut done.output;
            batch.iter().try_for_each(|record| sink(record, results)).map_err(StreamError::of_sink)
        })?;
        Ok(totals.summary)
    }
}

impl std::fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names: Vec<&str> = self.inputs.iter().map(|input| &*input.name).collect();
        f.debug_struct("Reader")
            .field("inputs", &names)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// A batch that has been worked on.
#[derive(Default)]
struct Finished<R> {
    batch: Batch,
    results: R,
}

/// The next worker overwrites all of it.
impl<R: Default + Send> Reusable for Finished<R> {
    fn clear(&mut self) {}
}

#[derive(Default)]
struct Solved {
    outcomes: Outcomes,
    /// The same outcomes with their solutions as grids, unless the puzzles are classic clues.
    with_grids: Vec<Outcome<Grid>>,
}
