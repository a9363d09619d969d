//! A record of numbers on each line, which is no grid and is left for the job to read.

use crate::format::columns::default_notation;
use crate::format::error::Refusal;
use crate::format::layout::{Found, Layout, Opening, Verdict};
use crate::format::notation::Notation;
use crate::format::records::Sink;
use crate::format::text::{is_empty, lines};
use crate::format::write::Format;

struct Unread(Notation);

pub(in crate::format) fn recognise(opening: &Opening<'_>) -> Result<Verdict, Refusal> {
    if opening.content().flatten().any(|byte| byte.is_ascii_digit() || *byte == b'|') {
        return Ok(Verdict::Yes(Found::at(0, Unread(default_notation(opening)?), true)));
    }
    let has_text = opening.content().next().is_some();
    if has_text && opening.is_final() { Err(Refusal::NoNumbers) } else { Ok(Verdict::No) }
}

impl Layout for Unread {
    fn notation(&self) -> &Notation {
        &self.0
    }

    fn parse(&self, text: &[u8], sink: &mut Sink<'_>) {
        for line in lines(text).filter(|it| !is_empty(it) && !self.0.alphabet.is_comment(it)) {
            sink.push_bare(line, Format::Line, true);
        }
    }
}
