//! What a line among grids is, and the cells of a row.

use crate::format::alphabet::Alphabet;
use crate::format::cells::{self, Cells};
use crate::format::error::{Cause, Gaps};
use crate::format::notation::{Notation, read_puzzle};
use crate::format::text::{
    Census, DELIMITERS, MAX_LINE, characters, is_closing_line, is_empty, is_empty_cell, is_record,
    number, starts_with_date,
};

/// What a line is, judging by the line alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::format) enum Kind {
    Empty,
    /// A comment, a ruler or a bracket. It may stand anywhere, even inside a grid.
    Ignored,
    Row,
    BrokenRow,
    /// Nothing but delimiters: a row of blanks, or a spreadsheet's empty line.
    Void,
    /// A row with one clue, in its first cell. A sheet may number its grids so.
    Number(u8),
    /// The row 0, 1, 2 and so on, which may be the names that pandas gives to columns.
    Names,
    Prose,
    /// A record of its own, sound or broken.
    Record,
}

impl Kind {
    pub fn is_row(self) -> bool {
        matches!(self, Self::Row | Self::BrokenRow) || self.is_doubtful()
    }

    /// Whether it is a row that may also stand between grids.
    pub fn is_doubtful(self) -> bool {
        matches!(self, Self::Void | Self::Number(_) | Self::Names)
    }
}

/// A line that is not empty or ignored.
#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    pub text: &'t [u8],
    pub kind: Kind,
    /// The empty lines just above it.
    pub gap: usize,
}

/// How the rows of one input are written.
pub(in crate::format) struct Grids {
    pub(super) notation: Notation,
    /// The empty columns to the left of a sheet's grids.
    pub(super) margin: usize,
    /// The columns of most of its rows.
    pub(super) width: usize,
    /// Those of `-`, `_` and `*` that the input uses for blanks. A line of the others is a ruler.
    pub(super) stroke_blanks: Vec<u8>,
    /// Whether it writes a sign for each blank, so that a row of empty fields is only a gap.
    pub(super) has_blank_signs: bool,
    /// Between puzzles on single lines, prose is a broken record. Between grids it is a title.
    pub(super) is_among_lines: bool,
    pub(super) gaps: Option<Gaps>,
}

impl Grids {
    /// `example` is the text of some cells, which shows the signs for blanks.
    pub fn among_lines(notation: Notation, example: &[u8]) -> Self {
        let alphabet = &notation.alphabet;
        let is_cells = |word: &[u8]| {
            Census::of(word).is_mostly_cells() && (word.len() == 1 || alphabet.cell(word).is_none())
        };
        let is_used = |stroke: &u8| {
            alphabet.words(example).any(|word| word.contains(stroke) && is_cells(word))
        };
        // A stray sign among empty fields does not count. Any puzzle has more blanks than this.
        let signs = alphabet.words(example).filter(|word| alphabet.cell(word) == Some(0)).count();
        let has_blank_signs = signs * 8 > alphabet.words(example).count();
        let stroke_blanks = b"-_*".iter().copied().filter(is_used).collect();
        Self {
            notation,
            margin: 0,
            width: 0,
            stroke_blanks,
            has_blank_signs,
            is_among_lines: true,
            gaps: None,
        }
    }

    pub(super) fn size(&self) -> usize {
        self.notation.alphabet.size
    }

    pub(super) fn band_height(&self) -> usize {
        self.notation.shape.box_size().map_or(1, |(rows, _)| rows)
    }

    pub fn kind_of(&self, line: &[u8]) -> Kind {
        self.classify(line, &mut Cells::default())
    }

