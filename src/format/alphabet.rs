//! From symbols to values, and the characters that stand between cells.

use std::borrow::Cow;

use super::error::Cause;
use super::text::{
    self, BLANKS, Census, FEWEST_CELLS, MAX_LINE, PATTERN_MARKS, SEPARATORS, characters,
    looks_like_puzzle, number, span_in, trimmed, words,
};
use crate::grid::Symbols;

/// In the table, beside 0 for a blank and the values.
const SEPARATOR: u8 = 254;
const STRANGE: u8 = 255;

/// In the table for packed lines. A line that has both bits is left to the general reader.
const DOT: u8 = 0x40;
const ZERO: u8 = 0x80;

/// What a spreadsheet writes, after a `#`, in place of a value that it has lost.
const SPREADSHEET_ERRORS: [&str; 7] = ["NAME?", "N/A", "VALUE!", "REF!", "NUM!", "DIV/0!", "NULL!"];

/// Whether the `#` before `rest` belongs to a record: it stands in place of the first cell, or before
/// the number of a puzzle. Before a whole puzzle, it comments that out.
fn is_record_after_hash(rest: &[u8]) -> bool {
    let lacks_one_cell =
        |count: usize| count + 1 >= FEWEST_CELLS && (count + 1).isqrt().pow(2) == count + 1;
    let is_packed_puzzle = |word: &[u8]| word.len() + 1 >= FEWEST_CELLS && looks_like_puzzle(word);
    let mut words = words(rest);
    let touching = words.next().filter(|word| span_in(rest, word).start == 0);
    match touching {
        Some(word) if is_packed_puzzle(word) => lacks_one_cell(characters(word).count()),
        Some(word) if number(word).is_some() && words.any(is_packed_puzzle) => true,
        Some(_) => false,
        None => {
            let census = Census::of(rest);
            census.one_cell_words == census.all && lacks_one_cell(census.all)
        }
    }
}

#[derive(Clone)]
pub(super) struct Alphabet {
    pub symbols: Symbols,
    pub size: usize,
    /// Whether the user named it. Then a zero is a blank without doubt, unless it is a symbol.
    pub is_given: bool,
    /// The meaning of each byte on its own.
    table: [u8; 256],
    /// The value of each byte that is a letter or a digit of the alphabet, and one or both of the high bits for
    /// the others.
    packed: [u8; 256],
}

impl Alphabet {
    /// A symbol wins over a blank or a separator, and so does its other case.
    pub fn new(symbols: Symbols) -> Self {
        let mut table = [STRANGE; 256];
        SEPARATORS.iter().for_each(|&byte| table[usize::from(byte)] = SEPARATOR);
        BLANKS.iter().for_each(|&byte| table[usize::from(byte)] = 0);
        for flip_case in [0x20, 0] {
            for (value, symbol) in (1..).zip(symbols.iter()) {
                if let &[byte] = symbol.as_bytes()
                    && (flip_case == 0 || byte.is_ascii_alphabetic())
                {
                    table[usize::from(byte ^ flip_case)] = value;
                }
            }
        }
        let size = symbols.iter().len();
        let packed = std::array::from_fn(|byte| match (byte as u8, table[byte]) {
            (b'.', 0) => DOT,
            (b'0', 0) => ZERO,
            // The other case of a letter is left out, since an `x` may be a blank.
            (own, value @ 1..DOT)
                if own.is_ascii_alphanumeric()
                    && symbols.get(value).is_some_and(|it| it.as_bytes() == [own]) =>
            {
                value
            }
            _ => DOT | ZERO,
        });
        Self { symbols, size, is_given: false, table, packed }
    }

    /// The common case: reads one letter or digit for each of `values`, with dots or else zeros for blanks. It gives
    /// `None` for any other text and for one without a clue, and otherwise tells whether there is a blank.
    #[inline]
    pub fn read_packed(&self, text: &[u8], values: &mut [u8]) -> Option<bool> {
        if text.len() != values.len() || self.symbols.is_spaced() {
            return None;
        }
        let mut seen = 0;
        for (value, &byte) in values.iter_mut().zip(text) {
            let meaning = self.packed[usize::from(byte)];
            seen |= meaning;
            *value = meaning & !(DOT | ZERO);
        }
        let blanks = seen & (DOT | ZERO);
        (blanks != DOT | ZERO && seen != blanks).then_some(blanks != 0)
    }

    /// This alphabet with the other case of its `X` as a blank, if it has an `X`.
    pub fn with_x_for_blanks(&self) -> Option<Self> {
        let own = self.symbols.iter().find(|symbol| symbol.eq_ignore_ascii_case("x"))?;
        let mut alphabet = self.clone();
        alphabet.table[usize::from(own.as_bytes()[0] ^ 0x20)] = 0;
        Some(alphabet)
    }

    pub fn read_marks_as_clues(&mut self) {
        PATTERN_MARKS.iter().for_each(|&byte| self.table[usize::from(byte)] = 1);
    }

