//! Reading a text that is nothing but the cells of a row or of a puzzle.
//!
//! Cells are either *delimited*, as in `5,3,,8.0`, or *packed* one to a character, as in `53.8`. A
//! text that shows any sign of the first is never read as the second.

use super::alphabet::Alphabet;
use super::error::Cause;
use super::text::{self, DELIMITERS, FEWEST_CELLS, MOST_COLUMNS, characters, lines};
use crate::grid::{CELLS, Sudoku};

/// Cells and their values.
#[derive(Default)]
pub(super) struct Cells {
    /// One for each cell, with 0 for a blank. With pencilmarks, one for each candidate's place.
    pub values: Vec<u8>,
    has_zero_blank: bool,
    has_other_blank: bool,
}

impl Cells {
    pub fn clear(&mut self) {
        self.values.clear();
        self.has_zero_blank = false;
        self.has_other_blank = false;
    }

    pub fn append(&mut self, other: &Self) {
        self.values.extend(&other.values);
        self.has_zero_blank |= other.has_zero_blank;
        self.has_other_blank |= other.has_other_blank;
    }

    /// Adds cells, whose texts are slices of `line`.
    pub fn extend<'t>(
        &mut self,
        alphabet: &Alphabet,
        line: &[u8],
        texts: impl Iterator<Item = &'t [u8]>,
        is_packed: bool,
    ) -> Result<(), Cause> {
        for cell in texts {
            let value = if is_packed { alphabet.character(cell) } else { alphabet.cell(cell) };
            let value = value.ok_or_else(|| alphabet.unexpected(line, cell))?;
            let is_zero = cell.starts_with(b"0");
            self.has_zero_blank |= value == 0 && is_zero;
            self.has_other_blank |= value == 0 && !is_zero;
            self.values.push(value);
        }
        Ok(())
    }

    /// Adds the places of cells that are each written as their candidates, such as `1459`. It adds
    /// nothing unless all of them are, with rising digits, in a 9x9.
    pub fn extend_by_candidates(&mut self, alphabet: &Alphabet, texts: &[&[u8]]) -> bool {
        let is_list = |list: &&[u8]| {
            // A `.sdx` file marks a digit that the player has placed.
            let list = list.strip_prefix(b"u").unwrap_or(list);
            !list.is_empty()
                && list.iter().all(|digit| (b'1'..=b'9').contains(digit))
                && list.is_sorted_by(|a, b| a < b)
        };
        let has_digits = alphabet.size == 9 && alphabet.character(b"9") == Some(9);
        let are_lists = has_digits && texts.iter().all(is_list);
        for list in texts.iter().filter(|_| are_lists) {
            let place = |value: u8| if list.contains(&(b'0' + value)) { value } else { 0 };
            self.values.extend((1..=9).map(place));
        }
        are_lists
    }

    /// A whole puzzle with two signs for blanks, of which one is a zero, may count from 0. In a
    /// small grid, the highest digit shows that it does not.
    pub fn check_blanks(&self, alphabet: &Alphabet) -> Result<(), Cause> {
        let has_highest = || alphabet.size <= 9 && self.values.contains(&(alphabet.size as u8));
        if self.has_zero_blank && self.has_other_blank && !alphabet.is_given && !has_highest() {
            return Err(Cause::MixedBlanks);
        }
        Ok(())
    }
}

impl Sudoku {
    /// The grid of exactly 81 digits and dots. It works on blocks of 16 without an early exit, so
    /// that it compiles to vector code.
    #[inline(always)]
    pub(crate) fn from_symbols(symbols: &[u8]) -> Option<Self> {
        let value = |symbol: u8| if symbol == b'.' { 0 } else { symbol.wrapping_sub(b'0') };
        let mut values: [u8; CELLS] = symbols.try_into().ok()?;
        let (blocks, last) = values.as_chunks_mut::<16>();
        let mut highest = [0; 16];
        for block in blocks {
            for index in 0..16 {
                block[index] = value(block[index]);
                highest[index] = block[index].max(highest[index]);
            }
        }
        last[0] = value(last[0]);
        let highest = highest.iter().fold(0, |all, &own| own.max(all)).max(last[0]);
        // See `Cells::check_blanks`.
        let has_one_blank = || !(symbols.contains(&b'0') && symbols.contains(&b'.'));
        (highest == 9 || (highest < 9 && has_one_blank())).then_some(Self(values))
    }
}

/// The texts of some cells.
pub(super) struct Split<'t> {
    pub texts: Vec<&'t [u8]>,
    pub is_packed: bool,
}