    /// The same, with `cells` to work in.
    pub(super) fn classify(&self, line: &[u8], cells: &mut Cells) -> Kind {
        let (alphabet, size) = (&self.notation.alphabet, self.size());
        // A row is at most its candidates, with a fence and a space or two for each cell.
        let is_long_word = |word: &[u8]| word.len() > 4 * size;
        if line.len() > MAX_LINE || line.is_empty() {
            return if line.is_empty() { Kind::Empty } else { Kind::Record };
        }
        if self.is_among_lines && is_empty_cell(line) {
            return Kind::Record;
        }
        let is_cell = |byte: &u8| matches!(byte, b'.' | b'1'..=b'9');
        if self.notation.is_plain && line.len() == size && line.iter().all(is_cell) {
            return Kind::Row;
        }
        let line = &*alphabet.simplify(line);
        if alphabet.is_comment(line) {
            return Kind::Ignored;
        }
        if alphabet.is_row_with_hashes(line) {
            return Kind::BrokenRow;
        }
        if let Some(kind) = self.kind_of_ruler(line, cells) {
            return kind;
        }
        if self.is_among_lines && alphabet.words(line).any(is_long_word) {
            return Kind::Record;
        }
        cells.clear();
        let is_row =
            read_row(alphabet, self.margin, line, cells).is_ok() && !starts_with_date(line);
        let is_in_sheet = !self.is_among_lines && DELIMITERS.iter().any(|it| line.contains(it));
        let has_one_word = || alphabet.words(line).count() == 1;
        match &cells.values[..] {
            _ if is_empty(line) => {
                if is_in_sheet
                    && !self.has_blank_signs
                    && (is_row || width(alphabet, line) + 1 == self.width)
                {
                    Kind::Void
                } else {
                    Kind::Empty
                }
            }
            &[first @ 1..=u8::MAX, ref rest @ ..]
                if is_row && is_in_sheet && has_one_word() && rest.iter().all(|&it| it == 0) =>
            {
                if self.has_blank_signs {
                    Kind::Prose
                } else {
                    Kind::Number(first)
                }
            }
            values
                if is_row
                    && is_in_sheet
                    && values.iter().copied().eq(0..size as u8)
                    && line.contains(&b'0') =>
            {
                Kind::Names
            }
            _ if is_row => Kind::Row,
            _ if line.iter().all(|byte| b"[](){},; \t".contains(byte)) => Kind::Ignored,
            _ => self.kind_of_other(line, cells),
        }
    }

    /// For a line that is no sound row of clues.
    fn kind_of_other(&self, line: &[u8], cells: &mut Cells) -> Kind {
        let (alphabet, size) = (&self.notation.alphabet, self.size());
        if read_candidates(alphabet, line, cells) {
            return Kind::Row;
        }
        let head = without_trailer(alphabet, line);
        let words = alphabet.words(head);
        let word_count = words.clone().count();
        // Half a packed row of a 4x4, such as `01` or `..`, also reads as one cell.
        let is_half = |word: &[u8]| size == 4 && word_count == 2 && word.len() == 2;
        let (mut sound, mut letters, mut all) = (0, 0, 0);
        for word in words.clone() {
            // A word counts as one cell if it is one, or if it is a list of candidates.
            let is_one = (alphabet.cell(word).is_some() && !is_half(word))
                || (word_count > size / 2 && word.len() <= size && number(word).is_some());
            for character in characters(word).take(if is_one { 1 } else { usize::MAX }) {
                let is_sound = is_one || alphabet.character(character).is_some();
                sound += usize::from(is_sound);
                letters += usize::from(!is_sound && character[0].is_ascii_alphabetic());
                all += 1;
            }
        }
        let fences = line.iter().filter(|&byte| *byte == b'|' || DELIMITERS.contains(byte)).count();
        let is_title_number = word_count == 1
            && all < size
            && words.clone().all(|it| it[0] != b'0' && number(it).is_some())
            && (fences * 2 <= size || fences + 1 == self.width);
        // More than half a row, with a typing error or two, or with a sign for blanks that is not known.
        let has_length =
            sound * 2 > size || fences * 2 > size || (word_count == sound && sound >= 4);
        let has_errors = sound * 4 >= all * 3
            || (letters <= 1 && fences + 1 >= size && (word_count > 1 || all == 1));
        let has_odd_blanks = all == size && (letters == 0 || has_one_strange_sign(alphabet, head));
        // Numbers with a remark are a title, unless they are a sound row.
        let is_title = is_title_number || (head.len() < line.len() && !line.contains(&b'#'));
        let is_damaged = ((has_length && has_errors) || has_odd_blanks) && !is_title;
        if (is_damaged || self.has_spaces_for_blanks(line))
            && all.max(fences / 2) < 2 * size
            && !starts_with_date(line)
        {
            Kind::BrokenRow
        } else if is_record(line) || (self.is_among_lines && !is_closing_line(line)) {
            Kind::Record
        } else {
            Kind::Prose
        }
    }

