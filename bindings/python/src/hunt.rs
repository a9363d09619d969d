//! The module `ninefold.hunt`, and the scales of `rate` that are one number. Every puzzle that comes here
//! has one solution, but for the seeds of `near`.

use std::io;
use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use ninefold::hunt::{Climb, HuntError, Hunter, Vicinity};
use ninefold::internal::{CELLS, HuntJob, NearJob, minimize_each, plain_sudoku, redundant_clues};
use ninefold::{Options, Solver, Sudoku};
use numpy::{PyArray1, PyReadwriteArray2};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

use crate::errors::{stream_error, value_error};
use crate::rows::Batch;
use crate::sets::{Set, Source};
use crate::workers::{self, Effort, Workers};

/// The digits of some puzzles, end to end.
type Digits<'py> = Bound<'py, PyArray1<u8>>;

fn new_hunter(workers: &Workers) -> Hunter {
    workers.cancel.iter().fold(Hunter::new(), Hunter::cancel)
}

/// Fills `out` with each puzzle's `redundant` clues, or with what `minimize` or `expand` makes of it.
#[pyfunction]
pub fn hunt_each(
    py: Python<'_>,
    batch: Batch<'_>,
    job: &str,
    seed: u64,
    mut out: PyReadwriteArray2<'_, u8>,
    threads: Option<usize>,
) -> PyResult<()> {
    /// So many fill the lanes, and take some milliseconds.
    const PIECE: usize = 256;

    let (puzzles, out) = (batch.rows()?.classic("hunting")?, out.as_slice_mut()?);
    let pieces = puzzles.chunks(PIECE).zip(out.as_chunks_mut::<CELLS>().0.chunks_mut(PIECE));
    let effort = Effort::Bounded { rows: puzzles.len(), per_thread: PIECE };
    workers::run(py, effort, threads, |workers| {
        workers.share(pieces, || {
            let mut hunter = new_hunter(workers);
            Ok(move |(puzzles, out): (&[Sudoku], &mut [[u8; CELLS]])| {
                let grids = match job {
                    "redundant" => redundant_clues(&mut hunter, puzzles),
                    "minimize" => minimize_each(&mut hunter, puzzles, seed),
                    _ => puzzles.iter().map(|puzzle| hunter.expand(puzzle)).collect(),
                };
                let grids = grids.map_err(value_error)?;
                out.iter_mut().zip(grids).for_each(|(row, grid)| *row = *grid.digits());
                Ok(())
            })
        })
    })
}

#[pyfunction]
pub fn measure(
    py: Python<'_>,
    batch: Batch<'_>,
    scale: &str,
    threads: Option<usize>,
) -> PyResult<Vec<f64>> {
    /// The deepest puzzles take some milliseconds each.
    const PIECE: usize = 8;

    let puzzles = batch.rows()?.classic("this scale")?;
    let mut values = vec![f64::NAN; puzzles.len()];
    let measure = |hunter: &mut Hunter, puzzle: &Sudoku| match scale {
        "depth" => hunter.depth(puzzle).map(f64::from),
        "backdoor" => hunter.backdoor(puzzle).map(f64::from),
        _ => hunter.guesses(puzzle),
    };
    let effort = Effort::Bounded { rows: puzzles.len(), per_thread: PIECE };
    workers::run(py, effort, threads, |workers| {
        workers.share(puzzles.chunks(PIECE).zip(values.chunks_mut(PIECE)), || {
            let mut hunter = new_hunter(workers);
            Ok(move |(puzzles, values): (&[Sudoku], &mut [f64])| {
                for (puzzle, value) in puzzles.iter().zip(values) {
                    *value = measure(&mut hunter, puzzle).map_err(value_error)?;
                }
                Ok(())
            })
        })
    })?;
    Ok(values)
}

