//! The records that `check --clean` writes.

use std::io;

use ninefold::OutputFormat;
use ninefold::internal::{Checked, Encoder, Format, Heading, RowWriter, Signature};

pub(super) struct CleanRecords {
    /// What is waiting to be written.
    pub out: Vec<u8>,
    /// An array or Parquet, in place of the input's form.
    form: Option<OutputFormat>,
    /// That of the first input.
    first: Option<(Signature, Heading)>,
    encoder: Option<Encoder>,
    format: Option<Format>,
}

impl CleanRecords {
    pub fn new(form: Option<OutputFormat>) -> Self {
        Self { out: Vec::new(), form, first: None, encoder: None, format: None }
    }

    /// It fails if the records of two inputs cannot share a file.
    pub fn begin_input(&mut self, checked: &Checked<'_>) -> io::Result<()> {
        let heading = RowWriter::new(checked.layout, self.form).heading(&[], false);
        let own = Signature::new(checked.file, heading.signature.clone().unwrap_or_default());
        if let Some((first, _)) = &self.first {
            return own.check_joins(first).map_err(io::Error::other);
        }
        self.out.extend(heading.line.iter().flatten());
        self.encoder = heading.encoding.as_ref().map(Encoder::new).transpose()?;
        self.first = Some((own, heading));
        Ok(())
    }

    pub fn push(&mut self, checked: &Checked<'_>) -> io::Result<()> {
        let encoding = self.first.as_ref().and_then(|(_, heading)| heading.encoding.as_ref());
        let Some((encoder, encoding)) = self.encoder.as_mut().zip(encoding) else {
            if self
                .format
                .replace(checked.format)
                .is_some_and(|last| last.is_apart_from(checked.format))
            {
                self.out.push(b'\n');
            }
            checked.layout.push_record(&mut self.out, checked.own, &[]);
            return Ok(());
        };
        let mut line = Vec::new();
        let own = if checked.format == Format::Line { checked.own } else { checked.puzzle };
        match self.form {
            Some(OutputFormat::Npy) => line = [checked.puzzle, b"\n"].concat(),
            form => RowWriter::new(checked.layout, form).push(&mut line, own, None, &[]),
        }
        encoder.push(&line, encoding, &mut |bytes| io::Write::write_all(&mut self.out, bytes))
    }

    /// Gives `emit` all that is left.
    pub fn finish(&mut self, emit: &mut dyn FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        emit(&std::mem::take(&mut self.out))?;
        match (self.encoder.take(), self.form) {
            (Some(encoder), _) => encoder.finish(emit),
            (None, Some(form)) => Encoder::of_no_records(form)?.finish(emit),
            (None, None) => Ok(()),
        }
    }
}
