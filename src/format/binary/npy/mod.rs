//! NumPy's `.npy` files.

mod header;
mod write;

use std::io;

use self::header::{Element, Header};
pub(in crate::format) use self::write::NpyWriter;
use super::{Lines, Opened, Seekable, Stretches};
use crate::format::error::Refusal;
use crate::format::hints::Hints;
use crate::format::json_text::push_json;
use crate::format::text::LARGEST_SIZE;
use crate::format::write::push_line;
use crate::grid::{Pos, Symbols};

/// It starts the line of a row that is no grid. The cause follows, and no grid has a semicolon.
pub(in crate::format) const FAULT_MARK: &[u8] = b"INVALID; ";

/// Fills the row of a record that could not be read. No grid is large enough to hold it.
const INVALID: u8 = u8::MAX;

/// About how much of an array is read at a time.
const STRETCH_BYTES: usize = 256 << 10;

pub(super) fn open(file: Seekable, hints: &Hints) -> io::Result<Opened> {
    let header = Header::read(&file)?;
    let refuse = |why| io::Error::other(why);
    let (lines, count, width) = match (header.element, &header.shape[..]) {
        (Element::Text { .. }, []) => (Lines::Strings, 1, 1),
        (Element::Text { .. }, &[count]) => (Lines::Strings, count, 1),
        (Element::Text { .. }, _) => return Err(refuse(header.holds_no_grids())),
        _ => grids_in(&header, hints).map_err(refuse)?,
    };
    let length = (width * header.item_size).checked_mul(count);
    if length.and_then(|length| header.start.checked_add(length as u64)) != Some(file.size) {
        return Err(io::Error::other("the NumPy array is cut short, or has other bytes after it"));
    }
    let size = if let Lines::Grids { size, .. } = lines { size } else { 9 };
    let symbols = hints.symbols.clone().unwrap_or_else(|| Symbols::usual(size));
    let mut array = Array { file, header, count, width, size, symbols, next: 0 };
    if !hints.has_patterns && matches!(lines, Lines::Grids { .. }) && array.is_one_hot()? {
        return Err(refuse(Refusal::OneHot));
    }
    Ok((Stretches::boxed(move |out: &mut Vec<u8>| array.push_stretch(out)), lines))
}

/// What the grids are, how many there are, and the values of each.
fn grids_in(header: &Header, hints: &Hints) -> Result<(Lines, usize, usize), Refusal> {
    let fits = |size: usize| {
        (4..=LARGEST_SIZE).contains(&size) && hints.size().is_none_or(|own| own == size)
    };
    let grids = |count, size: usize, power| {
        Ok((Lines::Grids { size, has_marks: power == 3 }, count, size.pow(power)))
    };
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
        (_, Some(9)) => grids(count, 9, 3),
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
    size: usize,
    symbols: Symbols,
    next: usize,
}

impl Array {
    /// Whether it is one grid with an axis for the digits: it has as many rows as there are digits, and
    /// only ones, or else each digit only at its own place.
    fn is_one_hot(&self) -> io::Result<bool> {
        if self.count != self.size || self.width != self.size.pow(2) {
            return Ok(false);
        }
        let mut values = Vec::new();
        self.header.read_values(&self.read_rows(self.count)?, &mut values);
        let places = values.iter().zip((1..=self.size as u8).cycle());
        let marks: Vec<(&u8, u8)> = places.filter(|(value, _)| **value != 0).collect();
        let are_ones = marks.iter().all(|(value, _)| **value == 1);
        let are_in_place = marks.iter().all(|(value, place)| *value == place);
        Ok(!marks.is_empty() && (are_ones || are_in_place))
    }

    fn push_stretch(&mut self, out: &mut Vec<u8>) -> io::Result<()> {
        let row_size = self.width * self.header.item_size;
        let rows = (STRETCH_BYTES / row_size).max(1).min(self.count - self.next);
        let (bytes, mut values) = (self.read_rows(rows)?, Vec::new());
        self.next += rows;
        let are_digits = Some(&self.symbols) == Symbols::first_of('1'..='9', self.size).as_ref();
        for row in bytes.chunks_exact(row_size) {
            if let Element::Text { .. } = self.header.element {
                push_json(out, &self.header.text(row));
                out.push(b'\n');
                continue;
            }
            self.header.read_values(row, &mut values);
            let highest = values.iter().fold(0, |highest, &value| value.max(highest));
            if usize::from(highest) > self.size {
                self.push_fault(out, row, &values);
            } else if are_digits {
                out.extend(
                    values.iter().map(|&value| if value == 0 { b'.' } else { b'0' + value }),
                );
                out.push(b'\n');
            } else {
                push_line(out, &self.symbols, &values);
            }
        }
        Ok(())
    }

    fn push_fault(&self, out: &mut Vec<u8>, row: &[u8], values: &[u8]) {
        let size = self.size;
        let index = values.iter().position(|&value| usize::from(value) > size).unwrap_or(0);
        let number = self.header.number(&row[index * self.header.item_size..]);
        let cell = index / (self.width / size.pow(2));
        let pos = Pos::from((cell / size, cell % size));
        out.extend_from_slice(FAULT_MARK);
        out.extend(format!("{pos} is {number}, not a whole number from 0 to {size}\n").bytes());
    }

    /// The next `rows`, each with its items in reading order.
    fn read_rows(&self, rows: usize) -> io::Result<Vec<u8>> {
        let Header { start, item_size, is_by_columns, ref shape, .. } = self.header;
        let place = |item: usize| start + (item * item_size) as u64;
        if !is_by_columns {
            return self.file.bytes(place(self.next * self.width), rows * self.width * item_size);
        }
        // In Fortran's order, the first index changes fastest.
        let is_square = shape.last() == Some(&self.size);
        let mut bytes = vec![0; rows * self.width * item_size];
        for index in 0..self.width {
            let stored =
                if is_square { index % self.size * self.size + index / self.size } else { index };
            let items =
                self.file.bytes(place(stored * self.count + self.next), rows * item_size)?;
            for (row, item) in items.chunks_exact(item_size).enumerate() {
                bytes[(row * self.width + index) * item_size..][..item_size].copy_from_slice(item);
            }
        }
        Ok(bytes)
    }
}
