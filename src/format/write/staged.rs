//! Outputs whose columns, or their types, are only known after the last record.
//!
//! Each batch is split into columns of text, which wait in a spool. Once all are in, the threads turn them
//! into typed columns, or into the rows of a table. In a table, a nested key is a column such as
//! `metadata.level`, and a list stays JSON.

use std::borrow::Cow;
use std::io::{self, Write};

use super::plan::Plan;
use crate::batch::pipeline::{self, Source};
use crate::batch::{Reusable, Turn};
use crate::format::arrow::{self, Table, TableWriter};
use crate::format::csv_cell::{Guard, Guarded, push_row};
use crate::format::failure::StreamError;
use crate::format::fields::{Field, Written};
use crate::format::json_scan::values_called;
use crate::format::json_text::push_on_one_line;
use crate::format::json_types::{Numbers, Type, widen_columns};
use crate::format::origin::{Origin, Style};
use crate::format::output_format::OutputFormat;
use crate::format::results::Values;
use crate::format::seekable::Seekable;
use crate::format::slices::Slices;
use crate::format::spool::Spool;
use crate::format::text::MOST_COLUMNS;

type Columns = [(String, Type)];

/// The cells of a column, and whether each has a value. A string is there as its contents, and any other
/// value as JSON.
type Cells = (Slices, Vec<bool>);

fn numbers_of(origin: &Origin) -> Numbers {
    if matches!(origin.style, Style::Json | Style::Typed) {
        Numbers::AreValues
    } else {
        Numbers::AreText
    }
}

/// The records of one batch, column by column.
pub(in crate::format) struct Staged {
    numbers: Numbers,
    rows: usize,
    columns: Vec<(String, Type)>,
    /// For each column: its cells end to end, and for each of them its row and its length. A row without
    /// a value has no cell.
    cells: Vec<(Vec<u8>, Vec<u8>)>,
}

impl Staged {
    pub(super) fn new(plan: &Plan) -> Self {
        Self { numbers: numbers_of(&plan.origin), rows: 0, columns: Vec::new(), cells: Vec::new() }
    }

    /// Of two fields with one name, the first counts.
    pub(super) fn push(&mut self, fields: Vec<Field<'_>>) {
        let row = (self.rows as u32).to_le_bytes();
        self.rows += 1;
        for (place, Field { name, value }) in fields.into_iter().enumerate() {
            let Some(index) = self.column_called(&name, place) else { return };
            let ((bytes, entries), kind) = (&mut self.cells[index], &mut self.columns[index].1);
            let start = bytes.len();
            match value {
                _ if entries.last_chunk::<ENTRY>().is_some_and(|last| last.starts_with(&row)) => {
                    continue;
                }
                Written::Json(json) if json == "null" => continue,
                Written::Json(json) if !json.starts_with('"') => {
                    let own = Type::of(&json, self.numbers);
                    if own != *kind {
                        kind.widen(own, self.numbers);
                    }
                    push_on_one_line(bytes, json.as_bytes());
                }
                string => {
                    *kind = Type::Text;
                    bytes.extend_from_slice(&string.into_text());
                }
            }
            entries.extend(row);
            entries.extend(((bytes.len() - start) as u32).to_le_bytes());
        }
    }

    /// The index of a column, which is probably `place`. `None` once there are too many.
    fn column_called(&mut self, name: &str, place: usize) -> Option<usize> {
        let is_in_place = self.columns.get(place).is_some_and(|(own, _)| own == name);
        let found = is_in_place
            .then_some(place)
            .or_else(|| self.columns.iter().position(|(own, _)| own == name));
        found.or_else(|| {
            (self.columns.len() <= MOST_COLUMNS).then(|| {
                self.columns.push((name.into(), Type::Unknown));
                self.cells.push(Default::default());
                self.columns.len() - 1
            })
        })
    }
}

/// The bytes that tell the row and the length of a cell.
const ENTRY: usize = 8;

/// Where a batch lies in the spool.
#[derive(Default)]
struct Spooled {
    rows: usize,
    start: u64,
    /// For each of its columns: the index among all, and the bytes of its cells and of their entries.
    columns: Vec<[usize; 3]>,
}

