//! Arrays with a row of values for each puzzle: NumPy's `.npy` files, and rows in memory.

mod header;
mod values;
mod write;

use std::io;
use std::ops::Range;
use std::sync::Arc;

use self::header::{Element, Header};
pub(super) use self::values::of_values;
use self::values::{origin_of, push_rows};
pub(super) use self::write::{ArrayRows, ArrayWriter};
use super::alphabet::Alphabet;
use super::batch::{Batch, Source};
use super::cells::Cells;
use super::columns::default_notation;
use super::error::{InputFormat, ReadError, Refusal};
use super::hints::Hints;
use super::layout::SAMPLE_RECORDS;
use super::notation::Notation;
use super::origin::{Identity, Origin};
use super::records::{Place, Records};
use super::seekable::Seekable;
use super::sizes::fit_puzzles;
use super::text::{LARGEST_SIZE, looks_like_puzzle};
use crate::grid::{Rules, Symbols};

/// The most bytes of an array in one batch.
const BATCH_BYTES: usize = 1 << 20;

pub(super) fn rows_in(file: &Seekable, hints: &Hints) -> io::Result<u64> {
    Ok(Array::new(file.clone(), hints)?.count as u64)
}

pub(super) fn open(file: Seekable, identity: &Identity) -> io::Result<Box<dyn Source>> {
    let hints = &identity.hints;
    let named = hints.column.as_ref().or(hints.solution_column.as_ref());
    if let Some(column) = named.filter(|_| !hints.has_no_puzzles) {
        return Err(Refusal::NoTable(column.clone()).into());
    }
    let array = Array::new(file, hints)?;
    let notation = match array.header.element {
        Element::Text { .. } => array.notation_of_strings(hints)?,
        _ if !hints.has_patterns && array.is_one_hot()? => return Err(Refusal::OneHot.into()),
        _ => {
            let symbols = hints.symbols.clone().unwrap_or_else(|| Symbols::usual(array.size));
            let has_marks = array.width > array.size.pow(2);
            Notation::new(hints.shape_of(array.size)?, Alphabet::new(symbols), has_marks)
        }
    };
    Ok(Box::new(ArraySource {
        array: array.into(),
        origin: origin_of(&notation, identity),
        next: 0,
    }))
}

struct ArraySource {
    array: Arc<Array>,
    origin: Arc<Origin>,
    next: usize,
}

impl Source for ArraySource {
    fn next(&mut self, records: usize, batch: &mut Batch) -> Result<bool, ReadError> {
        let (array, origin, start) = (self.array.clone(), self.origin.clone(), self.next);
        let most = BATCH_BYTES / (array.width * array.header.item_size);
        self.next = array.count.min(start + records.min(most).max(1));
        let decode = move |rows: Range<u64>, records: &mut Records| {
            array.decode(rows.start as usize..rows.end as usize, &origin, records).map(|()| None)
        };
        batch.frame_rows(&self.origin, start as u64..self.next as u64, Box::new(decode));
        Ok(start < self.next)
    }

    fn is_exhausted(&self) -> bool {
        self.next == self.array.count
    }
}

/// The rows of a grid, the number of grids, and the values of each.
fn grids_in(header: &Header, hints: &Hints) -> Result<(usize, usize, usize), Refusal> {
    let fits = |size: usize| {
        (4..=LARGEST_SIZE).contains(&size) && hints.size().is_none_or(|own| own == size)
    };
    let grids = |count, size: usize, power| Ok((size, count, size.pow(power)));
    let (count, width) = match header.shape[..] {
        [count, rows, columns] if rows == columns && fits(rows) => return grids(count, rows, 2),
        [rows, columns] if rows == columns && fits(rows) => {
            let small = rows.isqrt();
            let has_two_readings = small >= 4 && small * small == rows && hints.size().is_none();
            return if has_two_readings {
                Err(Refusal::TwoSizes(small))
            } else {
                grids(1, rows, 2)
            };
        }
        [count, width] => (count, width),
        [width] => (1, width),
        _ => return Err(header.holds_no_grids()),
    };
    let size_for = |power| (4..=LARGEST_SIZE).find(|&size| fits(size) && size.pow(power) == width);
    match (size_for(2), size_for(3)) {
        // A 27x27 has no square boxes, and a 9x9 with pencilmarks has as many values.
        (_, Some(9)) if !hints.rules.contains(Rules::LATIN) => grids(count, 9, 3),
        (Some(size), _) => grids(count, size, 2),
        (None, Some(size)) => grids(count, size, 3),
        (None, None) => Err(header.holds_no_grids()),
    }
}