    #[inline]
    pub fn is_separator(&self, byte: u8) -> bool {
        self.table[usize::from(byte)] == SEPARATOR
    }

    /// The value of one character among others, or 0 for a blank.
    #[inline]
    pub fn character(&self, character: &[u8]) -> Option<u8> {
        if let &[byte] = character {
            return Some(self.table[usize::from(byte)]).filter(|&value| value < SEPARATOR);
        }
        let index = self.symbols.iter().position(|symbol| symbol.as_bytes() == character)?;
        Some(index as u8 + 1)
    }

    /// The value of a cell that stands alone between delimiters, or 0 for a blank: a symbol, an
    /// integer, a whole float, nothing, or a sign or a word for a blank.
    #[inline]
    pub fn cell(&self, cell: &[u8]) -> Option<u8> {
        match cell {
            [] => Some(0),
            [b'?'] => self.character(cell).or(Some(0)),
            [_] => self.character(cell),
            [0x80..=0xff, ..] => self.character(cell),
            _ if text::is_blank_word(cell) => Some(0),
            _ => match text::whole_number(cell)? {
                -1 => Some(0),
                digit @ 0..=9 => self.character(&[b'0' + digit as u8]),
                // Numbers count from 0 or from 1, and `9` shows which.
                number @ 10.. if self.symbols.is_spaced() => {
                    let value = self.character(b"9")? + (number - 9) as u8;
                    Some(value).filter(|&value| usize::from(value) <= self.size)
                }
                _ => None,
            },
        }
    }

    /// The runs of `text` between separators.
    pub fn words<'t>(&self, text: &'t [u8]) -> impl Iterator<Item = &'t [u8]> + Clone {
        text.split(|&byte| self.is_separator(byte)).filter(|word| !word.is_empty())
    }

    /// Whether `line` is a row of a grid that has `#` for its blanks.
    pub fn is_row_with_hashes(&self, line: &[u8]) -> bool {
        let cells = line.iter().filter(|byte| !b" |".contains(byte));
        cells.clone().all(|byte| matches!(byte, b'#' | b'1'..=b'9'))
            && cells.clone().count() == self.size
            && cells.clone().filter(|&&byte| byte == b'#').count() > 1
            && cells.clone().any(u8::is_ascii_digit)
            && self.is_separator(b'#')
    }

    pub fn is_comment(&self, line: &[u8]) -> bool {
        // A spreadsheet quotes a comment that holds its delimiter.
        let content = trimmed(line);
        match content.strip_prefix(b"\"").unwrap_or(content) {
            _ if line.len() > MAX_LINE => false,
            [b'#', rest @ ..] if is_record_after_hash(rest) || self.is_row_with_hashes(line) => {
                false
            }
            // Three backticks fence a paste in Markdown.
            [b'#', b' ', ..] | [b'`', b'`', b'`', ..] => true,
            [b'#', rest @ ..] => {
                let is_error = |error: &&str| rest.starts_with(error.as_bytes());
                self.is_separator(b'#') && !SPREADSHEET_ERRORS.iter().any(is_error)
            }
            [b'/', b'/', ..] => self.is_separator(b'/'),
            _ => false,
        }
    }

    /// `line` with the typographic characters of drawn grids turned into their ASCII kin.
    pub fn simplify<'t>(&self, line: &'t [u8]) -> Cow<'t, [u8]> {
        if line.is_ascii() {
            return line.into();
        }
        let plain = |c: char| match c {
            _ if self.character(c.encode_utf8(&mut [0; 4]).as_bytes()).is_some() => c,
            '│' | '┃' | '║' | '┆' | '┊' | '╎' | '¦' => '|',
            '\u{2500}'..='\u{257f}' => '+',
            '\u{2010}'..='\u{2015}' | '−' | '‾' | '¯' => '-',
            '·' | '•' | '∙' | '□' => '.',
            '\u{a0}' | '\u{feff}' | '“' | '”' | '\u{2000}'..='\u{200b}' => ' ',
            _ => c,
        };
        String::from_utf8_lossy(line).chars().map(plain).collect::<String>().into_bytes().into()
    }

    /// Such as `1 to 9`.
    pub fn range(&self) -> String {
        format!("{} to {}", self.symbols.or_blank(1), self.symbols.or_blank(self.size as u8))
    }

    /// The fault of `cell`, which is a slice of `line` and has no value.
    #[cold]
    pub fn unexpected(&self, line: &[u8], cell: &[u8]) -> Cause {
        let before = String::from_utf8_lossy(&line[..span_in(line, cell).start]);
        let found = match String::from_utf8_lossy(&cell[..cell.len().min(20)]) {
            text if text.contains('\u{fffd}') => "byte that is not UTF-8".into(),
            text => format!("'{}'", text.escape_debug()),
        };
        let cells = format!("{}, or '.' for a blank", self.range());
        Cause::Symbol { found, column: before.chars().count() + 1, cells }
    }
}
