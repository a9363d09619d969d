//! What is known of an input's records once its layout is: the part of reading that writers need.

use std::sync::Arc;

use super::columns::notation_before_any;
use super::csv_cell::Guard;
use super::error::{ReadError, Refusal};
use super::failure::StreamError;
use super::fields::{ColumnKey, Columns, OnlyPuzzles, PUZZLE};
use super::hints::Hints;
use super::notation::Notation;
use super::output_format::OutputFormat;
use super::text::DELIMITERS;

/// The description of one input.
pub(crate) struct Origin {
    /// What messages call it.
    pub name: Arc<str>,
    /// Which of a run's inputs it is, from 0.
    pub number: u64,
    /// What it is read with. They include what the file says of itself.
    pub hints: Hints,
    /// Whether its layout is known. Broken records may come before that.
    pub is_known: bool,
    /// The shape and the symbols of its puzzles, unless a record has its own.
    pub notation: Notation,
    /// The form that is most like it.
    pub form: OutputFormat,
    pub(super) style: Style,
    /// It splits the text of a record.
    pub(super) columns: Arc<dyn Columns>,
    /// Those of its columns, in order. For JSON, those that the first records have at their top.
    pub names: Vec<String>,
    /// The names that the input spells in another encoding than UTF-8, each with its index.
    pub(super) raw_names: Vec<(usize, Vec<u8>)>,
    /// Whether every record has exactly those names, and no columns nested in them.
    pub(super) is_flat: bool,
    /// Where the puzzles are, if they have a column. Only then may they differ in size.
    pub(super) puzzles: Option<ColumnKey>,
    /// The name of that column, unless it is nested or has other words beside the puzzles.
    pub(super) bare_column: Option<String>,
    /// Where the solutions are, and what a message calls that column.
    pub solutions: Option<(ColumnKey, String)>,
}

/// How the records of an input are written, and so how they are written back as they came.
#[derive(PartialEq)]
pub(super) enum Style {
    Lines,
    Table {
        delimiter: u8,
        width: usize,
        /// The line of column names, if there is one.
        header: Option<Vec<u8>>,
        /// The columns of an earlier run's results: the index of each one's cell, and its name.
        result_columns: Vec<(usize, String)>,
    },
    Json,
    /// As typed columns, which have no text.
    Typed,
}

impl Origin {
    /// Such a table only gives an output its header if no other input does.
    pub fn is_table_without_rows(&self) -> bool {
        self.is_typed() && !self.is_known
    }

    /// Whether its columns have types. They are then known even if it has no rows.
    pub fn is_typed(&self) -> bool {
        self.style == Style::Typed
    }

    /// Whether it has a column with this `name`, in any case.
    pub fn has_column(&self, name: &str) -> bool {
        self.names.iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// For lines that hold nothing but puzzles. Its source gives it its name, its number and its hints.
    pub(super) fn of_lines(notation: &Notation) -> Self {
        Self {
            name: Arc::default(),
            number: 0,
            hints: Hints::default(),
            is_known: true,
            notation: notation.clone(),
            form: OutputFormat::Line,
            style: Style::Lines,
            columns: Arc::new(OnlyPuzzles),
            names: vec![PUZZLE.into()],
            raw_names: Vec::new(),
            is_flat: true,
            puzzles: None,
            bare_column: Some(PUZZLE.into()),
            solutions: None,
        }
    }

    /// For an output that no input has given a record.
    pub fn of_nothing(hints: &Hints) -> Self {
        Self {
            is_known: false,
            hints: hints.clone(),
            ..Self::of_lines(&notation_before_any(hints))
        }
    }

    /// The full name of the column at `key`, unless that is several columns.
    pub(super) fn path_of(&self, key: &ColumnKey) -> Option<String> {
        match (&self.style, &*key.name) {
            (Style::Json, path) => Some(path.into()),
            (Style::Typed, _) if key.cells.len() > 1 => None,
            (Style::Typed, "") => Some(self.names[key.cells.start].clone()),
            (Style::Typed, path) => Some(format!("{}.{path}", self.names[key.cells.start])),
            _ => None,
        }
    }

    /// Which of its cells get an apostrophe when they are written to a table.
    pub(super) fn guard(&self) -> Guard {
        match self.style {
            Style::Table { delimiter, .. } if DELIMITERS.contains(&delimiter) => Guard::Calls,
            _ => Guard::Formulas,
        }
    }

    /// The error for a job or an output that cannot take this input.
    pub fn unsuited(&self, why: impl std::fmt::Display) -> StreamError {
        StreamError::unsuited(format!("{}: {why}", self.name))
    }

    /// The error for this input, or for its record on a `line`.
    pub fn refused(&self, line: Option<u64>, why: Refusal) -> StreamError {
        ReadError::Refused { name: self.name.to_string(), line, why }.into()
    }
}

/// What every source knows of its input before it has read any of it.
#[derive(Clone)]
pub(super) struct Identity {
    pub name: Arc<str>,
    pub number: u64,
    pub hints: Hints,
}

impl Identity {
    pub fn describe(&self, origin: Origin) -> Arc<Origin> {
        let Self { name, number, hints } = self.clone();
        Arc::new(Origin { name, number, hints, ..origin })
    }
}
