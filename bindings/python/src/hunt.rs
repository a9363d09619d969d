//! `hunt.near` and `hunt.search`.

use std::io;
use std::time::Duration;

use ninefold::hunt::{Climb, Vicinity};
use ninefold::jobs::Near;
use ninefold::{Column, Job, Options, Output, Sink, Solver, Value};
use numpy::PyArray1;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

use crate::errors::{stream_error, value_error};
use crate::rows::Batch;
use crate::sets::{Set, Source};
use crate::workers::{self, Effort};

/// The digits of some puzzles, end to end.
type Digits<'py> = Bound<'py, PyArray1<u8>>;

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
    let job = Near::new(vicinity.any_seed(true).max_bases(request.max_bases), &Options::new())
        .map_err(value_error)?;
    let known: Vec<Source<'_>> = known.iter().map(Set::source).collect::<PyResult<_>>()?;
    let (seeds, mut digits, mut messages) = (seeds.source()?, Vec::new(), String::new());
    let result = workers::run(py, Effort::ALL_THREADS, threads, |workers| {
        let mut take = |output: Output<'_>| {
            for value in output.columns.iter().flat_map(Column::iter) {
                if let Value::Grid(form) = value {
                    digits.extend_from_slice(form);
                }
            }
            messages += output.messages;
            let is_to_stop = request.stops_at_message && !messages.is_empty();
            if is_to_stop { Err(io::ErrorKind::Other.into()) } else { Ok(()) }
        };
        let learnt = known
            .iter()
            .try_for_each(|it| job.learn(it.open(workers), Sink::new(&mut take)).map(drop));
        Ok(learnt.and_then(|()| job.run(seeds.open(workers), Sink::new(take).typed())))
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
