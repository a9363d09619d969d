//! From symbols to values, and the characters that stand between cells.

use std::borrow::Cow;

use crate::grid::Symbols;

const BLANKS: &[u8] = b".0_-*xX";
const SEPARATORS: &[u8] = b" \t\r\n\x0c,;:|\"'()[]{}=#/!";

/// In the table, beside 0 for a blank and the values.
const SEPARATOR: u8 = 254;
const STRANGE: u8 = 255;

#[derive(Clone)]
pub(super) struct Alphabet {
    pub symbols: Symbols,
    /// The meaning of each byte on its own.
    table: [u8; 256],
}

impl Alphabet {
    /// A symbol wins over a blank or a separator, and so does its other case.
    pub fn new(symbols: Symbols) -> Self {
        let mut table = [STRANGE; 256];
        SEPARATORS.iter().for_each(|&byte| table[usize::from(byte)] = SEPARATOR);
        BLANKS.iter().for_each(|&byte| table[usize::from(byte)] = 0);
        let bytes = || {
            (1..).zip(symbols.iter()).filter_map(|(value, symbol)| {
                Some((value, *symbol.as_bytes().first().filter(|_| symbol.len() == 1)?))
            })
        };
        bytes()
            .filter(|(_, byte)| byte.is_ascii_alphabetic())
            .for_each(|(value, byte)| table[usize::from(byte ^ 0x20)] = value);
        bytes().for_each(|(value, byte)| table[usize::from(byte)] = value);
        Self { symbols, table }
    }

    /// This alphabet with the other case of its `X` as a blank, if it has an `X`.
    pub fn with_x_for_blanks(&self) -> Option<Self> {
        let own = self.symbols.iter().find(|symbol| symbol.eq_ignore_ascii_case("x"))?;
        let mut alphabet = self.clone();
        alphabet.table[usize::from(own.as_bytes()[0] ^ 0x20)] = 0;
        Some(alphabet)
    }

    /// Stops `byte` from standing for a blank.
    pub fn refuse_blank(&mut self, byte: u8) {
        if self.is_blank(byte) {
            self.table[usize::from(byte)] = STRANGE;
        }
    }

    pub fn is_blank(&self, byte: u8) -> bool {
        self.table[usize::from(byte)] == 0
    }

    pub fn is_separator(&self, byte: u8) -> bool {
        self.table[usize::from(byte)] == SEPARATOR
    }

    /// The value that one cell's text stands for, or 0 for a blank.
    #[inline]
    pub fn value(&self, cell: &[u8]) -> Option<u8> {
        match cell {
            &[byte] => Some(self.table[usize::from(byte)]).filter(|&value| value < SEPARATOR),
            b"-1" | b"00" | b".." | b"--" | b"__" => Some(0),
            [b'0', digit @ b'1'..=b'9'] => self.value(&[*digit]),
            _ => self
                .symbols
                .iter()
                .position(|symbol| symbol.as_bytes() == cell)
                .map(|index| index as u8 + 1),
        }
    }

    /// The runs of `text` between separators.
    pub fn words<'t>(&self, text: &'t [u8]) -> impl Iterator<Item = &'t [u8]> + Clone {
        text.split(|&byte| self.is_separator(byte)).filter(|word| !word.is_empty())
    }

    /// The cells of a word: its characters, or the word itself if cells are written as numbers.
    #[inline]
    pub fn cells<'t>(&self, mut word: &'t [u8]) -> impl Iterator<Item = &'t [u8]> + use<'t> {
        let is_spaced = self.symbols.is_spaced();
        std::iter::from_fn(move || {
            let length = match word {
                [] => return None,
                _ if is_spaced => word.len(),
                [0xc0..=0xff, rest @ ..] => {
                    1 + rest.iter().take_while(|&&byte| byte >> 6 == 2).count()
                }
                _ => 1,
            };
            word.split_off(..length)
        })
    }

    /// How many cells of `word` are sound, and how many there are.
    pub fn census(&self, word: &[u8]) -> (usize, usize) {
        self.cells(word).fold((0, 0), |(sound, all), cell| {
            (sound + usize::from(self.value(cell).is_some()), all + 1)
        })
    }

    /// `line` with the typographic characters of drawn grids turned into their ASCII kin.
    pub fn simplify<'t>(&self, line: &'t [u8]) -> Cow<'t, [u8]> {
        if line.is_ascii() {
            return line.into();
        }
        let plain = |c: char| match c {
            _ if self.value(c.encode_utf8(&mut [0; 4]).as_bytes()).is_some() => c,
            '│' | '┃' | '║' | '┆' | '┊' | '╎' | '¦' => '|',
            '\u{2500}'..='\u{257f}' => '+',
            '\u{2010}'..='\u{2015}' | '−' | '‾' | '¯' => '-',
            '·' | '•' | '∙' | '□' => '.',
            '\u{a0}' | '\u{feff}' | '“' | '”' | '\u{2000}'..='\u{200b}' => ' ',
            _ => c,
        };
        String::from_utf8_lossy(line).chars().map(plain).collect::<String>().into_bytes().into()
    }

    /// Such as `1 to 9, or '.' for a blank`.
    pub fn describe(&self) -> String {
        let size = self.symbols.iter().len() as u8;
        format!(
            "{} to {}, or '.' for a blank",
            self.symbols.or_blank(1),
            self.symbols.or_blank(size)
        )
    }
}