/// Splits `part`, which is a slice of `line`, into exactly `wanted` cells.
pub(super) fn split<'t>(
    alphabet: &Alphabet,
    line: &[u8],
    part: &'t [u8],
    wanted: usize,
) -> Result<Split<'t>, Cause> {
    let words = alphabet.words(part);
    let word_count = words.clone().count();
    let fields = if word_count == wanted { None } else { fields(alphabet, part) };
    let has_gap = fields.as_ref().is_some_and(|fields| {
        let mut inner = fields.iter().skip_while(|field| field.is_empty()).take(word_count);
        fields.len() == wanted || inner.any(|field| field.is_empty())
    });
    let is_float = |word: &[u8]| word.ends_with(b".0") && text::whole_number(word).is_some();
    // The two halves of a packed row of a 4x4 may be `-1` or `..` too.
    let is_blank =
        |word: &[u8]| word_count > 2 && word.first() != word.get(1) && text::is_blank_word(word);
    let single_cells =
        words.clone().filter(|word| word.len() == 1 || is_float(word) || is_blank(word)).count();
    let is_delimited = word_count == wanted
        || alphabet.symbols.is_spaced()
        || (word_count > 1 && single_cells * 2 >= word_count)
        || has_gap;

    let texts: Box<dyn Iterator<Item = &[u8]>> = match fields {
        _ if !is_delimited => Box::new(words.clone().flat_map(characters)),
        Some(fields) if word_count > 0 || has_gap => Box::new(fields.into_iter()),
        _ => Box::new(words.clone()),
    };
    let mut texts = texts.fuse();
    let split = Split { texts: texts.by_ref().take(wanted).collect(), is_packed: !is_delimited };
    let found = split.texts.len() + texts.count();
    if found != wanted {
        // A stray character says more than the count that it spoils.
        Cells::default().extend(alphabet, line, split.texts.into_iter(), split.is_packed)?;
        return Err(Cause::Length { found, wanted });
    }
    let lengths = words.map(|word| characters(word).count());
    let has_even_groups = is_delimited || lengths.clone().min() == lengths.max();
    let is_even = has_even_groups && has_even_rows(alphabet, part);
    if is_even && !has_number_beside(alphabet, part) { Ok(split) } else { Err(Cause::Uneven) }
}

/// Whether delimiters set off only the first or the last of many spaced words, as in `7,5 3 . .`.
/// That word is an id or a rating, and must not stand in for a lost cell.
fn has_number_beside(alphabet: &Alphabet, text: &[u8]) -> bool {
    let pieces = text.split(|byte| DELIMITERS.contains(byte));
    let mut lengths = pieces.map(|piece| alphabet.words(piece).count()).filter(|&it| it > 0);
    match std::array::from_fn(|_| lengths.next()) {
        [Some(1), Some(cells), None | Some(1), None] | [Some(cells), Some(1), None, None] => {
            cells + 2 >= FEWEST_CELLS
        }
        _ => false,
    }
}

/// Whether the rows of a puzzle have equally many cells. A bracket or a line end ends a row if there
/// are as many as the puzzle has rows, or if most rows are whole. A second kind of delimiter, as in `1,2;3,4`, always does.
fn has_even_rows(alphabet: &Alphabet, text: &[u8]) -> bool {
    let count = |fence: &u8| memchr::memchr_iter(*fence, text).count();
    let mut fences: Vec<u8> = DELIMITERS.into_iter().filter(|fence| count(fence) > 0).collect();
    fences.sort_by_key(count);
    let row_end = match fences[..] {
        _ if text.contains(&b']') => b']',
        [rarer, _, ..] if !text.contains(&b'\n') => rarer,
        _ => b'\n',
    };
    let length = |row: &[u8]| match fields(alphabet, row.strip_prefix(b",").unwrap_or(row)) {
        Some(fields) if alphabet.words(row).count() != alphabet.size => fields.len(),
        _ => alphabet.words(row).count(),
    };
    let rows = text.split(|&byte| byte == row_end).map(length).filter(|&length| length > 0);
    let whole_rows = rows.clone().filter(|&length| length == alphabet.size).count();
    let is_in_rows = DELIMITERS.contains(&row_end)
        || rows.clone().count() == alphabet.size
        || whole_rows * 2 > alphabet.size;
    !text.contains(&row_end) || !is_in_rows || rows.clone().min() == rows.max()
}

/// The fields between the delimiters or the bars of `text`, each cut down to its one word or to
/// nothing. `None` if it has no such fences, or if a field has several words.
pub(super) fn fields<'t>(alphabet: &Alphabet, text: &'t [u8]) -> Option<Vec<&'t [u8]>> {
    let pieces: Vec<&[u8]> = match DELIMITERS.iter().find(|fence| text.contains(fence)) {
        // A list in brackets may break its lines anywhere, and have a comma after it.
        Some(fence) if text.contains(&b']') => {
            let end = memchr::memrchr(b']', text)?;
            let end = if alphabet.words(&text[end..]).next().is_some() { text.len() } else { end };
            text[..end].split(|byte| byte == fence).take(MOST_COLUMNS).collect()
        }
        Some(fence) => {
            let rows = lines(text).filter(|row| !row.is_empty());
            rows.flat_map(|row| row.split(|byte| byte == fence)).take(MOST_COLUMNS).collect()
        }
        None if text.contains(&b'|') && text.len() < MOST_COLUMNS => between_bars(alphabet, text)?,
        None => return None,
    };
    let only_word = |piece: &'t [u8]| {
        let mut words = alphabet.words(piece);
        let word = words.next().unwrap_or(&piece[piece.len()..]);
        words.next().is_none().then_some(word)
    };
    pieces.into_iter().map(only_word).collect()
}

/// What lies outside the outer bars of a row is a cell, unless they are a frame.
fn between_bars<'t>(alphabet: &Alphabet, row: &'t [u8]) -> Option<Vec<&'t [u8]>> {
    let mut pieces: Vec<&[u8]> = row.split(|&byte| byte == b'|').collect();
    let (last, first) = (pieces.pop()?, pieces.remove(0));
    // Where cells are padded with spaces, `||` is one thick bar.
    if pieces.iter().any(|piece| piece.contains(&b' ')) {
        pieces.retain(|piece| !piece.is_empty());
    }
    let is_framed = pieces.len() + 2 > alphabet.size || (alphabet.size == 4 && row.contains(&b' '));
    let is_cell = |piece: &&[u8]| !is_framed || !text::is_empty(piece);
    let [first, last] = [first, last].map(|piece| Some(piece).filter(is_cell));
    Some(first.into_iter().chain(pieces).chain(last).collect())
}
