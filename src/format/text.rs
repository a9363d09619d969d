//! Lines, and what can be said of one before the layout and the symbols are known.

use std::ops::Range;

/// The longest line, table row or JSON record, without its line end.
pub(crate) const MAX_LINE: usize = 1 << 20;

/// The cells of the smallest puzzle.
pub(super) const FEWEST_CELLS: usize = 16;

/// The rows of the largest grid.
pub(super) const LARGEST_SIZE: usize = 64;

/// As many columns as a spreadsheet has. The cells of a wider row are not all kept in memory.
pub(super) const MOST_COLUMNS: usize = 1 << 14;

/// What ends a field of a table or a sheet. Two in a row have an empty field between them.
pub(super) const DELIMITERS: [u8; 3] = *b",;\t";

pub(super) const SEPARATORS: &[u8] = b" \t\r\n\x0c,;:|\"'()[]{}=#/!";
pub(super) const BLANKS: &[u8] = b".0_-*xX";
/// Those of the blanks that stand for a clue in a pattern.
pub(crate) const PATTERN_MARKS: &[u8] = b"*xX";

/// Splits off the first line of `text`, and drops its line end.
#[inline]
pub(super) fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    let (line, rest) = match memchr::memchr(b'\n', text) {
        Some(end) => (&text[..end], &text[end + 1..]),
        None => (text, &text[text.len()..]),
    };
    (line.strip_suffix(b"\r").unwrap_or(line), rest)
}

pub(super) fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        let (line, rest) = Some(text).filter(|text| !text.is_empty()).map(split_line)?;
        text = rest;
        Some(line)
    })
}

/// The length of `text` up to its last line feed.
pub(super) fn whole_lines(text: &[u8]) -> usize {
    memchr::memrchr(b'\n', text).map_or(0, |feed| feed + 1)
}

pub(super) fn count_lines(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}

/// Puts a line feed in place of each lone carriage return. Whether one is alone shows only with the
/// byte after it, so the last byte stays.
pub(super) fn mend_line_ends(text: &mut [u8]) {
    let is_lone = |at: &usize| text.get(at + 1).is_some_and(|&next| next != b'\n');
    let lone: Vec<usize> = memchr::memchr_iter(b'\r', text).filter(is_lone).collect();
    lone.into_iter().for_each(|at| text[at] = b'\n');
}

/// Where `part`, which is a slice of `text`, lies in it.
#[inline]
pub(super) fn span_in(text: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// `line` without white space, or the byte order mark of a file that was joined to another.
pub(super) fn trimmed(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

/// Whether `line` has only white space, delimiters, quotes and the end-of-file mark of DOS.
pub(super) fn is_empty(line: &[u8]) -> bool {
    let is_filler = |byte: &u8| b" \"\x0c\x1a".contains(byte) || DELIMITERS.contains(byte);
    line.len() <= MAX_LINE && trimmed(line).iter().all(is_filler)
}

/// Whether `line` is how a table of one column writes a row that has no value.
pub(super) fn is_empty_cell(line: &[u8]) -> bool {
    line == b"\"\""
}

/// Whether `line` is what `solve` prints in place of a grid. A spreadsheet may have padded it.
pub(super) fn is_verdict(line: &[u8]) -> bool {
    let verdicts = ["NO SOLUTION", "MULTIPLE SOLUTIONS", "INVALID", "LIMIT REACHED"];
    let line = trimmed(line);
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    let mut rests = verdicts.iter().filter_map(|verdict| line.strip_prefix(verdict.as_bytes()));
    rests.any(|rest| is_empty(rest.strip_prefix(b"\"").unwrap_or(rest)))
}

/// The closing line of qqwing and its kin, such as `5 puzzles solved in 0.002 seconds.`
pub(super) fn is_closing_line(line: &[u8]) -> bool {
    let mut words = line.split(|&byte| byte == b' ');
    let is_noun = |word: &[u8]| word.to_ascii_lowercase().starts_with(b"puzzle");
    words.next().and_then(number).is_some()
        && words.next().is_some_and(is_noun)
        && !looks_like_puzzle(line)
}

pub(super) fn number(word: &[u8]) -> Option<u32> {
    str::from_utf8(word).ok()?.trim().parse().ok()
}

/// A date is all digits and blanks, and so would pass for a row. Only one of this century counts: no
/// row has its zero beside dots or dashes, but `24.5.1938` is a row like any other.
pub(super) fn starts_with_date(line: &[u8]) -> bool {
    let word = line.trim_ascii().split(|byte| b" T,;\t".contains(byte)).next().unwrap_or_default();
    let parts: Vec<&[u8]> = word.split(|byte| b"-./".contains(byte)).take(4).collect();
    let is_year = |part| matches!(number(part), Some(2000..2100));
    let is_short = |part: &[u8]| part.len() <= 2 && matches!(number(part), Some(1..=31));
    matches!(parts[..], [a, b, c] if is_short(b) && (is_year(a) && is_short(c) || is_short(a) && is_year(c)))
}

/// A number such as `4.3E+80`, large enough to have been a puzzle.
pub(super) fn spreadsheet_number(text: &[u8]) -> Option<String> {
    let is_large = |number: f64| number.is_finite() && number >= 1e10;
    let is_scientific = |word: &&[u8]| word.windows(2).any(|it| it.eq_ignore_ascii_case(b"e+"));
    memchr::memchr(b'+', text)?;
    let words = words(text).filter(is_scientific).filter_map(|word| str::from_utf8(word).ok());
    words.map(String::from).find(|word| word.parse().is_ok_and(is_large))
}

/// The runs of `text` between the usual separators.
pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    static IS_SEPARATOR: [bool; 256] = {
        let (mut table, mut index) = ([false; 256], 0);
        while index < SEPARATORS.len() {
            table[SEPARATORS[index] as usize] = true;
            index += 1;
        }
        table
    };
    text.split(|&byte| IS_SEPARATOR[usize::from(byte)]).filter(|word| !word.is_empty())
}

/// The characters of `word`, which need not be valid UTF-8.
pub(super) fn characters(word: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    word.chunk_by(|first, next| !first.is_ascii() && next >> 6 == 0b10)
}

/// What programs write for a missing value. They are blanks wherever cells are delimited.
pub(super) fn is_blank_word(word: &[u8]) -> bool {
    let blanks = ["?", "-1", "null", "None", "NaN", "NA", "<NA>", "..", "--", "__"];
    blanks.iter().any(|blank| word.eq_ignore_ascii_case(blank.as_bytes()))
}

/// The integer that `word` stands for, if it is short like a cell or a whole float such as `8.0`.
pub(super) fn whole_number(word: &[u8]) -> Option<i8> {
    if word.len() > 2
        && !(word.iter().any(|it| b".+".contains(it)) && matches!(word[0], b'-' | b'0'..=b'9'))
    {
        return None;
    }
    let number: f64 = str::from_utf8(word).ok()?.parse().ok()?;
    (word[0] != b'.' && number.fract() == 0.0 && number.abs() < 100.0).then_some(number as i8)
}

/// Whether `word` could be one cell in some usual notation.
pub(super) fn is_one_cell(word: &[u8]) -> bool {
    word.len() <= 1 || is_blank_word(word) || whole_number(word).is_some()
}

/// How many of the characters of a text could be cells in some usual notation, and how many there
/// are. A word that could be one cell counts as one.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    pub cells: usize,
    pub all: usize,
    pub one_cell_words: usize,
}

