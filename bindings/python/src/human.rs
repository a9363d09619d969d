//! `rate` and `trace`.

use ninefold::internal::{self, Rater, values_of};
use ninefold::{Grid, Rating, Solver, Status, Sudoku};
use pyo3::prelude::*;

use crate::errors::value_error;
use crate::rows::{Batch, Rows};
use crate::solve::status_index;
use crate::workers::{self, Effort};

/// The index of the status, then the score, the technique and the level if there is one solution.
type Rated = (usize, f64, &'static str, u8);

const HIGHEST_LEVEL: u8 = 3;

fn rated(status: Status, rating: Option<Rating>) -> Rated {
    let status = status_index(status);
    rating.map_or((status, f64::NAN, "", 0), |it| (status, it.score(), it.technique(), it.level()))
}

#[pyfunction]
pub fn rate(py: Python<'_>, batch: Batch<'_>, threads: Option<usize>) -> PyResult<Vec<Rated>> {
    /// One batch of the engine. The hardest puzzles take some milliseconds each to rate.
    const CLASSIC_PIECE: usize = 32;

    let rows = &batch.rows()?;
    let (effort, piece) = match rows.are_classic() {
        true => (Effort::Bounded { rows: rows.len(), per_thread: 2 }, CLASSIC_PIECE),
        false => (Effort::Open { threads: rows.len() }, 1),
    };
    let mut all = vec![rated(Status::LimitReached, None); rows.len()];
    workers::run(py, effort, threads, |workers| {
        let length = rows.len().div_ceil(workers.threads).clamp(1, piece);
        workers.share(rows.values.chunks(length * rows.width).zip(all.chunks_mut(length)), || {
            let (mut solver, mut rater) = (workers.solver()?, Rater::default());
            Ok(move |(values, out): (&[u8], &mut [Rated])| {
                match rows.are_classic() {
                    true => rate_classic(values, &mut solver, &mut rater, out)?,
                    false => out[0] = rate_any(&grid(rows, values)?, &mut solver, &mut rater)?,
                }
                Ok(())
            })
        })
    })?;
    Ok(all)
}

fn rate_classic(
    values: &[u8],
    solver: &mut Solver,
    rater: &mut Rater,
    out: &mut [Rated],
) -> PyResult<()> {
    let puzzles = Sudoku::from_rows(values.as_chunks().0).map_err(value_error)?;
    let outcomes = solver.solve_batch(puzzles);
    let solved: Vec<(&Sudoku, &[u8])> = puzzles
        .iter()
        .zip(&outcomes)
        .filter_map(|(puzzle, outcome)| Some((puzzle, &outcome.solution()?.digits()[..])))
        .collect();
    let mut ratings = rater.of_sudokus(&solved, HIGHEST_LEVEL).into_iter();
    for (outcome, out) in outcomes.iter().zip(out) {
        *out = rated(outcome.status(), outcome.solution().and_then(|_| ratings.next()));
    }
    Ok(())
}

fn rate_any(puzzle: &Grid, solver: &mut Solver, rater: &mut Rater) -> PyResult<Rated> {
    let outcome = solver.solve_grid(puzzle).map_err(value_error)?;
    let rating = outcome.solution().map(|it| rater.of_grid(puzzle, &values_of(it), HIGHEST_LEVEL));
    Ok(rated(outcome.status(), rating))
}

fn grid(rows: &Rows<'_>, row: &[u8]) -> PyResult<Grid> {
    rows.grid(row).ok_or_else(|| value_error("the array changed during the call"))
}

/// Each puzzle's trace as JSON.
#[pyfunction]
pub fn trace(
    py: Python<'_>,
    batch: Batch<'_>,
    is_by_placement: bool,
    most_steps: usize,
    threads: Option<usize>,
) -> PyResult<Vec<String>> {
    let rows = &batch.rows()?;
    let mut all = vec![String::new(); rows.len()];
    workers::run(py, Effort::Open { threads: rows.len() }, threads, |workers| {
        workers.share(rows.iter().zip(&mut all), || {
            let mut solver = workers.solver()?;
            Ok(move |(row, json): (&[u8], &mut String)| {
                let trace = internal::trace(&grid(rows, row)?, most_steps, &mut solver);
                *json = if is_by_placement { trace.by_placement() } else { trace }.to_string();
                Ok(())
            })
        })
    })?;
    Ok(all)
}