struct Array {
    file: Seekable,
    header: Header,
    count: usize,
    /// The items of one row.
    width: usize,
    /// The rows of a grid, unless the items are strings.
    size: usize,
}

impl Array {
    fn new(file: Seekable, hints: &Hints) -> io::Result<Self> {
        let header = Header::read(&file)?;
        let (size, count, width) = match (header.element, &header.shape[..]) {
            (Element::Text { .. }, []) => (0, 1, 1),
            (Element::Text { .. }, &[count]) => (0, count, 1),
            (Element::Text { .. }, _) => return Err(header.holds_no_grids().into()),
            _ => grids_in(&header, hints)?,
        };
        let length = (width * header.item_size).checked_mul(count);
        if length.and_then(|length| header.start.checked_add(length as u64)) != Some(file.size) {
            return Err(io::Error::other(
                "the NumPy array is cut short, or has other bytes after it",
            ));
        }
        Ok(Self { file, header, count, width, size })
    }

    fn notation_of_strings(&self, hints: &Hints) -> io::Result<Notation> {
        let bytes = self.read_rows(0..self.count.min(SAMPLE_RECORDS))?;
        let strings: Vec<String> =
            bytes.chunks(self.header.item_size).map(|it| self.header.text(it)).collect();
        let samples: Vec<&[u8]> = strings.iter().map(String::as_bytes).collect();
        let may_hold_puzzles = samples.is_empty() || samples.iter().any(|it| looks_like_puzzle(it));
        Ok(match fit_puzzles(&samples, hints).filter(|_| !hints.has_no_puzzles) {
            Some(fit) => fit.notation(hints)?,
            None if may_hold_puzzles || hints.has_no_puzzles => default_notation(hints)?,
            None => return Err(Refusal::NotInLayout(InputFormat::Npy).into()),
        })
    }

    /// Whether it is one grid with an axis for the digits: it has as many rows as there are digits, and
    /// only ones, or else each digit only at its own place.
    fn is_one_hot(&self) -> io::Result<bool> {
        if self.count != self.size || self.width != self.size.pow(2) {
            return Ok(false);
        }
        let bytes = self.read_rows(0..self.count)?;
        let values = self.header.values(&bytes);
        let places = values.iter().zip((1..=self.size as u8).cycle());
        let marks: Vec<(&u8, u8)> = places.filter(|(value, _)| **value != 0).collect();
        let are_ones = marks.iter().all(|(value, _)| **value == 1);
        let are_in_place = marks.iter().all(|(value, place)| *value == place);
        Ok(!marks.is_empty() && (are_ones || are_in_place))
    }

    fn decode(&self, rows: Range<usize>, origin: &Origin, records: &mut Records) -> io::Result<()> {
        let (bytes, first_line) = (self.read_rows(rows.clone())?, rows.start as u64 + 1);
        let (Header { element, item_size, .. }, notation) = (&self.header, &origin.notation);
        if !matches!(element, Element::Text { .. }) {
            let number_at = |index: usize| self.header.number(&bytes[index * item_size..]);
            push_rows(&self.header.values(&bytes), first_line, notation, number_at, records);
            return Ok(());
        }
        let mut cells = Cells::default();
        for (line, text) in
            (first_line..).zip(bytes.chunks(*item_size).map(|it| self.header.text(it)))
        {
            if origin.hints.has_no_puzzles {
                let place = records.with_text(Place::of_row(line), text.as_bytes());
                records.push_valid(place);
            } else {
                records.push_row(line, notation, text.as_bytes(), &mut cells);
            }
        }
        Ok(())
    }

    /// Some rows, each with its items in reading order.
    fn read_rows(&self, rows: Range<usize>) -> io::Result<Vec<u8>> {
        let (first, rows) = (rows.start, rows.len());
        let Header { start, item_size, is_by_columns, ref shape, .. } = self.header;
        let place = |item: usize| start + (item * item_size) as u64;
        if !is_by_columns {
            return self.file.bytes(place(first * self.width), rows * self.width * item_size);
        }
        // In Fortran's order, the first index changes fastest.
        let is_square = shape.last() == Some(&self.size);
        let mut bytes = vec![0; rows * self.width * item_size];
        for index in 0..self.width {
            let stored =
                if is_square { index % self.size * self.size + index / self.size } else { index };
            let items = self.file.bytes(place(stored * self.count + first), rows * item_size)?;
            for (row, item) in items.chunks_exact(item_size).enumerate() {
                bytes[(row * self.width + index) * item_size..][..item_size].copy_from_slice(item);
            }
        }
        Ok(bytes)
    }
}
