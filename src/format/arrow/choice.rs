//! Finding the columns with the puzzles and the solutions, from the first values of each column.

use std::borrow::Cow;
use std::ops::Range;

use arrow_array::{Array, RecordBatch, UInt32Array};
use arrow_select::take::take;

use super::text::{RawBytes, json_of};
use crate::format::columns::{Choice, Column, choose};
use crate::format::error::Refusal;
use crate::format::fields::{ColumnKey, Written};
use crate::format::hints::Hints;
use crate::format::json_paths::leaves;
use crate::format::json_text::contents;
use crate::format::layout::{Extent, Opening, SAMPLE_RECORDS};
use crate::format::layouts::cell_columns;
use crate::format::sizes::default_alphabet;
use crate::format::slices::Slices;
use crate::format::text::{FEWEST_CELLS, MAX_LINE};

/// A column, or a leaf of one that is nested.
struct Leaf {
    /// Its full name, such as `metadata.puzzle`.
    name: String,
    key: ColumnKey,
    samples: Vec<Vec<u8>>,
}

/// The first values of a table's columns that are not null.
#[derive(Default)]
pub(super) struct Survey {
    leaves: Vec<Leaf>,
    /// The runs of columns that hold one grid cell by cell. Only the first rows are asked about those.
    runs: Option<Vec<Leaf>>,
}

impl Survey {
    /// Takes the values that it still lacks from `table`, and tells whether there were any.
    pub fn add(&mut self, table: &RecordBatch, hints: &Hints) -> Result<bool, Refusal> {
        let mut has_grown = false;
        for (index, (field, array)) in
            table.schema().fields().iter().zip(table.columns()).enumerate()
        {
            let nulls = array.logical_nulls();
            let rows =
                (0..array.len()).filter(|&row| nulls.as_ref().is_none_or(|it| it.is_valid(row)));
            let rows =
                UInt32Array::from_iter_values(rows.take(SAMPLE_RECORDS).map(|row| row as u32));
            let values = take(array, &rows, None)
                .map(|it| json_of(field, &it, RawBytes::AreLeftOut))
                .unwrap_or_default();
            if !field.data_type().is_nested() || values.len() == 0 {
                self.leaf(field.name(), index, field.name());
            }
            for value in values.iter().map(String::from_utf8_lossy) {
                for (name, value) in leaves(field.name(), &value, hints) {
                    let samples = &mut self.leaf(&name, index, field.name()).samples;
                    if samples.len() < SAMPLE_RECORDS && value != "null" && value.len() <= MAX_LINE
                    {
                        samples.push(contents(value).into());
                        has_grown = true;
                    }
                }
            }
        }
        if self.runs.is_none() && table.num_rows() > 0 {
            self.runs = Some(runs_in(table, hints)?);
        }
        Ok(has_grown)
    }

    /// Whether any column has had nothing but nulls.
    pub fn has_empty_column(&self) -> bool {
        self.leaves.iter().any(|leaf| leaf.samples.is_empty())
    }

    /// The leaf `name` of the column `top`, which has the index `column`.
    fn leaf(&mut self, name: &str, column: usize, top: &str) -> &mut Leaf {
        let start = self.leaves.partition_point(|leaf| leaf.key.cells.start < column);
        let of_column =
            self.leaves[start..].iter().take_while(|leaf| leaf.key.cells.start == column);
        let index =
            of_column.clone().position(|leaf| leaf.name == name).unwrap_or(of_column.count());
        if self.leaves.get(start + index).is_none_or(|leaf| leaf.key.cells.start != column) {
            let path = name[top.len()..].trim_start_matches('.').into();
            let key = ColumnKey { name: path, cells: column..column + 1 };
            self.leaves.insert(start + index, Leaf { name: name.into(), key, samples: Vec::new() });
        }
        &mut self.leaves[start + index]
    }

    /// The full names of all leaves.
    pub fn names(&self) -> Vec<String> {
        self.leaves.iter().map(|leaf| leaf.name.clone()).collect()
    }

    /// `None` if no column holds anything like a puzzle.
    pub fn choose(&self, hints: &Hints) -> Result<Option<Choice<ColumnKey>>, Refusal> {
        let alphabet = default_alphabet(hints);
        let opening =
            Opening { text: b"", all: b"", hints, alphabet: &alphabet, extent: Extent::Whole };
        let runs = self.runs.as_deref().unwrap_or_default();
        let column = |(number, leaf): (usize, &Leaf)| {
            let run = runs.iter().find(|run| run.key.cells.contains(&leaf.key.cells.start));
            let own = run.map_or(Some(leaf), |run| {
                Some(run).filter(|it| it.key.cells.start == leaf.key.cells.start)
            })?;
            let samples: Vec<Cow<'_, [u8]>> = own.samples.iter().map(Cow::from).collect();
            Some(Column::new(own.key.clone(), Some(own.name.clone()), number, &samples, &opening))
        };
        choose((1..).zip(&self.leaves).filter_map(column).collect(), &opening)
    }
}

fn runs_in(table: &RecordBatch, hints: &Hints) -> Result<Vec<Leaf>, Refusal> {
    if table.num_columns() < FEWEST_CELLS {
        return Ok(Vec::new());
    }
    let (table, alphabet) =
        (table.slice(0, table.num_rows().min(SAMPLE_RECORDS)), default_alphabet(hints));
    let opening =
        Opening { text: b"", all: b"", hints, alphabet: &alphabet, extent: Extent::Whole };
    let fields = table.schema_ref().fields();
    let columns: Vec<Slices> = fields
        .iter()
        .zip(table.columns())
        .map(|(field, it)| json_of(field, it, RawBytes::AreLeftOut))
        .collect();
    let cells_of = |row: usize, own: Range<usize>| -> Vec<Cow<'_, [u8]>> {
        columns[own]
            .iter()
            .map(|it| Written::Json(String::from_utf8_lossy(it.get(row))).into_text())
            .collect()
    };
    let rows = (0..table.num_rows()).map(|row| cells_of(row, 0..fields.len())).collect();
    let leaf = |cells: Range<usize>| Leaf {
        name: fields[cells.start].name().clone(),
        samples: (0..table.num_rows())
            .map(|row| cells_of(row, cells.clone()).join(&b','))
            .collect(),
        key: ColumnKey::of_cells(cells),
    };
    let names = fields.iter().map(|field| field.name().clone()).collect();
    Ok(cell_columns(names, rows, &opening)?.into_iter().map(leaf).collect())
}
