//! `canon` and `shuffle`. Each fills arrays that the caller has made.

use ninefold::Sudoku;
use ninefold::internal::{
    CELLS, ClassicIsomorphism, Example, Forms, Isomorphism, OPENING_PUZZLES, Random, Refusal,
    classic_shape, is_zero_based, other_rules,
};
use numpy::prelude::*;
use numpy::{PyArray1, PyArrayDyn, PyReadwriteArray2};
use pyo3::prelude::*;

use crate::errors::{value_error, with_advice};
use crate::rows::{Batch, Rows, sudoku};
use crate::workers::{self, Effort};

#[pyfunction]
pub fn canon(
    py: Python<'_>,
    batch: Batch<'_>,
    is_of_pattern: bool,
    mut out: PyReadwriteArray2<'_, u8>,
    threads: Option<usize>,
) -> PyResult<()> {
    /// A form takes from microseconds to, for a 6x6, a millisecond or two.
    const PIECE: usize = 16;

    let (rows, out) = (&batch.rows()?, out.as_slice_mut()?);
    if is_of_pattern {
        rows.classic("a pattern's form")?;
    }
    let pieces = rows.values.chunks(PIECE * rows.width).zip(out.chunks_mut(PIECE * rows.width));
    let effort = Effort::Bounded { rows: rows.len(), per_thread: PIECE };
    workers::run(py, effort, threads, |workers| {
        workers.share(pieces, || {
            let mut forms = Forms::default();
            Ok(move |(piece, out): (&[u8], &mut [u8])| {
                for (row, out) in piece.chunks(rows.width).zip(out.chunks_mut(rows.width)) {
                    let form = match sudoku(row).filter(|_| rows.are_classic()) {
                        Some(grid) if is_of_pattern => Some(forms.of_pattern(grid).digits().into()),
                        Some(grid) => Some(forms.of_sudoku(grid).digits().into()),
                        None => rows.grid(row).and_then(|grid| forms.of_grid(&grid)),
                    };
                    let form = form.filter(|form| form.len() == out.len());
                    out.copy_from_slice(&form.ok_or_else(|| has_no_form(rows))?);
                }
                Ok(())
            })
        })
    })
}

fn has_no_form(rows: &Rows<'_>) -> PyErr {
    let kind = rows.kind();
    value_error(format!(
        "only 4x4, 6x6 and 9x9 clues in plain boxes have a minlex form, not {kind} puzzles"
    ))
}

/// Some rows of one array, and the place for their images.
struct Part<'a> {
    rows: &'a Rows<'a>,
    own: &'a [u8],
    images: &'a mut [u8],
}

impl<'a> Part<'a> {
    fn row(&self, index: usize) -> &'a [u8] {
        &self.own[index * self.rows.width..][..self.rows.width]
    }
}

/// Fails if the first puzzles plainly follow other rules. An isomorphism of these would destroy them.
#[pyfunction]
pub fn require_own_rules(puzzles: Batch<'_>, labels: Option<Batch<'_>>) -> PyResult<()> {
    let (puzzles, labels) = (puzzles.rows()?, labels.as_ref().map(Batch::rows).transpose()?);
    let size = puzzles.empty.size();
    let mut labels = labels.iter().flat_map(Rows::iter);
    let opening = puzzles.iter().take(OPENING_PUZZLES).map(|puzzle| {
        let label = labels.next().map(|label| one_based(label, puzzle, size));
        (puzzle, label)
    });
    let opening: Vec<_> = opening.collect();
    let examples: Vec<Example<'_>> =
        opening.iter().map(|(puzzle, label)| (*puzzle, label.as_deref())).collect();
    match other_rules(puzzles.empty.shape(), &examples).map(Refusal::OtherRules) {
        Some(why) => Err(with_advice(why.to_string().replacen("its ", "the ", 1), &why)),
        None => Ok(()),
    }
}

fn one_based(label: &[u8], puzzle: &[u8], size: usize) -> Vec<u8> {
    let offset = u8::from(is_zero_based(label, puzzle, size));
    label.iter().map(|value| value.saturating_add(offset)).collect()
}

