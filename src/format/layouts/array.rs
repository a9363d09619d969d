//! The rows of a NumPy array, which `binary` has put on a line each.

use crate::format::alphabet::Alphabet;
use crate::format::binary::FAULT_MARK;
use crate::format::error::{Cause, ParseError, ParseErrorKind, Refusal};
use crate::format::hints::Hints;
use crate::format::layout::{Found, Layout};
use crate::format::notation::Notation;
use crate::format::output_format::OutputFormat;
use crate::format::records::Sink;
use crate::format::text::split_line;
use crate::format::write::Format;
use crate::grid::Symbols;

struct Array(Notation);

pub(in crate::format) fn of_array(
    size: usize,
    has_marks: bool,
    hints: &Hints,
) -> Result<Found, Refusal> {
    if let Some(column) = hints.column.as_ref().or(hints.solution_column.as_ref()) {
        return Err(Refusal::NoTable(column.clone()));
    }
    let alphabet = Alphabet::new(hints.symbols.clone().unwrap_or_else(|| Symbols::usual(size)));
    Ok(Found::at(0, Array(Notation::new(hints.shape_of(size)?, alphabet, has_marks)), true))
}

impl Layout for Array {
    fn notation(&self) -> &Notation {
        &self.0
    }

    fn form(&self) -> OutputFormat {
        OutputFormat::Npy
    }

    fn parse(&self, mut text: &[u8], sink: &mut Sink<'_>) {
        while !text.is_empty() {
            if self.0.is_plain {
                text = sink.push_plain_lines(text);
            }
            let line;
            (line, text) = split_line(text);
            match line.strip_prefix(FAULT_MARK) {
                Some(cause) => {
                    let cause =
                        ParseError::new(ParseErrorKind::Symbol, String::from_utf8_lossy(cause));
                    sink.push(line, Format::Line, Err(Cause::Other(cause)));
                }
                None if line.is_empty() => {}
                None => sink.push_line(line),
            }
        }
    }
}