    /// Whether `line` is a few clues, and spaces that stand where the other cells would.
    fn has_spaces_for_blanks(&self, line: &[u8]) -> bool {
        let (alphabet, size) = (&self.notation.alphabet, self.size());
        let is_clue = |byte: &u8| alphabet.character(&[*byte]).is_some_and(|value| value > 0);
        let has_only_clues = line.iter().all(|byte| is_clue(byte) || b" |".contains(byte));
        let is_as_wide_as_row = [size, 2 * size - 1, 2 * size].contains(&line.len());
        let has_gap = line.contains(&b'|')
            || (alphabet.words(line).count() > 1 && line.windows(2).any(|pair| pair == b"  "));
        has_only_clues && line.iter().any(is_clue) && (is_as_wide_as_row || has_gap)
    }

    /// `None` if `line` is no ruler. Nor is it one if its strokes are the input's blanks.
    fn kind_of_ruler(&self, line: &[u8], cells: &mut Cells) -> Option<Kind> {
        let alphabet = &self.notation.alphabet;
        if !is_ruler(alphabet, line) {
            return None;
        }
        let is_blanks =
            line.iter().all(|byte| !STROKES.contains(byte) || self.stroke_blanks.contains(byte));
        let is_row = is_blanks && read_row(alphabet, self.margin, line, cells).is_ok();
        match !is_row && read_puzzle(alphabet, line, cells).is_ok() {
            true => Some(if is_blanks { Kind::Record } else { Kind::Prose }),
            false => (!is_row).then_some(Kind::Ignored),
        }
    }

    /// Whether `line`, which stands within a grid, is none of its rows.
    pub(super) fn is_passed_over(&self, line: &[u8]) -> bool {
        let is_surely_row =
            line.iter().any(u8::is_ascii_digit) && !line.iter().any(|it| b"#/`".contains(it));
        !is_surely_row && matches!(self.kind_of(line), Kind::Empty | Kind::Ignored)
    }
}

/// Whether all that is no cell in `row` is one sign, such as the letter O for a blank.
fn has_one_strange_sign(alphabet: &Alphabet, row: &[u8]) -> bool {
    let signs = alphabet.words(row).flat_map(characters);
    let mut strange = signs.filter(|sign| alphabet.character(sign).is_none());
    strange.next().is_some_and(|first| strange.all(|other| other == first))
}

pub(super) const STROKES: &[u8] = b"-_*=+~";

pub(super) fn is_ruler(alphabet: &Alphabet, line: &[u8]) -> bool {
    let is_stroke = |byte: &u8| {
        STROKES.contains(byte) && alphabet.character(&[*byte]).is_none_or(|value| value == 0)
    };
    line.iter().all(|byte| is_stroke(byte) || b" \t|.:',;".contains(byte))
        && line.iter().filter(|byte| is_stroke(byte)).count() >= 3
}