/// Gives row `i` of every batch the same isomorphism, which comes from stream `i` of `seed`.
#[pyfunction]
pub fn shuffle(
    py: Python<'_>,
    batches: Vec<Batch<'_>>,
    mut outs: Vec<PyReadwriteArray2<'_, u8>>,
    seed: u64,
    threads: Option<usize>,
) -> PyResult<()> {
    /// The values of a piece, which is about a millisecond's work at most.
    const PIECE_VALUES: usize = 2048 * CELLS;

    let all: Vec<Rows<'_>> = batches.iter().map(Batch::rows).collect::<PyResult<_>>()?;
    let Some(first) = all.first() else { return Ok(()) };
    let length = (PIECE_VALUES / first.width).max(1);
    let mut pieces: Vec<Vec<Part<'_>>> =
        (0..first.len().div_ceil(length)).map(|_| Vec::new()).collect();
    for (rows, out) in all.iter().zip(&mut outs) {
        let size = length * rows.width;
        let parts = rows.values.chunks(size).zip(out.as_slice_mut()?.chunks_mut(size));
        for (piece, (own, images)) in pieces.iter_mut().zip(parts) {
            piece.push(Part { rows, own, images });
        }
    }
    let are_classic = all.iter().all(Rows::are_classic);
    let job = |(number, mut parts): (usize, Vec<Part<'_>>)| {
        for index in 0..parts[0].own.len() / first.width {
            let random = &mut Random::new(seed, (number * length + index) as u64);
            let has_zero_based_label = parts.get(1).is_some_and(|labels| {
                is_zero_based(labels.row(index), parts[0].row(index), first.empty.size())
            });
            let is_done = if are_classic && !has_zero_based_label {
                shuffle_classic(&mut parts, index, random)
            } else if are_classic {
                let change = ClassicIsomorphism::from_word(random.word());
                let apply = |row: &[u8]| Some(change.apply(sudoku(row)?).digits().into());
                shuffle_any(&mut parts, index, has_zero_based_label, apply)
            } else {
                let change = Isomorphism::of_shape(first.empty.shape(), random);
                let apply = |row: &[u8]| Some(change.apply_to_values(row));
                shuffle_any(&mut parts, index, has_zero_based_label, apply)
            };
            is_done.ok_or_else(|| value_error("the array changed during the call"))?;
        }
        Ok(())
    };
    let effort = Effort::Bounded { rows: first.len(), per_thread: length };
    workers::run(py, effort, threads, |workers| {
        workers.share(pieces.into_iter().enumerate(), || Ok(job))
    })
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
    if !digits.solves(&clues) || other_rules(classic_shape(), &[example]).is_some() {
        return None;
    }
    let change = ClassicIsomorphism::from_word(Random::new(seed, 0).word());
    let image_of = |grid: &Sudoku, like: &Array<'py>| {
        PyArray1::from_slice(like.py(), change.apply(grid).digits()).reshape(like.shape()).ok()
    };
    image_of(&clues, puzzle).zip(image_of(&digits, solution))
}

fn classic_grid(array: &Array<'_>) -> Option<Sudoku> {
    let array = array.try_readonly().ok()?;
    let is_grid = array.is_c_contiguous() && matches!(array.shape(), [CELLS] | [9, 9]);
    sudoku(array.as_slice().ok().filter(|_| is_grid)?).copied()
}

#[inline]
fn shuffle_classic(parts: &mut [Part<'_>], index: usize, random: &mut Random) -> Option<()> {
    let change = ClassicIsomorphism::from_word(random.word());
    for Part { own, images, .. } in parts {
        let grid = sudoku(own.as_chunks::<CELLS>().0.get(index)?)?;
        *images.as_chunks_mut().0.get_mut(index)? = *change.apply(grid).digits();
    }
    Some(())
}

fn shuffle_any(
    parts: &mut [Part<'_>],
    index: usize,
    has_zero_based_label: bool,
    apply: impl Fn(&[u8]) -> Option<Vec<u8>>,
) -> Option<()> {
    for (part, offset) in parts.iter_mut().zip([0, u8::from(has_zero_based_label)]) {
        let row: Vec<u8> =
            part.row(index).iter().map(|value| value.saturating_add(offset)).collect();
        if part.rows.faulty_cell(&row).is_some() {
            return None;
        }
        let image = part.images.chunks_mut(row.len()).nth(index)?;
        for (place, value) in image.iter_mut().zip(apply(&row)?) {
            *place = value - offset;
        }
    }
    Some(())
}
