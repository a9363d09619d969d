//! Where the results of a job go.

use std::io::{self, Write};

use super::reader::Reader;
use super::summary::StreamSummary;
use crate::format::{Column, OutputFormat, StreamError};

/// Work that is done for each record of a [`Reader`]. The module [`jobs`](crate::jobs) has one for each command.
pub trait Job {
    /// Works on all threads of `reader`, and gives the results to `sink` in the order of the records.
    ///
    /// # Errors
    /// If an input or the sink fails, or the job cannot take an input's kind of puzzle. A malformed record is a
    /// result, and no error.
    fn run(&self, reader: Reader<'_>, sink: Sink<'_>) -> Result<StreamSummary, StreamError>;
}

/// A stretch of a job's results. Any of its parts may be empty.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Output<'a> {
    /// The next bytes of the answers, or of the records, in the sink's form.
    pub answers: &'a [u8],
    /// The next bytes of the CSV with a row for each record, if the sink has asked for that [report](Sink::report).
    pub report: &'a [u8],
    /// Lines of the form `file:line: cause`, such as one for each invalid record.
    pub messages: &'a str,
    /// For a [typed](Sink::typed) sink: the job's columns for the next records.
    pub columns: &'a [Column],
    /// The totals so far, these records included.
    pub summary: &'a StreamSummary,
    /// How many bytes of the inputs have been read so far.
    pub bytes_read: u64,
}

type Take<'a> = Box<dyn FnMut(Output<'_>) -> io::Result<()> + Send + 'a>;

/// Takes the results of a [`Job`], one call at a time. By default, it gets the text that the command prints.
///
/// ```
/// use ninefold::jobs::Rate;
/// use ninefold::{Job, Options, OutputFormat, Reader, Sink};
///
/// let mut table = Vec::new();
/// let sink = Sink::to(&mut table).form(OutputFormat::Csv);
/// Rate::new(None, &Options::new())?.run(Reader::open("datasets/easy.txt"), sink)?;
/// assert!(table.starts_with(b"input,ninefold_status,ninefold_rating,"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Sink<'a> {
    pub(crate) take: Take<'a>,
    pub(crate) form: Option<OutputFormat>,
    pub(crate) wants: Wants,
    pub(super) appends: bool,
    pub(super) has_report: bool,
    pub(super) prefers_text: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wants {
    Bytes,
    Columns,
    Nothing,
}

impl<'a> Sink<'a> {
    /// Calls `take` with each stretch of the results. An error from that ends the run.
    pub fn new(take: impl FnMut(Output<'_>) -> io::Result<()> + Send + 'a) -> Self {
        Self {
            take: Box::new(take),
            form: None,
            wants: Wants::Bytes,
            appends: false,
            has_report: false,
            prefers_text: false,
        }
    }

    /// Writes the answers to `out`, which you may have to flush, and drops the messages.
    pub fn to(mut out: impl Write + Send + 'a) -> Self {
        Self::new(move |output| out.write_all(output.answers))
    }

    /// Writes in this form. One with columns also has those of the input. Without a form, each record is answered
    /// in the form that it came in.
    pub fn form(self, form: impl Into<Option<OutputFormat>>) -> Self {
        Self { form: form.into(), ..self }
    }

    /// Writes each record as it came, with the job's columns after it, in place of its bare answer.
    pub fn append(self, appends: bool) -> Self {
        Self { appends, ..self }
    }

    /// Also asks for the job's report, if it has one: the CSV of `solve --csv` or of `grade --csv`.
    pub fn report(self, has_report: bool) -> Self {
        Self { has_report, ..self }
    }

    /// Has a conversion write a binary input as text, if no form is given.
    pub fn prefer_text(self, prefers_text: bool) -> Self {
        Self { prefers_text, ..self }
    }

    /// Takes the job's [columns](Output::columns) as values, and no bytes.
    pub fn typed(self) -> Self {
        Self { wants: Wants::Columns, ..self }
    }

    /// Takes only the report, the messages and the totals.
    pub fn without_answers(self) -> Self {
        Self { wants: Wants::Nothing, ..self }
    }

    pub(crate) fn give(&mut self, output: Output<'_>) -> Result<(), StreamError> {
        (self.take)(output).map_err(StreamError::of_sink)
    }
}

impl std::fmt::Debug for Sink<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sink")
            .field("form", &self.form)
            .field("wants", &self.wants)
            .finish_non_exhaustive()
    }
}
