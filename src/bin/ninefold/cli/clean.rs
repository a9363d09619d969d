//! The records that `check --clean` writes.

use std::io;

use ninefold::OutputFormat;
use ninefold::internal::{Checked, Encoder, Format, Heading, ReadError, RowWriter, Signature};

pub(super) struct CleanRecords {
    /// What is waiting to be written.
    pub out: Vec<u8>,
    /// The cells that got an apostrophe.
    pub guarded: u64,
    /// The form of the output, if it is not the input's.
    form: Option<OutputFormat>,
    /// That of the first input.
    first: Option<(Signature, Heading)>,
    encoder: Option<Encoder>,
    format: Option<Format>,
}

impl CleanRecords {
    pub fn new(form: Option<OutputFormat>) -> Self {
        Self { out: Vec::new(), guarded: 0, form, first: None, encoder: None, format: None }
    }

    /// It fails if the records of two inputs cannot share a file.
    pub fn begin_input(&mut self, checked: &Checked<'_>) -> io::Result<()> {
        let heading = RowWriter::new(checked.layout, self.form).heading(&[], false);
        let own = Signature::new(checked.file, heading.signature.clone().unwrap_or_default());
        if let Some((first, _)) = &self.first {
            return own.check_joins(first).map_err(io::Error::other);
        }
        self.out.extend(heading.line.iter().flatten());
        self.guarded += heading.guarded;
        self.encoder = heading.encoding.as_ref().map(Encoder::new).transpose()?;
        self.first = Some((own, heading));
        Ok(())
    }

    pub fn push(&mut self, checked: &Checked<'_>) -> io::Result<()> {
        let format = if self.form.is_some() { Format::Line } else { checked.format };
        let mut text = Vec::new();
        if self.format.replace(format).is_some_and(|last| last.is_apart_from(format)) {
            text.push(b'\n');
        }
        if self.form == Some(OutputFormat::Npy) {
            text.extend([checked.puzzle, b"\n"].concat());
        } else {
            let own = if format == checked.format { checked.own } else { checked.puzzle };
            let pushed = RowWriter::new(checked.layout, self.form).push(&mut text, own, None, &[]);
            self.guarded += pushed.map_err(|why| {
                let (name, line) = (checked.file.to_string(), Some(checked.line));
                io::Error::other(ReadError::Refused { name, line, why })
            })?;
        }
        let mut keep = |bytes: &[u8]| io::Write::write_all(&mut self.out, bytes);
        let encoding = self.first.as_ref().and_then(|(_, heading)| heading.encoding.as_ref());
        match self.encoder.as_mut().zip(encoding) {
            Some((encoder, encoding)) => encoder.push(&text, encoding, &mut keep),
            None => keep(&text),
        }
    }

    /// Gives `emit` all that is left.
    pub fn finish(&mut self, emit: &mut dyn FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        emit(&std::mem::take(&mut self.out))?;
        let is_never_empty = |form: &OutputFormat| form.is_binary() || *form == OutputFormat::Json;
        self.guarded += match (self.encoder.take(), self.form.filter(is_never_empty)) {
            (Some(encoder), _) => encoder.finish(emit)?,
            (None, Some(form)) => Encoder::of_no_records(form)?.finish(emit)?,
            (None, None) => 0,
        };
        Ok(())
    }
}
