//! Making puzzles: fill a grid at random, then take clues away while the solution stays unique.
//!
//! Puzzle number i draws from random stream i, and no answer of the solver depends on its batch. So it is
//! the same puzzle whatever the thread count, the SIMD level or the puzzles made beside it.

mod batch;
mod difficulty;
mod draft;
mod error;
mod fill;
mod glance;
mod pattern;
mod plan;
mod removals;
mod request;
#[cfg(test)]
mod tests;

use std::ops::{ControlFlow, Range, RangeInclusive};
use std::sync::Arc;
use std::time::Duration;

use self::batch::BatchGenerator;
pub use self::error::{GenerateError, GenerateErrorKind};
use self::plan::Plan;
use self::request::Request;
pub use self::request::Symmetry;
use super::Pattern;
use super::audit::{Audit, Examiner, Key, Keyer};
use crate::batch::pipeline::{self, Source};
use crate::batch::{Reusable, Turn};
use crate::grid::{Grid, Shape, Sudoku, Symbols};
use crate::solver::{Cancel, Solver};

/// Makes puzzles with exactly one solution. By default they are minimal: no clue can be spared.
///
/// A generator is an endless numbered series, of which any range can be asked for. Two that differ in
/// their seed or in what they ask for are independent.
///
/// ```
/// use ninefold::{Generator, Symmetry};
///
/// let generator = Generator::new(7).clues(28..=32).symmetry(Symmetry::HalfTurn).difficulty(2);
/// let puzzles = generator.generate(0..10)?;
/// assert!(puzzles.iter().all(|puzzle| (28..=32).contains(&puzzle.clues())));
/// assert_eq!(generator.generate(9..10)?, puzzles[9..]);
/// # Ok::<(), ninefold::GenerateError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator(Request);

impl Generator {
    /// The series of minimal puzzles that `seed` names.
    pub fn new(seed: u64) -> Self {
        Self(Request { seed, ..Request::default() })
    }

    /// Asks for a number of clues in this range, in place of minimality.
    pub fn clues(self, clues: RangeInclusive<usize>) -> Self {
        Self(Request { clues: Some(clues), ..self.0 })
    }

