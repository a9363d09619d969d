//! Telling whether a field depends on its grid in a way that no isomorphism can follow.
//!
//! It errs toward objecting: the user can answer an objection, and cannot see a stale label.

use std::ops::Range;

use super::Role;
use super::grids::{Found, Placed};
use crate::format::notation::Notation;
use crate::format::text::{characters, number, span_in, spreadsheet_number};
use crate::format::tokens::{Signs, lines_of_words};

/// The words that name a part of the grid, once a number goes with them.
const PARTS: [&str; 11] = [
    "row", "col", "column", "box", "block", "cell", "square", "region", "band", "stack", "position",
];

const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "last"];

/// The last words in the names of columns whose numbers are a place or a digit.
const PLACE_COLUMNS: [&str; 9] =
    ["row", "col", "column", "cell", "r", "c", "pos", "position", "digit"];

/// The words in the names of columns that hold a picture of the grid.
const PICTURE_COLUMNS: [&str; 3] = ["image", "img", "picture"];

/// What the field `name` holds, besides its grids, that depends on them. `None` if there is nothing.
pub(super) fn evidence(
    notation: &Notation,
    name: &str,
    role: Role,
    found: &Found<'_>,
    puzzle: &[u8],
) -> Option<String> {
    let rules = Rules { notation, size: notation.shape.size() };
    let mut rest = found.text.to_vec();
    for grid in &found.grids {
        rules.erase(grid, &mut rest);
        if rest[grid.span()].iter().any(u8::is_ascii_digit) {
            return Some("numbers between the rows of a grid".into());
        }
    }
    if !rest.iter().any(u8::is_ascii_alphanumeric) {
        return None;
    }
    if found.grids.is_empty()
        && let Some(evidence) = rules.in_name(name, &rest)
    {
        return Some(evidence);
    }
    if role == Role::Solution
        && let Some(number) = spreadsheet_number(&rest)
    {
        return Some(format!("the number {number}, which a spreadsheet has made of a grid"));
    }
    let span =
        rules.place(&rest).or_else(|| rules.list(&rest)).or_else(|| rules.cells(&rest, role));
    let Some(span) = span else {
        return spells_grid(&rest, puzzle, rules.size)
            .then(|| "the grid's digits in a form of its own".into());
    };
    let excerpt: String = String::from_utf8_lossy(&found.text[span]).chars().take(30).collect();
    Some(format!("{excerpt:?}"))
}

/// Whether the digits of `text`, whatever stands between them, are the clues of `puzzle`, or a whole grid
/// or a single row that fits them.
fn spells_grid(text: &[u8], puzzle: &[u8], size: usize) -> bool {
    /// Fewer digits could match by chance.
    const FEWEST_CLUES: usize = 10;
    const FEWEST_CLUES_OF_A_ROW: usize = 3;

    let digits: Vec<u8> =
        text.iter().filter(|it| matches!(it, b'1'..=b'9')).map(|it| it - b'0').collect();
    if digits.len() < size || puzzle.len() != size * size {
        return false;
    }
    let clues_in = |cells: &[u8]| cells.iter().copied().filter(|&it| it != 0).collect::<Vec<u8>>();
    let fits = |cells: &[u8], digits: &[u8]| {
        cells.iter().zip(digits).all(|(&clue, &own)| [0, own].contains(&clue))
    };
    let is_row = text.len() == size && (1..=size as u8).all(|value| digits.contains(&value));
    if is_row {
        return puzzle
            .chunks(size)
            .any(|row| fits(row, &digits) && clues_in(row).len() >= FEWEST_CLUES_OF_A_ROW);
    }
    let clues = clues_in(puzzle);
    clues.len() >= FEWEST_CLUES
        && (digits.windows(clues.len()).any(|window| window == clues)
            || digits.windows(puzzle.len()).any(|window| fits(puzzle, window)))
}

/// The runs of letters and digits in `text`.
fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_one_of(word: &[u8], known: &[&str]) -> bool {
    known.iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes()))
}

