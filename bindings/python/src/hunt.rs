//! `hunt.near` and `hunt.search`.

use std::io;
use std::time::Duration;

use ninefold::hunt::{Climb, Known, Vicinity};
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

/// The classes that a hunt leaves out.
#[pyclass(frozen, module = "ninefold._native")]
pub struct Catalogue(Known);

/// The classes of `sets`, and a line for each record that was left out.
#[pyfunction]
pub fn catalogue(
    py: Python<'_>,
    sets: Vec<Set<'_>>,
    threads: Option<usize>,
) -> PyResult<(Catalogue, String)> {
    let sources: Vec<Source<'_>> = sets.iter().map(Set::source).collect::<PyResult<_>>()?;
    let (known, mut messages) = (Known::new(), String::new());
    workers::run(py, Effort::ALL_THREADS, threads, |workers| {
        for source in &sources {
            let sink = Sink::new(|output| {
                messages += output.messages;
                Ok(())
            });
            known.learn(source.open(workers), sink).map_err(stream_error)?;
        }
        Ok(())
    })?;
    Ok((Catalogue(known), messages))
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

/// The forms, and a line for each seed that was left out.
#[pyfunction]
pub fn near<'py>(
    py: Python<'py>,
    seeds: Set<'_>,
    known: &Catalogue,
    request: VicinityRequest,
    threads: Option<usize>,
) -> PyResult<(Digits<'py>, String)> {
    let vicinity = Vicinity::new(request.remove, request.add).minimal(request.minimal);
    let vicinity = vicinity.any_seed(true).max_bases(request.max_bases);
    let job = Near::new(vicinity, &known.0, &Options::new()).map_err(value_error)?;
    let (seeds, mut digits, mut messages) = (seeds.source()?, Vec::new(), String::new());
    let result = workers::run(py, Effort::ALL_THREADS, threads, |workers| {
        let take = |output: Output<'_>| {
            for value in output.columns.iter().flat_map(Column::iter) {
                if let Value::Grid(form) = value {
                    digits.extend_from_slice(form);
                }
            }
            messages += output.messages;
            let is_to_stop = request.stops_at_message && !messages.is_empty();
            if is_to_stop { Err(io::ErrorKind::Other.into()) } else { Ok(()) }
        };
        Ok(job.run(seeds.open(workers), Sink::new(take).typed()))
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

/// The best puzzles, their scores, and their three ratings end to end, which are NaN if there are none.
type Finds<'py> = (Digits<'py>, Vec<u64>, Vec<f64>);

/// The finds, the rounds, and whether Ctrl-C ended the climb.
#[pyfunction]
pub fn climb<'py>(
    py: Python<'py>,
    batch: Batch<'_>,
    known: &Catalogue,
    request: ClimbRequest,
    threads: Option<usize>,
) -> PyResult<(Finds<'py>, u64, bool)> {
    let climb = match request.aim.as_str() {
        "hardest" => Climb::hardest(),
        "fewest-clues" => Climb::fewest_clues(),
        _ => Climb::slowest(
            &Solver::new(&Options::new().strategy(request.strategy)).map_err(value_error)?,
        ),
    };
    let time = request.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let climb = climb.time(time).rounds(request.rounds).seed(request.seed).keep(request.keep);
    let climb = climb.known(&known.0);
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
    let ratings = best().flat_map(|(puzzle, _)| {
        let rating = ascent.as_ref().and_then(|ascent| ascent.rating_of(&puzzle));
        rating.map_or([f64::NAN; 3], |it| [it.score(), it.pearl(), it.diamond()])
    });
    let finds = (digits, best().map(|(_, score)| score).collect(), ratings.collect());
    Ok((finds, rounds, was_interrupted))
}
