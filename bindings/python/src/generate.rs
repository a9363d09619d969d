//! `generate`.

use std::time::Duration;

use ninefold::{Audit, Generator, Solver, Symmetry};
use numpy::PyReadwriteArray2;
use pyo3::prelude::*;

use crate::audit::at_level;
use crate::errors::{stream_error, value_error};
use crate::hints::Hints;
use crate::sets::{Set, Source};
use crate::workers::{self, Effort};

const SYMMETRIES: [(&str, Symmetry); 6] = [
    ("none", Symmetry::None),
    ("half-turn", Symmetry::HalfTurn),
    ("quarter-turn", Symmetry::QuarterTurn),
    ("mirror", Symmetry::Mirror),
    ("diagonal", Symmetry::Diagonal),
    ("full", Symmetry::Full),
];

/// The attributes of `_generate.Request`.
#[derive(FromPyObject)]
pub struct Request {
    seed: u64,
    start: u64,
    clues: Option<(usize, usize)>,
    symmetry: String,
    pattern: Option<String>,
    levels: Option<(u8, u8)>,
    se: Option<(f64, f64)>,
    technique: Option<String>,
    is_distinct: bool,
    apart: Option<String>,
    size: usize,
    timeout: Option<f64>,
}

impl Request {
    fn generator(&self) -> PyResult<Generator> {
        let Some(&(_, symmetry)) = SYMMETRIES.iter().find(|(name, _)| *name == self.symmetry)
        else {
            let names = SYMMETRIES.map(|(name, _)| name).join(", ");
            return Err(value_error(format!(
                "symmetry is one of {names}, not {:?}",
                self.symmetry
            )));
        };
        let generator = Generator::new(self.seed).symmetry(symmetry);
        let clues = self.clues.map(|(least, most)| least..=most);
        let generator = clues.into_iter().fold(generator, Generator::clues);
        let pattern = self.pattern.as_deref().map(str::parse).transpose().map_err(value_error)?;
        let generator = pattern.into_iter().fold(generator, Generator::pattern);
        let timeout =
            self.timeout.map(Duration::try_from_secs_f64).transpose().map_err(value_error)?;
        let generator = timeout.into_iter().fold(generator, Generator::timeout);
        let scores = self.se.map(|(least, most)| least..=most);
        let generator = scores.into_iter().fold(generator, Generator::se);
        let generator = self.technique.iter().fold(generator, Generator::technique);
        let levels = self.levels.map(|(least, most)| least..=most);
        Ok(levels.into_iter().fold(generator, Generator::difficulties))
    }
}

/// Fills `out` from its start, and returns the number of puzzles. None is in one of `others`.
#[pyfunction]
pub fn generate(
    py: Python<'_>,
    request: Request,
    hints: &Hints,
    others: Vec<Set<'_>>,
    mut out: PyReadwriteArray2<'_, u8>,
    threads: Option<usize>,
) -> PyResult<usize> {
    let (generator, empty) = (request.generator()?, hints.empty_grid(request.size)?);
    let others: Vec<Source<'_>> = others.iter().map(Set::source).collect::<PyResult<_>>()?;
    let (out, shape) = (out.as_slice_mut()?, empty.shape());
    let cells = shape.size().pow(2);
    let count = out.len() / cells;
    let effort =
        if others.is_empty() { Effort::Open { threads: count } } else { Effort::ALL_THREADS };
    workers::run(py, effort, threads, |workers| {
        let generator = workers.cancel.iter().fold(generator, Generator::cancel);
        let mut filled = 0;
        let take = &mut |values: &[u8]| {
            out[filled..][..values.len()].copy_from_slice(values);
            filled += values.len();
        };
        let (solver, threads) = (Solver::default(), workers.threads);
        let made = if request.is_distinct {
            let mut audit = at_level(Audit::new(), request.apart.as_deref())?;
            for other in &others {
                let mut unread = None;
                audit
                    .learn(other.open(workers), |_| {}, |finding| _ = unread.get_or_insert(finding))
                    .map_err(stream_error)?;
                if let Some(finding) = unread {
                    return Err(value_error(finding));
                }
            }
            let wanted = (count as u64, &mut audit);
            generator.stream_new(shape, wanted, &solver, threads, take)
        } else {
            let numbers = request.start..request.start.saturating_add(count as u64);
            generator.stream(shape, numbers, &solver, threads, take)
        };
        made.map(|()| filled / cells).map_err(value_error)
    })
}
