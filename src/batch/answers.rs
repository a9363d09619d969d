//! What a worker has to say about its records, and the wording of an answer.

use std::ops::ControlFlow;

use super::counts::Counts;
use super::turns::{Reusable, Turn};
use crate::format::Format;
use crate::solver::Status;

#[derive(Default)]
pub(super) struct Results {
    pub answers: Vec<u8>,
    pub csv: Vec<u8>,
    pub messages: String,
    pub counts: Counts,
    /// The formats of the first and the last answer that begin here.
    pub formats: Option<(Format, Format)>,
    /// The header that these answers belong under.
    pub header: Option<Vec<u8>>,
    /// Why the batch cannot go on from here.
    pub refusal: Option<String>,
}

impl Reusable for Results {
    fn clear(&mut self) {
        self.answers.clear();
        self.csv.clear();
        self.messages.clear();
        (self.counts, self.formats, self.header, self.refusal) = Default::default();
    }
}

/// Whether an empty line goes between two answers.
pub(super) fn is_set_apart(previous: Format, next: Format) -> bool {
    previous != Format::Line || next != Format::Line
}

impl Results {
    /// A full chunk's results stay below this, unless it has many solutions or many faults.
    const LARGE: usize = 3 << 19;

    #[inline]
    pub fn begin_answer(&mut self, format: Format) {
        let (first, previous) = self.formats.unzip();
        if previous.is_some_and(|previous| is_set_apart(previous, format)) {
            self.answers.push(b'\n');
        }
        self.formats = Some((first.unwrap_or(format), format));
    }

    pub fn push_line(&mut self, text: &str) {
        self.answers.extend_from_slice(text.as_bytes());
        self.answers.push(b'\n');
    }

    /// The answer to a search that yields no grid.
    pub fn push_verdict(&mut self, status: Status) {
        self.push_line(match status {
            Status::LimitReached => "LIMIT REACHED",
            Status::Multiple => "MULTIPLE SOLUTIONS",
            _ => "NO SOLUTION",
        });
    }
}

#[inline]
pub(super) fn flush_if_large(turn: &mut Turn<'_, '_, Results>) -> ControlFlow<()> {
    let Results { answers, csv, messages, .. } = &turn.output;
    if answers.len() + csv.len() + messages.len() > Results::LARGE {
        turn.flush()
    } else {
        ControlFlow::Continue(())
    }
}