impl Spooled {
    /// The cells of each of the `count` columns of the output.
    fn read(&self, spool: &Seekable, count: usize) -> io::Result<Vec<Cells>> {
        let empty =
            (Slices { bytes: Vec::new(), ends: vec![0; self.rows] }, vec![false; self.rows]);
        let (mut all, mut start) = (vec![empty; count], self.start);
        for &[index, cell_bytes, entry_bytes] in &self.columns {
            let (cells, are_present) = &mut all[index];
            cells.bytes = spool.bytes(start, cell_bytes)?;
            let entries = spool.bytes(start + cell_bytes as u64, entry_bytes)?;
            start += (cell_bytes + entry_bytes) as u64;
            for entry in entries.as_chunks::<4>().0.as_chunks::<2>().0 {
                let [row, length] = entry.map(|number| u32::from_le_bytes(number) as usize);
                (cells.ends[row], are_present[row]) = (length, true);
            }
            let mut end = 0;
            for length in &mut cells.ends {
                end += *length;
                *length = end;
            }
        }
        Ok(all)
    }
}

pub(super) struct StagedWriter {
    spool: Spool,
    batches: Vec<Spooled>,
    columns: Vec<(String, Type)>,
    /// What the numbers of the last batch were.
    numbers: Numbers,
}

impl StagedWriter {
    pub fn new() -> Self {
        Self {
            spool: Spool::new(),
            batches: Vec::new(),
            columns: Vec::new(),
            numbers: Numbers::AreValues,
        }
    }

    pub fn push(&mut self, staged: Staged) -> io::Result<()> {
        self.numbers = staged.numbers;
        widen_columns(&mut self.columns, staged.columns.iter().cloned(), staged.numbers);
        if self.columns.len() > MOST_COLUMNS {
            return Err(io::Error::other(format!(
                "the records have more than {MOST_COLUMNS} different keys"
            )));
        }
        let mut spooled =
            Spooled { rows: staged.rows, start: self.spool.len(), columns: Vec::new() };
        for ((name, _), (bytes, entries)) in staged.columns.iter().zip(&staged.cells) {
            let index = self.columns.iter().position(|(own, _)| own == name).unwrap_or_default();
            spooled.columns.push([index, bytes.len(), entries.len()]);
            self.spool.write_all(bytes)?;
            self.spool.write_all(entries)?;
        }
        self.batches.extend((spooled.rows > 0).then_some(spooled));
        Ok(())
    }

    /// Gives each of `writers` the columns of all, in one order, with types that hold the values of all.
    pub fn share_columns(writers: &mut [&mut Self]) {
        let mut all = Vec::new();
        for writer in &*writers {
            widen_columns(&mut all, writer.columns.iter().cloned(), writer.numbers);
        }
        for writer in writers {
            let place_among_all = |(name, _): &(String, Type)| {
                all.iter().position(|(other, _)| other == name).unwrap_or_default()
            };
            let places: Vec<usize> = writer.columns.iter().map(place_among_all).collect();
            for [index, ..] in writer.batches.iter_mut().flat_map(|batch| &mut batch.columns) {
                *index = places[*index];
            }
            writer.columns.clone_from(&all);
        }
    }

