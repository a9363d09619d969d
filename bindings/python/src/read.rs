//! From files and strings to rows.

use std::io;
use std::path::PathBuf;

use ninefold::{
    Grid, GridRef, InputFormat, Reader, Record, Refusal, StreamError, StreamErrorKind, Sudoku,
    Symbols,
};
use numpy::{IntoPyArray, PyArray1, PyReadwriteArray2};
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyList, PyString};

use crate::arrow::Table;
use crate::errors::{stream_error, with_advice};
use crate::hints::Hints;
use crate::rows::{CELLS, INVALID};
use crate::workers::{self, Effort, Workers};

/// The values of all rows, the width of one, the size of the grids, each invalid row's cause, and
/// the hints with the symbols of the first row, unless that is a plain classic one.
type Read<'py> = (Bound<'py, PyArray1<u8>>, usize, usize, Vec<(usize, String)>, Option<Hints>);

/// Rows as they arrive. The first valid one sets their size.
#[derive(Default)]
struct Collector {
    values: Vec<u8>,
    count: usize,
    /// The size and the width, once a row has shown them.
    extent: Option<(usize, usize)>,
    faults: Vec<(usize, String)>,
    stops_at_fault: bool,
    symbols: Option<Symbols>,
}

impl Collector {
    fn new(stops_at_fault: bool) -> Self {
        Self { stops_at_fault, ..Self::default() }
    }

    fn has_stopped(&self) -> bool {
        self.stops_at_fault && !self.faults.is_empty()
    }

    /// `place` goes before the cause of a fault. It fails to end a stream, once it has stopped.
    fn push(
        &mut self,
        puzzle: Result<GridRef<'_>, String>,
        place: impl Fn() -> String,
    ) -> io::Result<()> {
        let pushed = puzzle.and_then(|puzzle| match puzzle {
            GridRef::Sudoku(sudoku) => self.push_values(9, sudoku.digits()),
            GridRef::Grid(grid) => {
                if self.extent.is_none() {
                    self.symbols = Some(grid.symbols().clone());
                }
                self.push_values(grid.size(), &grid.to_values())
            }
        });
        if let Err(cause) = pushed {
            self.faults.push((self.count, place() + &cause));
        }
        self.count += 1;
        if self.has_stopped() { Err(io::ErrorKind::InvalidData.into()) } else { Ok(()) }
    }

    /// Where any row has pencilmarks, all are written with them.
    fn push_values(&mut self, own_size: usize, own: &[u8]) -> Result<(), String> {
        let (size, mut width) = *self.extent.get_or_insert((own_size, own.len()));
        if own_size != size {
            return Err(format!(
                "it is {own_size}x{own_size}, and those before it are {size}x{size}"
            ));
        }
        if own.len() > width {
            self.values = as_pencilmarks(&self.values, size).collect();
            width = own.len();
            self.extent = Some((size, width));
        }
        self.values.resize(self.count * width, INVALID);
        match own.len() == width {
            true => self.values.extend_from_slice(own),
            false => self.values.extend(as_pencilmarks(own, size)),
        }
        Ok(())
    }

    fn finish<'py>(mut self, py: Python<'py>, hints: &Hints) -> Read<'py> {
        let usual = hints.size().unwrap_or(9);
        let (size, width) = self.extent.unwrap_or((usual, usual * usual));
        self.values.resize(self.count * width, INVALID);
        let as_written = self.symbols.map(|symbols| {
            let mut hints = hints.0.clone();
            hints.symbols = Some(symbols);
            Hints(hints)
        });
        (self.values.into_pyarray(py), width, size, self.faults, as_written)
    }
}

fn as_pencilmarks(values: &[u8], size: usize) -> impl Iterator<Item = u8> {
    values.iter().flat_map(move |&value| {
        (1..=size as u8).map(move |place| match value {
            0 => place,
            _ if value == place || value == INVALID => value,
            _ => 0,
        })
    })
}

/// A file, by its path or by its name and its bytes, or a table in memory.
#[derive(FromPyObject)]
pub enum File {
    Bytes(String, PyBackedBytes),
    Path(PathBuf),
    Table(Py<Table>),
}

