//! JSON Lines: one value on each line. The records of a JSON document are read and written the same.
//!
//! A column is a *leaf* of a record: a grid or a single value, named by the keys and the indices
//! that lead to it, such as `metadata.puzzle` or `input.0.content`.

use std::array::from_fn;
use std::borrow::Cow;

use super::json_fields::{INPUT, scan_for};
use crate::format::binary::Lines;
use crate::format::cells::Cells;
use crate::format::changes::Change;
use crate::format::columns::{Choice, Column, choose};
use crate::format::csv_cell::Guarded;
use crate::format::error::{Cause, InputFormat, Refusal};
use crate::format::fields::{Added, Columns, PUZZLE, Value, push_object, with_added};
use crate::format::hints::Hints;
use crate::format::json_scan::{items, members};
use crate::format::json_text::{self, cause_of, contents, is_sound};
use crate::format::layout::{Found, Layout, Opening, SAMPLE_RECORDS, Verdict};
use crate::format::notation::{Notation, is_full};
use crate::format::output_format::OutputFormat;
use crate::format::records::Sink;
use crate::format::sizes::fit_puzzles;
use crate::format::text::{
    FEWEST_CELLS, LARGEST_SIZE, MAX_LINE, is_empty, is_verdict, lines, looks_like_puzzle,
    split_line, trimmed, words,
};
use crate::format::write::Format;
use crate::grid::{CELLS, Sudoku};

/// No puzzle is looked for under more keys and indices than this.
pub(super) const DEEPEST: usize = 12;

/// Far more than a record has columns. A long list has the rest.
const MOST_LEAVES: usize = 1000;

pub(super) struct JsonLines {
    pub choice: Choice<String>,
    pub hints: Hints,
    /// What the records were made from, if they are a binary input's.
    pub source: Option<Lines>,
    /// The keys at the top of the first records, and the names of their leaves.
    pub keys: Vec<String>,
    pub leaf_names: Vec<String>,
    /// See [`Columns::bare_puzzle_column`].
    pub bare_column: Option<String>,
}

pub(in crate::format) fn recognise(opening: &Opening<'_>) -> Result<Verdict, Refusal> {
    let is_named = opening.hints.format == Some(InputFormat::Jsonl) || opening.source.is_some();
    let starts_value = |line: &&[u8]| is_named || trimmed(line).starts_with(b"{");
    let texts =
        opening.content().filter(starts_value).map(|line| String::from_utf8_lossy(trimmed(line)));
    let samples: Vec<Cow<'_, str>> =
        texts.filter(|text| is_sound(text)).take(SAMPLE_RECORDS).collect();
    let Some(layout) = JsonLines::new(samples.iter().map(|sample| &**sample), opening)? else {
        return Ok(Verdict::No);
    };
    if layout.choice.is_open {
        return Ok(Verdict::Wait);
    }
    let first = opening.content().find(|line| line.iter().any(|byte| b"{[\"".contains(byte)));
    let start = first.filter(|_| opening.source.is_none()).map_or(0, |line| opening.start_of(line));
    Ok(Verdict::Yes(Found::at(start, layout, true)))
}

/// Whether `value` was meant as one grid, and not as a list of grids or as anything else.
pub(super) fn is_grid(value: &str, hints: &Hints) -> bool {
    if !value.starts_with('[') {
        return !value.starts_with('{') && looks_like_puzzle(&contents(value));
    }
    if value.contains('{') {
        return false;
    }
    let rows: Vec<&str> = items(value).collect();
    if rows.iter().any(|row| row.starts_with('[') && row[1..].contains('[')) {
        return false;
    }
    let length = |row: &&&str| match row.as_bytes() {
        [b'[', ..] => items(row).count(),
        text if words(text).count() == 1 => text.len().saturating_sub(2),
        text => words(text).count(),
    };
    let is_square =
        rows.iter().filter(|row| length(row).abs_diff(rows.len()) <= 1).count() * 2 > rows.len();
    if is_square && (4..=LARGEST_SIZE).contains(&rows.len()) {
        // Sixteen lists of 16 cells may be sixteen 4x4 puzzles.
        let texts: Vec<&[u8]> = rows.iter().map(|row| row.as_bytes()).collect();
        return rows.len() + 1 < FEWEST_CELLS
            || !fit_puzzles(&texts, hints).is_some_and(|fit| fit.has_whole_puzzles(hints));
    }

    let has_grid = rows.iter().any(|row| row.len() >= FEWEST_CELLS && is_grid(row, hints));
    !has_grid && looks_like_puzzle(value.as_bytes())
}

