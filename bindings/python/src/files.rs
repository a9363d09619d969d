//! The files that a job writes. The Python package gives them their names once they are whole.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use ninefold::{Content, Job, Output, OutputFormat, Packer, Reader, Sink, StreamSummary};
use pyo3::prelude::*;

use crate::errors::{stream_error, value_error};

pub struct OutputFile {
    file: File,
    packer: Option<Packer>,
}

impl OutputFile {
    /// It fails if the name of `path` says something else than `form`.
    pub fn create(path: &Path, form: Option<OutputFormat>) -> PyResult<Self> {
        let name = path.file_name().unwrap_or_default().display();
        form.map_or(Content::Text, Content::Form)
            .check_name(path)
            .map_err(|why| value_error(format!("cannot write {name}: {why}")))?;
        Ok(Self { file: File::create(path)?, packer: Packer::for_name(path) })
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match &mut self.packer {
            Some(packer) => self.file.write_all(&packer.pack(bytes)?),
            None => self.file.write_all(bytes),
        }
    }

    /// Waits until all of it is on its disk.
    pub fn finish(mut self) -> io::Result<()> {
        if let Some(packer) = self.packer {
            self.file.write_all(&packer.finish()?)?;
        }
        if self.file.metadata()?.is_file() { self.file.sync_all() } else { Ok(()) }
    }
}

/// Fails with the first message of `output` about a record, if it has one and the call `stops_at_fault`.
pub fn refuse_faults(output: &Output<'_>, stops_at_fault: bool) -> io::Result<()> {
    let fault = output.messages.lines().next().filter(|_| stops_at_fault);
    fault.map_or(Ok(()), |fault| Err(io::Error::other(fault)))
}

/// Has `job` write the records of `reader` to the file at `path`.
pub fn write(
    job: &impl Job,
    reader: Reader<'_>,
    (path, form): (&Path, Option<OutputFormat>),
    stops_at_fault: bool,
) -> PyResult<StreamSummary> {
    let mut file = OutputFile::create(path, form)?;
    let sink = Sink::new(|output| {
        refuse_faults(&output, stops_at_fault)?;
        file.write(output.answers)
    });
    let summary = job.run(reader, sink.form(form)).map_err(stream_error)?;
    file.finish()?;
    Ok(summary)
}
