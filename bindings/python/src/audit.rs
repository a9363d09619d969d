//! `check`.

use ninefold::{Apart, Audit, Finding, Options, Sink};
use pyo3::prelude::*;

use crate::errors::{stream_error, value_error};
use crate::hints::one_called;
use crate::rows::Batch;
use crate::sets::{Set, Source};
use crate::solve::Search;
use crate::workers::{self, Effort};

/// The kind, the row if it is in the set that is checked, the line, the detail and the puzzle.
type Found = (String, Option<u64>, u64, String, String);

fn found(row: Option<u64>, finding: &Finding) -> Found {
    let (kind, line) = (finding.kind().to_string(), finding.line());
    (kind, row, line, finding.detail().into(), finding.puzzle().into())
}

/// `audit` with the level of the keyword `apart`, if that is given.
pub fn at_level(audit: Audit, apart: Option<&str>) -> PyResult<Audit> {
    let level = apart.map(|name| one_called("apart", name, &Apart::ALL)).transpose()?;
    Ok(level.into_iter().fold(audit, Audit::apart))
}

/// The findings on each of `others`, and then those on `set`.
#[pyfunction]
pub fn check(
    py: Python<'_>,
    set: Set<'_>,
    others: Vec<Set<'_>>,
    search: &Search,
    apart: Option<&str>,
    threads: Option<usize>,
) -> PyResult<Vec<Vec<Found>>> {
    let source = set.source()?;
    let others: Vec<Source<'_>> = others.iter().map(Set::source).collect::<PyResult<_>>()?;
    workers::run(py, Effort::ALL_THREADS, threads, |workers| {
        let options = workers.cancel.iter().fold(search.options.clone(), Options::cancel);
        let (mut audit, mut all) =
            (at_level(Audit::with_options(&options).map_err(value_error)?, apart)?, Vec::new());
        for other in &others {
            let mut invalid = Vec::new();
            audit
                .learn(other.open(workers), |_| {}, |finding| invalid.push(found(None, &finding)))
                .map_err(stream_error)?;
            all.push(invalid);
        }
        let (mut own, sink) = (Vec::new(), Sink::new(|_| Ok(())).without_answers());
        let take = |findings: Vec<Finding>, _: &_| {
            own.extend(findings.iter().map(|it| found(Some(it.number()), it)))
        };
        audit.run(source.open(workers), sink, take).map_err(stream_error)?;
        all.push(own);
        Ok(all)
    })
}

/// Each row whose solution does not solve its puzzle, with the reason. Invalid rows are passed over.
#[pyfunction]
pub fn objections(
    py: Python<'_>,
    puzzles: Batch<'_>,
    solutions: Batch<'_>,
) -> PyResult<Vec<(usize, String)>> {
    let (puzzles, solutions) = (puzzles.rows()?, solutions.rows()?);
    let object = |(row, (puzzle, solution)): (usize, (&[u8], &[u8]))| {
        Some((row, puzzles.grid(puzzle)?.check_solution(&solutions.grid(solution)?).err()?))
    };
    workers::run(py, Effort::Open { threads: 1 }, None, |workers| {
        let pairs = puzzles.iter().zip(solutions.iter()).take_while(|_| !workers.is_cancelled());
        Ok(pairs.enumerate().filter_map(object).collect())
    })
}