/// The leaves of `record`, with their names.
pub(super) fn leaves<'t>(record: &'t str, hints: &Hints) -> Vec<(String, &'t str)> {
    let (mut leaves, mut open) = (Vec::new(), vec![(String::new(), record, 0)]);
    while let Some((name, value, depth)) = open.pop().filter(|_| leaves.len() < MOST_LEAVES) {
        let children = if depth < DEEPEST && !(value.starts_with('[') && is_grid(value, hints)) {
            children(value)
        } else {
            Vec::new()
        };
        if children.is_empty() {
            leaves.push((name.clone(), value));
        }
        // Only the first items of a list can be columns.
        let most = if value.starts_with('[') { SAMPLE_RECORDS } else { MOST_LEAVES };
        for (key, child) in children.into_iter().take(most).rev() {
            open.push((if depth == 0 { key } else { format!("{name}.{key}") }, child, depth + 1));
        }
    }
    leaves
}

/// The keys or the indices of a sound value, with what they lead to.
fn children(value: &str) -> Vec<(String, &str)> {
    let of_array = items(value).enumerate().map(|(index, item)| (index.to_string(), item));
    members(value).map(|(key, value)| (key.into(), value)).chain(of_array).collect()
}

/// The one value that `name` leads to. A key may have dots of its own.
pub(super) fn find<'t>(value: &'t str, name: &str) -> Option<&'t str> {
    if name.is_empty() {
        return Some(value);
    }
    let mut found =
        children(value).into_iter().filter_map(|(key, child)| match name.strip_prefix(&key)? {
            "" => Some(child),
            rest => find(child, rest.strip_prefix('.')?),
        });
    found.next().filter(|_| found.next().is_none())
}

impl JsonLines {
    /// `None` if `samples` hold nothing like a puzzle.
    pub fn new<'t>(
        samples: impl Iterator<Item = &'t str>,
        opening: &Opening<'_>,
    ) -> Result<Option<Self>, Refusal> {
        let mut columns: Vec<(String, Vec<Cow<'_, [u8]>>)> = Vec::new();
        let (samples, mut keys) = (samples.collect::<Vec<_>>(), Vec::<String>::new());
        for (key, _) in samples.iter().flat_map(|sample| members(sample).take(MOST_LEAVES)) {
            if !keys.iter().any(|known| *known == key) {
                keys.push(key.into());
            }
        }
        for (name, value) in samples.iter().flat_map(|sample| leaves(sample, opening.hints)) {
            match columns.iter_mut().find(|(known, _)| *known == name) {
                Some((_, samples)) => samples.push(contents(value)),
                None => columns.push((name, vec![contents(value)])),
            }
        }
        let column = |(number, (name, samples)): (usize, (String, Vec<_>))| {
            Column::new(name.clone(), Some(name), number, &samples, opening)
        };
        let leaf_names = columns.iter().map(|(name, _)| name.clone()).collect();
        let columns: Vec<Column<String>> = (1..).zip(columns).map(column).collect();
        let Some(choice) = choose(columns, opening)? else { return Ok(None) };
        let bare_column = match &*choice.puzzles {
            _ if !choice.is_exact => None,
            "" => Some(PUZZLE.into()),
            name => keys.iter().find(|key| *key == name).cloned(),
        };
        let (hints, source) = (opening.hints.clone(), opening.source.cloned());
        Ok(Some(Self { choice, hints, source, keys, leaf_names, bare_column }))
    }

    pub fn read(&self, own: &[u8], cells: &mut Cells) -> Result<(), Cause> {
        if own.len() > MAX_LINE || is_verdict(own) {
            return self.notation().read(own, cells);
        }
        let (record, name) = (String::from_utf8_lossy(trimmed(own)), &self.choice.puzzles);
        // A bare value may be a grid that is typed like any other, and need not be sound JSON.
        if !name.is_empty() {
            json_text::check(&record)
                .map_err(|error| Cause::Json { column: error.column(), cause: cause_of(&error) })?;
        }
        let value = find(&record, name).ok_or_else(|| Cause::NoKey(name.clone()))?;
        let text = contents(value);
        self.notation().read(&text, cells).map_err(|cause| cause.within(own, &text))?;
        let is_full = is_full(&cells.values, self.notation().shape.size());
        match is_full && self.hints.column.is_none() && self.has_puzzle(&record) {
            true => Err(Cause::Shifted),
            false => Ok(()),
        }
    }

    /// Whether any leaf of `record` is a grid with blanks.
    pub fn has_puzzle(&self, record: &str) -> bool {
        let mut cells = Cells::default();
        leaves(record, &self.hints).into_iter().any(|(_, value)| {
            self.notation().read(&contents(value), &mut cells).is_ok() && cells.values.contains(&0)
        })
    }

    /// The common case in a binary input, whose JSON is sound and has no spaces in its lists: 81 digits
    /// and dots with a blank among them, as a string, a list or nine lists.
    fn plain_puzzle(&self, record: &[u8]) -> Option<Sudoku> {
        let value = scan_for(str::from_utf8(record).ok()?, &self.choice.puzzles)?.as_bytes();
        let puzzle = match value {
            [b'"', symbols @ .., b'"'] => Sudoku::from_symbols(symbols),
            [b'[', b'[', ..] if value.len() == 9 * 20 + 1 => {
                let has_even_rows = (0..9).all(|row| value[row * 20 + 19] == b']');
                let digit = |cell: usize| value[cell / 9 * 20 + cell % 9 * 2 + 2];
                has_even_rows.then(|| Sudoku::from_symbols(&from_fn::<_, CELLS, _>(digit)))?
            }
            [b'[', ..] if value.len() == 2 * CELLS + 1 => {
                let are_digits = (1..CELLS).all(|cell| value[2 * cell] == b',');
                let digit = |cell: usize| value[2 * cell + 1];
                are_digits.then(|| Sudoku::from_symbols(&from_fn::<_, CELLS, _>(digit)))?
            }
            _ => None,
        };
        puzzle.filter(|puzzle| puzzle.clues() < CELLS && record.len() <= MAX_LINE)
    }
}

