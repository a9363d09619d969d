//! The report of a search, which has a row for each record and strategy.

use std::borrow::Cow;
use std::io::{self, Write};

use super::searched::Searched;
use crate::format::{
    Fault, Format, GridRef, ParseError, Record, Value, push_report_row, push_text_cell,
};
use crate::solver::{Outcome, Status};

/// The columns after the file and the line.
pub(super) const REPORT: &str =
    "puzzle,strategy,status,solutions,solution,clues,nodes,guesses,time_ns,timing,detail";

#[inline]
pub(super) fn outcome_row<P: Searched>(
    (puzzles, index): (&P, usize),
    outcome: &Outcome<&[u8]>,
    give: impl FnOnce(&[Value<'_>]),
) {
    let conflict = (outcome.status() == Status::Conflict)
        .then(|| puzzles.conflict(index))
        .flatten()
        .map(|it| it.to_string());
    let detail = match outcome.status() {
        Status::LimitReached if outcome.timed_out() => "out of time",
        Status::LimitReached if outcome.is_cancelled() => "cancelled",
        Status::LimitReached => "out of nodes",
        Status::Multiple if !outcome.is_exhaustive() => "there may be more",
        _ => conflict.as_deref().unwrap_or_default(),
    };
    let (mut of_puzzle, mut of_solution) = (Vec::new(), Vec::new());
    give(&[
        puzzles.as_value(index, &mut of_puzzle),
        Value::Text(outcome.strategy()),
        Value::Text(outcome.status().name()),
        Value::count(outcome.solution_count()),
        outcome.solution().map_or(Value::Missing, |it| {
            puzzles.solution(index, it, Format::Line, &mut of_solution)
        }),
        Value::count(puzzles.clues(index)),
        Value::count(outcome.nodes()),
        Value::count(outcome.guesses()),
        Value::count(outcome.time_ns()),
        Value::Text(outcome.timing().name()),
        Value::Text(detail),
    ]);
}

pub(super) fn fault_row(record: Record<'_>, fault: &Fault, give: impl FnOnce(&[Value<'_>])) {
    let (excerpt, detail) =
        (fault.excerpt.replace(char::is_control, "\u{fffd}"), fault.detail(record.line()));
    let mut values = [Value::Missing; 11];
    (values[0], values[2], values[10]) =
        (Value::Text(&excerpt), Value::Text("invalid"), Value::Text(&detail));
    give(&values);
}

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
    /// Buffers for the name of the input as a cell, and for the row.
    file: Vec<u8>,
    row: Vec<u8>,
}

impl<W: Write> CsvWriter<W> {
    /// Writes the header. Each row is one write, so give it a buffered `out`.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn new(mut out: W) -> io::Result<Self> {
        writeln!(out, "file,line,{REPORT}")?;
        Ok(Self { out, file: Vec::new(), row: Vec::new() })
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
        self.file.clear();
        self.row.clear();
        push_text_cell(&mut self.file, record.file());
        let give =
            |values: &[Value<'_>]| push_report_row(&mut self.row, &self.file, *record, values);
        match (record.content(), result) {
            (Err(fault), Err(_)) => fault_row(*record, fault, give),
            (Ok(index), Ok(outcome)) => {
                let outcome = outcome.map(|solution| match solution {
                    GridRef::Sudoku(sudoku) => Cow::from(&sudoku.0[..]),
                    GridRef::Grid(grid) => grid.to_values().into(),
                });
                outcome_row((record.puzzles(), index), &outcome.view(|values| &values[..]), give);
            }
            _ => {
                return Err(io::Error::new(
                    io::ErrorKind::InvalidInput,
                    "the result is another record's",
                ));
            }
        }
        self.out.write_all(&self.row)
    }

    /// The output, which you may have to flush.
    pub fn into_inner(self) -> W {
        self.out
    }
}