    /// Places the clues symmetrically. Minimal then means that no clue can go along with its images.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self(Request { symmetry, ..self.0 })
    }

    /// Puts clues in exactly these cells, in place of minimality, a number of clues and a symmetry.
    pub fn pattern(self, pattern: Pattern) -> Self {
        Self(Request { pattern: Some(pattern), ..self.0 })
    }

    /// Asks for this [`Rating::level`](crate::Rating::level), from 1 to 3.
    pub fn difficulty(self, level: u8) -> Self {
        self.difficulties(level..=level)
    }

    /// Asks for any of these levels. Each comes as often as it turns up.
    pub fn difficulties(mut self, levels: RangeInclusive<u8>) -> Self {
        self.0.difficulty.levels = Some(levels);
        self
    }

    /// Asks for classic puzzles with an [`ExplainerRating::score`](crate::ExplainerRating::score) in this range.
    ///
    /// The search for a rare one ends after about half a minute, or else at the [timeout](Generator::timeout).
    pub fn se(mut self, scores: RangeInclusive<f64>) -> Self {
        self.0.difficulty.scores = Some(scores);
        self
    }

    /// Asks for classic puzzles with this [`ExplainerRating::technique`](crate::ExplainerRating::technique). The search is bounded as
    /// for [`Generator::se`].
    pub fn technique(mut self, name: impl Into<String>) -> Self {
        self.0.difficulty.technique = Some(name.into());
        self
    }

    /// Gives up on a puzzle once its searches have taken this long. The error then tells how close it came. Without
    /// a timeout, the proofs for a large grid may take some tens of seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self(Request { timeout: Some(timeout), ..self.0 })
    }

    /// Lets `handle` end the work.
    pub fn cancel(self, handle: &Cancel) -> Self {
        Self(Request { cancel: Some(handle.clone()), ..self.0 })
    }

    /// The classic puzzles with these numbers, made on as many threads as the rayon pool has.
    ///
    /// # Errors
    /// If no such puzzle exists, or a bounded search finds none.
    pub fn generate(&self, numbers: Range<u64>) -> Result<Vec<Sudoku>, GenerateError> {
        self.collect(Shape::classic(), numbers, |values| {
            Sudoku(std::array::from_fn(|cell| values[cell]))
        })
    }

    /// The puzzles of any shape with these numbers.
    ///
    /// # Errors
    /// As [`Generator::generate`].
    pub fn generate_grids(
        &self,
        shape: &Shape,
        numbers: Range<u64>,
    ) -> Result<Vec<Grid>, GenerateError> {
        let symbols = Symbols::usual(shape.size());
        self.collect(shape, numbers, |values| Grid::from_fitting(shape, &symbols, values))
    }

    /// The first `count` puzzles of the series on which `audit` would have no finding, which it then
    /// knows too. So none is an isomorph of another, or of one that `audit` has read.
    ///
    /// It returns fewer if a long stretch of the series has no new one.
    ///
    /// ```
    /// use ninefold::{Audit, Generator, Shape};
    ///
    /// let all = Generator::new(1).generate_new(&Shape::of_order(2)?, 100, &mut Audit::new())?;
    /// assert_eq!(all.len(), 36);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Generator::generate`].
    pub fn generate_new(
        &self,
        shape: &Shape,
        count: u64,
        audit: &mut Audit,
    ) -> Result<Vec<Grid>, GenerateError> {
        let (mut puzzles, symbols) = (Vec::new(), Symbols::usual(shape.size()));
        let threads = rayon::current_num_threads();
        self.stream_new(shape, (count, audit), &Solver::default(), threads, &mut |values| {
            puzzles.extend(
                values.chunks(shape.cells()).map(|it| Grid::from_fitting(shape, &symbols, it)),
            );
        })?;
        Ok(puzzles)
    }

    fn collect<T: Send>(
        &self,
        shape: &Shape,
        numbers: Range<u64>,
        convert: impl Fn(&[u8]) -> T + Sync,
    ) -> Result<Vec<T>, GenerateError> {
        let (mut puzzles, threads) = (Vec::new(), rayon::current_num_threads());
        self.stream(shape, numbers, &Solver::default(), threads, &mut |values| {
            puzzles.extend(values.chunks(shape.cells()).map(&convert));
        })?;
        Ok(puzzles)
    }

    /// Gives `take` the values of the puzzles in order, several puzzles at a time. After an error, it
    /// has had all that come before the one that failed. `solver` proves uniqueness, without a budget.
    ///
    /// # Errors
    /// As [`Generator::generate`].
    pub fn stream(
        &self,
        shape: &Shape,
        numbers: Range<u64>,
        solver: &Solver,
        threads: usize,
        take: &mut (dyn FnMut(&[u8]) + Send),
    ) -> Result<(), GenerateError> {
        self.run(shape, (numbers, None), solver, threads, &mut |made| {
            take(&made.values);
            ControlFlow::Continue(())
        })
    }

    /// Gives `take` the puzzles of [`Generator::generate_new`], as [`Generator::stream`] does.
    ///
    /// # Errors
    /// As [`Generator::generate`].
    pub fn stream_new(
        &self,
        shape: &Shape,
        (count, audit): (u64, &mut Audit),
        solver: &Solver,
        threads: usize,
        take: &mut (dyn FnMut(&[u8]) + Send),
    ) -> Result<(), GenerateError> {
        /// After so many known puzzles in a row, new ones are rarer than one in 6,000, at 95% confidence.
        const PATIENCE: u64 = 20_000;

        // What the audit knows may be this very series.
        let (patience, source) = (PATIENCE + audit.puzzles(), Arc::from("generated"));
        let (mut found, mut known_in_a_row, mut new) = (0, 0, Vec::new());
        let numbers = 0..if count == 0 { 0 } else { u64::MAX };
        self.run(shape, (numbers, Some(&audit.keyer.clone())), solver, threads, &mut |made| {
            new.clear();
            let flow = made.keys.iter().zip(made.values.chunks(shape.cells())).try_for_each(
                |(&key, values)| {
                    known_in_a_row += 1;
                    if audit.admit(key, &source, found + 1) {
                        new.extend_from_slice(values);
                        found += 1;
                        known_in_a_row = 0;
                    }
                    if found == count || known_in_a_row == patience {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                },
            );
            take(&new);
            flow
        })
    }

    fn run(
        &self,
        shape: &Shape,
        (numbers, keyer): (Range<u64>, Option<&Keyer>),
        solver: &Solver,
        threads: usize,
        take: &mut (dyn FnMut(&Made) -> ControlFlow<()> + Send),
    ) -> Result<(), GenerateError> {
        let plan = Plan::new(&self.0, shape)?;
        fill::require_fillable(shape, &mut plan.solver_like(solver))?;
        let threads = threads.min(numbers.size_hint().0).max(1);
        let new_worker = || {
            let mut generator = BatchGenerator::new(&plan, solver);
            let mut examiner = keyer.map(|keyer| Examiner::new(&Solver::default(), keyer, false));
            move |numbers: &mut Range<u64>, turn: &mut Turn<'_, '_, Made>| {
                let made = &mut turn.output;
                let error = generator.make(numbers.clone(), &mut made.values).err();
                made.error = error
                    .map(|it| it.at(numbers.start + (made.values.len() / shape.cells()) as u64));
                if let Some(examiner) = &mut examiner {
                    made.keys = examiner.keys_of_values(shape, &made.values);
                }
            }
        };
        let sink = |made: &mut Made| match take(made) {
            ControlFlow::Break(()) => Err(None),
            ControlFlow::Continue(()) => made.error.take().map_or(Ok(()), |error| Err(Some(error))),
        };
        let ended = pipeline::run(threads, Numbers { dealt: 0, left: numbers }, new_worker, sink);
        ended.err().flatten().map_or(Ok(()), Err)
    }
}

struct Numbers {
    dealt: u64,
    left: Range<u64>,
}

impl Source for Numbers {
    type Piece = Range<u64>;
    /// `None` if the run ends because it has made enough.
    type Error = Option<GenerateError>;

    /// The first pieces are small, so that a request that cannot be met fails early.
    fn next(&mut self, records: usize, piece: &mut Range<u64>) -> Result<bool, Self::Error> {
        let count = (records as u64).min(self.dealt.max(1));
        *piece = self.left.start..self.left.end.min(self.left.start.saturating_add(count));
        (self.left.start, self.dealt) = (piece.end, self.dealt + count);
        Ok(!piece.is_empty())
    }
}

#[derive(Default)]
struct Made {
    values: Vec<u8>,
    keys: Vec<Key>,
    error: Option<GenerateError>,
}

impl Reusable for Made {
    fn clear(&mut self) {
        self.values.clear();
    }
}
