//! Plain text, line by line: what each line is, and the cells of a row.

use super::MAX_LINE;
use super::error::Cause;
use super::notation::Notation;

/// What a line can be, judging by the line alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Empty,
    /// A comment or a ruler. It may stand anywhere, even inside a grid.
    Ignored,
    /// A row of a grid, sound or broken.
    Row,
    /// Nothing but delimiters: a row of blanks, or a spreadsheet's empty line.
    Void,
    Prose,
    /// A record of its own, sound or broken.
    Record,
}

const DELIMITERS: [u8; 3] = *b",;\t";

/// What a spreadsheet writes, after a `#`, in place of a value that it has lost.
const SPREADSHEET_ERRORS: [&str; 7] = ["NAME?", "N/A", "VALUE!", "REF!", "NUM!", "DIV/0!", "NULL!"];

impl Notation {
    pub fn is_comment(&self, line: &[u8]) -> bool {
        // A spreadsheet quotes a comment that holds its delimiter.
        let content = line.trim_ascii_start();
        match content.strip_prefix(b"\"").unwrap_or(content) {
            [b'#', rest @ ..]
                if SPREADSHEET_ERRORS.iter().any(|error| rest.starts_with(error.as_bytes())) =>
            {
                false
            }
            // Three backticks fence a paste in Markdown.
            [b'#', b' ', ..] | [b'`', b'`', b'`', ..] => line.len() <= MAX_LINE,
            [mark @ b'#', ..] | [mark @ b'/', b'/', ..] => {
                line.len() <= MAX_LINE && self.alphabet.is_separator(*mark)
            }
            _ => false,
        }
    }

    /// `scratch` is left with the row's values if the line is a sound row.
    pub fn kind_of(&self, line: &[u8], scratch: &mut Vec<u8>) -> Kind {
        if line.len() > MAX_LINE {
            return Kind::Record;
        }
        let line = &*self.alphabet.simplify(line);
        if line
            .iter()
            .all(|byte| byte.is_ascii_whitespace() || DELIMITERS.contains(byte) || *byte == 0x1a)
        {
            return if self.read_row(line, scratch).is_ok() { Kind::Void } else { Kind::Empty };
        }
        if self.is_comment(line) || self.is_ruler(line, scratch) {
            return Kind::Ignored;
        }
        if self.read_row(line, scratch).is_ok() {
            return Kind::Row;
        }
        let (sound, all) = self.census(line);
        let fences = line.iter().filter(|&byte| *byte == b'|' || DELIMITERS.contains(byte)).count();
        let is_spaced_cells = sound == all && all >= 4 && self.alphabet.words(line).count() == all;
        if starts_with_date(line) {
            if sound * 3 >= self.length() { Kind::Record } else { Kind::Prose }
        } else if sound * 4 >= all * 3
            && all < 2 * self.size
            && (sound * 2 > self.size || fences * 2 > self.size || is_spaced_cells)
        {
            Kind::Row
        } else if self.resembles_puzzle(line) {
            Kind::Record
        } else {
            Kind::Prose
        }
    }

    fn is_ruler(&self, line: &[u8], scratch: &mut Vec<u8>) -> bool {
        let is_stroke = |byte: &u8| {
            b"-_*=+~".contains(byte) && self.alphabet.value(&[*byte]).is_none_or(|value| value == 0)
        };
        let strokes = || line.iter().filter(|byte| is_stroke(byte));
        if strokes().count() < 3
            || !line.iter().all(|byte| is_stroke(byte) || b" \t|.:',;".contains(byte))
        {
            return false;
        }
        let is_blanks = strokes().all(|stroke| self.ruling_blanks.contains(stroke));
        !(is_blanks
            && (self.read_row(line, scratch).is_ok() || self.read_puzzle(line, scratch).is_ok()))
    }

    /// Replaces `values` by those of a row: bare, spaced, or between delimiters or bars that leave
    /// a blank cell empty.
    pub fn read_row(&self, line: &[u8], values: &mut Vec<u8>) -> Result<(), Cause> {
        let (line, wanted) = (&*self.alphabet.simplify(line), self.size);
        values.clear();
        self.push_cells(line, line, values)?;
        let found = values.len();
        if self.has_marks || found > wanted {
            return Err(Cause::RowLength { found, wanted });
        }
        let Some(fields) = self.fenced_cells(line, found) else {
            return if found == wanted { Ok(()) } else { Err(Cause::RowLength { found, wanted }) };
        };
        let mut written = std::mem::take(values).into_iter();
        values.extend(
            fields
                .iter()
                .map(|&is_written| if is_written { written.next().unwrap_or(0) } else { 0 }),
        );
        if fields.len() == wanted {
            Ok(())
        } else {
            Err(Cause::RowLength { found: fields.len(), wanted })
        }
    }

    /// For a row with one field for each cell and some of them empty: which are not. `written` is
    /// the number of symbols on the line.
    fn fenced_cells(&self, line: &[u8], written: usize) -> Option<Vec<bool>> {
        let is_written = |field: &&[u8]| self.alphabet.words(field).next().is_some();
        let fields: Vec<bool> = if let Some(&delimiter) =
            DELIMITERS.iter().find(|delimiter| line.contains(delimiter))
        {
            let mut fields: Vec<bool> =
                line.split(|&byte| byte == delimiter).map(|field| is_written(&field)).collect();
            // A spreadsheet pads each row to the width of its widest.
            while fields.len() > self.size && fields.pop_if(|is_written| !*is_written).is_some() {}
            fields
        } else if line.contains(&b'|') {
            // `||` is one fence. What lies outside the outer bars is a cell, unless they are a frame.
            let pieces: Vec<&[u8]> = line.split(|&byte| byte == b'|').collect();
            let inner = || pieces[1..pieces.len() - 1].iter().filter(|piece| !piece.is_empty());
            let outer = |piece: usize| {
                Some(&pieces[piece])
                    .filter(|piece| is_written(piece) || inner().count() + 1 < self.size)
            };
            outer(0)
                .into_iter()
                .chain(inner())
                .chain(outer(pieces.len() - 1))
                .map(is_written)
                .collect()
        } else {
            return None;
        };
        let has_one_each = fields.iter().filter(|&&is_written| is_written).count() == written;
        let has_gap = fields
            .iter()
            .skip_while(|&&is_written| !is_written)
            .take(written)
            .any(|&is_written| !is_written);
        (has_one_each && (written < self.size || has_gap)).then_some(fields)
    }
}

/// A date is all digits and blanks, and so would pass for a broken row.
pub(super) fn starts_with_date(line: &[u8]) -> bool {
    let word = line.trim_ascii().split(|byte| b" T,;\t".contains(byte)).next().unwrap_or_default();
    let parts: Vec<&[u8]> = word.split(|byte| b"-./".contains(byte)).take(4).collect();
    let is_year = |part: &[u8]| matches!(part, [b'1', b'9', _, _] | [b'2', b'0', _, _]);
    let is_short = |part: &[u8]| (1..=2).contains(&part.len());
    matches!(parts[..], [a, b, c] if is_short(b) && (is_year(a) && is_short(c) || is_short(a) && is_year(c)))
}

/// The closing line of qqwing and its kin, such as `5 puzzles solved in 0.002 seconds.`
pub(super) fn is_closing_line(line: &[u8]) -> bool {
    let mut words = line.split(|&byte| byte == b' ');
    words.next().is_some_and(|count| {
        !count.is_empty() && count.len() < 12 && count.iter().all(u8::is_ascii_digit)
    }) && words.next().is_some_and(|noun| noun.to_ascii_lowercase().starts_with(b"puzzle"))
}