/// The letters at the start of `word`, and the rest.
fn split_letters(word: &[u8]) -> (&[u8], &[u8]) {
    word.split_at(word.iter().take_while(|byte| byte.is_ascii_alphabetic()).count())
}

/// Whether `word` is like `r1c2`.
fn is_cell_name(word: &[u8]) -> bool {
    let [b'r' | b'R', rest @ ..] = word else { return false };
    let mut numbers = rest.split(|byte| b"cC".contains(byte));
    numbers.clone().count() == 2 && numbers.all(|it| number(it).is_some())
}

/// Whether `word` is like `A1`, as a spreadsheet names a cell.
fn is_sheet_name(word: &[u8]) -> bool {
    matches!(word, [b'A'..=b'I', b'1'..=b'9'])
}

/// Where `text` first names a cell in code or in shorthand: `grid[0][2]`, `R1 C3`, `A1=7` or `7 in A1`.
fn cell_in_shorthand(text: &[u8], words: &[&[u8]]) -> Option<Range<usize>> {
    words.windows(2).find_map(|pair| {
        let [first, second] = [pair[0], pair[1]].map(|word| span_in(text, word));
        let is_digit = |word: &[u8]| matches!(word, [b'0'..=b'9']);
        let is_cell = match (pair[0], text[first.end..second.start].trim_ascii(), pair[1]) {
            (row, b"][", column) => is_digit(row) && is_digit(column),
            ([b'r' | b'R', row @ ..], _, [b'c' | b'C', column @ ..]) => {
                is_digit(row) && is_digit(column)
            }
            (name, b"=", digit) => is_sheet_name(name) && is_digit(digit),
            (word, b"", name) => is_one_of(word, &["in", "at", "cell"]) && is_sheet_name(name),
            _ => false,
        };
        is_cell.then_some(first.start..second.end)
    })
}

/// A mention of a part of the grid by its number, such as `row 3`.
struct Mention {
    span: Range<usize>,
    number: usize,
}

struct Rules<'a> {
    notation: &'a Notation,
    size: usize,
}

