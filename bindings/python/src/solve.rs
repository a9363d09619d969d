//! `solve`.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use ninefold::{Grid, Mode, Options, Outcome, SimdLevel, Solver, Status, Sudoku};
use numpy::{IntoPyArray, PyArray1, PyReadwriteArray2};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::value_error;
use crate::rows::{Batch, CELLS, Rows, sudoku};
use crate::workers::{self, Budget, Effort, Workers};

/// The index of the status in [`statuses`], then the solutions, nodes, guesses and nanoseconds.
type Figures = [i64; 5];

const STATUSES: [Status; 6] = [
    Status::Unique,
    Status::Multiple,
    Status::NoSolution,
    Status::Conflict,
    Status::Solved,
    Status::LimitReached,
];
const INVALID_STATUS: usize = STATUSES.len();
const INVALID_FIGURES: Figures = [INVALID_STATUS as i64, 0, 0, 0, 0];

/// The solutions that one call may list.
const MOST_LISTED_BYTES: usize = 1 << 30;

/// The words of the CSV's column `status`.
#[pyfunction]
pub fn statuses() -> Vec<String> {
    STATUSES.iter().map(Status::to_string).chain(["invalid".into()]).collect()
}

#[inline]
fn status_index(status: Status) -> usize {
    STATUSES.iter().position(|&known| known == status).unwrap_or(INVALID_STATUS)
}

#[inline]
fn figures_of<S>(outcome: &Outcome<S>) -> Figures {
    let (status, time) = (status_index(outcome.status()), outcome.time().as_nanos());
    [status as u64, outcome.solution_count(), outcome.nodes(), outcome.guesses(), time as u64]
        .map(|figure| figure as i64)
}

/// The options of a search, which have been checked.
#[pyclass(frozen, module = "ninefold._native")]
pub struct Search {
    pub options: Options,
    is_count: bool,
    /// Whether it is the engine's verdict, which takes milliseconds at worst on classic clues.
    is_quick: bool,
    /// Those of finished short calls, because making one takes longer than solving a puzzle.
    idle: Mutex<Vec<Solver>>,
}

#[pymethods]
impl Search {
    /// It stops at `solutions`, or never.
    #[new]
    fn new(solutions: Option<u64>, strategy: &str, simd: &str, budget: Budget) -> PyResult<Self> {
        let level = SimdLevel::ALL.into_iter().find(|level| level.name() == simd);
        if level.is_none() && simd != "auto" {
            let names = SimdLevel::ALL.map(|level| level.name()).join(", ");
            return Err(value_error(format!("simd is one of auto, {names}, not {simd:?}")));
        }
        let options = budget
            .options()
            .mode(solutions.map_or(Mode::Count, Mode::CountUpTo))
            .strategy(strategy)
            .simd(level);
        let solver = Solver::new(&options).map_err(value_error)?;
        let is_count = solutions.is_none_or(|solutions| solutions > 2);
        let is_quick = !is_count && solver.simd().is_some();
        Ok(Self { options, is_count, is_quick, idle: Mutex::new(vec![solver]) })
    }

