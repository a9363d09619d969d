//! A table's rows as named columns, and with their grids changed.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::Table;
use super::opening::{Body, puzzle_text};
use crate::format::changes::{Change, Role};
use crate::format::columns::Choice;
use crate::format::csv_cell::{Guard, fitted_cells, push_row};
use crate::format::error::Refusal;
use crate::format::fields::{
    ColumnKey, Columns, Field, PUZZLE, Written, is_plain_number, position_of,
};
use crate::format::origin::{Origin, Style};
use crate::format::output_format::OutputFormat;

/// One column, or all those that hold the cells of one grid.
pub(super) struct Named {
    name: String,
    cells: Range<usize>,
    /// Whether the first rows have only numbers in it.
    has_numbers: bool,
}

impl Body<'_> {
    /// No two get the same name.
    pub fn named_columns(&self, choice: &Choice<Range<usize>>) -> Vec<Named> {
        let (mut all, mut start) = (Vec::<Named>::new(), 0);
        while start < self.width {
            let solution = choice.solutions.iter().find(|cells| cells.start == start);
            let own_name = self.names.get(start).filter(|name| !name.is_empty()).cloned();
            let (cells, usual_name) = match solution {
                _ if choice.puzzles.start == start => (choice.puzzles.clone(), PUZZLE.into()),
                Some(cells) => (cells.clone(), "solution".into()),
                None => (start..start + 1, format!("column_{}", start + 1)),
            };
            let mut name = own_name.filter(|_| cells.len() == 1).unwrap_or(usual_name);
            while all.iter().any(|other| other.name == name) {
                name = format!("{name}_{}", start + 1);
            }
            let has_numbers = cells.len() == 1
                && self.values(start).all(|it| it.is_empty() || is_plain_number(it));
            start = cells.end;
            all.push(Named { name, cells, has_numbers });
        }
        all
    }
}

/// A grid that has a column for each cell, as one text.
fn joined(cells: &[Cow<'_, [u8]>], columns: &Range<usize>) -> Vec<u8> {
    match cells.get(columns.clone()) {
        Some(own) if own.iter().all(|cell| cell.len() == 1) => own.concat(),
        _ => puzzle_text(cells, columns).unwrap_or_default().into(),
    }
}

impl Table {
    pub(super) fn describe(self: Arc<Self>) -> Origin {
        let Choice { notation, puzzles, solutions, is_exact, .. } = &self.choice;
        let header =
            self.header.as_ref().map(|header| self.cells(header).cells).unwrap_or_default();
        let raw_name = |(index, column): (usize, &Named)| {
            let own = header.get(column.cells.start).filter(|own| str::from_utf8(own).is_err())?;
            Some((index, own.trim_ascii().into()))
        };
        let solution = |cells: &Range<usize>| {
            let quoted = |name: &Cow<'_, [u8]>| format!("{:?}", String::from_utf8_lossy(name));
            let label = header.get(cells.start).map_or((cells.start + 1).to_string(), quoted);
            (ColumnKey::of_cells(cells.clone()), label)
        };
        let bare = self.named.iter().find(|column| column.cells == *puzzles && *is_exact);
        let results = self.named.iter().filter(|column| column.name.starts_with("ninefold_"));
        let result_columns =
            results.map(|column| (column.cells.start, column.name.clone())).collect();
        let (delimiter, width) = (self.delimiter, self.width);
        Origin {
            form: if delimiter == b'\t' { OutputFormat::Tsv } else { OutputFormat::Csv },
            style: Style::Table { delimiter, width, header: self.header.clone(), result_columns },
            names: self.named.iter().map(|column| column.name.clone()).collect(),
            raw_names: self.named.iter().enumerate().filter_map(raw_name).collect(),
            puzzles: Some(ColumnKey::of_cells(puzzles.clone())),
            bare_column: bare.map(|column| column.name.clone()),
            solutions: solutions.first().map(solution),
            columns: self.clone(),
            ..Origin::of_lines(notation)
        }
    }
}

impl Columns for Table {
    fn fields<'a>(&'a self, own: &'a [u8], fields: &mut Vec<Field<'a>>) {
        let mut cells = fitted_cells(own, self.delimiter, self.width);
        for Named { name, cells: columns, has_numbers } in &self.named {
            let text = match columns.len() {
                1 => std::mem::take(&mut cells[columns.start]),
                _ => joined(&cells, columns).into(),
            };
            fields.push(Field { name: name.into(), value: Written::of_cell(text, *has_numbers) });
        }
    }

    fn locate(&self, names: &[String], name: &str) -> Result<ColumnKey, Refusal> {
        let by_number = self.named.iter().position(|it| name.parse() == Ok(it.cells.start + 1));
        let index = position_of(names, name).or_else(|why| by_number.ok_or(why))?;
        Ok(ColumnKey::of_cells(self.named[index].cells.clone()))
    }

    /// A dropped column is left for the writer to remove.
    fn changed(&self, own: &[u8], change: &Change<'_>) -> Result<Vec<u8>, Refusal> {
        let Choice { puzzles, solutions, grids, .. } = &self.choice;
        let (mut cells, mut start) = (self.cells(own).cells, 0);
        while start < cells.len() {
            let mut known = solutions.iter().chain(grids);
            let grid = known.find(|it| it.start == start && it.end <= cells.len());
            let columns = grid.cloned().unwrap_or(start..start + 1);
            let role = match &columns {
                columns if columns == puzzles => Role::Puzzle,
                columns if solutions.contains(columns) => Role::Solution,
                _ => Role::Other,
            };
            let name = match self.named.iter().find(|it| it.cells.start == start) {
                Some(column) => Cow::from(&column.name),
                None => format!("column_{}", start + 1).into(),
            };
            let text = puzzle_text(&cells, &columns).unwrap_or_default();
            if let Some(changed) = change.of_field(&name, role, &text)? {
                let parts = changed.split(|&byte| columns.len() > 1 && byte == b',');
                for (cell, part) in cells[columns.clone()].iter_mut().zip(parts) {
                    *cell = part.to_vec().into();
                }
            }
            start = columns.end;
        }
        let mut row = Vec::new();
        push_row(&mut row, cells, self.delimiter, Guard::Nothing);
        row.pop();
        Ok(row)
    }

    #[inline]
    fn column<'a>(&'a self, own: &'a [u8], key: &ColumnKey) -> Cow<'a, [u8]> {
        let columns = &key.cells;
        if columns.len() == 1 && self.delimiter != b' ' {
            let (mut start, mut index) = (0, 0);
            loop {
                let length = memchr::memchr2(self.delimiter, b'"', &own[start..]);
                match length.map(|length| own[start + length]) {
                    Some(b'"') => break,
                    _ if index == columns.start => {
                        return own[start..length.map_or(own.len(), |it| start + it)].into();
                    }
                    Some(_) => start += length.unwrap_or(0) + 1,
                    None => return Cow::default(),
                }
                index += 1;
            }
        }
        puzzle_text(&self.cells(own).cells, columns).unwrap_or_default().into_owned().into()
    }
}
