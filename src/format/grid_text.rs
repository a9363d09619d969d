//! Writing a grid.

use super::cells::Cells;
use super::csv_cell::{Guard, Guarded, push_row};
use super::notation::{Notation, locate};
use super::output_format::OutputFormat;
use super::text::{FEWEST_CELLS, span_in};
use crate::grid::{Grid, Shape, Sudoku, Symbols};

/// How a grid is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// All cells on one line
    Line,
    /// Bare rows
    Grid,
    /// Rows with the boxes drawn, for people
    Pretty,
}

impl Format {
    /// The one in which `form` has its grids.
    pub fn of(form: OutputFormat) -> Self {
        match form {
            OutputFormat::Grid => Self::Grid,
            OutputFormat::Pretty => Self::Pretty,
            _ => Self::Line,
        }
    }

    /// Whether an empty line goes between two grids in these formats.
    pub fn is_apart_from(self, next: Self) -> bool {
        self != Self::Line || next != Self::Line
    }
}

impl Grid {
    /// The grid in rows for [`OutputFormat::Grid`] and [`OutputFormat::Pretty`], and else on one line. Pencilmarks
    /// are always on one line. The text ends without a line feed.
    pub fn to_text(&self, form: OutputFormat) -> String {
        let mut text = Vec::new();
        push_values(&mut text, self.shape(), self.symbols(), &self.to_values(), Format::of(form));
        String::from_utf8_lossy(text.trim_ascii_end()).into()
    }
}

/// Appends `grid` and its final line feed.
#[inline(always)]
pub(crate) fn push_sudoku(out: &mut Vec<u8>, grid: &Sudoku, format: Format) {
    let mut push_line = |symbols: &[u8]| {
        out.extend_from_slice(symbols);
        out.push(b'\n');
    };
    match format {
        Format::Line => push_line(&grid.to_line()),
        Format::Grid => grid.to_line().chunks(9).for_each(push_line),
        Format::Pretty => push_pretty(out, Shape::classic(), Symbols::digits(), &grid.0),
    }
}

impl Notation {
    /// Appends a row of a table. A grid that starts with a dash may be taken for a formula, and the usual
    /// apostrophe would add to its cells. So such a grid is written with dots.
    pub(super) fn push_row<T: AsRef<[u8]>>(
        &self,
        out: &mut Vec<u8>,
        cells: impl IntoIterator<Item = T>,
        delimiter: u8,
        guard: Guard,
    ) -> Guarded {
        /// A cell, or else what replaces it.
        struct Safe<T>(T, Option<Vec<u8>>);

        impl<T: AsRef<[u8]>> AsRef<[u8]> for Safe<T> {
            fn as_ref(&self) -> &[u8] {
                self.1.as_deref().unwrap_or(self.0.as_ref())
            }
        }

        let safe = |cell: T| {
            let is_at_risk = cell.as_ref().len() >= FEWEST_CELLS && guard.applies_to(cell.as_ref());
            let dotted = is_at_risk.then(|| self.with_dots(cell.as_ref().trim_ascii_start()));
            Safe(cell, dotted.flatten())
        };
        push_row(out, cells.into_iter().map(safe), delimiter, guard)
    }

    /// `text` with a dot for each blank of its grid, if it has one.
    fn with_dots(&self, text: &[u8]) -> Option<Vec<u8>> {
        let (text, mut read) = (self.alphabet.simplify(text), Cells::default());
        self.read_any(&text, &mut read).ok()?;
        let (mut out, mut copied) = (Vec::new(), 0);
        let cells = locate(&self.alphabet, &text).ok()?.1.texts.into_iter().zip(read.values);
        for (blank, _) in cells.filter(|&(_, value)| value == 0) {
            out.extend_from_slice(&text[copied..span_in(&text, blank).start]);
            out.push(b'.');
            copied = span_in(&text, blank).end;
        }
        out.extend_from_slice(&text[copied..]);
        Some(out)
    }

    /// Appends the grid of `values` in this input's symbols, and its final line feed.
    #[inline]
    pub fn push_grid(&self, out: &mut Vec<u8>, values: &[u8], format: Format) {
        match values.try_into() {
            Ok(digits) if self.is_plain && format == Format::Line => {
                push_sudoku(out, &Sudoku(digits), Format::Line)
            }
            _ => self.push_any_grid(out, values, format),
        }
    }

