//! `shuffle`, which fills arrays that the caller has made.

use ninefold::{Isomorphism, OtherRules, Refusal, Shape, Sudoku};
use numpy::prelude::*;
use numpy::{PyArray1, PyArrayDyn, PyReadwriteArray2};
use pyo3::prelude::*;

use crate::errors::{value_error, with_advice};
use crate::rows::{Batch, CELLS, Rows, sudoku};
use crate::workers::{self, Effort};

/// Fails if the first puzzles plainly follow other rules. An isomorphism of these would destroy them.
#[pyfunction]
pub fn require_own_rules(puzzles: Batch<'_>, labels: Option<Batch<'_>>) -> PyResult<()> {
    let (puzzles, labels) = (puzzles.rows()?, labels.as_ref().map(Batch::rows).transpose()?);
    let mut labels = labels.iter().flat_map(Rows::iter);
    let examples = puzzles.iter().map(|puzzle| (puzzle, labels.next()));
    match OtherRules::of(puzzles.empty.shape(), examples).map(Refusal::OtherRules) {
        Some(why) => Err(with_advice(why.to_string().replacen("its ", "the ", 1), &why)),
        None => Ok(()),
    }
}

/// Writes the image of each row of `puzzles`, and of their `labels`, into the array beside them. Row `i` gets the
/// isomorphism that the command gives to row `i` of its output.
#[pyfunction]
pub fn shuffle(
    py: Python<'_>,
    mut puzzles: (Batch<'_>, PyReadwriteArray2<'_, u8>),
    mut labels: Option<(Batch<'_>, PyReadwriteArray2<'_, u8>)>,
    seed: u64,
    threads: Option<usize>,
) -> PyResult<()> {
    /// The values of a piece, which is about a millisecond's work at most.
    const PIECE_VALUES: usize = 2048 * CELLS;

    let (rows, images) = (puzzles.0.rows()?, puzzles.1.as_slice_mut()?);
    let length = (PIECE_VALUES / rows.width).max(1);
    let mut of_labels = match &mut labels {
        Some((labels, images)) => Some(Part::all(&labels.rows()?, images.as_slice_mut()?, length)),
        None => None,
    };
    let pieces = Part::all(&rows, images, length)
        .map(|puzzles| (puzzles, of_labels.as_mut().and_then(Iterator::next)));
    let job = |(piece, (puzzles, labels)): (usize, (Part<'_>, Option<Part<'_>>))| {
        let mut labels = labels.map(Part::rows);
        for (number, (puzzle, image)) in ((piece * length) as u64..).zip(puzzles.rows()) {
            let change = Isomorphism::new(rows.empty.shape(), seed, number);
            change.apply(puzzle, image).map_err(value_error)?;
            if let Some((label, image)) = labels.as_mut().and_then(Iterator::next) {
                change.apply_to_label(label, puzzle, image).map_err(value_error)?;
            }
        }
        Ok(())
    };
    let effort = Effort::Bounded { rows: rows.len(), per_thread: length };
    workers::run(py, effort, threads, |workers| workers.share(pieces.enumerate(), || Ok(job)))
}

/// Some rows of one array, and the place for their images.
struct Part<'a> {
    width: usize,
    own: &'a [u8],
    images: &'a mut [u8],
}

impl<'a> Part<'a> {
    /// Each has `length` of the rows.
    fn all(
        rows: &Rows<'a>,
        images: &'a mut [u8],
        length: usize,
    ) -> impl Iterator<Item = Self> + use<'a> {
        let width = rows.width;
        let parts = rows.values.chunks(length * width).zip(images.chunks_mut(length * width));
        parts.map(move |(own, images)| Self { width, own, images })
    }

    fn rows(self) -> impl Iterator<Item = (&'a [u8], &'a mut [u8])> {
        self.own.chunks_exact(self.width).zip(self.images.chunks_exact_mut(self.width))
    }
}

type Array<'py> = Bound<'py, PyArrayDyn<u8>>;

/// The short way for a contiguous classic puzzle and its solution. `None` for anything else.
#[pyfunction]
pub fn shuffle_pair<'py>(
    puzzle: &Bound<'py, PyAny>,
    solution: &Bound<'py, PyAny>,
    seed: u64,
) -> Option<(Array<'py>, Array<'py>)> {
    let (puzzle, solution) = (puzzle.cast_exact().ok()?, solution.cast_exact().ok()?);
    let (clues, digits) = (classic_grid(puzzle)?, classic_grid(solution)?);
    let example = (&clues.digits()[..], Some(&digits.digits()[..]));
    let shape = Shape::classic();
    if !digits.solves(&clues) || OtherRules::of(shape, [example]).is_some() {
        return None;
    }
    let change = Isomorphism::new(shape, seed, 0);
    let image_of = |grid: &Sudoku, like: &Array<'py>| {
        let mut image = [0; CELLS];
        change.apply(grid.digits(), &mut image).ok()?;
        PyArray1::from_slice(like.py(), &image).reshape(like.shape()).ok()
    };
    image_of(&clues, puzzle).zip(image_of(&digits, solution))
}

fn classic_grid(array: &Array<'_>) -> Option<Sudoku> {
    let array = array.try_readonly().ok()?;
    let is_grid = array.is_c_contiguous() && matches!(array.shape(), [CELLS] | [9, 9]);
    sudoku(array.as_slice().ok().filter(|_| is_grid)?).copied()
}
