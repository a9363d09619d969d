//! One record of a batch, as jobs and sinks see it.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::batch::Batch;
use super::error::{ParseError, Refusal};
use super::failure::StreamError;
use super::fields::{ColumnKey, Field, Written, push_object};
use super::grid_text::Format;
use super::json_paths::leaves;
use super::json_text::contents;
use super::notation::Notation;
use super::origin::{Origin, Style};
use super::records::{Fault, Place, Text};
use crate::grid::{Grid, Puzzles, Shape, Sudoku};

/// A borrowed puzzle or solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridRef<'a> {
    /// Classic 9x9 clues in digits.
    Sudoku(&'a Sudoku),
    /// Any other shape or alphabet, or pencilmarks. Classic clues that stand among those come so too.
    Grid(&'a Grid),
}

impl GridRef<'_> {
    /// The grid in the compact type, if it is classic 9x9 clues.
    pub fn to_sudoku(self) -> Option<Sudoku> {
        match self {
            Self::Sudoku(sudoku) => Some(*sudoku),
            Self::Grid(grid) => grid.to_sudoku(),
        }
    }

    /// The number of filled cells.
    pub fn clues(self) -> usize {
        match self {
            Self::Sudoku(sudoku) => sudoku.clues(),
            Self::Grid(grid) => grid.clues(),
        }
    }

    /// A copy of the grid, of whatever kind it is.
    pub fn to_grid(self) -> Grid {
        match self {
            Self::Sudoku(sudoku) => Grid::from(*sudoku),
            Self::Grid(grid) => grid.clone(),
        }
    }
}

/// On one line.
impl fmt::Display for GridRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sudoku(sudoku) => sudoku.fmt(f),
            Self::Grid(grid) => grid.fmt(f),
        }
    }
}

/// One puzzle of an input with all that stands beside it: a line, a grid, a table's row or a JSON value.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub(super) batch: &'a Batch,
    pub(crate) row: usize,
}

