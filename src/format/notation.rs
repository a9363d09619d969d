//! Finding a puzzle's cells in a piece of text: a line, a table's cell or a JSON value.

use super::alphabet::Alphabet;
use super::error::Cause;
use crate::grid::Symbols;

/// How the cells of an input's puzzles are written.
#[derive(Clone)]
pub(super) struct Notation {
    pub size: usize,
    pub alphabet: Alphabet,
    /// Whether each cell has a place for every candidate.
    pub has_marks: bool,
    /// Whether a puzzle has its solution beside it, so that a full grid alone is no puzzle.
    pub has_pairs: bool,
    /// Those of `-`, `_` and `*` that the input uses for blanks. A line of the others is a ruler.
    pub ruling_blanks: Vec<u8>,
}

impl Notation {
    pub fn new(alphabet: Alphabet, has_marks: bool) -> Self {
        let size = alphabet.symbols.iter().len();
        Self { size, alphabet, has_marks, has_pairs: false, ruling_blanks: Vec::new() }
    }

    pub fn classic() -> Self {
        Self::new(Alphabet::new(Symbols::digits().clone()), false)
    }

    /// The number of symbols in a puzzle.
    pub fn length(&self) -> usize {
        self.size.pow(2 + u32::from(self.has_marks))
    }

    /// Replaces `values` by those of the puzzle in `text`, which may also hold an id, a rating or
    /// the solution.
    pub fn read_puzzle(&self, text: &[u8], values: &mut Vec<u8>) -> Result<(), Cause> {
        let text = &*self.alphabet.simplify(text);
        let wanted = self.length();
        let read = |cells: &[u8], values: &mut Vec<u8>| {
            values.clear();
            self.push_cells(text, cells, values)?;
            if values.len() == wanted {
                Ok(())
            } else {
                Err(Cause::Length { found: values.len(), wanted })
            }
        };
        let result = self.find_puzzle(text).and_then(|cells| read(cells, values));
        // A full grid beside such a number is the solution of a puzzle that is lost.
        if (result.is_err() || !values.contains(&0))
            && let Some(number) = spreadsheet_number(text)
        {
            return Err(Cause::Spreadsheet(number));
        }
        result?;
        let is_misplaced = |(index, &value): (usize, &u8)| {
            value != 0 && usize::from(value) != index % self.size + 1
        };
        match self.has_marks.then(|| values.iter().enumerate().position(is_misplaced)).flatten() {
            Some(index) => Err(Cause::Misplaced(index + 1)),
            None => Ok(()),
        }
    }