/// `line` without the remark after it, such as `#1` or `(hard)`.
pub(super) fn without_trailer<'t>(alphabet: &Alphabet, line: &'t [u8]) -> &'t [u8] {
    let starts_remark = |&at: &usize| {
        let (head, rest) = (line[..at].trim_ascii_end(), &line[at + 1..]);
        // After a delimiter a word stands for a cell, and after a count it is part of a title.
        let may_have_prose = head.last().is_some_and(|last| !DELIMITERS.contains(last))
            && !(alphabet.size < 9 && number(head.strip_suffix(b".").unwrap_or(head)).is_some());
        let word = rest.split(u8::is_ascii_whitespace).next().unwrap_or_default();
        (rest.starts_with(b"#") && alphabet.is_separator(b'#'))
            || (may_have_prose
                && alphabet.words(word).next().is_some_and(|it| is_prose(alphabet, it)))
    };
    let mut gaps = memchr::memchr2_iter(b' ', b'\t', line);
    gaps.find(starts_remark).map_or(line, |end| line[..end].trim_ascii_end())
}

/// Whether `word` is letters, of which at least two different ones are no cells. One such letter may
/// be a typing error, or a sign for blanks that is not known.
fn is_prose(alphabet: &Alphabet, word: &[u8]) -> bool {
    let mut strange = word.iter().filter(|&&byte| alphabet.character(&[byte]).is_none());
    word.iter().all(u8::is_ascii_alphabetic)
        && alphabet.cell(word).is_none()
        && strange.next().is_some_and(|first| strange.any(|other| other != first))
}

/// Adds the cells of a row, and tells whether any is an empty field. A spreadsheet pads each row
/// with empty fields to the width of its widest, after the `margin` on its left.
pub(super) fn read_row(
    alphabet: &Alphabet,
    margin: usize,
    line: &[u8],
    cells: &mut Cells,
) -> Result<bool, Cause> {
    let size = alphabet.size;
    let is_bare = || line.iter().all(|&byte| byte.is_ascii() && !alphabet.is_separator(byte));
    if line.len() == size && !alphabet.symbols.is_spaced() && is_bare() {
        return cells.extend(alphabet, line, line.chunks(1), true).map(|()| false);
    }
    let line = &*alphabet.simplify(line);
    let row = without_trailer(alphabet, line);
    let is_padding = |fields: &[&[u8]]| fields.iter().all(|field| field.is_empty());
    let has_padding = row.iter().filter(|byte| DELIMITERS.contains(byte)).count() >= size;
    let split = match has_padding.then(|| cells::fields(alphabet, row)).flatten() {
        Some(fields)
            if fields.len() >= margin + size
                && is_padding(&fields[..margin])
                && is_padding(&fields[margin + size..])
                && fields.iter().all(|field| alphabet.cell(field).is_some()) =>
        {
            cells::Split { texts: fields[margin..][..size].to_vec(), is_packed: false }
        }
        _ => cells::split(alphabet, line, row, size).map_err(|cause| match cause {
            Cause::Length { found, wanted } => Cause::RowLength { found, wanted },
            cause => cause,
        })?,
    };
    cells.extend(alphabet, line, split.texts.iter().copied(), split.is_packed)?;
    Ok(split.texts.iter().any(|text| text.is_empty()))
}

/// The number of fields of a row.
pub(super) fn width(alphabet: &Alphabet, line: &[u8]) -> usize {
    let line = alphabet.simplify(line);
    let row = without_trailer(alphabet, &line);
    let is_fence = |byte: &&u8| **byte == b'|' || DELIMITERS.contains(byte);
    let end = memchr::memrchr(b']', row).unwrap_or(row.len());
    1 + row[..end].iter().filter(is_fence).count()
}

/// Adds the places of a row that lists each cell's candidates, and tells whether it is one.
pub(super) fn read_candidates(alphabet: &Alphabet, line: &[u8], cells: &mut Cells) -> bool {
    let line = alphabet.simplify(line);
    let lists: Vec<&[u8]> =
        alphabet.words(without_trailer(alphabet, &line)).take(alphabet.size + 1).collect();
    lists.len() == alphabet.size && cells.extend_by_candidates(alphabet, &lists)
}