impl<'a> Record<'a> {
    /// The name of its input.
    pub fn file(&self) -> &'a str {
        &self.batch.origin.name
    }

    /// The line on which it starts, or its row in a binary input, from 1.
    #[inline]
    pub fn line(&self) -> u64 {
        self.place().line
    }

    /// Its puzzle.
    ///
    /// # Errors
    /// If the record is malformed.
    #[inline]
    pub fn puzzle(&self) -> Result<GridRef<'a>, ParseError> {
        let (index, puzzles) = (self.content().map_err(Fault::to_error)?, self.puzzles());
        Ok(match puzzles.sudokus() {
            Some(sudokus) => GridRef::Sudoku(&sudokus[index]),
            None => GridRef::Grid(&puzzles.grids()[index]),
        })
    }

    /// The record as it stands in the input. A row of typed columns is given as a JSON object. Bytes that
    /// are not UTF-8 become U+FFFD here and in the columns; [`Hints::encoding`](crate::Hints::encoding)
    /// decodes them.
    pub fn text(&self) -> Cow<'a, str> {
        match self.bytes() {
            Cow::Borrowed(bytes) => String::from_utf8_lossy(bytes),
            Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        }
    }

    /// The names and the values of its other columns, in their order. Without a header, a column's name is its
    /// number from 1, or `solution`. A nested key is named like `metadata.level`.
    pub fn columns(&self) -> Vec<(String, String)> {
        let (origin, own, mut fields) = (&self.batch.origin, self.line_of_text(), Vec::new());
        self.fields(&own, &mut fields);
        let lossy = |text: &[u8]| String::from_utf8_lossy(text).into_owned();
        let mut all = Vec::new();
        for Field { name, value } in fields {
            match value {
                _ if origin.bare_column.as_deref() == Some(&name) => {}
                Written::Json(json) if json.starts_with(['{', '[']) => {
                    let inner = leaves(&name, &json, &origin.hints).into_iter();
                    all.extend(inner.map(|(name, value)| (name, lossy(&contents(value)))));
                }
                value => {
                    let is_numbered = matches!(origin.style, Style::Table { header: None, .. });
                    let name =
                        name.strip_prefix("column_").filter(|_| is_numbered).unwrap_or(&name);
                    all.push((name.into(), lossy(&value.into_text())));
                }
            }
        }
        let puzzles = origin.puzzles.as_ref().and_then(|key| origin.path_of(key));
        all.retain(|(name, _)| Some(name) != puzzles.as_ref());
        all
    }

    /// The value of one of those. A table's column may also be given by its number, from 1.
    pub fn column(&self, name: &str) -> Option<String> {
        let named = self.columns().into_iter().find(|(own, _)| own == name).map(|(_, value)| value);
        named.or_else(|| {
            let key = self.batch.locate(name).ok().filter(|_| name.parse::<usize>().is_ok())?;
            Some(String::from_utf8_lossy(&self.text_of(&key)).into())
        })
    }

    pub(crate) fn origin(&self) -> &'a Arc<Origin> {
        &self.batch.origin
    }

    pub(crate) fn file_name(&self) -> &'a Arc<str> {
        &self.batch.origin.name
    }

    #[inline]
    pub(super) fn place(&self) -> &'a Place {
        &self.batch.records.places[self.row]
    }

    /// The puzzles of its batch.
    #[inline]
    pub(crate) fn puzzles(&self) -> &'a Puzzles {
        &self.batch.records.puzzles
    }

    /// The index of its puzzle among those of the batch, or its fault.
    #[inline]
    pub(crate) fn content(&self) -> Result<usize, &'a Fault> {
        self.batch.records.content(self.place())
    }

    /// The index of its puzzle, if it is valid.
    #[inline]
    pub(crate) fn index(&self) -> Option<usize> {
        self.content().ok()
    }

    /// The values of its puzzle, if it is valid.
    #[inline]
    pub(crate) fn values(&self) -> Option<Cow<'a, [u8]>> {
        self.index().map(|index| self.puzzles().values(index))
    }

    /// The format that answers it in kind.
    #[inline]
    pub(crate) fn format(&self) -> Format {
        self.place().format
    }

    #[inline]
    pub(crate) fn shape(&self) -> &'a Shape {
        self.index_of_unusual()
            .map_or(&self.batch.origin.notation.shape, |index| self.puzzles().shape(index))
    }

    /// The shape and the symbols of its grids.
    #[inline]
    pub(crate) fn notation(&self) -> Cow<'a, Notation> {
        match self.index_of_unusual() {
            Some(index) => {
                Cow::Owned(Notation::of(self.puzzles().shape(index), self.puzzles().symbols(index)))
            }
            None => Cow::Borrowed(&self.batch.origin.notation),
        }
    }

    /// The index of its puzzle, if that has another shape than the first of its input.
    #[inline]
    fn index_of_unusual(&self) -> Option<usize> {
        let (usual, puzzles) = (&self.batch.origin.notation.shape, self.puzzles());
        match puzzles.sudokus() {
            // A job that reads the text itself has no puzzles.
            Some(sudokus) if usual.is_classic() || sudokus.is_empty() => None,
            _ => self.index().filter(|&index| puzzles.shape(index) != usual),
        }
    }

    /// Its text as it stands in the input.
    #[inline]
    pub(crate) fn bytes(&self) -> Cow<'a, [u8]> {
        let place = self.place();
        match place.text {
            Text::Chunk => self.batch.chunk.text()[place.span.clone()].into(),
            Text::Kept => self.batch.records.texts[place.span.clone()].into(),
            Text::None if self.batch.typed.is_some() => {
                let (mut fields, mut object) = (Vec::new(), Vec::new());
                self.fields(b"", &mut fields);
                push_object(&mut object, &fields);
                object.into()
            }
            Text::None => self.grid_text(place.format).into(),
        }
    }

    /// The text that its columns are split from. A valid grid in rows is put on one line.
    #[inline]
    pub(super) fn line_of_text(&self) -> Cow<'a, [u8]> {
        match self.format() {
            _ if self.batch.typed.is_some() => Cow::default(),
            Format::Grid if self.index().is_some() && self.batch.origin.style != Style::Json => {
                self.grid_text(Format::Line).into()
            }
            _ => self.bytes(),
        }
    }

    fn grid_text(&self, format: Format) -> Vec<u8> {
        let Some(values) = self.values() else { return b"INVALID".into() };
        let mut text = Vec::new();
        self.notation().push_grid(&mut text, &values, format);
        text.pop();
        text
    }

    /// Adds its columns. `own` is its [`Record::line_of_text`].
    #[inline]
    pub(super) fn fields<'f>(&self, own: &'f [u8], fields: &mut Vec<Field<'f>>)
    where
        'a: 'f,
    {
        match &self.batch.typed {
            Some(typed) => typed.fields(self.row, fields),
            None => self.batch.origin.columns.fields(own, fields),
        }
    }

    /// The text of one column. It is empty if the record has none.
    #[inline]
    pub(crate) fn text_of(&self, key: &ColumnKey) -> Cow<'a, [u8]> {
        let columns = &self.batch.origin.columns;
        match (&self.batch.typed, self.line_of_text()) {
            (Some(typed), _) => typed.column(self.row, key),
            (None, Cow::Borrowed(own)) => columns.column(own, key),
            (None, Cow::Owned(own)) => columns.column(&own, key).into_owned().into(),
        }
    }

    /// The text of the solution in a valid record. `None` if it has no place for one.
    pub(crate) fn solution(&self) -> Option<Cow<'a, [u8]>> {
        let origin = &self.batch.origin;
        if let Some((key, _)) = &origin.solutions {
            return Some(self.text_of(key));
        }
        // A column or a key that the opening left empty may yet hold solutions. But a jigsaw's map would pass for one.
        let may_have_one = self.place().text != Text::None
            && origin.hints.regions_column.is_none()
            && (self.format() == Format::Line || origin.style != Style::Lines);
        match may_have_one.then(|| self.bytes())? {
            Cow::Borrowed(own) => self.notation().solution_beside(own).map(Cow::from),
            Cow::Owned(_) => None,
        }
    }

    /// The error that ends a run at this record.
    pub(crate) fn refused(&self, why: Refusal) -> StreamError {
        self.batch.origin.refused(Some(self.line()), why)
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Record({}:{}: {:?})", self.file(), self.line(), self.puzzle())
    }
}
