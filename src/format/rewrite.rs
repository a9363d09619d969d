//! Writing a record back as it came, or with other grids in the places of its own.

use std::borrow::Cow;

use super::csv_cell::{is_formula, push_copied_cell};
use super::json::Object;
use super::layout::{Container, Layout};
use super::notation::{Notation, offset_in};
use super::table::{Table, puzzle_text};

/// Turns the values of a grid, or of its pencilmarks, into as many others.
type Change<'a> = &'a dyn Fn(&[u8]) -> Vec<u8>;

impl Layout {
    /// Whether its records and those of `other` would be read aright from one file.
    pub(crate) fn check_joins(&self, other: &Self) -> Result<(), &'static str> {
        let is_same_container = match (&self.container, &other.container) {
            (Container::Text { .. }, Container::Text { .. }) => true,
            (Container::Table(a), Container::Table(b)) => {
                (a.delimiter, &a.columns, a.width, &a.header)
                    == (b.delimiter, &b.columns, b.width, &b.header)
            }
            (Container::Json { puzzle: a, .. }, Container::Json { puzzle: b, .. }) => a == b,
            _ => false,
        };
        let [a, b] = [self, other].map(|it| (&it.shape, it.symbols(), it.notation.has_marks));
        if is_same_container && a == b {
            Ok(())
        } else {
            Err(
                "its columns, size or symbols differ from another input's, and one output cannot hold both; give it a run of its own",
            )
        }
    }

    /// The header of a table, with its line feed.
    pub(crate) fn own_header(&self) -> Option<Vec<u8>> {
        let Container::Table(table) = &self.container else { return None };
        let mut line = Vec::new();
        self.push_record(&mut line, table.header.as_ref()?);
        Some(line)
    }

    /// Appends the record `own`. A table's cell that a spreadsheet would run gets an apostrophe.
    pub(crate) fn push_record(&self, out: &mut Vec<u8>, own: &[u8]) {
        match &self.container {
            Container::Table(table) if table.fields(own).any(|cell| is_formula(&cell)) => {
                push_cells(out, table, &table.fields(own).collect::<Vec<_>>());
            }
            _ => out.extend_from_slice(own),
        }
        out.push(b'\n');
    }

    /// Appends the valid record `own`, which is not a grid in rows, with its puzzle and its
    /// solutions changed. A solution that cannot be read stays as it is.
    pub(crate) fn push_changed(&self, out: &mut Vec<u8>, own: &[u8], change: Change<'_>) {
        let (of_puzzle, of_solution) = (&self.notation, &*self.solution_notation());
        let loose = self.solution_on_line(own).filter(|_| !self.has_solution_column());
        let changed = loose.and_then(|word| of_solution.changed_at(own, word, change));
        let own = changed.as_deref().unwrap_or(own);
        match &self.container {
            Container::Text { .. } | Container::Lines => {
                out.extend(of_puzzle.changed(own, change).as_deref().unwrap_or(own));
            }
            Container::Table(table) => {
                let mut cells: Vec<Cow<'_, [u8]>> = table.fields(own).collect();
                let solutions = table.solutions.iter().map(|columns| (columns, of_solution));
                for (columns, notation) in
                    [(&table.columns, of_puzzle)].into_iter().chain(solutions)
                {
                    let text = puzzle_text(table.fields(own), columns);
                    let Some(text) = text.and_then(|text| notation.changed(&text, change)) else {
                        continue;
                    };
                    let own = &mut cells[columns.clone()];
                    if let [cell] = own {
                        *cell = text.into();
                        continue;
                    }
                    let leaves_blanks_empty = own.iter().any(|cell| cell.trim_ascii().is_empty());
                    for (cell, word) in own.iter_mut().zip(notation.alphabet.words(&text)) {
                        let is_empty =
                            leaves_blanks_empty && notation.alphabet.value(word) == Some(0);
                        *cell = if is_empty { Vec::new() } else { word.to_vec() }.into();
                    }
                }
                push_cells(out, table, &cells);
            }
            Container::Json { puzzle, solutions } => {
                let line = String::from_utf8_lossy(own);
                let (mut copied, members) = (0, Object::parse(&line).map_or(Vec::new(), |it| it.0));
                for (key, raw) in
                    members.iter().filter(|(key, _)| key == puzzle || solutions.contains(key))
                {
                    let (notation, raw) =
                        (if key == puzzle { of_puzzle } else { of_solution }, raw.get());
                    let start = offset_in(line.as_bytes(), raw.as_bytes());
                    out.extend(line[copied..start].bytes());
                    out.extend(
                        changed_json(notation, raw, change).as_deref().unwrap_or(raw).bytes(),
                    );
                    copied = start + raw.len();
                }
                out.extend(line[copied..].bytes());
            }
        }
        out.push(b'\n');
    }
}

fn push_cells(out: &mut Vec<u8>, table: &Table, cells: &[Cow<'_, [u8]>]) {
    for cell in cells {
        push_copied_cell(out, cell, table.delimiter);
        out.push(table.delimiter);
    }
    out.pop();
}

/// An array or an object stays one where its cells can trade places. Anything else becomes a string.
fn changed_json(notation: &Notation, raw: &str, change: Change<'_>) -> Option<String> {
    let text = match raw.as_bytes() {
        [b'"', ..] => serde_json::from_str(raw).ok()?,
        [b'[', ..] => raw
            .replace("null", if raw.contains('"') { "\".\"" } else { "0" })
            .replace("\"\"", "\".\""),
        _ => raw.into(),
    };
    let changed = String::from_utf8(notation.changed(text.as_bytes(), change)?).ok()?;
    let is_kept =
        raw.starts_with(['[', '{']) && serde_json::from_str::<serde_json::Value>(&changed).is_ok();
    Some(if is_kept { changed } else { serde_json::Value::from(changed).to_string() })
}

impl Notation {
    /// `text` with its grid changed, and all else in place.
    fn changed(&self, text: &[u8], change: Change<'_>) -> Option<Vec<u8>> {
        let text = &*self.alphabet.simplify(text);
        self.changed_at(text, self.find_puzzle(text).ok()?, change)
    }

    fn changed_at(&self, text: &[u8], grid: &[u8], change: Change<'_>) -> Option<Vec<u8>> {
        let alphabet = &self.alphabet;
        let cells: Vec<&[u8]> =
            alphabet.words(grid).flat_map(|word| alphabet.cells(word)).collect();
        let values: Option<Vec<u8>> = cells.iter().map(|cell| alphabet.value(cell)).collect();
        let values = values.filter(|values| values.len() == self.length())?;
        let blank = values.iter().position(|&value| value == 0).map_or(&b"."[..], |at| cells[at]);
        let (mut out, mut copied) = (Vec::with_capacity(text.len()), 0);
        for (cell, value) in cells.into_iter().zip(change(&values)) {
            out.extend_from_slice(&text[copied..offset_in(text, cell)]);
            out.extend_from_slice(alphabet.symbols.get(value).map_or(blank, str::as_bytes));
            copied = offset_in(text, cell) + cell.len();
        }
        out.extend_from_slice(&text[copied..]);
        Some(out)
    }
}