    /// The short way for one line of 81 digits and dots. `None` for any other text or search.
    fn solve_line<'py>(
        &self,
        py: Python<'py>,
        text: &Bound<'py, PyString>,
    ) -> PyResult<Option<(Bound<'py, PyArray1<u8>>, Figures)>> {
        let puzzle = text.to_str().ok().and_then(|text| Sudoku::from_line(text.as_bytes()));
        let Some(puzzle) = puzzle.filter(|_| self.is_quick) else { return Ok(None) };
        let outcome = self.with_idle_solver(|solver| py.detach(|| solver.solve(&puzzle)))?;
        let grid = outcome.solution().unwrap_or(&Sudoku::EMPTY);
        Ok(Some((PyArray1::from_slice(py, grid.digits()), figures_of(&outcome))))
    }

    /// Fills a row of `grids` and one of `figures` for each puzzle.
    fn solve(
        &self,
        py: Python<'_>,
        batch: Batch<'_>,
        mut grids: PyReadwriteArray2<'_, u8>,
        mut figures: PyReadwriteArray2<'_, i64>,
        threads: Option<usize>,
    ) -> PyResult<()> {
        /// Fewer would leave the engine's lanes idle for much of the time.
        const FEWEST_PER_THREAD: usize = 256;

        let rows = batch.rows()?;
        let all = Piece::new(&rows, &mut grids, &mut figures)?;
        let (is_quick, count) = (self.is_quick && rows.are_classic(), rows.len());
        if is_quick && count <= FEWEST_PER_THREAD {
            return self.with_idle_solver(|solver| {
                py.detach(|| {
                    all.solve_classic(
                        |puzzles, out| solver.solve_into(puzzles, out),
                        &mut Vec::new(),
                    )
                })
            });
        }
        let effort = match (is_quick, self.is_count) {
            (true, _) => Effort::Bounded { rows: count, per_thread: FEWEST_PER_THREAD },
            (false, true) => Effort::ALL_THREADS,
            (false, false) => Effort::Open { threads: count },
        };
        workers::run(py, effort, threads, |workers| {
            // Several pieces for each thread even out the load, and a piece stays in the cache.
            let (fewest, most) = match rows.empty.size() {
                _ if is_quick => (FEWEST_PER_THREAD, 2048),
                ..=9 => (1, 2048),
                10..=16 => (1, 256),
                _ => (1, 1),
            };
            let length = (count / (workers.threads * 8)).clamp(fewest, most);
            workers.share(all.split(length), || {
                let (mut solver, mut outcomes) = (self.solver_for(workers)?, Vec::new());
                Ok(move |piece: Piece<'_>| {
                    if !piece.rows.are_classic() {
                        return piece.solve_grids(&mut solver);
                    }
                    let solve = |puzzles: &[Sudoku], out: &mut Vec<Outcome>| match self.is_count {
                        // One long count can then take the threads that the others leave idle.
                        true => solver.solve_parallel_into(puzzles, out),
                        false => solver.solve_into(puzzles, out),
                    };
                    piece.solve_classic(solve, &mut outcomes);
                    Ok(())
                })
            })
        })
    }

    /// Does what `solve` does, and returns the values of each puzzle's solutions.
    fn solve_all<'py>(
        &self,
        py: Python<'py>,
        batch: Batch<'_>,
        mut grids: PyReadwriteArray2<'_, u8>,
        mut figures: PyReadwriteArray2<'_, i64>,
        threads: Option<usize>,
    ) -> PyResult<Vec<Bound<'py, PyArray1<u8>>>> {
        let rows = batch.rows()?;
        let all = Piece::new(&rows, &mut grids, &mut figures)?;
        let (mut lists, listed) = (vec![Vec::new(); rows.len()], AtomicUsize::new(0));
        workers::run(py, Effort::Open { threads: rows.len() }, threads, |workers| {
            workers.share(all.split(1).zip(&mut lists), || {
                let (mut solver, listed) = (self.solver_for(workers)?, &listed);
                Ok(move |(piece, list): (Piece<'_>, &mut Vec<u8>)| {
                    piece.list(&mut solver, |values| {
                        list.extend_from_slice(values);
                        let is_full = listed.fetch_add(values.len(), Relaxed) >= MOST_LISTED_BYTES;
                        if is_full { Break(()) } else { Continue(()) }
                    })?;
                    match listed.load(Relaxed) > MOST_LISTED_BYTES {
                        true => Err(value_error("the solutions take over 1 GiB; give a limit")),
                        false => Ok(()),
                    }
                })
            })
        })?;
        Ok(lists.into_iter().map(|list| list.into_pyarray(py)).collect())
    }
}

impl Search {
    /// Call it with the GIL.
    fn with_idle_solver<T>(&self, work: impl FnOnce(&mut Solver) -> T) -> PyResult<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut solver =
            spare.map_or_else(|| Solver::new(&self.options), Ok).map_err(value_error)?;
        let result = work(&mut solver);
        idle().push(solver);
        Ok(result)
    }

    fn solver_for(&self, workers: &Workers) -> PyResult<Solver> {
        Solver::new(&workers.cancel.iter().fold(self.options.clone(), Options::cancel))
            .map_err(value_error)
    }
}

/// Some rows, and the places for their results.
struct Piece<'a> {
    rows: &'a Rows<'a>,
    puzzles: &'a [u8],
    grids: &'a mut [u8],
    figures: &'a mut [Figures],
}

