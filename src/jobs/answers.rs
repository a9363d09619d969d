//! What a worker has to say about its records, and the wording of an answer.

use std::io;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::counts::Counts;
use crate::batch::{Reusable, Turn, Unsuited};
use crate::format::{
    Added, Chunk, Fault, Format, Heading, ReadError, Record, Records, Refusal, RowWriter,
};
use crate::grid::CELLS;
use crate::solver::{Outcome, Status};

#[derive(Default)]
pub(crate) struct Results {
    pub answers: Vec<u8>,
    pub csv: Vec<u8>,
    pub messages: String,
    pub counts: Counts,
    /// The formats of the first and the last answer that begin here.
    pub formats: Option<(Format, Format)>,
    /// Answers that are left out if an earlier one has the same key.
    pub keyed: Vec<(u128, Range<usize>)>,
    /// What these answers belong under. It outlasts a flush.
    pub heading: Heading,
    /// Their input, once its layout is known. It outlasts a flush too.
    pub file: Option<Arc<str>>,
    /// Why the batch cannot go on from here.
    pub refusal: Option<io::Error>,
}

/// What an input must have in common with the others to share an output with them.
#[derive(Clone)]
pub struct Signature {
    file: Arc<str>,
    text: String,
}

impl Signature {
    /// `text` is what must be equal.
    pub fn new(file: &Arc<str>, text: String) -> Self {
        Self { file: file.clone(), text }
    }

    /// Fails with a message unless it equals that of the `first` input.
    pub fn check_joins(&self, first: &Self) -> Result<(), String> {
        if self.text == first.text {
            return Ok(());
        }
        Err(format!(
            "{}: its columns, size or symbols differ from those of {}, and one output cannot hold both; give it a run of its own",
            self.file, first.file
        ))
    }
}

impl Reusable for Results {
    fn clear(&mut self) {
        self.answers.clear();
        self.csv.clear();
        self.keyed.clear();
        self.messages.clear();
        (self.counts, self.formats, self.refusal) = Default::default();
    }
}

/// The answer to a search that yields no grid.
pub(crate) fn verdict(status: Status) -> &'static str {
    match status {
        Status::LimitReached => "LIMIT REACHED",
        Status::Multiple => "MULTIPLE SOLUTIONS",
        _ => "NO SOLUTION",
    }
}

impl Results {
    /// A full chunk's results stay below this, unless it has many solutions or many faults.
    const LARGE: usize = 3 << 19;

    pub fn is_empty(&self) -> bool {
        self.answers.is_empty() && self.counts.total() == 0 && self.refusal.is_none()
    }

    #[inline]
    pub fn begin_answer(&mut self, format: Format) {
        let (first, previous) = self.formats.unzip();
        if previous.is_some_and(|previous| previous.is_apart_from(format)) {
            self.answers.push(b'\n');
        }
        self.formats = Some((first.unwrap_or(format), format));
    }

    /// The common case in a loop of its own: a line for each solution of a classic grid, or verdict.
    pub fn push_verdicts<S: AsRef<[u8]>>(&mut self, outcomes: &[Outcome<S>]) {
        self.begin_answer(Format::Line);
        dispatch!(Level::new(), _ => {
            for outcome in outcomes {
                self.counts.count(outcome);
                match outcome.solution().and_then(|grid| grid.as_ref().first_chunk::<CELLS>()) {
                    Some(digits) => {
                        let mut line = [b'\n'; CELLS + 1];
                        line.iter_mut().zip(digits).for_each(|(symbol, digit)| *symbol = b'0' + digit);
                        self.answers.extend_from_slice(&line);
                    }
                    None => self.push_line(verdict(outcome.status())),
                }
            }
        });
    }

    pub fn push_line(&mut self, text: &str) {
        self.answers.extend_from_slice(text.as_bytes());
        self.answers.push(b'\n');
    }

    /// Appends a record's own columns and the `added` ones. An invalid record has no `index`.
    pub fn push_row(
        &mut self,
        rows: &RowWriter<'_>,
        (chunk, records): (&Chunk, &Records),
        (record, index): (&Record, Option<usize>),
        added: &[Added],
    ) -> Result<(), Objection> {
        let own = chunk.text_as_row(records, record, index);
        let guarded = rows.push(&mut self.answers, &own, None, added);
        self.counts.guarded += guarded.map_err(Objection::to(record))?;
        Ok(())
    }

    pub fn note_fault(&mut self, file: &str, fault: &Fault) {
        self.counts.invalid += 1;
        self.messages += &fault.message(file);
    }

    /// For a valid record that gets no answer.
    pub fn note_left_out(&mut self, file: &str, line: u64, why: impl std::fmt::Display) {
        self.messages += &format!("{file}:{line}: left out: {why}\n");
    }
}

#[inline]
pub(crate) fn flush_if_large(turn: &mut Turn<'_, '_, Results>) -> ControlFlow<()> {
    let Results { answers, csv, messages, .. } = &turn.output;
    if answers.len() + csv.len() + messages.len() > Results::LARGE {
        turn.flush()
    } else {
        ControlFlow::Continue(())
    }
}

/// Why a job cannot go on with an input.
pub(crate) enum Objection {
    /// To the input as a whole.
    Unsuited(String),
    /// To the record on a line.
    Record(u64, Refusal),
}

impl Objection {
    pub fn to(record: &Record) -> impl FnOnce(Refusal) -> Self {
        |why| Self::Record(record.line, why)
    }

    pub fn in_file(self, file: &str) -> io::Error {
        match self {
            Self::Unsuited(why) => Unsuited(format!("{file}: {why}")).into(),
            Self::Record(line, why) => {
                io::Error::other(ReadError::Refused { name: file.into(), line: Some(line), why })
            }
        }
    }
}

impl From<String> for Objection {
    fn from(why: String) -> Self {
        Self::Unsuited(why)
    }
}

/// Ends the batch at this point, because the job cannot take what is in `file`.
pub(crate) fn refuse(
    turn: &mut Turn<'_, '_, Results>,
    file: &str,
    why: impl Into<Objection>,
) -> ControlFlow<()> {
    turn.output.refusal = Some(why.into().in_file(file));
    turn.flush()
}
