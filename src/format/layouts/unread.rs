//! A record of numbers on each line, which is no grid and is left for the job to read.

use crate::format::columns::default_notation;
use crate::format::error::{Cause, Refusal};
use crate::format::grid_text::Format;
use crate::format::hints::LineCheck;
use crate::format::layout::{Found, Layout, Opening, Verdict};
use crate::format::notation::Notation;
use crate::format::records::Sink;
use crate::format::text::{MAX_LINE, is_empty, lines};

struct Unread(Notation, LineCheck);

pub(in crate::format) fn recognise(
    opening: &Opening<'_>,
    check: LineCheck,
) -> Result<Verdict, Refusal> {
    if opening.content().flatten().any(|byte| byte.is_ascii_digit() || *byte == b'|') {
        return Ok(Verdict::Yes(Found::at(
            0,
            Unread(default_notation(opening.hints)?, check),
            true,
        )));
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
            let checked = match line.len() > MAX_LINE {
                true => Err(Cause::TooLong),
                false => self.1(&String::from_utf8_lossy(line)).map_err(Cause::Other),
            };
            match checked {
                Ok(()) => sink.push_unread(line),
                Err(cause) => sink.push_fault(line, Format::Line, line, cause),
            }
        }
    }
}