    /// The part of `text` that was meant as the puzzle.
    pub fn find_puzzle<'t>(&self, text: &'t [u8]) -> Result<&'t [u8], Cause> {
        let (alphabet, wanted) = (&self.alphabet, self.length());
        let (mut puzzle, mut full, mut broken) = (None, None, None);
        for word in alphabet
            .words(text)
            .filter(|word| word.len() * 3 >= wanted && !alphabet.symbols.is_spaced())
        {
            let (sound, all) = alphabet.census(word);
            let has_blank = word.iter().any(|&byte| alphabet.is_blank(byte));
            let kind = match (all == wanted, has_blank || sound < all) {
                _ if sound * 4 < all * 3 && all != wanted => continue,
                (true, true) if sound == all && puzzle.is_some_and(|other| other != word) => {
                    return Err(Cause::TwoPuzzles);
                }
                (true, true) if sound == all => &mut puzzle,
                (true, false) => &mut full,
                _ => &mut broken,
            };
            kind.get_or_insert(word);
        }
        if self.has_pairs && full.is_some() && puzzle.or(broken).is_none() {
            return Err(Cause::OnlySolution);
        }
        if let Some(word) = puzzle.or(broken.filter(|_| full.is_some())).or(full) {
            return Ok(word);
        }
        // Cells apart, or in even groups. Uneven ones could be an id and a puzzle that lacks cells.
        let (run, cells) = self.longest_even_run(text);
        if cells == wanted {
            return Ok(run);
        }
        match broken {
            Some(word) => Ok(word),
            None if alphabet.words(text).map(|word| alphabet.census(word).1).sum::<usize>()
                == wanted
                && cells > 0 =>
            {
                let is_sound = alphabet
                    .words(text)
                    .all(|word| alphabet.census(word).0 == alphabet.census(word).1);
                Ok(if is_sound { run } else { text })
            }
            None => Ok(text),
        }
    }

    /// The longest run of sound words of one length, and the number of its cells.
    fn longest_even_run<'t>(&self, text: &'t [u8]) -> (&'t [u8], usize) {
        let (mut best, mut start, mut cells, mut length) = ((&text[..0], 0), 0, 0, 0);
        for word in self.alphabet.words(text) {
            let (sound, all) = self.alphabet.census(word);
            if sound < all || all != length {
                (start, cells) = (offset_in(text, word), 0);
            }
            length = if sound < all { 0 } else { all };
            cells += length;
            if cells > best.1 {
                best = (&text[start..offset_in(text, word) + word.len()], cells);
            }
        }
        best
    }

    /// Appends the values of all cells in `part`, which is a part of `line`.
    pub fn push_cells(&self, line: &[u8], part: &[u8], values: &mut Vec<u8>) -> Result<(), Cause> {
        for cell in self.alphabet.words(part).flat_map(|word| self.alphabet.cells(word)) {
            values.push(self.alphabet.value(cell).ok_or_else(|| self.strange(line, cell))?);
        }
        Ok(())
    }

    #[cold]
    fn strange(&self, line: &[u8], cell: &[u8]) -> Cause {
        let column = String::from_utf8_lossy(&line[..offset_in(line, cell)]).chars().count() + 1;
        let found = match String::from_utf8_lossy(&cell[..cell.len().min(20)]) {
            text if text.contains('\u{fffd}') => "byte that is not UTF-8".into(),
            text => format!("'{}'", text.escape_debug()),
        };
        Cause::Symbol { found, column, cells: self.alphabet.describe() }
    }

    /// The sound cells of `text`, and all its cells.
    pub fn census(&self, text: &[u8]) -> (usize, usize) {
        self.alphabet
            .words(text)
            .map(|word| self.alphabet.census(word))
            .fold((0, 0), |sum, word| (sum.0 + word.0, sum.1 + word.1))
    }

    /// Whether `text` was meant as a whole puzzle, however broken. A title, a date or a count is not.
    pub fn resembles_puzzle(&self, text: &[u8]) -> bool {
        let is_mostly_cells =
            |(sound, all): (usize, usize), fewest: usize| sound >= fewest && sound * 4 >= all * 3;
        let is_stump = |word: &[u8]| {
            let has_blank_run = word.windows(2).any(|pair| pair == b"..")
                && word.iter().any(u8::is_ascii_alphanumeric);
            // A word of just the right length may only have an odd sign for its blanks.
            let (sound, all) = self.alphabet.census(word);
            (all == self.length() && sound >= 12)
                || is_mostly_cells(
                    (sound, all),
                    if has_blank_run { 4 } else { 12.max(self.size + 3) },
                )
        };
        self.alphabet.words(text).any(is_stump)
            || is_mostly_cells(self.census(text), (self.length() / 3).max(12))
            || spreadsheet_number(text).is_some()
    }
}

/// Where `part`, which is a part of `text`, starts.
pub(super) fn offset_in(text: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// A number such as `4.3E+80`, large enough to have been a puzzle.
pub(super) fn spreadsheet_number(text: &[u8]) -> Option<String> {
    memchr::memchr2_iter(b'E', b'e', text).find_map(|at| {
        let (before, after) = (&text[..at], text[at + 1..].strip_prefix(b"+")?);
        let digits = |bytes: &mut dyn Iterator<Item = &u8>| {
            bytes.take_while(|byte| byte.is_ascii_digit()).count()
        };
        let (fraction, exponent) = (digits(&mut before.iter().rev()), digits(&mut after.iter()));
        let start = if matches!(before[..at - fraction], [.., b'1'..=b'9', b'.']) {
            at - fraction - 2
        } else {
            at - fraction
        };
        let is_large = matches!(after[..exponent], [b'1'..=b'9', _] | [_, _, _]);
        (fraction > 0 && fraction < 20 && is_large)
            .then(|| String::from_utf8_lossy(&text[start..at + 2 + exponent]).into())
    })
}
