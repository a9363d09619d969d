//! Puzzles as the rows of an array of bytes.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ninefold::{Grid, OutputFormat, Sudoku};
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::errors::value_error;
use crate::hints::Hints;
use crate::workers::{self, Effort};

/// Of a classic grid.
pub const CELLS: usize = 81;

/// What fills the row of a puzzle that could not be read. No grid is large enough to hold it.
pub const INVALID: u8 = u8::MAX;

/// The attributes of `_batch.Batch` that this module needs.
#[derive(FromPyObject)]
pub struct Batch<'py> {
    rows: PyReadonlyArray2<'py, u8>,
    size: usize,
    hints: Bound<'py, Hints>,
}

impl Batch<'_> {
    pub fn rows(&self) -> PyResult<Rows<'_>> {
        let (empty, width) = (self.hints.get().empty_grid(self.size)?, self.rows.shape()[1]);
        if ![empty.size().pow(2), empty.size().pow(3)].contains(&width) {
            return Err(value_error(format!("{width} values make no {} grid", empty.shape())));
        }
        Ok(Rows { values: self.rows.as_slice()?, width, empty })
    }
}

/// A row has a value for each cell, or else a pencilmark's place for each value of each cell.
pub struct Rows<'a> {
    pub values: &'a [u8],
    pub width: usize,
    /// It has their shape and their symbols.
    pub empty: Grid,
}

impl<'a> Rows<'a> {
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn cells(&self) -> usize {
        self.empty.size().pow(2)
    }

    pub fn iter(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        self.values.chunks_exact(self.width)
    }

    /// Whether each valid row is a [`Sudoku`].
    pub fn are_classic(&self) -> bool {
        self.width == CELLS && self.empty.shape().is_classic()
    }

    /// The rows, which are valid, for a `job` that takes no other kind.
    pub fn classic(&self, job: &str) -> PyResult<&'a [Sudoku]> {
        if !self.are_classic() {
            let kind = self.kind();
            return Err(value_error(format!("{job} takes classic 9x9 clues, not {kind} puzzles")));
        }
        Sudoku::from_rows(self.values.as_chunks().0).map_err(value_error)
    }

    /// The first value of `row` that cannot stand where it does.
    #[inline]
    pub fn faulty_cell(&self, row: &[u8]) -> Option<usize> {
        let size = self.empty.size();
        if self.width != size * size {
            let is_misplaced = |&at: &usize| ![0, at % size + 1].contains(&usize::from(row[at]));
            return (0..row.len()).find(is_misplaced);
        }
        // A maximum has no early exit, so it compiles to vector code.
        let highest = row.iter().fold(0, |highest, &value| value.max(highest));
        let is_too_high = |&value: &u8| usize::from(value) > size;
        is_too_high(&highest).then(|| row.iter().position(is_too_high))?
    }

    /// `None` if the row is invalid.
    pub fn grid(&self, row: &[u8]) -> Option<Grid> {
        self.empty.refilled(row).ok()
    }

    /// Such as `16x16` or `9x9 pencilmark`.
    pub fn kind(&self) -> String {
        let marks = if self.width == self.cells() { "" } else { " pencilmark" };
        format!("{}{marks}", self.empty.shape())
    }
}

/// `None` if the row is invalid.
#[inline]
pub fn sudoku(row: &[u8]) -> Option<&Sudoku> {
    Sudoku::from_rows(row.as_chunks().0).ok()?.first()
}

/// Fails unless the puzzles are of the one kind that `job` takes.
#[pyfunction]
pub fn require_classic(batch: Batch<'_>, job: &str) -> PyResult<()> {
    Rows { values: &[], ..batch.rows()? }.classic(job).map(drop)
}

/// The first `most` invalid rows, each with the index of its first faulty value.
#[pyfunction]
pub fn faulty_cells(
    py: Python<'_>,
    batch: Batch<'_>,
    most: usize,
    threads: Option<usize>,
) -> PyResult<Vec<(usize, usize)>> {
    /// Checking this many rows in one go is as fast as memory is.
    const BLOCK_ROWS: usize = 4096;
    /// Checking this many takes longer than starting a thread.
    const ROWS_PER_THREAD: usize = 100_000;

    let rows = batch.rows()?;
    let may_have_fault = AtomicBool::new(rows.width != rows.cells());
    let check = |block: &[u8]| {
        if !may_have_fault.load(Relaxed) && rows.faulty_cell(block).is_some() {
            may_have_fault.store(true, Relaxed);
        }
        Ok(())
    };
    let effort = Effort::Bounded { rows: rows.len(), per_thread: ROWS_PER_THREAD };
    workers::run(py, effort, threads, |workers| {
        workers.share(rows.values.chunks(BLOCK_ROWS * rows.width), || Ok(check))?;
        let suspects = rows.iter().take_while(|_| may_have_fault.load(Relaxed)).enumerate();
        let faults = suspects.filter_map(|(index, row)| Some((index, rows.faulty_cell(row)?)));
        Ok(faults.take(most).collect())
    })
}

#[pyfunction]
pub fn to_text(py: Python<'_>, batch: Batch<'_>, format: &str) -> PyResult<Vec<String>> {
    let format = match format {
        "line" => OutputFormat::Line,
        "grid" => OutputFormat::Grid,
        "pretty" => OutputFormat::Pretty,
        _ => return Err(value_error(format!("format is line, grid or pretty, not {format:?}"))),
    };
    let rows = batch.rows()?;
    let write = |row| {
        py.check_signals()?;
        Ok(rows.grid(row).map_or_else(|| "INVALID".into(), |grid| grid.to_text(format)))
    };
    rows.iter().map(write).collect()
}
