//! `grade`.

use ninefold::internal::{Grader, Replies, wilson_interval};
use ninefold::{Grade, GradeResult, Grid, Sudoku};
use numpy::{PyReadonlyArray2, PyReadwriteArray2};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::rows::{Batch, Rows, sudoku};
use crate::workers::{self, Effort};

/// In the order of `_grade.RESULTS`.
const RESULTS: [GradeResult; 3] =
    [GradeResult::Correct, GradeResult::Wrong, GradeResult::Unreadable];

/// The index of the result, and the four counts, which are -1 where they are unknown.
type Figures = [i64; 5];

/// No blank is right, so that a reward of `blanks_right / blanks` is 0.
const INVALID: Figures = [RESULTS.len() as i64, -1, 0, -1, -1];

fn figures_of(grade: &Grade) -> Figures {
    let Some(result) = RESULTS.iter().position(|&it| it == grade.result) else { return INVALID };
    [Some(result), grade.blanks, grade.blanks_right, grade.cells_right, grade.clues_changed]
        .map(|figure| figure.map_or(-1, |it| it as i64))
}

/// A prediction or a label for each puzzle.
#[derive(FromPyObject)]
pub enum Answers<'py> {
    Values(PyReadonlyArray2<'py, u8>),
    Texts(Vec<PyBackedStr>),
}

/// The same without a tie to the GIL.
enum Grids<'a> {
    Values { values: &'a [u8], size: usize },
    Texts(&'a [PyBackedStr], Box<Replies>),
}

impl Answers<'_> {
    fn grids(&self, like: &Grid) -> PyResult<Grids<'_>> {
        Ok(match self {
            Self::Values(array) => Grids::Values { values: array.as_slice()?, size: like.size() },
            Self::Texts(texts) => {
                Grids::Texts(texts, Replies::new(like.shape(), like.symbols()).into())
            }
        })
    }
}

impl Grids<'_> {
    /// Replaces `out` by the grid of `row`, and tells whether there is one.
    fn read(&self, row: usize, puzzle: &[u8], out: &mut Vec<u8>) -> bool {
        match self {
            Self::Values { values, size } => {
                let Some(own) = values.chunks_exact(size * size).nth(row) else { return false };
                own.clone_into(out);
                usize::from(out.iter().fold(0, |highest, &value| value.max(highest))) <= *size
            }
            Self::Texts(texts, replies) => {
                texts.get(row).is_some_and(|text| replies.read(text.as_bytes(), puzzle, out))
            }
        }
    }
}

/// Fills a row of `figures` for each puzzle, and a row of `answers` for each prediction that can be read.
#[pyfunction]
pub fn grade(
    py: Python<'_>,
    batch: Batch<'_>,
    predictions: Answers<'_>,
    labels: Option<Answers<'_>>,
    mut figures: PyReadwriteArray2<'_, i64>,
    mut answers: PyReadwriteArray2<'_, u8>,
    threads: Option<usize>,
) -> PyResult<()> {
    /// Even if all must be solved, so many take about a millisecond.
    const PIECE: usize = 1024;

    let rows = &batch.rows()?;
    let predictions = &predictions.grids(&rows.empty)?;
    let labels = &labels.as_ref().map(|it| it.grids(&rows.empty)).transpose()?;
    let effort = match rows.width == rows.cells() && rows.empty.size() <= 9 {
        true => Effort::Bounded { rows: rows.len(), per_thread: PIECE },
        false => Effort::Open { threads: rows.len().div_ceil(PIECE) },
    };
    let figures: &mut [Figures] = figures.as_slice_mut()?.as_chunks_mut().0;
    let cells = rows.cells();
    let results = figures.chunks_mut(PIECE).zip(answers.as_slice_mut()?.chunks_mut(PIECE * cells));
    let pieces = rows.values.chunks(PIECE * rows.width).zip(results).enumerate();
    workers::run(py, effort, threads, |workers| {
        workers.share(pieces, || {
            let mut grader = Grader(workers.solver()?);
            Ok(move |(number, (values, (out, answers))): Piece<'_>| {
                let (valid, puzzles) = valid_puzzles(rows, values);
                let read = |grids: &Grids<'_>, index: usize, out: &mut Vec<u8>| {
                    let puzzle = &values[valid[index] * rows.width..][..rows.width];
                    grids.read(number * PIECE + valid[index], puzzle, out)
                };
                let prediction = &mut |index, out: &mut Vec<u8>| {
                    let is_read = read(predictions, index, out);
                    if is_read {
                        answers[valid[index] * cells..][..cells].copy_from_slice(out);
                    }
                    is_read
                };
                let label = &mut |index, out: &mut Vec<u8>| {
                    labels.as_ref().is_some_and(|labels| read(labels, index, out))
                };
                let grades = match puzzles {
                    Puzzles::Classic(puzzles) => grader.of_sudokus(&puzzles, prediction, label),
                    Puzzles::Other(puzzles) => grader.of_grids(&puzzles, prediction, label),
                };
                out.fill(INVALID);
                valid.iter().zip(&grades).for_each(|(&at, grade)| out[at] = figures_of(grade));
                Ok(())
            })
        })
    })
}

/// The number of a piece of work, its puzzles, and the places for their figures and their answers.
type Piece<'a> = (usize, (&'a [u8], (&'a mut [Figures], &'a mut [u8])));

enum Puzzles {
    Classic(Vec<Sudoku>),
    Other(Vec<Grid>),
}

/// The valid rows of `values`: their indices, and their puzzles.
fn valid_puzzles(rows: &Rows<'_>, values: &[u8]) -> (Vec<usize>, Puzzles) {
    let all = values.chunks(rows.width).enumerate();
    if rows.are_classic() {
        let (valid, puzzles) = all.filter_map(|(at, row)| Some((at, *sudoku(row)?))).unzip();
        (valid, Puzzles::Classic(puzzles))
    } else {
        let (valid, puzzles) = all.filter_map(|(at, row)| Some((at, rows.grid(row)?))).unzip();
        (valid, Puzzles::Other(puzzles))
    }
}

/// The 95% interval for an accuracy, if anything was graded.
#[pyfunction]
pub fn interval(correct: u64, graded: u64) -> Option<(f64, f64)> {
    wilson_interval(correct, graded).map(|range| range.into_inner())
}