impl Rules<'_> {
    /// Overwrites the cells of `grid` in `text`, and the labels that number its rows.
    fn erase(&self, grid: &Placed, text: &mut [u8]) {
        grid.cells.iter().for_each(|cell| text[cell.clone()].fill(b'~'));
        let mut above = 0;
        for (row, cells) in grid.cells.chunks(self.size).enumerate() {
            let before = &text[above..cells[0].start];
            let mut last_words =
                before.rsplit(|it| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
            let is_own_number = |label: &&[u8]| {
                number(split_letters(label).1)
                    .is_some_and(|it| [row, row + 1].contains(&(it as usize)))
            };
            if let Some(label) = last_words.next().filter(is_own_number).map(|it| span_in(text, it))
            {
                text[label].fill(b'~');
            }
            above = cells[cells.len() - 1].end;
        }
    }

    /// What the name of a column shows about its `value`.
    fn in_name(&self, name: &str, value: &[u8]) -> Option<String> {
        let name = name.as_bytes();
        let last_key = name.rsplit(|&byte| byte == b'.').next().unwrap_or(name);
        let is_small = number(value).is_some_and(|it| it as usize <= self.notation.shape.cells());
        // F1 is also a score.
        let is_cell = is_sheet_name(last_key) && last_key != b"F1";
        let is_place = is_small
            && (is_cell || words(last_key).last().is_some_and(|it| is_one_of(it, &PLACE_COLUMNS)));
        // A table without a header has columns such as `column_3`.
        let is_named_for_place =
            !last_key.starts_with(b"column_") && self.place(last_key).is_some();
        if is_place || is_named_for_place {
            return Some("a part of the grid, or its place".into());
        }
        words(name).any(|word| is_one_of(word, &PICTURE_COLUMNS)).then(|| "a picture".into())
    }

    /// Where `text` first names a place in the grid.
    fn place(&self, text: &[u8]) -> Option<Range<usize>> {
        let all: Vec<&[u8]> = words(text).collect();
        let is_ordinal = |word: &[u8]| {
            is_one_of(word, &ORDINALS)
                || matches!(word, [b'1'..=b'9', b's' | b'n' | b'r' | b't', b't' | b'd' | b'h'])
        };
        let by_name = all.iter().find(|word| is_cell_name(word)).map(|word| span_in(text, word));
        let by_ordinal = || {
            // "From the first row to the last" tells the order of an answer.
            let has_word = |known: &str| all.iter().any(|word| is_one_of(word, &[known]));
            let is_of_order = |word: &[u8]| {
                is_one_of(word, &["first", "last"]) && has_word("first") && has_word("last")
            };
            let names_part = |pair: &&[&[u8]]| is_ordinal(pair[0]) && is_one_of(pair[1], &PARTS);
            let pair = all.windows(2).filter(names_part).find(|pair| !is_of_order(pair[0]))?;
            Some(span_in(text, pair[0]).start..span_in(text, pair[1]).end)
        };
        let by_number = || {
            let is_of_all = |at: usize| at > 0 && is_one_of(all[at - 1], &["each", "every", "per"]);
            let starts = (0..all.len()).filter(|&at| !is_of_all(at));
            let mentions: Vec<Mention> =
                starts.filter_map(|at| self.mention(text, &all[at..])).collect();
            // A header or a template names every row or column in turn, and says nothing about any.
            let goes_on = |a: &Mention, b: &Mention| {
                a.number + 1 == b.number && words(&text[a.span.end..b.span.start]).next().is_none()
            };
            mentions
                .chunk_by(goes_on)
                .find(|run| run.len() != self.size)
                .map(|run| run[0].span.clone())
        };
        by_name.or_else(|| cell_in_shorthand(text, &all)).or_else(by_number).or_else(by_ordinal)
    }

    /// The mention that `words`, which lie in `text`, start with.
    fn mention(&self, text: &[u8], words: &[&[u8]]) -> Option<Mention> {
        let (part, attached) = split_letters(words[0]);
        let is_plural = part.strip_suffix(b"s").is_some_and(|it| is_one_of(it, &PARTS));
        if !is_one_of(part, &PARTS) && !is_plural {
            return None;
        }
        let digits = if attached.is_empty() { *words.get(1)? } else { attached };
        let span = span_in(text, part).start..span_in(text, digits).end;
        let between = &text[span.start + part.len()..span.end - digits.len()];
        let is_joined = between.iter().all(|byte| b" #_([=:".contains(byte))
            || matches!(between, [b'"' | b'\'', b':', ..]);
        let number = number(digits)? as usize;
        // These are how the rules are told: "each row 1-9", "9 rows 9 columns", "an empty cell (0)".
        let after = text[span.end..].trim_ascii_start();
        let range_end = after
            .strip_prefix(b"-")
            .or(after.strip_prefix(b"to"))
            .and_then(|it| self::words(it).next());
        let is_whole_range = range_end.and_then(self::number) == Some(self.size as u32);
        let is_blank_sign = number == 0 && is_one_of(part, &["cell", "cells", "square", "squares"]);
        let is_template =
            after.strip_prefix(b":").is_some_and(|it| it.trim_ascii_start().starts_with(b"..."));
        let is_rule =
            is_whole_range || is_template || (is_plural && number == self.size) || is_blank_sign;
        (is_joined && !is_rule && number <= self.notation.shape.cells())
            .then_some(Mention { span, number })
    }

    /// Where `text` first has a list of numbers in brackets, as coordinates, steps and tokens are written.
    fn list(&self, text: &[u8]) -> Option<Range<usize>> {
        let size = self.size as f64;
        let (rows, columns) = self.notation.shape.box_size().unwrap_or_default();
        let fields = text.split(|&byte| byte == b',').map(|it| number(it.trim_ascii()));
        if fields.clone().count() == 3
            && fields.clone().all(|it| it.is_some_and(|it| f64::from(it) <= size))
        {
            return Some(0..text.len());
        }
        memchr::memchr2_iter(b'[', b'(', text).find_map(|open| {
            let inside = text[open + 1..].split(|byte| b"[]()".contains(byte)).next()?;
            let items = inside.split(|byte| b", ".contains(byte)).filter(|item| !item.is_empty());
            let numbers: Vec<f64> =
                items.map_while(|it| str::from_utf8(it).ok()?.parse().ok()).collect();
            // Such as the rewards of some samples. A list for each digit or cell has a multiple of the size.
            let are_flags = numbers.len() > 3 && numbers.iter().all(|it| [0.0, 1.0].contains(it));
            let are_scores = (are_flags || numbers.iter().any(|it| it.fract() != 0.0))
                && !numbers.len().is_multiple_of(self.size);
            let is_of_rules = match numbers[..] {
                _ if are_scores => true,
                [] | [_] => true,
                [first, last] if last == size => [0.0, 1.0, size].contains(&first),
                [first, last] => [first, last] == [rows as f64, columns as f64],
                _ => {
                    numbers.len() >= self.size && numbers.windows(2).all(|it| it[0] + 1.0 == it[1])
                }
            };
            (!is_of_rules).then_some(open..text.len().min(open + inside.len() + 2))
        })
    }

    /// Where `text` first has cells that make no whole grid: a row, or a grid that is cut or recoded.
    fn cells(&self, text: &[u8], role: Role) -> Option<Range<usize>> {
        let alphabet = &self.notation.alphabet;
        let has_several_words = words(text).nth(1).is_some();
        let mut first = None;
        lines_of_words(alphabet, text, Signs::AreMarkup, |line| {
            let runs =
                line.split(|word| characters(word).count() > 1 || alphabet.cell(word).is_none());
            let rows = runs.filter(|run| {
                let values: Vec<u8> = run.iter().filter_map(|word| alphabet.cell(word)).collect();
                values.len() >= self.size && !values.is_sorted()
            });
            let long_words =
                line.chunks(1).filter(|it| self.is_packed_part(it[0], role, has_several_words));
            let span =
                |run: &[&[u8]]| span_in(text, run[0]).start..span_in(text, run[run.len() - 1]).end;
            first = first.take().or(rows.chain(long_words).next().map(span));
        });
        let mut numbers = words(text).filter(|word| word.iter().all(u8::is_ascii_digit));
        let is_table_of_numbers = numbers.clone().count() >= self.notation.shape.cells()
            && words(text).count() == numbers.clone().count();
        first.or_else(|| {
            Some(span_in(text, numbers.next().filter(|_| is_table_of_numbers)?).start..text.len())
        })
    }

    /// Whether one `word` is a row, much of a grid, or a whole grid in other symbols.
    fn is_packed_part(&self, word: &[u8], role: Role, is_among_words: bool) -> bool {
        /// More digits than an id of 64 bits or a time stamp has.
        const LONGER_THAN_AN_ID: usize = 27;
        /// A shorter word may well have few different characters, or each digit once, by chance.
        const SMALLEST_TELLING_SIZE: usize = 6;

        let (size, cells) = (self.size, self.notation.shape.cells());
        let mut signs: Vec<&[u8]> = characters(word).collect();
        let (length, was_sorted) = (signs.len(), signs.is_sorted());
        let are_cells = signs.iter().all(|sign| self.notation.alphabet.character(sign).is_some());
        let has_blank = signs.iter().any(|sign| self.notation.alphabet.character(sign) == Some(0));
        signs.sort_unstable();
        signs.dedup();
        let long = if role == Role::Solution { 2 * size } else { LONGER_THAN_AN_ID.max(cells / 3) };
        let is_cut = are_cells && length >= long;
        let is_row =
            are_cells && !has_blank && length == size && signs.len() == size && is_among_words;
        let is_recoded = length == cells && signs.len() <= size + 1;
        let is_telling = size >= SMALLEST_TELLING_SIZE && (is_row || is_recoded);
        (is_cut || is_telling) && signs.len() > 2 && !was_sorted
    }
}
