//! JSON Lines: one value on each line. The records of a JSON document are read in the same way.

use std::borrow::Cow;
use std::sync::Arc;

use crate::format::cells::Cells;
use crate::format::changes::{Change, JsonRoles};
use crate::format::columns::{Choice, Column, choose};
use crate::format::error::{Cause, InputFormat, Refusal};
use crate::format::fields::{ColumnKey, Columns, Field, INPUT, PUZZLE, Written};
use crate::format::grid_text::Format;
use crate::format::hints::Hints;
use crate::format::json_paths::{MOST_LEAVES, find, leaves, path_called};
use crate::format::json_scan::members;
use crate::format::json_text::{self, cause_of, contents, is_sound};
use crate::format::layout::{Found, Layout, Opening, SAMPLE_RECORDS, Verdict};
use crate::format::notation::{Notation, is_full};
use crate::format::origin::{Origin, Style};
use crate::format::output_format::OutputFormat;
use crate::format::records::Sink;
use crate::format::text::{MAX_LINE, is_empty, is_verdict, lines, trimmed};

pub(super) struct JsonLines {
    pub choice: Choice<String>,
    hints: Hints,
    /// The keys at the top of the first records, and the names of their leaves.
    keys: Vec<String>,
    leaf_names: Vec<String>,
    /// See [`Origin::bare_column`].
    bare_column: Option<String>,
}

pub(super) fn recognise(opening: &Opening<'_>) -> Result<Verdict, Refusal> {
    let is_named = opening.hints.format == Some(InputFormat::Jsonl);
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
    let start = first.map_or(0, |line| opening.start_of(line));
    Ok(Verdict::Yes(Found::at(start, layout, true)))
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
        for (name, value) in samples.iter().flat_map(|sample| leaves("", sample, opening.hints)) {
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
        Ok(Some(Self { choice, hints: opening.hints.clone(), keys, leaf_names, bare_column }))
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
        leaves("", record, &self.hints).into_iter().any(|(_, value)| {
            self.notation().read(&contents(value), &mut cells).is_ok() && cells.values.contains(&0)
        })
    }

    /// What a record that is no object is called.
    fn name_of_whole(&self) -> &str {
        self.bare_column.as_deref().unwrap_or(INPUT)
    }
}

impl Layout for JsonLines {
    fn notation(&self) -> &Notation {
        &self.choice.notation
    }

    fn parse(&self, text: &[u8], sink: &mut Sink<'_>) {
        for line in
            lines(text).filter(|it| !is_empty(it) && !self.notation().alphabet.is_comment(it))
        {
            let result = self.read(line, &mut sink.cells);
            sink.push(line, Format::Line, result);
        }
    }

    fn origin(self: Arc<Self>) -> Origin {
        let solution = self.choice.solutions.first();
        Origin {
            form: OutputFormat::Jsonl,
            style: Style::Json,
            names: if self.keys.is_empty() {
                vec![self.name_of_whole().into()]
            } else {
                self.keys.clone()
            },
            is_flat: false,
            puzzles: Some(ColumnKey::of_path(&self.choice.puzzles)),
            bare_column: self.bare_column.clone(),
            solutions: solution.map(|name| (ColumnKey::of_path(name), format!("{name:?}"))),
            columns: self.clone(),
            ..Origin::of_lines(self.notation())
        }
    }
}

impl Columns for JsonLines {
    /// The members of the record, or else all of it under one name.
    fn fields<'a>(&'a self, own: &'a [u8], fields: &mut Vec<Field<'a>>) {
        let whole = |value| Field { name: self.name_of_whole().into(), value };
        match String::from_utf8_lossy(trimmed(own)) {
            record if !is_sound(&record) => fields.push(whole(Written::Text(trimmed(own).into()))),
            record if !record.starts_with('{') => fields.push(whole(Written::Json(record))),
            Cow::Borrowed(record) => fields.extend(
                members(record)
                    .map(|(name, json)| Field { name, value: Written::Json(json.into()) }),
            ),
            Cow::Owned(record) => fields.extend(members(&record).map(|(name, json)| Field {
                name: name.into_owned().into(),
                value: Written::Json(json.to_owned().into()),
            })),
        }
    }

    fn locate(&self, _: &[String], name: &str) -> Result<ColumnKey, Refusal> {
        let is_whole = name == PUZZLE && self.choice.puzzles.is_empty();
        Ok(ColumnKey::of_path(if is_whole { "" } else { path_called(&self.leaf_names, name)? }))
    }

    fn column<'a>(&'a self, own: &'a [u8], key: &ColumnKey) -> Cow<'a, [u8]> {
        fn text<'t>(record: &'t str, name: &str) -> Cow<'t, [u8]> {
            find(record, name).map(|it| Written::Json(it.into()).into_text()).unwrap_or_default()
        }

        match String::from_utf8_lossy(trimmed(own)) {
            Cow::Borrowed(record) => text(record, &key.name),
            Cow::Owned(record) => text(&record, &key.name).into_owned().into(),
        }
    }

    fn changed(&self, own: &[u8], change: &Change<'_>) -> Result<Vec<u8>, Refusal> {
        let record = str::from_utf8(trimmed(own)).map_err(|_| Refusal::NotText)?;
        let Choice { puzzles, solutions, .. } = &self.choice;
        let roles = JsonRoles { puzzles, solutions, hints: &self.hints };
        Ok(roles.changed(record, "", change)?.into_owned().into())
    }
}
