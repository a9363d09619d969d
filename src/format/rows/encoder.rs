//! The last step to an output that cannot be written a row at a time.

use std::io::{self, Write};
use std::sync::Arc;

use super::{OutputFormat, flat};
use crate::format::binary::{NpyWriter, ParquetWriter};
use crate::format::columns::is_called;
use crate::format::csv_cell::Guarded;
use crate::format::fields::Added;
use crate::format::hints::Hints;
use crate::format::json_types::{Numbers, Type};
use crate::format::layout::Layout;
use crate::format::layouts::for_titles;
use crate::format::spool::{Emit, Spool};
use crate::format::text::{MOST_COLUMNS, lines};

/// What an [`Encoder`] must know of an input.
#[derive(Clone)]
pub struct Encoding {
    form: OutputFormat,
    layout: Arc<dyn Layout>,
    /// The columns whose types are not the input's.
    new_columns: Vec<(String, Type)>,
    /// The input's columns that are left out.
    dropped: Vec<String>,
}

impl Encoding {
    pub(super) fn new(
        form: OutputFormat,
        layout: &Arc<dyn Layout>,
        added: &[Added],
        has_new_puzzles: bool,
    ) -> Self {
        let puzzles = layout.named().bare_puzzle_column().filter(|_| has_new_puzzles);
        let added = added.iter().map(|it| (it.name.into(), it.kind.clone()));
        let new_columns = puzzles.map(|name| (name, Type::Text)).into_iter().chain(added).collect();
        Self { form, layout: layout.clone(), new_columns, dropped: Vec::new() }
    }

    pub(super) fn without(self, dropped: &[String]) -> Self {
        Self { dropped: dropped.into(), ..self }
    }

    /// For JSON Lines that are to be one array.
    pub(crate) fn of_json_array(layout: &Arc<dyn Layout>) -> Self {
        Self::new(OutputFormat::Json, layout, &[], false)
    }

    /// Whether it is a table whose header is only known after the last record.
    pub(crate) fn has_late_header(&self) -> bool {
        self.form.delimiter().is_some()
    }
}

/// Takes whole lines of text, and emits the bytes of the file.
pub struct Encoder {
    encoding: Encoding,
    state: State,
}

enum State {
    Array(NpyWriter),
    JsonArray {
        has_items: bool,
    },
    /// The types are those of the input, so each row group is written when it is full.
    Streaming(Box<ParquetWriter>),
    /// Only the last row settles the columns and their types.
    Waiting {
        rows: Spool,
        kind: Type,
    },
}

impl Encoder {
    /// For the first input.
    ///
    /// # Errors
    /// If its columns make no Parquet schema.
    pub fn new(encoding: &Encoding) -> io::Result<Self> {
        let state = match (encoding.form, encoding.layout.named().schema()) {
            (OutputFormat::Npy, _) => State::Array(NpyWriter::new()),
            (OutputFormat::Parquet, Some(schema)) => {
                let is_kept = |name: &str| !encoding.dropped.iter().any(|it| is_called(name, it));
                let schema = schema.with_only(is_kept);
                State::Streaming(ParquetWriter::new(Some(&schema), &encoding.new_columns)?.into())
            }
            (OutputFormat::Json, _) => State::JsonArray { has_items: false },
            _ => State::Waiting { rows: Spool::new(), kind: Type::Unknown },
        };
        Ok(Self { encoding: encoding.clone(), state })
    }

    /// For an output that stays empty.
    ///
    /// # Errors
    /// As [`Encoder::new`].
    pub fn of_no_records(form: OutputFormat) -> io::Result<Self> {
        Self::new(&Encoding::new(form, &for_titles(&Hints::default()), &[], false))
    }

    /// `encoding` is that of the input that `text` is from.
    ///
    /// # Errors
    /// If `emit` or the temporary file fails, or a row does not fit the others.
    pub fn push(&mut self, text: &[u8], encoding: &Encoding, emit: Emit<'_>) -> io::Result<()> {
        // Broken records may have come before the layout was known.
        self.encoding.layout.clone_from(&encoding.layout);
        match &mut self.state {
            State::Array(array) => array.push(text, encoding.layout.notation()),
            State::Streaming(file) => file.push(text, emit),
            State::JsonArray { has_items } => {
                let mut items = Vec::with_capacity(text.len());
                for line in lines(text) {
                    items.extend(if std::mem::replace(has_items, true) { b",\n" } else { b"[\n" });
                    items.extend_from_slice(line);
                }
                emit(&items)
            }
            State::Waiting { rows, kind } => {
                let is_json = encoding.layout.written_form(&[]) == OutputFormat::Jsonl;
                let numbers = if is_json { Numbers::AreValues } else { Numbers::AreText };
                str::from_utf8(text)
                    .map_err(io::Error::other)?
                    .lines()
                    .for_each(|row| kind.admit(row, numbers));
                if *kind == Type::Text {
                    let why = format!("the records have more than {MOST_COLUMNS} different keys");
                    return Err(io::Error::other(why));
                }
                rows.write_all(text)
            }
        }
    }

    /// Emits the rest, and returns the number of cells that it has guarded.
    ///
    /// # Errors
    /// As [`Encoder::push`].
    pub fn finish(self, emit: Emit<'_>) -> io::Result<Guarded> {
        let Encoding { form, layout, new_columns, .. } = self.encoding;
        let (rows, mut columns) = match self.state {
            State::Array(array) => {
                return array.finish(layout.notation().shape.cells(), emit).map(|()| 0);
            }
            State::JsonArray { has_items } => {
                return emit(if has_items { b"\n]\n" } else { b"[]\n" }).map(|()| 0);
            }
            State::Streaming(file) => return file.finish(emit).map(|()| 0),
            State::Waiting { rows, kind: Type::Object(columns) } => (rows, columns),
            State::Waiting { rows, .. } => (
                rows,
                layout.named().names().into_iter().map(|name| (name, Type::Unknown)).collect(),
            ),
        };
        for (name, kind) in new_columns {
            match columns.iter_mut().find(|(own, _)| *own == name) {
                Some((_, own @ Type::Unknown)) => *own = kind,
                Some(_) => {}
                None => columns.push((name, kind)),
            }
        }
        if let Some(delimiter) = form.delimiter() {
            return flat::write(rows, &columns, layout.notation(), delimiter, emit);
        }
        let mut file = ParquetWriter::new(None, &columns)?;
        rows.replay_lines(&mut |text| file.push(text, emit))?;
        file.finish(emit).map(|()| 0)
    }
}
