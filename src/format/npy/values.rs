//! Rows of values as puzzles.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use crate::format::alphabet::Alphabet;
use crate::format::batch::{Batch, Source};
use crate::format::decode::Reader;
use crate::format::error::{Cause, ParseError, ParseErrorKind, ReadError};
use crate::format::notation::Notation;
use crate::format::origin::{Identity, Origin};
use crate::format::output_format::OutputFormat;
use crate::format::records::{Fault, Place, Records};
use crate::grid::{Grid, first_unsound};

pub(super) fn origin_of(notation: &Notation, identity: &Identity) -> Arc<Origin> {
    identity.describe(Origin { form: OutputFormat::Npy, ..Origin::of_lines(notation) })
}

fn width_of(notation: &Notation) -> usize {
    notation.shape.size().pow(if notation.has_marks { 3 } else { 2 })
}

/// Adds a record for each row of `values`. `number_at` gives an item as it is stored, for a message.
pub(super) fn push_rows(
    values: &[u8],
    first_line: u64,
    notation: &Notation,
    number_at: impl Fn(usize) -> f64,
    records: &mut Records,
) {
    let (size, width) = (notation.shape.size(), width_of(notation));
    for (row, own) in values.chunks_exact(width).enumerate() {
        let line = first_line + row as u64;
        let Some(index) = first_unsound(own, size) else {
            records.push_values(Place::of_row(line), notation, own);
            continue;
        };
        let cause = if usize::from(own[index]) <= size {
            Cause::Misplaced(index + 1)
        } else {
            let pos = notation.shape.pos(index / (width / size.pow(2)));
            let why = format!(
                "{pos} is {}, not a whole number from 0 to {size}",
                number_at(row * width + index)
            );
            Cause::Other(ParseError::new(ParseErrorKind::Symbol, why))
        };
        records.push_fault(Place::of_row(line), Fault::new(line, b"INVALID", cause));
    }
}

/// The source for rows of `width` values in `reader`, which have the shape and the symbols of `like`.
pub(in crate::format) fn of_values<'a>(
    reader: Reader<'a>,
    like: &Grid,
    width: usize,
    identity: &Identity,
) -> io::Result<Box<dyn Source + 'a>> {
    let has_marks = width > like.shape().cells();
    let notation =
        Notation::new(like.shape().clone(), Alphabet::new(like.symbols().clone()), has_marks);
    if width != width_of(&notation) {
        return Err(io::Error::other(format!("{width} values make no {} grid", like.shape())));
    }
    Ok(Box::new(Values { reader, origin: origin_of(&notation, identity), next: 0 }))
}

struct Values<'a> {
    reader: Reader<'a>,
    origin: Arc<Origin>,
    next: u64,
}

impl Source for Values<'_> {
    fn next(&mut self, records: usize, batch: &mut Batch) -> Result<bool, ReadError> {
        let (origin, start, width) =
            (self.origin.clone(), self.next, width_of(&self.origin.notation));
        let mut values = Vec::with_capacity(records * width);
        let read = self.reader.by_ref().take((records * width) as u64).read_to_end(&mut values);
        let whole = read.and_then(|count| match count % width {
            0 => Ok(count / width),
            _ => Err(io::Error::new(io::ErrorKind::UnexpectedEof, "its last row is cut short")),
        });
        self.next += whole.map_err(|cause| ReadError::of_io(&origin.name, cause))? as u64;
        let decode = move |rows: Range<u64>, records: &mut Records| {
            let own =
                &values[(rows.start - start) as usize * width..(rows.end - start) as usize * width];
            push_rows(own, rows.start + 1, &origin.notation, |index| own[index].into(), records);
            Ok(None)
        };
        batch.frame_rows(&self.origin, start..self.next, Box::new(decode));
        Ok(start < self.next)
    }

    fn is_exhausted(&self) -> bool {
        false
    }
}