impl Census {
    pub fn of(text: &[u8]) -> Self {
        let mut census = Self::default();
        for word in words(text) {
            let is_one_cell = is_one_cell(word);
            let is_cell = |byte: &&u8| byte.is_ascii_digit() || BLANKS.contains(byte);
            census.one_cell_words += usize::from(is_one_cell);
            census.cells += if is_one_cell { 1 } else { word.iter().filter(is_cell).count() };
            census.all += if is_one_cell { 1 } else { characters(word).count() };
        }
        census
    }

    /// Three in four leave room for typing errors. Words and hexadecimal hashes stay below that.
    pub fn is_mostly_cells(self) -> bool {
        self.cells * 4 >= self.all * 3
    }
}

/// Whether `text` was meant as a whole puzzle, however broken. A title, a date or a count was not.
/// This never decides what a puzzle is, only whether a text that is none is `INVALID` or skipped.
pub(super) fn looks_like_puzzle(text: &[u8]) -> bool {
    /// More digits than a count or a date has.
    const LONG_NUMBER: usize = 12;
    /// Three rows of a 9x9, and more digits than a date with a time has.
    const MANY_CELLS: usize = 27;
    /// The `53..7` that is left of a puzzle is longer than the range `1..9`.
    const SHORTEST_STUMP: usize = 5;

    let is_puzzle = |word: &[u8]| {
        let dots = word.iter().filter(|&&byte| byte == b'.').count();
        let has_symbol = word.iter().any(u8::is_ascii_alphanumeric);
        let is_stump = has_symbol && word.windows(2).any(|pair| pair == b"..");
        let fewest = if is_stump { SHORTEST_STUMP } else { LONG_NUMBER };
        let is_in_digits = word.len() >= fewest && Census::of(word).is_mostly_cells();
        let is_in_letters = word.len() >= FEWEST_CELLS && dots * 4 >= word.len();
        (has_symbol || dots > 0) && (is_in_digits || is_in_letters || word.len() > LARGEST_SIZE)
    };
    if words(text).filter(|word| word.len() >= SHORTEST_STUMP).any(is_puzzle) {
        return true;
    }
    let census = Census::of(text);
    let delimiters = text.iter().filter(|byte| DELIMITERS.contains(byte)).count();
    let fields = delimiters + 1;
    let is_small_grid = text.contains(&b'\n') && census.cells * 4 >= FEWEST_CELLS * 3;
    let has_many_fields = fields.max(census.one_cell_words) * 4 >= FEWEST_CELLS * 3;
    let has_spaces_for_blanks = text.len() > LARGEST_SIZE && census.cells >= FEWEST_CELLS;
    let is_long = census.cells >= MANY_CELLS
        || (has_spaces_for_blanks && census.cells == census.all)
        || is_small_grid
        || (has_many_fields && census.one_cell_words > 1);
    (census.is_mostly_cells() && is_long && text.iter().any(u8::is_ascii_alphanumeric))
        || census.one_cell_words > LARGEST_SIZE
        || spreadsheet_number(text).is_some()
}

/// Whether `line` is a record in any layout, so that it may never be taken for a title.
pub(super) fn is_record(line: &[u8]) -> bool {
    let is_json_object = matches!(trimmed(line), [b'{', b'"', .., b'}']);
    let has_puzzle = || line.split(|byte| DELIMITERS.contains(byte)).any(looks_like_puzzle);
    line.len() > MAX_LINE
        || is_verdict(line)
        || is_json_object
        || looks_like_puzzle(line)
        || has_puzzle()
}