    /// It stays out of line, so that the common case above is small enough to go into its caller.
    #[inline(never)]
    fn push_any_grid(&self, out: &mut Vec<u8>, values: &[u8], format: Format) {
        match values.try_into() {
            Ok(digits) if self.is_plain => push_sudoku(out, &Sudoku(digits), format),
            _ => push_values(out, &self.shape, self.symbols(), values, format),
        }
    }
}

/// Appends a grid's values, or its pencilmarks' places, and the final line feed.
fn push_values(out: &mut Vec<u8>, shape: &Shape, symbols: &Symbols, values: &[u8], format: Format) {
    match format {
        // Pencilmarks have no other form.
        _ if values.len() != shape.cells() => push_line(out, symbols, values),
        Format::Line => push_line(out, symbols, values),
        Format::Grid => values.chunks(shape.size()).for_each(|row| push_line(out, symbols, row)),
        Format::Pretty => push_pretty(out, shape, symbols, values),
    }
}

/// Appends `values` on one line, and its line feed.
pub(crate) fn push_line(out: &mut Vec<u8>, symbols: &Symbols, values: &[u8]) {
    if let Some(bytes) = symbols.bytes() {
        out.extend(values.iter().map(|&value| bytes[usize::from(value)]));
        return out.push(b'\n');
    }
    for (index, &value) in values.iter().enumerate() {
        if index > 0 && symbols.is_spaced() {
            out.push(b' ');
        }
        out.extend_from_slice(symbols.or_blank(value).as_bytes());
    }
    out.push(b'\n');
}

/// Boxes need a line only after each few cells, and a jigsaw leaves room for one after every cell.
fn push_pretty(out: &mut Vec<u8>, shape: &Shape, symbols: &Symbols, values: &[u8]) {
    let side = if shape.has_regions() { 1 } else { shape.size() };
    let (step, width) =
        (shape.box_size().unwrap_or((side, side)), if symbols.is_spaced() { 2 } else { 1 });
    let walls = Walls { size: shape.size(), step, width, region: &|cell| shape.region_of(cell) };
    out.extend(walls.around(symbols, values).bytes());
}

/// The borders between the regions of a square grid.
pub(crate) struct Walls<'a> {
    pub size: usize,
    /// After how many rows, and columns, there may be one.
    pub step: (usize, usize),
    /// Of a cell's symbol.
    pub width: usize,
    pub region: &'a dyn Fn(usize) -> usize,
}

impl Walls<'_> {
    pub fn around(&self, symbols: &Symbols, values: &[u8]) -> String {
        let Self { size, step: (box_rows, box_columns), width, region } = *self;
        // Rows and columns count from 1 here, so that 0 is outside the grid like `size + 1`.
        let region = |row: usize, column: usize| {
            ((1..=size).contains(&row) && (1..=size).contains(&column))
                .then(|| region((row - 1) * size + column - 1))
        };
        let is_wall = |row, column| region(row, column) != region(row, column + 1);
        let is_floor = |row, column| region(row, column) != region(row + 1, column);
        let mut text = String::new();
        for row in 0..=size {
            for column in (0..=size).filter(|_| row > 0) {
                if column > 0 {
                    text += &format!(
                        " {:>width$}",
                        symbols.or_blank(values[(row - 1) * size + column - 1])
                    );
                }
                if column % box_columns == 0 {
                    text += [" ", ""][usize::from(column == 0)];
                    text.push(if is_wall(row, column) { '|' } else { ' ' });
                }
            }
            text += if row > 0 { "\n" } else { "" };
            for column in (0..=size).step_by(box_columns).filter(|_| row % box_rows == 0) {
                if column > 0 {
                    text += &if is_floor(row, column) { "-" } else { " " }
                        .repeat(box_columns * (width + 1) + 1);
                }
                let (across, down) = (
                    is_floor(row, column) || is_floor(row, column + 1),
                    is_wall(row, column) || is_wall(row + 1, column),
                );
                text.push([[' ', '|'], ['-', '+']][usize::from(across)][usize::from(down)]);
                text += if column == size { "\n" } else { "" };
            }
        }
        text
    }
}
