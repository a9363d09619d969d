//! What the user has said about the puzzles' rules and their layout.

use ninefold::{Gaps, Grid, InputFormat, Rules, Shape, Sudoku};
use pyo3::prelude::*;

use crate::errors::{value_error, with_advice};

#[pyclass(frozen, module = "ninefold._native")]
pub struct Hints(pub ninefold::Hints);

#[pymethods]
impl Hints {
    #[new]
    #[pyo3(signature = (
        *, r#box = None, regions = None, diagonal = false, rules = None, symbols = None,
        input_format = None, column = None, solution_column = None, gaps = None, strict = false,
        encoding = None, regions_column = None,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        r#box: Option<(usize, usize)>,
        regions: Option<&str>,
        diagonal: bool,
        rules: Option<&str>,
        symbols: Option<&str>,
        input_format: Option<&str>,
        column: Option<String>,
        solution_column: Option<String>,
        gaps: Option<(usize, usize)>,
        strict: bool,
        encoding: Option<&str>,
        regions_column: Option<String>,
    ) -> PyResult<Self> {
        let shape = match (r#box, regions) {
            (Some(_), Some(_)) => return Err(value_error("give box or regions, not both")),
            (Some((rows, columns)), None) => Some(Shape::boxes(rows, columns)),
            (None, map) => map.map(Shape::regions),
        };
        let mut hints = ninefold::Hints::default();
        hints.shape = shape.transpose().map_err(value_error)?;
        hints.rules = rules.unwrap_or_default().parse().map_err(value_error)?;
        if diagonal {
            hints.rules |= Rules::DIAGONAL;
        }
        hints.symbols = symbols.map(str::parse).transpose().map_err(value_error)?;
        hints.format = input_format.map(layout_called).transpose()?;
        hints.column = column;
        hints.solution_column = solution_column;
        hints.regions_column = regions_column;
        hints.gaps = gaps.map(|(above, between)| Gaps { above, between });
        hints.is_strict = strict;
        hints.encoding = encoding.map(str::parse).transpose().map_err(value_error)?;
        let hints = Self(hints);
        hints.size().map(|size| hints.empty_grid(size)).transpose()?;
        Ok(hints)
    }

    /// These hints for text in which `x` stands for a clue.
    fn for_patterns(&self) -> Self {
        Self(self.0.clone().for_patterns())
    }

    /// These hints for a table with predictions in `column`, which are no puzzles.
    fn beside(&self, column: String) -> Self {
        let mut hints = self.0.clone();
        hints.prediction_column = Some(column);
        Self(hints)
    }

    /// The rows of a grid, if the hints tell.
    #[getter]
    pub fn size(&self) -> Option<usize> {
        self.0.size()
    }
}

impl Hints {
    /// It carries the shape and the symbols of puzzles with `size` rows.
    pub fn empty_grid(&self, size: usize) -> PyResult<Grid> {
        let shape = self
            .0
            .shape_of(size)
            .map_err(|why| with_advice(why.to_string().replacen("its ", "the ", 1), &why))?;
        match &self.0.symbols {
            Some(symbols) => Grid::new(shape).with_symbols(symbols.clone()).map_err(value_error),
            // This spares a call on a single puzzle the making of an alphabet.
            None if shape.is_classic() => Ok(Sudoku::EMPTY.into()),
            None => Ok(Grid::new(shape)),
        }
    }
}

fn layout_called(name: &str) -> PyResult<InputFormat> {
    use InputFormat::{Arrow, Grids, Json, Jsonl, Lines, Npy, Parquet, Table};

    one_called("input_format", name, &[Lines, Grids, Table, Jsonl, Json, Npy, Parquet, Arrow])
}

/// The one of `all` that prints as `name`, which is the value of `keyword`.
pub fn one_called<T: ToString + Copy>(keyword: &str, name: &str, all: &[T]) -> PyResult<T> {
    all.iter().copied().find(|it| it.to_string() == name).ok_or_else(|| {
        let names = all.iter().map(T::to_string).collect::<Vec<_>>().join(", ");
        value_error(format!("{keyword} is one of {names}, not {name:?}"))
    })
}
