//! Finding whole grids in free text, such as a model's reply.
//!
//! A *run* is a stretch of a line whose words are all made of cells. It may be a whole grid, or a row
//! of one. Rows on consecutive lines make a *block*, which is then cut into grids.

use std::ops::Range;

use super::alphabet::Alphabet;
use super::cells::Cells;
use super::notation::Notation;
use super::text::{MAX_LINE, characters, number, span_in};
use crate::grid::{Shape, Sudoku, Symbols};

/// A cell's text and its value.
pub(super) type Cell<'t> = (&'t [u8], u8);

/// Reads predictions for puzzles of one kind.
pub struct Replies(Notation);

impl Replies {
    /// There is a symbol for each value of the shape.
    pub fn new(shape: &Shape, symbols: &Symbols) -> Self {
        Self(Notation::new(shape.clone(), Alphabet::new(symbols.clone()), false))
    }

    /// Replaces `values` by those of the last whole grid in `text`, and tells whether there is one.
    pub fn read(&self, text: &[u8], values: &mut Vec<u8>) -> bool {
        self.0.read_last_grid(text, values)
    }
}

impl Notation {
    /// Replaces `values` by those of the last whole grid in `text`, and tells whether there is one.
    /// It may have blanks.
    pub fn read_last_grid(&self, text: &[u8], values: &mut Vec<u8>) -> bool {
        values.clear();
        // Only the end of a long reply can matter.
        let text = text[text.len().saturating_sub(MAX_LINE)..].trim_ascii();
        if let Some(grid) = Sudoku::from_symbols(text).filter(|_| self.is_plain) {
            values.extend(grid.0);
        } else if let Some(grid) = grids_in(&self.alphabet, text).pop() {
            values.extend(grid.iter().map(|&(_, value)| value));
        } else {
            // Such as one with dashes or empty fields for blanks.
            let mut cells = Cells::default();
            if self.read_any(text, &mut cells).is_ok() {
                *values = cells.values;
            }
        }
        values.len() == self.shape.cells()
    }
}

/// The whole grids of `text`, in order.
pub(super) fn grids_in<'t>(alphabet: &Alphabet, text: &'t [u8]) -> Vec<Vec<Cell<'t>>> {
    let mut finder = Finder::new(alphabet, text);
    let (mut line, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let (length, kind) = next_token(alphabet, rest);
        let (token, after) = rest.split_at(length);
        rest = after;
        match kind {
            Token::Word => line.push(token),
            Token::LineEnd => finder.take_line(&std::mem::take(&mut line)),
            Token::Space => {}
        }
    }
    finder.take_line(&line);
    finder.end_block();
    finder.end_list();
    finder.grids.sort_by_key(|grid| grid.last().map(|(cell, _)| span_in(text, cell).start));
    finder.grids
}

enum Token {
    Word,
    LineEnd,
    /// Also the rulers of a drawing, and the markup of Markdown and LaTeX.
    Space,
}

/// The length and the kind of what `text` starts with.
fn next_token(alphabet: &Alphabet, text: &[u8]) -> (usize, Token) {
    let is_in_word = |character: &[u8]| match character {
        [byte] if byte.is_ascii_alphanumeric() || b"._?".contains(byte) => true,
        _ => character == "·".as_bytes() || alphabet.character(character).is_some_and(|it| it > 0),
    };
    let length_while = |text: &[u8], is_such: &dyn Fn(&[u8]) -> bool| {
        characters(text).take_while(|it| is_such(it)).map(<[u8]>::len).sum::<usize>()
    };
    match text {
        [b'\n', ..] => (1, Token::LineEnd),
        // A line end as JSON writes it, or the end of a row in LaTeX.
        [b'\\', b'n' | b'\\', ..] => (2, Token::LineEnd),
        [b'\\', b'r' | b't', next, ..] if !next.is_ascii_alphabetic() => (2, Token::Space),
        [b'\\', rest @ ..] if rest.starts_with(b"begin{") || rest.starts_with(b"end{") => {
            let end = text.iter().take(20).position(|&byte| byte == b'}');
            (end.map_or(1, |end| end + 1), Token::Space)
        }
        [b'\\', rest @ ..] => {
            (1 + length_while(rest, &|it| it[0].is_ascii_alphabetic()), Token::Space)
        }
        [b'-', b'1', rest @ ..] if length_while(rest, &is_in_word) == 0 => (2, Token::Word),
        _ => match length_while(text, &is_in_word) {
            0 => (characters(text).next().map_or(1, <[u8]>::len), Token::Space),
            length => (length, Token::Word),
        },
    }
}

/// What lies between a row and the one above it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Gap {
    None,
    /// An empty line or a ruler.
    Lines,
    /// One of the two has other words beside its cells, or this is the first.
    Style,
}

struct Finder<'a, 't> {
    alphabet: &'a Alphabet,
    text: &'t [u8],
    grids: Vec<Vec<Cell<'t>>>,
    block: Vec<(Gap, Vec<Cell<'t>>)>,
    gap: Gap,
    /// Whether the block's last row has other words.
    has_words: bool,
    /// The cells of a list that may break its lines anywhere, and how many lines it has.
    list: Vec<&'t [u8]>,
    list_lines: usize,
}

impl<'a, 't> Finder<'a, 't> {
    fn new(alphabet: &'a Alphabet, text: &'t [u8]) -> Self {
        let (grids, block, list) = Default::default();
        Self { alphabet, text, grids, block, gap: Gap::None, has_words: false, list, list_lines: 0 }
    }