#[pyfunction]
pub fn read<'py>(
    py: Python<'py>,
    file: File,
    hints: &Hints,
    stops_at_fault: bool,
    threads: Option<usize>,
) -> PyResult<Read<'py>> {
    let mut rows = Collector::new(stops_at_fault);
    workers::run(py, Effort::ALL_THREADS, threads, |workers| {
        let reader = match &file {
            File::Bytes(name, bytes) => Reader::new(name, &bytes[..]),
            File::Path(path) => Reader::open(path),
            File::Table(table) => table.get().reader("the table"),
        };
        let result = stream(reader, hints.0.clone(), workers, |record| {
            let puzzle = record.puzzle();
            let line =
                puzzle.as_ref().err().and_then(|fault| fault.line()).unwrap_or(record.line());
            rows.push(puzzle.map_err(|fault| fault.to_string()), || match file {
                File::Table(_) => String::new(),
                _ => format!("{}:{line}: ", record.file()),
            })
        });
        if rows.has_stopped() { Ok(()) } else { result.map_err(stream_error) }
    })?;
    Ok(rows.finish(py, hints))
}

fn stream(
    reader: Reader<'_>,
    hints: ninefold::Hints,
    workers: &Workers,
    sink: impl FnMut(Record<'_>) -> io::Result<()> + Send,
) -> Result<(), StreamError> {
    workers.applied_to(reader).hints(hints).for_each(sink).map(drop)
}

/// Fills `out` if every item is a string of 81 digits and dots, and tells whether they all are.
#[pyfunction]
pub fn parse_plain(
    items: &Bound<'_, PyList>,
    mut out: PyReadwriteArray2<'_, u8>,
) -> PyResult<bool> {
    let parse = |(item, row): (Bound<'_, PyAny>, &mut [u8; CELLS])| {
        let text = item.cast::<PyString>().ok()?.to_str().ok()?;
        *row = *Sudoku::from_line(text.as_bytes())?.digits();
        Some(())
    };
    Ok(items.iter().zip(out.as_slice_mut()?.as_chunks_mut().0).try_for_each(parse).is_some())
}

/// Reads one puzzle from each text.
///
/// The texts of one line are read together, like the lines of a file. That is quicker, and all of
/// them show the alphabet. Each of the others is read on its own.
#[pyfunction]
pub fn parse<'py>(
    py: Python<'py>,
    texts: Vec<PyBackedStr>,
    hints: &Hints,
    stops_at_fault: bool,
    threads: Option<usize>,
) -> PyResult<Read<'py>> {
    let mut rows = Collector::new(stops_at_fault);
    workers::run(py, Effort::Open { threads: texts.len() / 1000 }, threads, |workers| {
        let one_line = |text: &'_ str| !text.contains(['\n', '\r']);
        let lines =
            texts.iter().map(|text| Some(text.trim()).filter(|it| one_line(it)).unwrap_or(""));
        let lines = lines.collect::<Vec<_>>().join("\n");
        let mut as_lines = hints.0.clone();
        as_lines.format = Some(InputFormat::Lines);
        as_lines.is_strict = true;

        let mut refusal = None;
        let mut catch_up = |rows: &mut Collector, count: usize| {
            while rows.count < count && !workers.is_cancelled() {
                let puzzle = parse_alone(&texts[rows.count], hints).map_err(|error| {
                    refusal = Some(error);
                    io::ErrorKind::InvalidData
                })?;
                rows.push(puzzle.as_ref().map(GridRef::Grid).map_err(String::clone), String::new)?;
            }
            Ok::<(), io::Error>(())
        };
        let result =
            stream(Reader::new("the strings", lines.as_bytes()), as_lines, workers, |record| {
                catch_up(&mut rows, record.line() as usize - 1)?;
                rows.push(record.puzzle().map_err(|fault| fault.to_string()), String::new)
            });
        let error = result.err();
        if let Some(ambiguity) = error.as_ref().and_then(ambiguity) {
            return Err(ambiguity);
        }
        // Those that the stream has not reached tell their own faults.
        if error.is_none_or(|error| error.kind() != StreamErrorKind::Sink) {
            drop(catch_up(&mut rows, texts.len()));
        }
        refusal.map_or(Ok(()), Err)
    })?;
    Ok(rows.finish(py, hints))
}

/// The outer error is for a text that a hint would settle.
fn parse_alone(text: &str, hints: &Hints) -> PyResult<Result<Grid, String>> {
    if text.trim().is_empty() {
        return Ok(Err("the text is empty".into()));
    }
    match Grid::read(text, &hints.0) {
        Ok(parsed) => Ok(parsed.map_err(|fault| match fault.line() {
            Some(line) if line > 1 => format!("line {line}: {fault}"),
            _ => fault.to_string(),
        })),
        Err(error) => ambiguity(&error).map_or_else(|| Ok(Err(error.to_string())), Err),
    }
}

fn ambiguity(error: &StreamError) -> Option<PyErr> {
    let why: &Refusal = error.refusal().filter(|_| error.kind() == StreamErrorKind::Ambiguous)?;
    Some(with_advice(format!("the text is ambiguous: {why}"), why))
}
