//! The CSV of `ninefold solve --csv`, as the last step of a stream.

use std::io::{self, Write};

use super::record::{GridRef, Record};
use crate::format::ParseError;
use crate::jobs::{CSV_HEADER, CsvRows};
use crate::solver::Outcome;

/// Writes what [`Reader::solve`](crate::Reader::solve) gives as the command's per-puzzle CSV.
///
/// ```
/// use ninefold::{CsvWriter, Reader, Solver};
///
/// let mut csv = CsvWriter::new(Vec::new())?;
/// Reader::open("datasets/hard.txt").solve(&Solver::default(), |record, result| csv.write(&record, &result))?;
/// assert!(csv.into_inner().starts_with(b"file,line,puzzle,strategy,status,"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct CsvWriter<W> {
    out: W,
    row: Vec<u8>,
    /// The name of the last input, and the same as a cell.
    file: String,
    file_cell: Vec<u8>,
}

impl<W: Write> CsvWriter<W> {
    /// Writes the header. Each row is one write, so give it a buffered `out`.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn new(mut out: W) -> io::Result<Self> {
        out.write_all(CSV_HEADER.as_bytes())?;
        Ok(Self { out, row: Vec::new(), file: String::new(), file_cell: Vec::new() })
    }

    /// Writes the row of one record.
    ///
    /// # Errors
    /// If the output fails, or `result` is not the record's own.
    pub fn write(
        &mut self,
        record: &Record<'_>,
        result: &Result<Outcome<GridRef<'_>>, ParseError>,
    ) -> io::Result<()> {
        if self.file != record.file() {
            self.file = record.file().into();
            self.file_cell = CsvRows::file_cell(&self.file);
        }
        let rows = CsvRows::new(&self.file_cell, record.chunk.layout.notation());
        let (row, line) = (&mut self.row, record.line());
        row.clear();
        match (record.content, result) {
            (Err(fault), Err(_)) => rows.push_fault(row, line, fault),
            (Ok(GridRef::Sudoku(puzzle)), Ok(outcome)) => {
                rows.push_outcome(
                    row,
                    line,
                    puzzle,
                    &outcome.map(|it| it.to_sudoku().unwrap_or(*puzzle)),
                );
            }
            (Ok(GridRef::Grid(puzzle)), Ok(outcome)) => {
                rows.push_outcome(
                    row,
                    line,
                    puzzle,
                    &outcome.map(|it| it.to_grid().written_values()),
                );
            }
            _ => {
                return Err(io::Error::new(
                    io::ErrorKind::InvalidInput,
                    "the result is another record's",
                ));
            }
        }
        self.out.write_all(row)
    }

    /// The output, which you may have to flush.
    pub fn into_inner(self) -> W {
        self.out
    }
}