    fn take_line(&mut self, words: &[&'t [u8]]) {
        if words.is_empty() {
            self.gap = Gap::Lines;
            return;
        }
        let (size, mut rows) = (self.alphabet.size, Vec::new());
        let runs: Vec<&[&[u8]]> = words.split(|word| !self.is_cells(word)).collect();
        for (index, run) in runs.iter().enumerate() {
            if index > 0 {
                self.end_list();
            }
            let found = self.grids.len();
            match self.read(run, size * size) {
                Some(grid) => self.grids.push(grid),
                None => self.grids.append(&mut self.whole_words(run)),
            }
            if self.grids.len() > found {
                self.end_list();
            } else if !run.is_empty() {
                rows.extend(self.read(run, size));
                self.list.extend(*run);
                self.list_lines += 1;
            }
        }
        match rows.pop() {
            Some(row) => {
                let has_words = runs.len() > 1;
                let is_new = self.block.is_empty() || has_words != self.has_words;
                self.block.push((if is_new { Gap::Style } else { self.gap }, row));
                self.has_words = has_words;
            }
            None => self.end_block(),
        }
        self.gap = Gap::None;
    }

    /// The value of a word that stands for one cell. It may end a sentence.
    fn cell(&self, word: &[u8]) -> Option<u8> {
        let of_number =
            || number(word).filter(|&it| (10..=self.alphabet.size as u32).contains(&it));
        match word {
            _ if word == "·".as_bytes() => Some(0),
            // Two packed cells, and not one number.
            [b'0', b'0'..=b'9'] if self.alphabet.size <= 9 => None,
            _ => self.alphabet.cell(word).or_else(|| of_number().map(|it| it as u8)),
        }
    }

    fn packed(&self, character: &[u8]) -> Option<u8> {
        self.alphabet.character(character).or_else(|| self.cell(character))
    }

    fn is_cells(&self, word: &[u8]) -> bool {
        self.cell(word).is_some() || characters(word).all(|it| self.packed(it).is_some())
    }

    /// The grids that are one word each, beside other numbers.
    fn whole_words(&self, run: &[&'t [u8]]) -> Vec<Vec<Cell<'t>>> {
        let cells = self.alphabet.size.pow(2);
        let long_words = run.iter().filter(|word| word.len() >= cells);
        long_words.filter_map(|&word| self.read(&[word], cells)).collect()
    }

    /// The `wanted` cells of `run`, which may have a row's number in front and a full stop behind.
    fn read(&self, run: &[&'t [u8]], wanted: usize) -> Option<Vec<Cell<'t>>> {
        let (&last, before) = run.split_last()?;
        let without_stop = last.strip_suffix(b".").map(|last| [before, &[last]].concat());
        let without_stop = without_stop.map(|mut run| {
            run.pop_if(|last| last.is_empty());
            run
        });
        [Some(run), without_stop.as_deref()].into_iter().flatten().find_map(|run| {
            self.read_exactly(run, wanted).or_else(|| {
                let (label, cells) = run.split_first()?;
                self.is_label(label, cells.first()?).then(|| self.read_exactly(cells, wanted))?
            })
        })
    }

    /// Whether `word`, which stands before the cell `next`, numbers a row. A surplus cell does not.
    fn is_label(&self, word: &[u8], next: &[u8]) -> bool {
        let between = &self.text[span_in(self.text, word).end..span_in(self.text, next).start];
        let Some(number) = number(word.strip_suffix(b".").unwrap_or(word)) else { return false };
        let is_apart = word.ends_with(b".") || between.iter().any(|it| b":)|=[".contains(it));
        let row = self.block.len() % self.alphabet.size;
        word.len() <= 3 && (is_apart || (row..=row + 1).contains(&(number as usize)))
    }

    fn read_exactly(&self, run: &[&'t [u8]], wanted: usize) -> Option<Vec<Cell<'t>>> {
        if run.len() == wanted {
            return run.iter().map(|&word| Some((word, self.cell(word)?))).collect();
        }
        let cells = run.iter().flat_map(|word| characters(word));
        let is_even =
            run.windows(2).all(|pair| characters(pair[0]).count() == characters(pair[1]).count());
        let is_whole = is_even && cells.clone().count() == wanted;
        is_whole.then(|| cells.map(|cell| Some((cell, self.packed(cell)?))).collect())?
    }

    /// With as many lines as a grid has, they are rows, and some may have lost a cell to others.
    fn end_list(&mut self) {
        let (size, list) = (self.alphabet.size, std::mem::take(&mut self.list));
        let lines = std::mem::take(&mut self.list_lines);
        if lines > 1 && lines != size {
            self.grids.extend(self.read_exactly(&list, size * size));
        }
    }

    fn end_block(&mut self) {
        let (size, mut rows) = (self.alphabet.size, std::mem::take(&mut self.block));
        let counts_up =
            |row: &[Cell<'_>]| row.iter().map(|&(_, value)| usize::from(value)).eq(1..=size);
        if rows.len() % size == 1 && counts_up(&rows[0].1) {
            // It numbers the columns.
            rows.remove(0);
        }
        let gap_above =
            |row: usize| rows.get(row).filter(|_| row > 0).map_or(Gap::Style, |it| it.0);
        let whole = rows.len() / size * size;
        let spare = rows.len() - whole;
        let rows_of_grids: Range<usize> = match (gap_above(spare), gap_above(whole)) {
            (Gap::None, Gap::None) => 0..0,
            (at_start, at_end) if at_start > at_end || at_start == Gap::Style => spare..rows.len(),
            _ => 0..whole,
        };
        let cells =
            |grid: &[(Gap, Vec<Cell<'t>>)]| grid.iter().flat_map(|it| it.1.clone()).collect();
        self.grids.extend(rows[rows_of_grids].chunks(size).map(cells));
    }
}