impl Layout for JsonLines {
    fn notation(&self) -> &Notation {
        &self.choice.notation
    }

    fn parse(&self, mut text: &[u8], sink: &mut Sink<'_>) {
        let may_be_plain = self.source.is_some() && self.notation().is_plain;
        while !text.is_empty() {
            let line;
            (line, text) = split_line(text);
            if let Some(puzzle) = may_be_plain.then(|| self.plain_puzzle(line)).flatten() {
                sink.push_sudoku(line, text, puzzle);
            } else if self.source.is_some()
                || !(is_empty(line) || self.notation().alphabet.is_comment(line))
            {
                let result = self.read(line, &mut sink.cells);
                sink.push(line, Format::Line, result);
            }
        }
    }

    fn form(&self) -> OutputFormat {
        match self.source {
            None => OutputFormat::Jsonl,
            Some(Lines::Objects(_)) => OutputFormat::Parquet,
            Some(_) => OutputFormat::Npy,
        }
    }

    fn named(&self) -> &dyn Columns {
        self
    }

    fn columns(&self) -> String {
        format!("JSON {}", self.choice.puzzles)
    }

    fn other_columns(&self, own: &[u8]) -> Vec<(String, String)> {
        let record = String::from_utf8_lossy(trimmed(own));
        if !is_sound(&record) {
            return Vec::new();
        }
        let others = leaves(&record, &self.hints)
            .into_iter()
            .filter(|(name, _)| !name.is_empty() && *name != self.choice.puzzles);
        others
            .map(|(name, value)| (name, String::from_utf8_lossy(&contents(value)).into_owned()))
            .collect()
    }

    fn solution_column(&self) -> Option<String> {
        self.choice.solutions.first().map(|name| format!("{name:?}"))
    }

    /// A key that the opening lacked may yet hold solutions.
    fn solution<'t>(&self, own: &'t [u8]) -> Option<Cow<'t, [u8]>> {
        let Some(name) = self.choice.solutions.first() else {
            return self.notation().solution_beside(own).map(Cow::from);
        };
        let record = String::from_utf8_lossy(trimmed(own));
        Some(scan_for(&record, name).map(contents).unwrap_or_default().into_owned().into())
    }

    fn written_form(&self, _: &[Added]) -> OutputFormat {
        OutputFormat::Jsonl
    }

    fn push_header(&self, _: &mut Vec<u8>, _: &[Added]) -> Guarded {
        0
    }

    /// With columns added, a record that is no object goes under the key `input`.
    fn push_record(&self, out: &mut Vec<u8>, own: &[u8], added: &[Added]) -> Guarded {
        if added.is_empty() {
            // No JSON string has a line end in it, so this changes no value.
            out.extend(lines(own).map(trimmed).collect::<Vec<_>>().join(&b' '));
            out.push(b'\n');
            return 0;
        }
        let mut fields = Vec::new();
        self.fields(own, &mut fields);
        if let [field] = &mut fields[..]
            && (matches!(field.value, Value::Text(_)) || !trimmed(own).starts_with(b"{"))
        {
            field.name = INPUT.into();
        }
        push_object(
            out,
            with_added(fields.iter().map(|it| (&*it.name, it.value.borrowed())), added),
        );
        0
    }

    fn changed(&self, own: &[u8], change: &Change<'_>) -> Result<Vec<u8>, Refusal> {
        let record = str::from_utf8(trimmed(own)).map_err(|_| Refusal::NotText)?;
        self.with_grids_changed(record, change).map(String::into_bytes)
    }
}
