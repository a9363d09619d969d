//! The last step to an output that cannot be written a row at a time.

use std::io::{self, Write};
use std::sync::Arc;

use super::{OutputFormat, flat};
use crate::format::binary::{NpyWriter, ParquetWriter};
use crate::format::fields::Added;
use crate::format::hints::Hints;
use crate::format::json_types::Type;
use crate::format::layout::Layout;
use crate::format::layouts::for_titles;
use crate::format::spool::{Emit, Spool};
use crate::format::text::MOST_COLUMNS;

/// What an [`Encoder`] must know of an input.
#[derive(Clone)]
pub struct Encoding {
    form: OutputFormat,
    layout: Arc<dyn Layout>,
    /// The columns whose types are not the input's.
    new_columns: Vec<(String, Type)>,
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
        Self { form, layout: layout.clone(), new_columns }
    }
}

/// Takes whole lines of text, and emits the bytes of the file.
pub struct Encoder {
    encoding: Encoding,
    state: State,
}

enum State {
    Array(NpyWriter),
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
                State::Streaming(ParquetWriter::new(Some(schema), &encoding.new_columns)?.into())
            }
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
            State::Waiting { rows, kind } => {
                str::from_utf8(text)
                    .map_err(io::Error::other)?
                    .lines()
                    .for_each(|row| kind.admit(row));
                if *kind == Type::Text {
                    let why = format!("the records have more than {MOST_COLUMNS} different keys");
                    return Err(io::Error::other(why));
                }
                rows.write_all(text)
            }
        }
    }

    /// # Errors
    /// As [`Encoder::push`].
    pub fn finish(self, emit: Emit<'_>) -> io::Result<()> {
        let Encoding { form, layout, new_columns } = self.encoding;
        let (rows, mut columns) = match self.state {
            State::Array(array) => return array.finish(layout.notation().shape.cells(), emit),
            State::Streaming(file) => return file.finish(emit),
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
        file.finish(emit)
    }
}