    /// Writes the whole output, and returns the number of cells that it has guarded. `plan` is that of the
    /// last input.
    pub fn finish(
        mut self,
        plan: &Plan,
        threads: usize,
        out: &mut (dyn Write + Send),
    ) -> Result<Guarded, StreamError> {
        self.complete_columns(plan);
        let Self { spool, mut batches, columns, .. } = self;
        let spool = Seekable::of_spool(spool).map_err(StreamError::of_sink)?;
        let (origin, form) = (&plan.origin, plan.form.unwrap_or(OutputFormat::Csv));
        let (mut tables, mut guarded) = (None, 0);
        if let Some(delimiter) = form.delimiter() {
            let mut header = Vec::new();
            guarded = push_row(&mut header, flat_names(&columns), delimiter, Guard::Formulas);
            out.write_all(&header).map_err(StreamError::of_sink)?;
        } else if batches.is_empty() {
            batches.push(Spooled::default());
        }

        let finish = |batch: &mut Spooled, turn: &mut Turn<'_, '_, Finished>| {
            let cells = batch.read(&spool, columns.len());
            turn.output.0 = Some(cells.and_then(|cells| match form.delimiter() {
                Some(delimiter) => Ok(flat_rows(&columns, &cells, origin, delimiter)),
                None => arrow::table_of_text(&columns, cells).map(Rows::Typed),
            }));
        };
        pipeline::run(
            threads,
            Batches(batches.into_iter()),
            || finish,
            |finished: &mut Finished| match finished
                .0
                .take()
                .transpose()
                .map_err(StreamError::of_sink)?
            {
                Some(Rows::Flat(text, count)) => {
                    guarded += count;
                    out.write_all(&text).map_err(StreamError::of_sink)
                }
                Some(Rows::Typed(table)) => {
                    let writer =
                        tables.take().map_or_else(|| TableWriter::new(form, origin, &table), Ok)?;
                    tables.insert(writer).push(table, origin, out)
                }
                None => Ok(()),
            },
        )?;
        tables.map_or(Ok(()), |tables| tables.finish(out)).map(|()| guarded)
    }

    /// Gives the job's columns their types even if they have no value, and an empty output its columns.
    fn complete_columns(&mut self, plan: &Plan) {
        if self.columns.is_empty() {
            let names = plan.origin.names.iter().filter(|name| plan.is_written(name));
            self.columns = names.map(|name| (name.clone(), Type::Unknown)).collect();
        }
        let added = plan.added.iter().map(|column| {
            let kind = match column.values {
                Values::Integers(_) => Type::Integer,
                Values::Decimals(..) => Type::Float,
                Values::Texts(_) | Values::Grids(_) => Type::Text,
                Values::Messages(_) => Type::of_messages(),
            };
            (column.name.to_owned(), kind)
        });
        widen_columns(&mut self.columns, added, Numbers::AreValues);
    }
}

struct Batches(std::vec::IntoIter<Spooled>);

impl Source for Batches {
    type Piece = Spooled;
    type Error = StreamError;

    fn next(&mut self, _: usize, piece: &mut Spooled) -> Result<bool, StreamError> {
        Ok(self.0.next().map(|batch| *piece = batch).is_some())
    }
}

enum Rows {
    Flat(Vec<u8>, Guarded),
    Typed(Table),
}

#[derive(Default)]
struct Finished(Option<io::Result<Rows>>);

impl Reusable for Finished {
    fn clear(&mut self) {}
}

fn inner_columns(kind: &Type) -> Option<&Columns> {
    match kind {
        Type::Object(inner) if !inner.is_empty() => Some(inner),
        _ => None,
    }
}

fn flat_names(columns: &Columns) -> Vec<String> {
    let names_of = |(name, kind): &(String, Type)| match inner_columns(kind) {
        Some(inner) => flat_names(inner).iter().map(|key| format!("{name}.{key}")).collect(),
        None => vec![name.clone()],
    };
    columns.iter().flat_map(names_of).collect()
}

fn flat_rows(columns: &Columns, cells: &[Cells], origin: &Origin, delimiter: u8) -> Rows {
    let (mut text, mut guarded, mut row_cells) = (Vec::new(), 0, Vec::new());
    for row in 0..cells.first().map_or(0, |(texts, _)| texts.len()) {
        for ((_, kind), (texts, _)) in columns.iter().zip(cells) {
            match inner_columns(kind) {
                Some(inner) => push_inner(
                    &mut row_cells,
                    str::from_utf8(texts.get(row)).unwrap_or_default(),
                    inner,
                ),
                None => row_cells.push(texts.get(row).into()),
            }
        }
        guarded +=
            origin.notation.push_row(&mut text, row_cells.drain(..), delimiter, Guard::Formulas);
    }
    Rows::Flat(text, guarded)
}

fn push_inner<'t>(cells: &mut Vec<Cow<'t, [u8]>>, object: &'t str, columns: &Columns) {
    for ((_, kind), value) in
        columns.iter().zip(values_called(object, columns.iter().map(|(name, _)| &**name)))
    {
        match inner_columns(kind) {
            Some(inner) => push_inner(cells, value, inner),
            None => cells.push(Written::Json(value.into()).into_text()),
        }
    }
}
