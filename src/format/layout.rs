//! What every layout of text provides. A new one implements [`Layout`] in a file of `layouts`, and adds its
//! `recognise` function to the list there.

use std::sync::Arc;

use super::alphabet::Alphabet;
use super::error::{Cause, Refusal};
use super::grid_text::Format;
use super::hints::Hints;
use super::notation::Notation;
use super::origin::Origin;
use super::records::Sink;
use super::text::{MAX_LINE, is_empty, is_record, lines, span_in};

/// The start of an input, for a layout to recognise.
#[derive(Clone, Copy)]
pub(super) struct Opening<'a> {
    /// Up to the end of a line.
    pub text: &'a [u8],
    /// `text`, and the start of the next line.
    pub all: &'a [u8],
    pub hints: &'a Hints,
    /// The alphabet that was given, or else the usual one for the size that was, or else 1 to 9.
    pub alphabet: &'a Alphabet,
    pub extent: Extent,
}

/// How much of an input an [`Opening`] is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub(super) enum Extent {
    /// Up to the end of what may be its first record. Someone may be waiting for the answer, so a
    /// layout accepts now if that record leaves no doubt.
    FirstRecord,
    /// Many records, unless they are long. More can be had.
    Sample,
    /// As much as is ever looked at.
    Longest,
    Whole,
}

impl Opening<'_> {
    pub fn is_final(&self) -> bool {
        self.extent >= Extent::Longest
    }

    /// Where `line`, which is a slice of the text, starts.
    pub fn start_of(&self, line: &[u8]) -> usize {
        span_in(self.all, line).start
    }

    /// The lines that are not empty, comments or too long.
    pub fn content(&self) -> impl Iterator<Item = &[u8]> + Clone {
        lines(self.text)
            .filter(|it| it.len() <= MAX_LINE && !is_empty(it) && !self.alphabet.is_comment(it))
    }
}

/// The records that a layout, a column or an alphabet is judged by. One sound record is enough, so
/// this only says how many broken ones may come first.
pub(super) const SAMPLE_RECORDS: usize = 32;

/// What a layout makes of an opening.
pub(super) enum Verdict {
    No,
    /// The opening may be of this layout, and no other should have it before more is known.
    Wait,
    Yes(Found),
}

pub(super) struct Found {
    pub layout: Arc<dyn Layout>,
    /// Where the titles end, and where the layout takes over. A header lies between the two.
    pub titles_end: usize,
    pub start: usize,
    /// Whether no later layout need be asked. A line of 16 cells, for one, could be a 4x4 puzzle or
    /// a row of a 16x16.
    pub is_certain: bool,
}

impl Found {
    /// A layout without a header, that takes over at `start`.
    pub fn at(start: usize, layout: impl Layout + 'static, is_certain: bool) -> Self {
        Self { layout: Arc::new(layout), titles_end: start, start, is_certain }
    }
}

/// What follows the text that a cutter gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum More {
    Text,
    /// Nothing yet, and the writer may be waiting for an answer.
    Pause,
    End,
}

/// A stretch of text that can be read without its neighbours.
#[derive(Clone, PartialEq)]
pub(super) struct Piece {
    pub span: std::ops::Range<usize>,
    pub kind: PieceKind,
}

impl Piece {
    /// For when the first `length` bytes of its text are dropped.
    pub fn move_back(&mut self, length: usize) {
        self.span = self.span.start.saturating_sub(length)..self.span.end.saturating_sub(length);
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum PieceKind {
    /// For [`Layout::parse`].
    Records,
    /// A value of a JSON document, and the key that it stands under.
    Keyed(String),
    /// A record on one line of text.
    Line,
    /// Lines outside the layout's records. Any that looks like a record is one.
    Titles,
    Skipped,
    /// Rows that make no grid.
    Broken(Cause),
}

/// Why a cutter cannot go on, and where in its text.
pub(super) struct Stop(pub usize, pub Refusal);

/// Splits the start of a text into pieces, and returns the number of bytes consumed.
pub(super) type Cutter = Box<dyn FnMut(&[u8], More, &mut Vec<Piece>) -> Result<usize, Stop> + Send>;

/// One way of laying out records. `own` is the text of one record. The defaults suit plain lines.
pub(super) trait Layout: Send + Sync {
    /// The shape and the symbols of its puzzles.
    fn notation(&self) -> &Notation;

    /// Whether the cutter takes whole lines. If not, one line may hold many records.
    fn has_lines(&self) -> bool {
        true
    }

    /// What finds the ends of its records, for one input.
    fn cutter(self: Arc<Self>) -> Cutter {
        Box::new(|text, _, pieces| {
            pieces.push(Piece { span: 0..text.len(), kind: PieceKind::Records });
            Ok(text.len())
        })
    }

    /// Adds the records of one of the cutter's pieces.
    fn parse(&self, text: &[u8], sink: &mut Sink<'_>);

    /// Adds the record `own`, whose `key` stands outside its text.
    fn parse_keyed(&self, _key: &str, own: &[u8], sink: &mut Sink<'_>) {
        self.parse(own, sink);
    }

    /// What jobs and writers need to know of its records.
    fn origin(self: Arc<Self>) -> Origin {
        Origin::of_lines(self.notation())
    }
}

/// Adds the records of `pieces`, which lie in `text`.
pub(super) fn parse_pieces(
    layout: &dyn Layout,
    text: &[u8],
    pieces: &[Piece],
    sink: &mut Sink<'_>,
) {
    for Piece { span, kind } in pieces {
        let own = &text[span.clone()];
        match kind {
            PieceKind::Records => layout.parse(own, sink),
            PieceKind::Keyed(key) => layout.parse_keyed(key, own, sink),
            PieceKind::Line => sink.push_line(own),
            PieceKind::Skipped => sink.skip(own),
            PieceKind::Broken(cause) => sink.push(own, Format::Grid, Err(cause.clone())),
            PieceKind::Titles => {
                let alphabet = &layout.notation().alphabet;
                for line in lines(own).filter(|it| !is_empty(it) && !alphabet.is_comment(it)) {
                    if is_record(line) { layout.parse(line, sink) } else { sink.skip(line) }
                }
            }
        }
    }
}
