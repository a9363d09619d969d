//! The inputs of a stream, and the ways to run it.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::path::Path;

use super::error::StreamError;
use super::record::{GridRef, Record};
use crate::batch::{Batch, Parsed, Reusable, Skipped, Turn, Unsuited};
use crate::format::{Hints, Input, ParseError};
use crate::grid::Grid;
use crate::jobs::{Conversion, ConvertJob, Job};
use crate::solver::{Cancel, CountingPool, Outcome, Puzzle, Solver};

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
#[must_use]
pub struct Reader<'a>(Batch<'a>);

/// What a stream has read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StreamSummary {
    /// The records, valid or not.
    pub records: u64,
    /// Those that were malformed.
    pub invalid: u64,
    /// The lines of other text, such as titles.
    pub skipped_lines: u64,
    /// The comments that hold a whole puzzle.
    pub commented_out: u64,
}

impl StreamSummary {
    fn new(records: u64, invalid: u64, skipped: &Skipped) -> Self {
        let (skipped_lines, commented_out) = (skipped.lines_of_text(), skipped.commented_out());
        Self { records, invalid, skipped_lines, commented_out }
    }
}

impl<'a> Reader<'a> {
    /// The file at `path`. It is opened when the stream reaches it.
    pub fn open(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref().to_owned();
        Self(Batch::new(std::iter::once_with(move || Input::open(&path))))
    }

    /// Any stream of bytes. `name` is what records and errors call it.
    pub fn new(name: &str, data: impl Read + Send + 'a) -> Self {
        Self(Batch::of(Input::new(name, data)))
    }

    /// Reads the inputs of `next` after these, with the settings of this reader.
    pub fn chain(self, next: Self) -> Self {
        Self(Batch { inputs: Box::new(self.0.inputs.chain(next.0.inputs)), ..self.0 })
    }

    /// Says what cannot be recognised in the inputs, or should not be.
    pub fn hints(self, hints: Hints) -> Self {
        Self(Batch { hints, ..self.0 })
    }

    /// Works on at most so many threads, and not on as many as the current rayon pool has.
    pub fn threads(self, threads: usize) -> Self {
        Self(Batch { threads: threads.max(1), ..self.0 })
    }

    /// Lets `handle` end the stream, and the searches of [`Reader::solve`]. Without one, that has the
    /// solver's own.
    pub fn cancel(self, handle: &Cancel) -> Self {
        Self(Batch { cancel: Some(handle.clone()), ..self.0 })
    }

    /// Gives `sink` each record.
    ///
    /// # Errors
    /// If an input cannot be read, the sink fails, or the stream is cancelled.
    pub fn for_each(
        self,
        mut sink: impl FnMut(Record<'_>) -> io::Result<()> + Send,
    ) -> Result<StreamSummary, StreamError> {
        self.run(|| |_: &Parsed, (): &mut ()| (), |record, _, ()| sink(record))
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
            move |parsed: &Parsed, results: &mut VecDeque<T>| {
                let puzzles = Record::all(&parsed.chunk, &parsed.records)
                    .filter_map(|(record, _)| record.content.ok());
                results.clear();
                results.extend(puzzles.map(&mut job));
            }
        };
        self.run(new_worker, |record, _, results| match record.puzzle() {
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
        self.0.cancel = self.0.cancel.or(goal.cancel.take());
        goal.cancel.clone_from(&self.0.cancel);
        let pool = CountingPool::new(self.0.threads, &mut goal)
            .map_err(|error| StreamError::new(error.into()))?;
        let new_worker = || {
            let (mut solver, goal, pool) = (solver.clone(), &goal, &pool);
            move |parsed: &Parsed, solved: &mut Solved| {
                let (sudokus, grids) = (parsed.records.sudokus(), parsed.records.grids());
                solved.refusal = grids
                    .iter()
                    .find_map(|grid| grid.suits(&solver).err())
                    .map(|why| why.to_string());
                if solved.refusal.is_none() {
                    pool.run(|| {
                        Puzzle::solve(sudokus, &mut solver, goal, None, &mut solved.of_sudokus)
                    });
                    solved.of_grids = pool.run(|| solver.solve_fitting_grids(grids, goal));
                }
            }
        };
        self.run(new_worker, |record, index, solved| {
            if let Some(why) = &solved.refusal {
                return Err(io::Error::other(Unsuited(format!("{}: {why}", record.file()))));
            }
            let outcome = record.puzzle().map(|puzzle| match (puzzle, index.unwrap_or(0)) {
                (GridRef::Sudoku(_), index) => solved.of_sudokus[index].view(GridRef::Sudoku),
                (GridRef::Grid(_), index) => solved.of_grids[index].view(GridRef::Grid),
            });
            sink(record, outcome)
        })
    }

    /// Writes the records to `out` as `conversion` says. A malformed record keeps its place, unless
    /// there is a filter or a sample.
    ///
    /// # Errors
    /// As [`Reader::for_each`], or if an input lacks a column or cannot be written in that form.
    pub fn convert(
        self,
        conversion: &Conversion,
        mut out: impl Write + Send,
    ) -> Result<StreamSummary, StreamError> {
        let counts = ConvertJob::new(conversion.clone())
            .run(self.0, &mut |output| out.write_all(output.answers))
            .and_then(|counts| out.flush().map(|()| counts).map_err(crate::batch::Error::Stopped))
            .map_err(StreamError::new)?;
        Ok(StreamSummary::new(counts.total(), counts.invalid, &counts.skipped))
    }

    /// The records stay where they were parsed: a worker hands in its chunk along with its results.
    fn run<R: Default + Send, W: FnMut(&Parsed, &mut R)>(
        self,
        new_worker: impl Fn() -> W + Sync,
        mut sink: impl FnMut(Record<'_>, Option<usize>, &mut R) -> io::Result<()> + Send,
    ) -> Result<StreamSummary, StreamError> {
        let new_worker = || {
            let mut worker = new_worker();
            move |parsed: &mut Parsed, turn: &mut Turn<'_, '_, Finished<R>>| {
                worker(parsed, &mut turn.output.results);
                std::mem::swap(parsed, &mut turn.output.parsed);
            }
        };
        let (mut summary, mut skipped) = (StreamSummary::default(), Skipped::default());
        let mut take = |Finished { parsed, results }: &mut Finished<R>| {
            skipped.note(&parsed.chunk.input_name, parsed.records.skipped());
            Record::all(&parsed.chunk, &parsed.records).try_for_each(|(record, index)| {
                summary.records += 1;
                summary.invalid += u64::from(index.is_none());
                sink(record, index, results)
            })
        };
        self.0.work(new_worker, &mut take).map_err(StreamError::new)?;
        Ok(StreamSummary::new(summary.records, summary.invalid, &skipped))
    }
}

impl std::fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reader").field("threads", &self.0.threads).finish_non_exhaustive()
    }
}

/// A chunk that has been worked on.
#[derive(Default)]
struct Finished<R> {
    parsed: Parsed,
    results: R,
}

/// The next worker overwrites all of it.
impl<R: Default + Send> Reusable for Finished<R> {
    fn clear(&mut self) {}
}

/// The outcomes of a chunk, whose puzzles are all of one of the two types.
#[derive(Default)]
struct Solved {
    of_sudokus: Vec<Outcome>,
    of_grids: Vec<Outcome<Grid>>,
    refusal: Option<String>,
}