impl<'a> Piece<'a> {
    fn new(
        rows: &'a Rows<'a>,
        grids: &'a mut PyReadwriteArray2<'_, u8>,
        figures: &'a mut PyReadwriteArray2<'_, i64>,
    ) -> PyResult<Self> {
        let (grids, figures) = (grids.as_slice_mut()?, figures.as_slice_mut()?.as_chunks_mut().0);
        Ok(Self { rows, puzzles: rows.values, grids, figures })
    }

    fn split(self, length: usize) -> impl Iterator<Item = Self> {
        let rows = self.rows;
        let places =
            self.grids.chunks_mut(length * rows.cells()).zip(self.figures.chunks_mut(length));
        let pieces = self.puzzles.chunks(length * rows.width).zip(places);
        pieces.map(move |(puzzles, (grids, figures))| Self { rows, puzzles, grids, figures })
    }

    fn solve_classic(
        self,
        solve: impl FnOnce(&[Sudoku], &mut Vec<Outcome>),
        outcomes: &mut Vec<Outcome>,
    ) {
        let puzzles = self.puzzles.as_chunks::<CELLS>().0;
        let all = Sudoku::from_rows(puzzles).ok();
        let valid = || puzzles.iter().filter_map(|row| sudoku(row)).copied().collect::<Vec<_>>();
        solve(&all.map_or_else(|| valid().into(), std::borrow::Cow::from), outcomes);

        let mut outcomes = outcomes.iter();
        let places = self.grids.as_chunks_mut::<CELLS>().0.iter_mut().zip(self.figures);
        for (row, (grid, figures)) in puzzles.iter().zip(places) {
            let is_valid = all.is_some() || sudoku(row).is_some();
            let outcome = if is_valid { outcomes.next() } else { None };
            *grid = *outcome.and_then(Outcome::solution).unwrap_or(&Sudoku::EMPTY).digits();
            *figures = outcome.map_or(INVALID_FIGURES, figures_of);
        }
    }

    fn solve_grids(self, solver: &mut Solver) -> PyResult<()> {
        let rows = self.rows;
        let mut outcomes = vec![Outcome::default(); self.figures.len()];
        // It takes all but pencilmarks and invalid rows. Any other refusal comes again below.
        if solver.solve_values(rows.empty.shape(), self.puzzles, self.grids, &mut outcomes).is_ok()
        {
            self.figures
                .iter_mut()
                .zip(&outcomes)
                .for_each(|(figures, outcome)| *figures = figures_of(outcome));
            return Ok(());
        }
        let valid: Vec<Grid> =
            self.puzzles.chunks(rows.width).filter_map(|it| rows.grid(it)).collect();
        let mut outcomes = solver.solve_grids(&valid).map_err(value_error)?.into_iter();
        for piece in self.split(1) {
            let is_valid = rows.faulty_cell(piece.puzzles).is_none();
            piece.record(if is_valid { outcomes.next() } else { None }, Grid::to_values);
        }
        Ok(())
    }

    /// For a piece of one row: gives `visit` the values of each solution.
    fn list(
        self,
        solver: &mut Solver,
        mut visit: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> PyResult<()> {
        if self.rows.are_classic() {
            let outcome = sudoku(self.puzzles)
                .map(|puzzle| solver.for_each_solution(puzzle, |grid| visit(grid.digits())));
            self.record(outcome, |grid| grid.digits().to_vec());
        } else {
            let outcome = self.rows.grid(self.puzzles).map(|puzzle| {
                solver.for_each_grid_solution(&puzzle, |grid| visit(&grid.to_values()))
            });
            self.record(outcome.transpose().map_err(value_error)?, Grid::to_values);
        }
        Ok(())
    }

    /// For a piece of one row, which has no outcome if it is invalid.
    fn record<S>(self, outcome: Option<Outcome<S>>, values: impl Fn(&S) -> Vec<u8>) {
        self.figures[0] = outcome.as_ref().map_or(INVALID_FIGURES, figures_of);
        match outcome.as_ref().and_then(Outcome::solution) {
            Some(solution) => self.grids.copy_from_slice(&values(solution)),
            None => self.grids.fill(0),
        }
    }
}