#[pyfunction]
pub fn all_minimal<'py>(
    py: Python<'py>,
    batch: Batch<'_>,
    limit: Option<usize>,
) -> PyResult<Digits<'py>> {
    let (puzzles, mut digits) = (batch.rows()?.classic("hunting")?, Vec::new());
    let mut list = |hunter: &mut Hunter, puzzle: &Sudoku| -> Result<Option<String>, HuntError> {
        let redundant = hunter.redundant(puzzle)?.len();
        if let Some(why) = HuntJob::need_for_limit(redundant).filter(|_| limit.is_none()) {
            return Ok(Some(why));
        }
        hunter.for_each_minimal(puzzle, |minimal| {
            digits.extend(minimal.digits());
            if Some(digits.len() / CELLS) == limit { Break(()) } else { Continue(()) }
        })?;
        Ok(None)
    };
    workers::run(py, Effort::Open { threads: 1 }, None, |workers| {
        puzzles.iter().try_for_each(|puzzle| {
            let refusal = list(&mut new_hunter(workers), puzzle).map_err(value_error)?;
            refusal.map_or(Ok(()), |why| Err(value_error(why)))
        })
    })?;
    Ok(PyArray1::from_vec(py, digits))
}

/// The attributes of `hunt._Vicinity`.
#[derive(FromPyObject)]
pub struct VicinityRequest {
    remove: usize,
    add: usize,
    minimal: bool,
    max_bases: u64,
    stops_at_message: bool,
}

/// The forms, and a line for each seed or known record that was left out.
#[pyfunction]
pub fn near<'py>(
    py: Python<'py>,
    seeds: Set<'_>,
    known: Vec<Set<'_>>,
    request: VicinityRequest,
    threads: Option<usize>,
) -> PyResult<(Digits<'py>, String)> {
    let vicinity = Vicinity::new(request.remove, request.add).minimal(request.minimal);
    let mut job = NearJob::new(vicinity.any_seed(true).max_bases(request.max_bases));
    let known: Vec<Source<'_>> = known.iter().map(Set::source).collect::<PyResult<_>>()?;
    let (seeds, mut digits, mut messages) = (seeds.source()?, Vec::new(), String::new());
    let result = workers::run(py, Effort::ALL_THREADS, threads, |workers| {
        let mut sink = |output: ninefold::internal::Output<'_>| {
            let forms = output.answers.split(|&byte| byte == b'\n').filter_map(plain_sudoku);
            forms.for_each(|form| digits.extend(form.digits()));
            messages += output.messages;
            let is_to_stop = request.stops_at_message && !messages.is_empty();
            if is_to_stop { Err(io::ErrorKind::Other.into()) } else { Ok(()) }
        };
        let learnt =
            known.iter().try_for_each(|it| job.learn(it.open(workers), &mut sink).map(drop));
        Ok(learnt.and_then(|()| job.run(seeds.open(workers), &mut sink)))
    })?;
    if !request.stops_at_message || messages.is_empty() {
        result.map_err(stream_error)?;
    }
    Ok((PyArray1::from_vec(py, digits), messages))
}

/// The attributes of `hunt._Climb`.
#[derive(FromPyObject)]
pub struct ClimbRequest {
    aim: String,
    strategy: String,
    seconds: Option<f64>,
    rounds: Option<u64>,
    seed: u64,
    keep: usize,
}

/// The best puzzles, their scores, the rounds, and whether Ctrl-C ended the climb.
#[pyfunction]
pub fn climb<'py>(
    py: Python<'py>,
    batch: Batch<'_>,
    request: ClimbRequest,
    threads: Option<usize>,
) -> PyResult<(Digits<'py>, Vec<u64>, u64, bool)> {
    let climb = match request.aim.as_str() {
        "hardest" => Climb::hardest(),
        "fewest-clues" => Climb::fewest_clues(),
        _ => Climb::slowest(
            &Solver::new(&Options::new().strategy(request.strategy)).map_err(value_error)?,
        ),
    };
    let time = request.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let climb = climb.time(time).rounds(request.rounds).seed(request.seed).keep(request.keep);
    let (start, mut ascent) = (batch.rows()?.classic("hunting")?, None);
    let result = workers::run(py, Effort::ALL_THREADS, threads, |workers| {
        ascent = Some(workers.cancel.iter().fold(climb, Climb::cancel).run(start, |_| {}));
        Ok(())
    });
    let was_interrupted = match result {
        Err(error) if error.is_instance_of::<PyKeyboardInterrupt>(py) => true,
        other => other.map(|()| false)?,
    };
    let best = || ascent.iter().flat_map(|ascent| ascent.best());
    let digits = PyArray1::from_iter(py, best().flat_map(|(puzzle, _)| *puzzle.digits()));
    let rounds = ascent.as_ref().map_or(0, |ascent| ascent.rounds());
    Ok((digits, best().map(|(_, score)| score).collect(), rounds, was_interrupted))
}
